//! The wall around the map.

use stoa::prelude::*;

/// One of the wall's rectangles, which lie under the map and stick out from it.
#[derive(Component, Clone, Copy)]
pub struct Ledge {
    pub center: Vec2,
    pub size: Vec2,
    pub corner_radius: f32,
    pub color: Color,
    pub depth: f32,
}

pub fn build(map: Res<TileMap>, mut commands: Commands) {
    let (side, rim, top) = (Color::rgb(62, 52, 122), Color::rgb(176, 166, 240), Color::rgb(122, 108, 204));
    let ledges = [(30.0, 16.0, side), (30.0, 0.0, rim), (26.0, 0.0, top), (5.0, 0.0, side)];
    for (depth, (width, down, color)) in (0_u8..).zip(ledges) {
        let area = map.bounds().grown(width);
        let center = area.center() + Vec2::Y * down;
        commands
            .spawn((Cosmetic, Ledge { center, size: area.size(), corner_radius: width, color, depth: depth.into() }));
    }
}
