//! The [`Minimap`], and the `picture` of it that a renderer keeps.

mod picture;

use glam::Vec2;
pub use picture::GpuMinimap;
use stoa_derive::Resource;

use crate::render::target::Canvas;
use crate::values::{Color, Rect};

/// A second view of the world, in a part of the screen, for as long as this resource exists.
///
/// It shows the layers whose [`Views`](crate::Views) name it, and lies over the last layer of the
/// world. Its picture is kept, and drawn again only when one of those layers or this resource changes.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Ship { at: Vec2 }
/// let galaxy = Rect::from_min_size([0.0, 0.0], [8000.0, 8000.0]);
/// App::new()
///     .insert_resource(Minimap::new(Rect::from_min_size([10.0, 10.0], [160.0, 160.0]), galaxy))
///     .add_layer(Circles::at(field!(Ship, at)).fixed_radius(100.0).views(Views::Minimap));
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct Minimap {
    /// Where it is on the screen, in logical pixels. If that has no area, it is hidden.
    pub screen: Rect,
    /// The part of the world that it shows, as large as fits and centred.
    pub world: Rect,
    /// What is behind its layers: black at first. It may be translucent.
    pub background: Color,
    /// The colour of a line round its edge, and round the part that each of the screen's first 8 cameras shows: none at first.
    pub outline: Option<Color>,
}

impl Minimap {
    /// Shows `world` in `screen`.
    pub fn new(screen: Rect, world: Rect) -> Self {
        Self { screen, world, background: Color::BLACK, outline: None }
    }

    /// Adds an [`outline`](field@Self::outline).
    #[must_use]
    pub fn outline(self, color: Color) -> Self {
        Self { outline: Some(color), ..self }
    }

    /// The point of the world that it shows at this point of the screen, if it covers that.
    pub fn screen_to_world(&self, screen: impl Into<Vec2>) -> Option<Vec2> {
        let screen = screen.into();
        self.screen.contains(screen).then(|| self.world.center() + (screen - self.screen.center()) / self.zoom())
    }

    /// Where on the screen it shows this point of the world. A marker drawn there moves without a redraw.
    pub fn world_to_screen(&self, world: impl Into<Vec2>) -> Vec2 {
        self.screen.center() + (world.into() - self.world.center()) * self.zoom()
    }

    /// Logical pixels to a world unit.
    pub(crate) fn zoom(&self) -> f32 {
        (self.screen.size() / self.world.size()).min_element()
    }

    /// Its place in whole pixels of the target, unless it cannot be seen.
    fn place(&self, canvas: Canvas) -> Option<Rect> {
        let [min, max] = [self.screen.min, self.screen.max].map(|corner| (corner * canvas.scale_factor).round());
        let has_area = |size: Vec2| size.is_finite() && size.min_element() > 0.0;
        (has_area(max - min) && has_area(self.world.size())).then_some(Rect { min, max })
    }
}
