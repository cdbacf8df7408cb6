use glam::Vec2;
use stoa_derive::Resource;

use crate::values::Follow;
use crate::values::{Color, Rect};

/// What part of the world is shown.
///
/// At zoom 1 a world unit is a logical pixel, and y points down. By default (0, 0) is at the top left.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Follow;
/// #[derive(Component)]
/// struct Player { at: Vec2 }
///
/// fn watch(players: Query<&Player>, time: Res<Time>, mut camera: ResMut<Camera>) {
///     if let Ok(player) = players.single() {
///         camera.follow(player.at, Follow::new(8.0), time.delta_secs());
///     }
/// }
///
/// let mut app = App::new();
/// app.world_mut().init_resource::<Camera>().bounds = Some(Rect::from_min_size([0.0, 0.0], [4000.0, 3000.0]));
/// app.add_systems(Update, watch);
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
pub struct Camera {
    /// The point of the world that is at the top left of the view, as far as the bounds allow.
    pub origin: Vec2,
    /// Logical pixels to a world unit. It counts as from 0.000001 to 1,000,000.
    pub zoom: f32,
    /// The part of the world that the view stays within. Where the view is the larger, it is centred.
    pub bounds: Option<Rect>,
    /// What is behind the layers.
    pub background: Color,
    pub(crate) viewport: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, zoom: 1.0, bounds: None, background: Color::rgb(16, 18, 24), viewport: Vec2::ZERO }
    }
}

impl Camera {
    /// The size of the view in logical pixels, or zero while there is no renderer.
    ///
    /// A camera that the game inserts learns it as the next tick or frame begins.
    pub fn viewport(&self) -> Vec2 {
        self.viewport
    }

    /// The part of the world that is in view.
    pub fn view(&self) -> Rect {
        let size = self.viewport / self.usable_zoom();
        let Some(bounds) = self.bounds else { return Rect::from_min_size(self.origin, size) };
        let last = bounds.max - size;
        let inside = self.origin.max(bounds.min).min(last);
        Rect::from_min_size(Vec2::select(last.cmplt(bounds.min), bounds.center() - size / 2.0, inside), size)
    }

    /// The point of the world that is at this point of the view.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut camera = Camera::default();
    /// (camera.origin, camera.zoom) = (Vec2::new(100.0, 0.0), 2.0);
    /// assert_eq!(camera.screen_to_world([40.0, 40.0]), Vec2::new(120.0, 20.0));
    /// ```
    pub fn screen_to_world(&self, screen: impl Into<Vec2>) -> Vec2 {
        self.view().min + screen.into() / self.usable_zoom()
    }

    /// Where in the view this point of the world is.
    pub fn world_to_screen(&self, world: impl Into<Vec2>) -> Vec2 {
        (world.into() - self.view().min) * self.usable_zoom()
    }

    /// Puts this point of the world in the middle of the view.
    pub fn center_on(&mut self, target: impl Into<Vec2>) {
        self.move_to(target.into() - self.view().size() / 2.0);
    }

    /// Eases the middle of the view towards `target` for so many seconds. A target that is not finite is ignored.
    pub fn follow(&mut self, target: impl Into<Vec2>, follow: Follow, delta_secs: f32) {
        let (target, from) = (target.into(), self.view().min);
        if target.is_finite() {
            // The goal is within the bounds, so that the camera eases to an edge rather than hitting it.
            self.center_on(target);
            self.origin = follow.step(from, self.origin, delta_secs);
        }
    }

    /// Sets the zoom, keeping what is at the point `screen` of the view where it is.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let (mut camera, pointer) = (Camera::default(), Vec2::new(400.0, 300.0));
    /// let under_pointer = camera.screen_to_world(pointer);
    /// camera.zoom_at(pointer, 4.0);
    /// assert_eq!(camera.screen_to_world(pointer), under_pointer);
    /// ```
    pub fn zoom_at(&mut self, screen: impl Into<Vec2>, zoom: f32) {
        let screen = screen.into();
        let fixed_point = self.screen_to_world(screen);
        self.zoom = zoom;
        self.move_to(fixed_point - screen / self.usable_zoom());
    }

    pub(crate) fn usable_zoom(&self) -> f32 {
        if self.zoom.is_nan() { 1.0 } else { self.zoom.clamp(1e-6, 1e6) }
    }

    fn move_to(&mut self, origin: Vec2) {
        self.origin = origin;
        self.origin = self.view().min;
    }
}
