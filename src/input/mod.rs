//! Input: devices, actions, gestures, bindings files and replays. It knows nothing of where events come from, and
//! reads no wall clock.
//!
//! An [`InputEvent`] that no filter takes changes the state of its device at once. Touches go on to the joystick and the
//! gestures. Then the level of every [`Control`] goes to the router, which turns levels into actions.
//!
//! Ticks and frames run at different rates, so each has its own view of what is new: everything that
//! has happened since the last tick, or since the last frame.

#![forbid(unsafe_code)]

/// Declares a fieldless enum with a list of its variants. Bindings files hold their names, so never rename one.
macro_rules! listed_enum {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "most names say it all")]
        pub enum $name {
            $($(#[$doc])* $variant),*
        }

        impl $name {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

mod actions;
mod buttons;
mod control;
mod cursor;
mod devices;
mod dispatch;
mod event;
#[cfg(feature = "bindings")]
mod file;
mod filter;
mod gamepad;
mod gestures;
#[cfg(feature = "gamepad")]
mod gilrs;
mod joystick;
mod keyboard;
mod latch;
mod mouse;
mod provider;
mod replay;
mod screen;
mod tick_input;
mod touch;

#[cfg(feature = "gamepad")]
pub use self::gilrs::{GamepadError, GamepadProvider};
pub use actions::{Action, ActionMap, ActionState, Actions, Binding};
pub use control::{Control, Direction};
#[cfg(feature = "window-core")]
pub(crate) use cursor::with_cursor_icons;
pub use cursor::{Cursor, CursorGrab, CursorIcon};
pub use devices::{Device, DeviceChange, Devices};
pub use event::InputEvent;
pub use gamepad::{Gamepad, GamepadButton, GamepadId, Gamepads, Stick};
pub use gestures::{Gesture, GestureSettings, Gestures};
pub use joystick::Joystick;
#[cfg(feature = "window-core")]
pub(crate) use keyboard::with_key_codes;
pub use keyboard::{KeyCode, Keyboard, Modifier};
pub use mouse::{Mouse, MouseButton};
pub use provider::InputProvider;
pub use replay::Replay;
pub(crate) use screen::ScreenMapping;
pub use tick_input::TickInput;
pub use touch::{Touch, TouchPhase, Touches};

use crate::app::{App, OnEnter, OnExit, Phase, Plugin, Time};
use crate::world::{Pace, World};
use actions::Router;
use latch::InputPass;
use provider::Providers;
use tick_input::GivenInput;

/// Adds [`Keyboard`], [`Mouse`], [`Touches`], [`Gamepads`], [`Devices`], [`Gestures`], [`GestureSettings`],
/// [`Cursor`] and [`ActionMap`]. A window adds it by itself, and so does each method of [`App`] that deals with input.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// fn jump(keys: Res<Keyboard>, mut commands: Commands) {
///     if keys.just_pressed(KeyCode::Space) {
///         commands.spawn(());
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugin(InputPlugin).add_systems(FixedUpdate, jump);
/// app.send_input(InputEvent::KeyPressed(KeyCode::Space));
/// app.step(std::time::Duration::from_millis(50));
/// assert_eq!(app.world().len(), 1, "of three ticks, only the first sees the press");
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct InputPlugin;

impl Plugin for InputPlugin {
    fn build(&self, app: &mut App) {
        app.add_event::<DeviceChange>().on_pass(begin_pass);
        app.add_systems(OnEnter(Phase::Hibernating), release_all)
            .add_systems(OnExit(Phase::Hibernating), provider::discard_backlog);
        let world = app.world_mut();
        world.init_resource::<Keyboard>();
        world.init_resource::<Mouse>();
        world.init_resource::<Touches>();
        world.init_resource::<Gamepads>();
        world.init_resource::<Devices>();
        world.init_resource::<Gestures>();
        world.init_resource::<GestureSettings>();
        world.init_resource::<Cursor>();
        world.init_resource::<ActionMap>();
        world.init_resource::<Providers>();
        world.init_resource::<Router>();
        world.init_resource::<GivenInput>();
    }
}

fn release_all(world: &mut World) {
    dispatch::apply(world, InputEvent::FocusLost);
}

fn begin_pass(world: &mut World, pace: Pace) {
    if pace == Pace::Fixed && GivenInput::begin_tick(world) {
        return replay::begin_tick(world);
    }
    provider::poll(world);
    // A system may have moved or removed the joystick.
    dispatch::route_levels(world);

    let time = world.resource::<Time>();
    // The time scale is 0, or the window has lost the focus.
    let is_stopped = time.scaled().delta().is_zero() && !time.real().delta().is_zero();
    let pass = match pace {
        Pace::Fixed => InputPass::Tick,
        Pace::Frame if time.is_paused() || is_stopped => InputPass::PausedFrame,
        Pace::Frame => InputPass::Frame,
    };
    world.resource_mut::<Keyboard>().latch(pass);
    world.resource_mut::<Mouse>().latch(pass);
    world.resource_mut::<Gamepads>().latch(pass);
    world.resource_mut::<Touches>().latch(pass);
    world.resource_mut::<Gestures>().latch(pass);
    world.resource_mut::<Devices>().first_press.latch(pass);
    world.resource_scope(|world, router: &mut Router| router.publish(world, pass));
    if pass == InputPass::Tick {
        replay::begin_tick(world);
    }
}
