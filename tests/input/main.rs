//! Devices, actions, gestures and bindings files, through the public API.

mod actions;
mod allocations;
mod contexts;
mod devices;
#[cfg(feature = "bindings")]
mod files;
mod filters;
mod gestures;
mod latching;
#[path = "../allocations/meter.rs"]
mod meter;
mod mouse;
mod presses;
mod recording;
mod replay;
mod text;

use std::time::Duration;

use stoa::prelude::*;
use stoa::{GamepadId, InputEvent, TouchPhase};

#[derive(Action, Clone, Copy, Debug, PartialEq)]
enum Play {
    Move,
    Steer,
    Jump,
    PickWeapon,
    SaveGroup,
}

#[derive(Action, Clone, Copy, Debug, PartialEq)]
enum Menu {
    Navigate,
    Confirm,
}

const PAD: GamepadId = GamepadId(0);

/// Just over a tick.
const FRAME: Duration = Duration::from_micros(16_667);

/// What each tick and each frame has seen.
#[derive(Resource, Default)]
#[resource(transient)]
struct Seen {
    ticks: Vec<(Actions<Play>, Keyboard)>,
    frames: Vec<(Actions<Play>, Keyboard)>,
}

/// An app that fills [`Seen`], with Space bound to jump.
fn watched() -> App {
    type Inputs<'w> = (Res<'w, Actions<Play>>, Res<'w, Keyboard>);
    let mut app = App::new();
    app.threads(1).bind(Play::Jump, KeyCode::Space).insert_resource(Seen::default());
    app.add_systems(FixedUpdate, |(actions, keys): Inputs<'_>, mut seen: ResMut<Seen>| {
        seen.ticks.push((*actions, keys.clone()));
    });
    app.add_systems(Update, |(actions, keys): Inputs<'_>, mut seen: ResMut<Seen>| {
        seen.frames.push((*actions, keys.clone()));
    });
    app
}

/// Short ways to say what the player does.
trait Player {
    fn send(&mut self, event: InputEvent) -> &mut Self;
    fn map(&mut self) -> &mut ActionMap;

    /// Runs a frame of one tick, and returns what its per-frame stages saw.
    fn next<A: Action>(&mut self) -> Actions<A>;

    fn play(&mut self) -> Actions<Play> {
        self.next()
    }

    fn press(&mut self, key: KeyCode) -> &mut Self {
        self.send(InputEvent::KeyPressed(key))
    }

    fn release(&mut self, key: KeyCode) -> &mut Self {
        self.send(InputEvent::KeyReleased(key))
    }

    fn push(&mut self, x: f32, y: f32) -> &mut Self {
        self.send(InputEvent::GamepadStick(PAD, Stick::Left, Vec2::new(x, y)))
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, x: f32, y: f32) -> &mut Self {
        self.send(InputEvent::Touch(id, phase, Vec2::new(x, y)))
    }
}

impl Player for App {
    fn send(&mut self, event: InputEvent) -> &mut Self {
        self.send_input(event)
    }

    fn map(&mut self) -> &mut ActionMap {
        self.world_mut().resource_mut()
    }

    fn next<A: Action>(&mut self) -> Actions<A> {
        self.step(FRAME);
        *self.world().resource()
    }
}

/// Pressed, just pressed and just released.
fn button<A: Action>(actions: Actions<A>, action: A) -> [bool; 3] {
    [actions.pressed(action), actions.just_pressed(action), actions.just_released(action)]
}

const IDLE: [bool; 3] = [false, false, false];
const PRESSED: [bool; 3] = [true, true, false];
const HELD: [bool; 3] = [true, false, false];
const RELEASED: [bool; 3] = [false, false, true];
const TAPPED: [bool; 3] = [false, true, true];
