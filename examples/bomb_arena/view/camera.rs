//! The camera follows you. A larger window shows as much of the arena, larger.

use stoa::Follow;
use stoa::prelude::*;

use super::avatars::{Glide, Yours};
use super::widgets;
use crate::rules::arena::CELL;
use crate::rules::players::{Body, You};

const EASE: Follow = Follow::new(6.0).snap_within(0.05);

pub fn cut(you: Single<&Body, With<You>>, map: Res<TileMap>, mut camera: ResMut<Camera>) {
    // It looks a little past the edge, so that the HUD hides no cell for good.
    camera.bounds = Some(map.bounds().grown(4.5 * CELL));
    camera.background = Color::rgb(14, 11, 32);
    camera.zoom = widgets::scale(&camera);
    camera.center_on(you.at);
}

pub fn follow(you: Single<&Glide, With<Yours>>, time: Res<Time>, mut camera: ResMut<Camera>) {
    camera.zoom = widgets::scale(&camera);
    camera.follow(you.at, EASE, time.delta_secs());
}
