use stoa_derive::{Event, Resource};

use super::latch::InputLatch;
use super::{Control, GamepadId};

/// A source of input. All keyboards count as one, and so do all mice and all touch screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Device {
    Keyboard,
    Mouse,
    Touch,
    Gamepad(GamepadId),
}

impl Device {
    pub(super) fn default_name(self) -> &'static str {
        match self {
            Self::Keyboard => "Keyboard",
            Self::Mouse => "Mouse",
            Self::Touch => "Touch screen",
            Self::Gamepad(_) => "Gamepad",
        }
    }
}

/// An event: [`Devices`] has gained or lost one.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Device, DeviceChange, GamepadId, InputEvent};
/// fn pause_when_unplugged(mut changes: EventReader<DeviceChange>, mut time: ResMut<Time>) {
///     if changes.read().any(|change| matches!(change, DeviceChange::Disconnected(_))) {
///         time.set_paused(true);
///     }
/// }
///
/// let (mut app, pad) = (App::new(), Device::Gamepad(GamepadId(0)));
/// app.add_systems(FixedUpdate, pause_when_unplugged);
/// app.send_input(InputEvent::Connected(pad, "Arcade stick".into()));
/// app.send_input(InputEvent::Disconnected(pad)).tick();
/// assert!(app.world().resource::<Time>().is_paused());
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[event(transient)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum DeviceChange {
    Connected(Device),
    Disconnected(Device),
}

/// The devices that are plugged in. A keyboard, a mouse or a touch screen shows up when it is first used.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Device, Devices, GamepadId, InputEvent};
/// let (mut app, pad) = (App::new(), Device::Gamepad(GamepadId(0)));
/// app.send_input(InputEvent::Connected(pad, "Arcade stick".into()));
/// assert_eq!(app.world().resource::<Devices>().name(pad), Some("Arcade stick"));
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Devices {
    pub(super) connected: Vec<(Device, String)>,
    pub(super) last_used: Option<Device>,
    pub(super) first_press: InputLatch<Option<Control>>,
}

impl Devices {
    /// Each device and its name, in the order that they connected in.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Device, &str)> {
        self.connected.iter().map(|(device, name)| (*device, name.as_str()))
    }

    /// The name of a device, if it is connected.
    pub fn name(&self, device: Device) -> Option<&str> {
        self.iter().find_map(|(other, name)| (other == device).then_some(name))
    }

    /// The device on which something was last pressed, for choosing which prompts to show.
    pub fn last_used(&self) -> Option<Device> {
        self.last_used
    }

    /// The first control that was just pressed on any device, for "press any key" and for rebinding.
    pub fn just_pressed(&self) -> Option<Control> {
        self.first_press.current
    }
}
