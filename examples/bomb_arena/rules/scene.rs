//! Title, countdown, match and result, and the clock of each.

use std::fmt;
use std::time::Duration;

use stoa::prelude::*;

use super::Rules;

pub const COUNTDOWN_SECONDS: u32 = 5;

#[derive(States, Checksum, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Scene {
    Title,
    Countdown,
    Match,
    Result,
}

/// What is left of a countdown or a match. In the other scenes, the time until they can be left.
#[derive(Resource, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SceneClock(pub Timer);

impl SceneClock {
    /// Rounded up, so that it reads 0 only at the end.
    pub fn seconds(self) -> u32 {
        self.0.remaining().as_secs_f32().ceil() as u32
    }
}

impl fmt::Display for SceneClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.seconds() / 60, self.seconds() % 60)
    }
}

pub fn add_clocks(app: &mut App) {
    for scene in [Scene::Title, Scene::Countdown, Scene::Match, Scene::Result] {
        app.add_systems(OnEnter(scene), wind_up);
    }
}

fn wind_up(scene: Res<State<Scene>>, rules: Res<Rules>, mut commands: Commands) {
    let seconds = match scene.get() {
        Scene::Title => 0,
        Scene::Countdown => COUNTDOWN_SECONDS,
        Scene::Match => rules.match_seconds,
        // So that a last bomb does not skip the result.
        Scene::Result => 1,
    };
    commands.insert_resource(SceneClock(Timer::once(Duration::from_secs(seconds.into()))));
}

pub fn advance(
    mut clock: ResMut<SceneClock>,
    time: Res<Time>,
    scene: Res<State<Scene>>,
    mut next: ResMut<NextState<Scene>>,
) {
    match (clock.0.tick(time.delta()), scene.get()) {
        (true, Scene::Countdown) => next.set(Scene::Match),
        (true, Scene::Match) => next.set(Scene::Result),
        _ => {}
    }
}

/// Only the result stands still. Behind the title, the bots paint for show.
pub fn is_undecided(scene: Res<State<Scene>>) -> bool {
    scene.get() != Scene::Result
}

pub fn follows_another(scene: Res<State<Scene>>) -> bool {
    scene.previous().is_some()
}
