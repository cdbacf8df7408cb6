//! Lets a user interface take events before the devices and the actions get them.

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use stoa_derive::Resource;

use super::{Control, Device, InputEvent, InputPlugin, TouchPhase};
use crate::app::App;
use crate::world::World;

/// Below this level, a button that was taken is free again. It is the default dead zone of a binding.
const AT_REST: f32 = 0.1;

type Filter = Box<dyn FnMut(&mut World, &InputEvent) -> bool + Send>;

#[derive(Resource, Default)]
#[resource(transient)]
struct Filters {
    /// The mutex is never locked. It makes this resource `Sync` without requiring that of a filter.
    list: Vec<Mutex<Filter>>,
    /// The buttons whose presses were taken, and which are still down.
    taken: Vec<(Device, Control)>,
}

impl App {
    /// Shows `filter` each event as it arrives. If it returns `true`, it *takes* the event, and no device, action,
    /// gesture or later filter sees that.
    ///
    /// Nothing can stick. Releases always get through, and to take any event of a key, button, stick or finger lets go
    /// of it for the game. A key or a gamepad's button then stays taken until it comes up.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::InputEvent;
    /// #[derive(Resource)]
    /// #[resource(transient)]
    /// struct Console { is_open: bool }
    ///
    /// let mut app = App::new();
    /// app.insert_resource(Console { is_open: true }).add_input_filter(|world, event| {
    ///     world.resource::<Console>().is_open && matches!(event, InputEvent::KeyPressed(_))
    /// });
    /// app.send_input(InputEvent::KeyPressed(KeyCode::KeyW)).tick();
    /// assert!(!app.world().resource::<Keyboard>().pressed(KeyCode::KeyW));
    /// ```
    pub fn add_input_filter(
        &mut self,
        filter: impl FnMut(&mut World, &InputEvent) -> bool + Send + 'static,
    ) -> &mut Self {
        self.add_plugin(InputPlugin).world_mut().init_resource::<Filters>().list.push(Mutex::new(Box::new(filter)));
        self
    }
}

/// Returns what the game gets of an event.
pub fn apply(world: &mut World, event: InputEvent) -> Option<InputEvent> {
    if world.get_resource::<Filters>().is_none() {
        return Some(event);
    }
    world.resource_scope(|world, Filters { list, taken }| {
        let pressed = match event {
            InputEvent::FocusLost => {
                taken.clear();
                None
            }
            InputEvent::Disconnected(device) => {
                taken.retain(|&(other, _)| other != device);
                None
            }
            _ => button_of(&event).and_then(|(button, is_down)| {
                taken.retain(|&other| is_down || other != button);
                is_down.then_some(button)
            }),
        };
        let mut rest = event;
        for filter in list {
            if filter.get_mut().unwrap_or_else(PoisonError::into_inner)(world, &rest) {
                taken.extend(pressed.filter(|button| !taken.contains(button)));
                rest = release_of(rest)?;
            }
        }
        if pressed.is_some_and(|button| taken.contains(&button)) { release_of(rest) } else { Some(rest) }
    })
}

/// The button of an event that can come again during one press, and whether it is down.
fn button_of(event: &InputEvent) -> Option<((Device, Control), bool)> {
    let (control, is_down) = match *event {
        InputEvent::KeyPressed(key) | InputEvent::KeyRepeated(key) => (key.into(), true),
        InputEvent::KeyReleased(key) => (key.into(), false),
        InputEvent::GamepadButton(_, button, level) => (button.into(), level >= AT_REST),
        _ => return None,
    };
    Some(((event.source()?, control), is_down))
}

/// What is left of an event that is taken: the release of whatever it holds.
fn release_of(event: InputEvent) -> Option<InputEvent> {
    use InputEvent::*;
    Some(match event {
        KeyPressed(key) | KeyRepeated(key) => KeyReleased(key),
        MousePressed(button) => MouseReleased(button),
        Touch(id, _, position) => Touch(id, TouchPhase::Cancelled, position),
        GamepadButton(id, button, _) => GamepadButton(id, button, 0.0),
        GamepadStick(id, stick, _) => GamepadStick(id, stick, Vec2::ZERO),
        ImePreedit(..) | ImeCommit(_) => ImePreedit(String::new(), None),
        KeyCharacter(..) | Text(_) | MouseMoved(Some(_)) | MouseMotion(_) | Wheel(_) => return None,
        KeyReleased(_) | MouseReleased(_) | MouseMoved(None) | Connected(..) | Disconnected(_) | FocusLost => event,
    })
}
