//! The parts that the HUD and the screens are made of. They are laid out for 1280 by 720, and scaled to fit.

use stoa::prelude::*;

use super::art::{Mark, Stance};
use crate::rules::team::Team;

pub const INK: Color = Color::rgb(20, 15, 44);
pub const GLASS: Color = Color { alpha: 248, ..INK };
pub const MUTED: Color = Color::rgb(190, 182, 226);

/// A point of the screen that a group of widgets is laid out from.
#[derive(Component, Clone, Copy)]
pub struct Pin(Anchor);

#[derive(Component, Clone, Copy)]
pub struct Panel {
    pub size: Vec2,
    pub corner_radius: f32,
    pub color: Color,
    pub depth: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Symbol {
    pub frame: u32,
    pub size: Vec2,
    pub color: Color,
}

#[derive(Component, Clone, Copy)]
pub struct Portrait {
    pub frame: u32,
    pub size: Vec2,
}

#[derive(Component, Clone, Copy)]
pub struct Logo;

/// Spawns widgets around one [`Pin`]. They last as long as that does, and later panels lie on top.
pub struct Group<'a, 'w> {
    commands: &'a mut Commands<'w>,
    pin: Entity,
    panels: u8,
}

impl<'a, 'w> Group<'a, 'w> {
    /// The pin gets `scope`, by which it is to be despawned.
    pub fn new(commands: &'a mut Commands<'w>, anchor: Anchor, scope: impl Bundle) -> Self {
        let pin = commands.spawn((Cosmetic, Pin(anchor), Transform::IDENTITY, scope));
        Self { commands, pin, panels: 0 }
    }

    pub fn add(&mut self, at: impl Into<Vec2>, widget: impl Bundle) -> &mut Self {
        self.commands.spawn((Cosmetic, ChildOf(self.pin), Transform::from_translation(at), widget));
        self
    }

    /// A rectangle with round ends or corners, to [`add`](Self::add).
    pub fn panel(&mut self, size: impl Into<Vec2>, color: Color) -> Panel {
        self.panels += 1;
        Panel { size: size.into(), corner_radius: 22.0, color, depth: self.panels.into() }
    }

    pub fn add_panel(&mut self, at: impl Into<Vec2>, size: impl Into<Vec2>, color: Color) -> &mut Self {
        let panel = self.panel(size, color);
        self.add(at, panel)
    }
}

pub fn label(string: impl Into<String>, size: f32) -> Text {
    Text::new(string).size(size).anchor(Anchor::CENTER)
}

pub fn symbol(mark: Mark, size: f32, color: Color) -> Symbol {
    Symbol { frame: mark as u32, size: Vec2::splat(size), color }
}

pub fn portrait(team: Team, stance: Stance, size: f32) -> Portrait {
    Portrait { frame: stance.frame_of(team), size: Vec2::splat(size) }
}

pub fn scale(camera: &Camera) -> f32 {
    (camera.viewport() / Vec2::new(1280.0, 720.0)).element_product().sqrt().min(camera.viewport().x / 800.0)
}

pub fn pin(mut pins: Query<(&Pin, &mut Transform)>, camera: Res<Camera>) {
    pins.for_each(|(pin, mut transform)| {
        (transform.translation, transform.scale) = (pin.0.of(camera.viewport()), Vec2::splat(scale(&camera)));
    });
}
