use glam::Vec2;
use stoa_derive::Resource;

use crate::world::World;

/// Where the screen lies in the window. Events are in the window's logical pixels, and devices in the screen's.
#[derive(Resource, Clone, Copy, PartialEq)]
#[resource(transient)]
pub(crate) struct ScreenMapping {
    /// The screen's top left.
    pub corner: Vec2,
    /// The window's logical pixels to one of the screen's.
    pub scale: f32,
}

impl ScreenMapping {
    pub fn of(world: &World) -> Self {
        world.get_resource().copied().unwrap_or(Self { corner: Vec2::ZERO, scale: 1.0 })
    }

    /// Takes the place of the world's. A pointer that is still is then over another point of the screen.
    #[cfg(feature = "render-core")]
    pub fn install(self, world: &mut World) {
        let old = Self::of(world);
        if self != old {
            if let Some(mouse) = world.get_resource_mut::<super::Mouse>() {
                mouse.pointer = mouse.pointer.map(|pointer| self.to_screen(old.to_window(pointer)));
            }
            world.insert_resource(self);
        }
    }

    pub fn to_screen(self, window: Vec2) -> Vec2 {
        (window - self.corner) / self.scale
    }

    pub fn to_window(self, screen: Vec2) -> Vec2 {
        screen * self.scale + self.corner
    }
}
