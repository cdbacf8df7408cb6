//! What is seen. It runs once a frame, reads the rules' state, and writes only cosmetic entities and the camera.

pub mod art;
pub mod avatars;
mod camera;
pub mod effects;
mod hud;
mod layers;
mod screens;
pub mod storms;
mod wall;
mod widgets;

use stoa::Restored;
use stoa::prelude::*;

use crate::rules::arena::{ArenaBuilt, CELL};
use crate::rules::bombs::Bomb;
use crate::rules::scene::Scene;
use avatars::{Avatar, Glide};
use effects::Particle;
pub use screens::TITLE;
use storms::Storm;
use wall::Ledge;

/// Culling comes before the camera moves, and this covers that move.
const MARGIN: f32 = CELL;

#[derive(Stage)]
enum Frame {
    Simulation,
    Bomb,
    Camera,
}

pub fn plugin(app: &mut App) {
    app.add_plugin(art::plugin).add_plugin(layers::plugin).add_plugin(StatsOverlayPlugin);
    app.add_plugin(JoystickPlugin::at(Anchor::BOTTOM_LEFT).only_for_touch());

    let cull_players = Culling::at(field!(Glide, at)).fixed_radius(avatars::RADIUS);
    let cull_storms = Culling::at(field!(Storm, at)).radius(field!(Storm, radius));
    let cull_bombs = Culling::at(field!(Bomb, at)).radius(field!(Bomb, radius));
    let [cull_players, cull_storms, cull_bombs] =
        [cull_players, cull_storms, cull_bombs].map(|culling| culling.margin(MARGIN).system());

    app.add_systems(Update, (clear, wall::build, avatars::cast, storms::cast, camera::cut).run_if(is_cut));

    app.add_frame_stage(Frame::Simulation)
        .add_systems(Frame::Simulation, avatars::receive.run_if(every(avatars::REPORT_PERIOD)))
        .add_systems(
            Frame::Simulation,
            (avatars::track_you, avatars::glide_in_view, avatars::glide_out_of_view, storms::receive),
        )
        .add_systems(Frame::Simulation, (cull_players, cull_storms, avatars::pose, storms::refresh));

    app.add_frame_stage(Frame::Bomb).add_systems(
        Frame::Bomb,
        (cull_bombs, effects::emit, effects::mark_rewind.run_if(on_event::<Restored>), effects::age),
    );

    app.add_frame_stage(Frame::Camera)
        .add_systems(Frame::Camera, camera::follow)
        .add_systems(Frame::Camera, screens::count_down.run_if(in_state(Scene::Countdown)))
        .add_systems(
            Frame::Camera,
            (hud::show_timer, hud::show_shares, hud::place_minimap).run_if(in_state(Scene::Match)),
        )
        .add_systems(Frame::Camera, (screens::show_pause, screens::name_window, widgets::pin, propagate_transforms));

    app.add_systems(OnEnter(Scene::Title), screens::show_title)
        .add_systems(OnEnter(Scene::Countdown), screens::show_countdown)
        .add_systems(OnEnter(Scene::Match), hud::show)
        .add_systems(OnEnter(Scene::Result), screens::show_result);
}

/// Whether what is to be shown does not follow from what was, so that the view must start afresh.
fn is_cut(mut new_arenas: EventReader<ArenaBuilt>, mut rewinds: EventReader<Restored>) -> bool {
    new_arenas.read().len() + rewinds.read().len() > 0
}

fn clear(world: &mut World) {
    world.despawn_all::<Or<(With<Ledge>, With<Avatar>, With<Storm>, With<Particle>)>>();
}
