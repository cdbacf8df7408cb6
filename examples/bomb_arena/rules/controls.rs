//! Keyboard, gamepad and touch, as actions, and actions as your intent.

use stoa::prelude::*;
use stoa::{Control, Direction};

use super::bots::Bot;
use super::players::{Intent, You};
use super::scene::{Scene, SceneClock};

#[derive(Action, Clone, Copy, Debug)]
pub enum Play {
    Move,
    Bomb,
    Start,
}

/// What is done to the game rather than in it. No tick reads these, so a replay does not repeat them.
#[derive(Action, Clone, Copy, Debug)]
pub enum Session {
    Rewind,
    Pause,
    Quit,
}

pub fn bind(app: &mut App) {
    for binding in [Binding::WASD, Binding::ARROWS, Binding::DPAD, Stick::Left.into(), Stick::Touch.into()] {
        app.bind(Play::Move, binding);
    }
    for button in [KeyCode::Space.into(), GamepadButton::South.into(), Control::Tap] {
        app.bind(Play::Bomb, button).bind(Play::Start, button);
    }
    app.bind(Play::Start, KeyCode::Enter);

    for button in [KeyCode::KeyR.into(), GamepadButton::West.into(), Control::Swipe(Direction::Left)] {
        app.bind(Session::Rewind, button);
    }
    for button in [KeyCode::KeyP.into(), GamepadButton::Start.into(), Control::Swipe(Direction::Down)] {
        app.bind(Session::Pause, button);
    }
    app.bind(Session::Quit, KeyCode::Escape);
}

pub fn steer(actions: Res<Actions<Play>>, mut you: Query<&mut Intent, (With<You>, Without<Bot>)>) {
    let heading = actions.axis2(Play::Move).clamp_length_max(1.0);
    let bomb = actions.pressed(Play::Bomb) || actions.just_pressed(Play::Bomb);
    you.for_each(|mut intent| *intent = Intent { heading, bomb });
}

pub fn start(
    actions: Res<Actions<Play>>,
    clock: Res<SceneClock>,
    scene: Res<State<Scene>>,
    mut next: ResMut<NextState<Scene>>,
) {
    let is_waiting = matches!(scene.get(), Scene::Title | Scene::Result) && clock.0.remaining().is_zero();
    if is_waiting && actions.just_pressed(Play::Start) {
        next.set(Scene::Countdown);
    }
}
