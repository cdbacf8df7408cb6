use glam::Vec2;
use stoa_derive::Resource;

use super::Color;

/// What part of the world is shown.
///
/// At zoom 1 a world unit is a logical pixel, and y points down. By default (0, 0) is at the top left.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Camera {
    /// The point of the world that is at the top left of the view.
    pub origin: Vec2,
    /// Logical pixels to a world unit.
    pub zoom: f32,
    /// What is behind the layers.
    pub background: Color,
    pub(crate) viewport: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, zoom: 1.0, background: Color::rgb(16, 18, 24), viewport: Vec2::ZERO }
    }
}

impl Camera {
    /// The size of the view in logical pixels, or zero while there is no renderer.
    pub fn viewport(&self) -> Vec2 {
        self.viewport
    }

    /// The point of the world that is at this point of the view.
    pub fn screen_to_world(&self, screen: impl Into<Vec2>) -> Vec2 {
        self.origin + screen.into() / self.zoom
    }

    /// Where in the view this point of the world is.
    pub fn world_to_screen(&self, world: impl Into<Vec2>) -> Vec2 {
        (world.into() - self.origin) * self.zoom
    }

    /// Sets the zoom, keeping what is at the point `screen` of the view where it is.
    pub fn zoom_at(&mut self, screen: impl Into<Vec2>, zoom: f32) {
        let screen = screen.into();
        self.origin = self.screen_to_world(screen) - screen / zoom;
        self.zoom = zoom;
    }
}
