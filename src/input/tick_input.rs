//! A copy of all the input that one tick saw, for a debugger to run that tick again.

use std::any::Any;
use std::sync::Arc;

use stoa_derive::Resource;

use super::replay::for_each_action;
use super::{ActionMap, ActionState, Devices, Gamepads, Gestures, Joystick, Keyboard, Mouse, Touches};
use crate::app::App;
use crate::world::{Resource, World};

/// What one tick reads of every action and every device. [`App::with_input`] gives it to a tick again.
///
/// Unlike a [`Replay`](super::Replay), it serves a game that reads devices, and lives only in memory. A clone shares all
/// that later updates leave as it is, so one can be kept of every tick.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{InputEvent, TickInput};
///
/// fn jump(keys: Res<Keyboard>, mut commands: Commands) {
///     if keys.just_pressed(KeyCode::Space) {
///         commands.spawn(());
///     }
/// }
///
/// let (mut app, mut input) = (App::new(), TickInput::default());
/// app.add_systems(FixedUpdate, jump).send_input(InputEvent::KeyPressed(KeyCode::Space)).tick();
/// input.update(app.world_mut());
/// app.with_input(&input, App::tick);
/// assert_eq!(app.world().len(), 2);
/// ```
#[derive(Clone, Default)]
pub struct TickInput {
    /// Of each context in turn.
    actions: Arc<[ActionState]>,
    devices: [SavedDevice; UPDATES.len()],
}

opaque_debug!(TickInput);

type SavedDevice = Option<Arc<dyn DeviceState>>;

const UPDATES: [fn(&mut SavedDevice, &World); 7] = [
    update::<Keyboard>,
    update::<Mouse>,
    update::<Gamepads>,
    update::<Touches>,
    update::<Gestures>,
    update::<Joystick>,
    update::<Devices>,
];

trait DeviceState: Any + Send + Sync {
    fn write_to(&self, world: &mut World);
}

impl<R: Resource + Clone> DeviceState for R {
    fn write_to(&self, world: &mut World) {
        world.get_resource_mut::<R>().into_iter().for_each(|device| device.clone_from(self));
    }
}

fn update<R: Resource + Clone + PartialEq>(saved: &mut SavedDevice, world: &World) {
    let device = world.get_resource::<R>();
    if device != saved.as_deref().and_then(|saved| (saved as &dyn Any).downcast_ref()) {
        *saved = device.map(|device| Arc::new(device.clone()) as _);
    }
}

impl TickInput {
    /// Copies the input as it is now. Call it as a tick begins, from a hook of [`App::on_pass`] that was added after the
    /// [`InputPlugin`](super::InputPlugin). An earlier hook would see the input of the pass before.
    pub fn update(&mut self, world: &mut World) {
        self.devices.iter_mut().zip(UPDATES).for_each(|(saved, update)| update(saved, world));
        let (mut saved, mut differs) = (self.actions.iter(), false);
        for_each_action(world, |_, _, state| differs |= saved.next() != Some(state));
        if differs {
            let mut actions = Vec::new();
            for_each_action(world, |_, _, state| actions.push(*state));
            self.actions = actions.into();
        }
    }

    /// About how much memory it holds. What it shares is divided among the clones.
    pub fn memory_bytes(&self) -> usize {
        fn share<T: ?Sized>(value: &Arc<T>) -> usize {
            size_of_val(&**value).div_ceil(Arc::strong_count(value))
        }
        size_of::<Self>() + share(&self.actions) + self.devices.iter().flatten().map(share).sum::<usize>()
    }

    fn write_to(&self, world: &mut World) {
        self.devices.iter().flatten().for_each(|device| DeviceState::write_to(&**device, world));
        let mut saved = self.actions.iter();
        for_each_action(world, |_, _, state| *state = saved.next().copied().unwrap_or(ActionState::IDLE));
    }
}

/// What ticks see in place of the devices.
#[derive(Resource, Default)]
#[resource(transient)]
pub(super) struct GivenInput(Option<TickInput>);

impl GivenInput {
    /// Sets the input of a tick, if any has been given. Returns whether it has.
    pub fn begin_tick(world: &mut World) -> bool {
        let Some(input) = world.resource::<Self>().0.clone() else { return false };
        input.write_to(world);
        true
    }
}

impl App {
    /// Calls `run`, whose ticks all see `input`. It is for running ticks, and not frames.
    ///
    /// The devices and the actions are afterwards as they were before: no provider is polled, and a press that was
    /// waiting for a tick still waits. `input` may be of another app that has the same contexts.
    pub fn with_input<R>(&mut self, input: &TickInput, run: impl FnOnce(&mut Self) -> R) -> R {
        let world = self.world_mut();
        let Some(GivenInput(given)) = world.get_resource_mut() else { return self.rerun(run) };
        let (outer, mut live) = (given.replace(input.clone()), input.clone());
        live.update(world);
        let presses = std::mem::take(&mut world.resource_mut::<ActionMap>().presses);

        let put_back = |world: &mut World| {
            world.resource_mut::<GivenInput>().0 = outer;
            world.resource_mut::<ActionMap>().presses = presses;
            live.write_to(world);
        };
        self.try_finally(|app| app.rerun(run), put_back)
    }
}
