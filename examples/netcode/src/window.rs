//! The picture and the keys.

use stoa::prelude::*;

use crate::game::{ARENA, Disc, Play, Score};

pub fn show(app: &mut App) {
    app.add_plugin(WindowPlugin::new("Duel").size(ARENA.as_uvec2().to_array()));
    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Binding::ARROWS).bind(Play::Fire, KeyCode::Space);
    app.add_layer(Circles::at(field!(Disc, at)).radius(field!(Disc, radius)).hue(field!(Disc, hue)));

    let board = Text::new("").size(32.0).anchor(Anchor::CENTER);
    app.world_mut().spawn((Cosmetic, board, Transform::from_xy(ARENA.x / 2.0, 32.0)));
    app.add_layer(Texts::new()).add_systems(Update, |board: &mut Text, score: Res<Score>| {
        board.string = format!("{} : {}", score.0[0], score.0[1]);
    });
}
