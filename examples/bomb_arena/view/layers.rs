//! What is drawn, from the bottom up. Each layer is one draw call.

use stoa::Layer;
use stoa::prelude::*;

use super::art::{Art, Mark, MatchArt};
use super::avatars::{Glide, Pose, Yours};
use super::effects::{OnFloor, Particle};
use super::storms::{Look, Storm};
use super::wall::Ledge;
use super::widgets::{Logo, Panel, Portrait, Symbol};
use crate::rules::bombs::Bomb;
use crate::rules::team::Team;

pub fn plugin(app: &mut App) {
    add_arena(app);
    add_screen(app);
}

fn add_arena(app: &mut App) {
    let wall = Rectangles::at(field!(Ledge, center)).size(field!(Ledge, size)).color(field!(Ledge, color));
    app.add_layer(wall.corner_radius(field!(Ledge, corner_radius)).sort_by(field!(Ledge, depth)));

    let paint = Tiles::new().background(Color::rgb(38, 32, 74)).colors(Team::ALL.map(Team::color));
    app.add_layer(paint.shader(include_str!("shaders/paint.wgsl")).views(Views::WorldAndMinimap));
    app.add_layer(particles().filter::<With<OnFloor>>());

    app.add_layer(
        Layer::new("bombs", include_str!("shaders/bomb.wgsl"))
            .atlas_in(|art: &MatchArt| &art.bomb)
            .bind("at", field!(Bomb, at))
            .bind("radius", field!(Bomb, radius))
            .bind("color", field!(Bomb, color))
            .bind("about_to_blow", field!(Bomb, about_to_blow))
            .filter::<InView>(),
    );

    app.add_layer(
        Sprites::at(field!(Glide, at))
            .atlas_in(|art: &Art| &art.painters)
            .frame(field!(Pose, frame))
            .facing_left(field!(Pose, facing_left))
            .rotation(field!(Pose, lean))
            .color(field!(Pose, tint))
            .fixed_size([84.0, 84.0])
            .pivot([0.5, 0.78])
            .sort_by(field!(Glide, at.y))
            .filter::<InView>(),
    );

    app.add_layer(
        Layer::new("hurricanes", include_str!("shaders/hurricane.wgsl"))
            .atlas_in(|art: &MatchArt| &art.hurricane)
            .bind("at", field!(Storm, at))
            .bind("radius", field!(Look, radius))
            .bind("tint", field!(Look, tint))
            .filter::<InView>(),
    );

    app.add_layer(particles().filter::<Without<OnFloor>>());

    let pointer = Sprites::at(field!(Glide, at)).atlas_in(|art: &Art| &art.marks).fixed_frame(Mark::Pointer as u32);
    app.add_layer(pointer.fixed_size([30.0, 30.0]).pivot([0.5, 3.1]).filter::<With<Yours>>());
}

fn particles() -> Sprites {
    Sprites::at(field!(Particle, at))
        .atlas_in(|art: &Art| &art.marks)
        .frame(field!(Particle, frame))
        .fixed_size([1.0, 1.0])
        .scale(field!(Particle, size))
        .rotation(field!(Particle, rotation))
        .color(field!(Particle, color))
        .sort_by(field!(Particle, depth))
}

fn add_screen(app: &mut App) {
    let panels = Rectangles::at_transform().size(field!(Panel, size)).corner_radius(field!(Panel, corner_radius));
    let symbols = Sprites::at_transform().atlas_in(|art: &Art| &art.marks).frame(field!(Symbol, frame));
    let portraits = Sprites::at_transform().atlas_in(|art: &Art| &art.painters).frame(field!(Portrait, frame));
    let logo = Sprites::at_transform().atlas_in(|art: &Art| &art.logo).fixed_size([640.0, 360.0]);

    app.add_layer(panels.color(field!(Panel, color)).sort_by(field!(Panel, depth)).views(Views::Screen))
        .add_layer(symbols.size(field!(Symbol, size)).color(field!(Symbol, color)).views(Views::Screen))
        .add_layer(logo.filter::<With<Logo>>().views(Views::Screen))
        .add_layer(portraits.size(field!(Portrait, size)).views(Views::Screen))
        .add_layer(Texts::new().views(Views::Screen));
}
