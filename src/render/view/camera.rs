use glam::Vec2;
use stoa_derive::{Component, Resource};

use super::shake::Shake;
use crate::assets::{Handle, Image};
use crate::values::{Color, Follow, Rect};

const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// What part of the world is shown.
///
/// At zoom 1 a world unit is a logical pixel, and y points down. By default (0, 0) is at the top left.
///
/// The resource is the first camera. Each entity that has one as a component is [another](Self::with_area).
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
#[derive(Resource, Component, Clone, Debug, PartialEq)]
#[resource(transient)]
#[component(transient)]
pub struct Camera {
    /// The point of the world that is at the top left of the view before it is rotated, as far as the bounds allow.
    pub origin: Vec2,
    /// Logical pixels to a world unit. It counts as from 0.000001 to 1,000,000.
    pub zoom: f32,
    /// Radians clockwise about the middle of the view. The world appears to turn the other way.
    pub rotation: f32,
    /// The part of the world that the view stays within. Where the view is the larger, it is centred.
    pub bounds: Option<Rect>,
    /// What is behind the layers. Where it is translucent, earlier cameras show through.
    pub background: Color,
    /// The part of the screen that it fills, from (0, 0) at the top left to (1, 1): all of it at first.
    pub area: Rect,
    /// An image that it fills in place of an area of the screen. The image's pixels in memory do not change.
    pub target: Option<Handle<Image>>,
    /// Cameras are drawn from the least to the greatest. Of equals, the resource is first, and then the least `Entity`.
    pub order: i32,
    /// Whether it draws. If not, its target keeps the last picture.
    pub is_active: bool,
    /// The size of the screen, or of the target.
    pub(super) surface: Vec2,
    pub(super) shake: Shake,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            origin: Vec2::ZERO,
            zoom: 1.0,
            rotation: 0.0,
            bounds: None,
            background: Color::rgb(16, 18, 24),
            area: WHOLE,
            target: None,
            order: 0,
            is_active: true,
            surface: Vec2::ZERO,
            shake: Shake::default(),
        }
    }
}

impl Camera {
    /// Sets its [`area`](Self::area), as for a split screen.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let half = |left: f32| Camera::default().with_area(Rect::from_min_size([left, 0.0], [0.5, 1.0]));
    /// App::new().insert_resource(half(0.0)).world_mut().spawn((Cosmetic, half(0.5)));
    /// ```
    #[must_use]
    pub fn with_area(self, area: Rect) -> Self {
        Self { area, ..self }
    }

    /// Sets its [`target`](Self::target). Whatever shows that image then shows what the camera sees.
    #[must_use]
    pub fn with_target(self, image: Handle<Image>) -> Self {
        Self { target: Some(image), ..self }
    }

    /// The size of the view in logical pixels, or zero while there is no renderer.
    ///
    /// A camera that the game inserts learns it as the next tick or frame begins.
    pub fn viewport(&self) -> Vec2 {
        self.usable_area().size() * self.surface
    }

    /// Where it is on the screen, in logical pixels. With a target, it is the whole image.
    pub fn screen_rect(&self) -> Rect {
        Rect::from_min_size(self.usable_area().min * self.surface, self.viewport())
    }

    /// The part of the world that is in view, or while it is rotated, the upright box round that.
    pub fn view(&self) -> Rect {
        let (upright, overhang) = (Rect::from_min_size(self.bounded_origin(), self.extent()), self.overhang());
        Rect { min: upright.min - overhang, max: upright.max + overhang }
    }

    /// The point of the world that is at this point of the screen.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut camera = Camera::default();
    /// (camera.origin, camera.zoom) = (Vec2::new(100.0, 0.0), 2.0);
    /// assert_eq!(camera.screen_to_world([40.0, 40.0]), Vec2::new(120.0, 20.0));
    /// ```
    pub fn screen_to_world(&self, screen: impl Into<Vec2>) -> Vec2 {
        self.bounded_origin() + self.offset_at(screen.into())
    }

    /// Where on the screen this point of the world is.
    pub fn world_to_screen(&self, world: impl Into<Vec2>) -> Vec2 {
        let upright = self.rotated(world.into() - self.bounded_origin(), -self.usable_rotation());
        self.screen_rect().min + upright * self.usable_zoom()
    }

    /// Puts this point of the world in the middle of the view.
    pub fn center_on(&mut self, target: impl Into<Vec2>) {
        let size = Rect::from_min_size(self.bounded_origin(), self.extent()).size();
        self.move_to(target.into() - size / 2.0);
    }

    /// Eases the middle of the view towards `target` for so many seconds. A target that is not finite is ignored.
    pub fn follow(&mut self, target: impl Into<Vec2>, follow: Follow, delta_secs: f32) {
        let (target, from) = (target.into(), self.bounded_origin());
        if target.is_finite() {
            // The goal is within the bounds, so that the camera eases to an edge rather than hitting it.
            self.center_on(target);
            self.origin = follow.step(from, self.origin, delta_secs);
        }
    }

    /// Sets the zoom, keeping what is at this point of the screen where it is.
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
        self.move_to(fixed_point - self.offset_at(screen));
    }

    /// Shakes the picture by up to `distance` logical pixels, dying away over so many seconds of real time.
    ///
    /// Only the picture moves, even at the bounds: the origin, `follow` and `screen_to_world` do not notice.
    /// It does nothing while a stronger shake is under way.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Event, Clone)]
    /// struct Explosion;
    ///
    /// fn rumble(mut explosions: EventReader<Explosion>, mut camera: ResMut<Camera>) {
    ///     explosions.read().for_each(|_| camera.shake(6.0, 0.3));
    /// }
    /// ```
    pub fn shake(&mut self, distance: f32, seconds: f32) {
        self.shake.start(distance, seconds);
    }

    pub(crate) fn usable_zoom(&self) -> f32 {
        if self.zoom.is_nan() { 1.0 } else { self.zoom.clamp(1e-6, 1e6) }
    }

    pub(crate) fn usable_area(&self) -> Rect {
        if self.target.is_some() {
            return WHOLE;
        }
        let min = WHOLE.clamp(self.area.min);
        Rect { min, max: WHOLE.clamp(self.area.max).max(min) }
    }

    pub(super) fn usable_rotation(&self) -> f32 {
        if self.rotation.is_finite() { self.rotation } else { 0.0 }
    }

    /// The size of the view in world units, along its own edges.
    pub(super) fn extent(&self) -> Vec2 {
        self.viewport() / self.usable_zoom()
    }

    pub(super) fn bounded_origin(&self) -> Vec2 {
        let Some(bounds) = self.bounds else { return self.origin };
        let (size, overhang) = (self.extent(), self.overhang());
        let (first, last) = (bounds.min + overhang, bounds.max - overhang - size);
        Vec2::select(last.cmplt(first), bounds.center() - size / 2.0, self.origin.max(first).min(last))
    }

    /// How much further the view reaches on each side for being rotated.
    fn overhang(&self) -> Vec2 {
        (rotated_size(self.extent(), self.usable_rotation()) - self.extent()) / 2.0
    }

    /// From the origin to what is at this point of the screen.
    fn offset_at(&self, screen: Vec2) -> Vec2 {
        self.rotated((screen - self.screen_rect().min) / self.usable_zoom(), self.usable_rotation())
    }

    /// Turns an offset from the origin about the middle of the view.
    fn rotated(&self, offset: Vec2, radians: f32) -> Vec2 {
        let middle = self.extent() / 2.0;
        if radians == 0.0 { offset } else { middle + Vec2::from_angle(radians).rotate(offset - middle) }
    }

    fn move_to(&mut self, origin: Vec2) {
        self.origin = origin;
        self.origin = self.bounded_origin();
    }
}

/// The size of the upright box round a rectangle that is rotated.
pub(super) fn rotated_size(size: Vec2, radians: f32) -> Vec2 {
    let axis = Vec2::from_angle(radians).abs();
    size * axis.x + Vec2::new(size.y, size.x) * axis.y
}
