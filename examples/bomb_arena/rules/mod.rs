//! The game itself. It runs on the fixed tick, and knows nothing of the view.
//!
//! A system writes its own part of the state, and tells the others by an event. Whatever shares
//! nothing may run in parallel; the result is that of the order below.

pub mod arena;
pub mod bombs;
pub mod bots;
pub mod controls;
pub mod hurricanes;
#[cfg(feature = "serde")]
mod names;
pub mod players;
pub mod scene;
pub mod team;

use scene::Scene;
use stoa::prelude::*;

/// What is chosen before the game starts. With the seed and the actions, it decides all that follows.
#[derive(Resource, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rules {
    pub bots: u32,
    pub match_seconds: u32,
    /// Whether a bot steers your player too.
    pub autopilot: bool,
    pub first_scene: Scene,
}

#[derive(Stage)]
enum Tick {
    Input,
    Simulation,
    Bomb,
}

impl Plugin for Rules {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self)
            .insert_resource(players::Crowd::new(2.0 * arena::CELL))
            .insert_resource(bombs::Minefield::new(2.0 * bombs::RADIUS.end))
            .insert_resource(hurricanes::Weather::new(2.0 * hurricanes::RADIUS.end))
            .insert_state(self.first_scene)
            .add_plugin(controls::bind)
            .add_plugin(scene::add_clocks);
        #[cfg(feature = "serde")]
        names::give(app.saved_types());

        app.add_systems(Startup, arena::build)
            .add_systems(OnEnter(Scene::Countdown), arena::build.run_if(scene::follows_another))
            .add_systems(OnExit(Scene::Match), players::halt);

        let in_match = in_state(Scene::Match);
        app.add_fixed_stage(Tick::Input)
            .add_systems(Tick::Input, (controls::steer.run_if(in_match), controls::start, scene::advance));

        // Most of these run in the countdown too, with nothing to do, so that the first tick of play finds them warm.
        app.add_fixed_stage(Tick::Simulation)
            .add_systems(Tick::Simulation, (players::index, bombs::index, hurricanes::index))
            .add_systems(Tick::Simulation, hurricanes::wander.run_if(in_match))
            .add_systems(
                Tick::Simulation,
                (hurricanes::blow, hurricanes::scour, arena::strip_paint).run_if(scene::is_undecided),
            )
            .add_systems(
                Tick::Simulation,
                (players::recover, bots::think, hurricanes::whirl, players::walk, arena::paint_trails)
                    .run_if(scene::is_undecided),
            );

        app.add_fixed_stage(Tick::Bomb)
            .add_systems(Tick::Bomb, (bombs::burn, bombs::set_off, bombs::knock_out, arena::paint_blasts))
            .add_systems(Tick::Bomb, (bombs::place.run_if(in_match), bombs::receive));
    }
}
