//! The pictures, which are SVG files inside the program, and when each is loaded.

use stoa::prelude::*;

use crate::rules::scene::Scene;
use crate::rules::team::Team;

/// Starts to turn a file of the art folder into so many pixels.
macro_rules! load {
    ($assets:expr, $file:literal, $size:expr) => {
        Atlas::new($assets.load_svg_bytes($file, include_bytes!(concat!("../art/", $file)), $size))
    };
}

/// What the title needs.
#[derive(Resource)]
#[resource(transient)]
pub struct Art {
    /// A row for each team, and a column for each `Stance`.
    pub painters: Atlas,
    pub logo: Atlas,
    /// White shapes to be tinted, one for each `Mark`.
    pub marks: Atlas,
}

/// What only a match needs. It loads in the background during the countdown.
#[derive(Resource)]
#[resource(transient)]
pub struct MatchArt {
    /// The bomb, the part of it to tint, and its spark.
    pub bomb: Atlas,
    pub hurricane: Atlas,
}

/// The columns of painters.svg.
#[derive(Clone, Copy)]
pub enum Stance {
    Standing,
    LeftFoot,
    RightFoot,
    KnockedOut,
}

impl Stance {
    pub fn frame_of(self, team: Team) -> u32 {
        team as u32 * 4 + self as u32
    }
}

/// The frames of marks.svg. As particles, later ones lie on top.
#[derive(Clone, Copy)]
pub enum Mark {
    Splat,
    Ring,
    Drop,
    Star,
    Glow,
    Burst,
    Pointer,
    Frame,
}

pub fn plugin(app: &mut App) {
    app.add_plugin(AssetPlugin)
        .add_systems(Startup, load_art)
        .add_systems(OnEnter(Scene::Countdown), load_match_art)
        // For a game that starts with its match. What is in memory already is not loaded again.
        .add_systems(OnEnter(Scene::Match), load_match_art);
}

fn load_art(assets: Res<Assets>, mut commands: Commands) {
    commands.insert_resource(Art {
        painters: load!(assets, "painters.svg", [768, 768]).grid([4, 4]),
        logo: load!(assets, "logo.svg", [1024, 576]),
        marks: load!(assets, "marks.svg", [1280, 640]).grid([4, 2]),
    });
}

fn load_match_art(assets: Res<Assets>, mut commands: Commands) {
    commands.insert_resource(MatchArt {
        bomb: load!(assets, "bomb.svg", [576, 192]).grid([3, 1]),
        hurricane: load!(assets, "hurricane.svg", [512, 512]),
    });
}
