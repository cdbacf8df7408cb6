//! Real gamepads. This is the only file that names gilrs.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use glam::Vec2;

use super::{Device, GamepadButton, GamepadId, InputEvent, InputProvider, Stick};
use crate::app::Time;

/// Below this, a trigger that is an axis has been let go.
const TRIGGER_REST: f32 = -0.99;

/// The gamepads of this machine, as they come and go. A window adds this provider by itself.
///
/// ```no_run
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// match stoa::GamepadProvider::new() {
///     Ok(gamepads) => _ = app.add_input_provider(gamepads),
///     Err(error) => eprintln!("{error}"),
/// }
/// ```
#[derive(Debug)]
pub struct GamepadProvider {
    gilrs: Gilrs,
    /// Those that were there from the start, for which not every platform sends an event.
    unannounced: Vec<InputEvent>,
}

/// Why the system's gamepads cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read gamepads: {0}")]
pub struct GamepadError(String);

impl GamepadProvider {
    /// Starts to watch for gamepads.
    ///
    /// # Errors
    /// If the platform has no support for them, or refuses access. Having none plugged in is no error.
    pub fn new() -> Result<Self, GamepadError> {
        // The default filters would apply a dead zone of their own, before that of a binding.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.with_force_feedback(false).build().map_err(|error| GamepadError(error.to_string()))?;
        let unannounced = gilrs.gamepads().map(|(_, pad)| connected(&pad)).collect();
        Ok(Self { gilrs, unannounced })
    }
}

impl InputProvider for GamepadProvider {
    fn poll(&mut self, _: &Time, events: &mut Vec<InputEvent>) {
        events.append(&mut self.unannounced);
        while let Some(event) = self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
            self.gilrs.update(&event);
            let pad = self.gilrs.gamepad(event.id);
            events.extend(match event.event {
                EventType::Connected => Some(connected(&pad)),
                other => translate(id_of(&pad), other, |axis| pad.axis_code(axis).map(|_| pad.value(axis))),
            });
        }
    }
}

fn id_of(pad: &gilrs::Gamepad<'_>) -> GamepadId {
    GamepadId(usize::from(pad.id()) as u32)
}

fn connected(pad: &gilrs::Gamepad<'_>) -> InputEvent {
    InputEvent::Connected(Device::Gamepad(id_of(pad)), pad.name().to_owned())
}

/// `value` gives `None` for an axis that the pad lacks.
fn translate(id: GamepadId, event: EventType, value: impl Fn(Axis) -> Option<f32>) -> Option<InputEvent> {
    Some(match event {
        // Digital buttons send this too, beside their presses and releases.
        EventType::ButtonChanged(changed, level, _) => InputEvent::GamepadButton(id, button(changed)?, level),
        // A pad outside gilrs's database has its triggers here, at -1 when let go. But on one with no other right
        // stick these axes are usually that stick, which would rest half way down.
        EventType::AxisChanged(axis @ (Axis::LeftZ | Axis::RightZ), level, _) if value(Axis::RightStickX).is_some() => {
            let trigger = if axis == Axis::LeftZ { GamepadButton::LeftTrigger } else { GamepadButton::RightTrigger };
            // gilrs shifts a range such as 0 to 255 by one step, so that it has a middle.
            InputEvent::GamepadButton(id, trigger, if level < TRIGGER_REST { 0.0 } else { (level + 1.0) / 2.0 })
        }
        EventType::AxisChanged(axis, ..) => {
            let (stick, x, y) = match axis {
                Axis::LeftStickX | Axis::LeftStickY => (Stick::Left, Axis::LeftStickX, Axis::LeftStickY),
                Axis::RightStickX | Axis::RightStickY => (Stick::Right, Axis::RightStickX, Axis::RightStickY),
                _ => return None,
            };
            InputEvent::GamepadStick(id, stick, Vec2::new(value(x).unwrap_or(0.0), -value(y).unwrap_or(0.0)))
        }
        EventType::Disconnected => InputEvent::Disconnected(Device::Gamepad(id)),
        _ => return None,
    })
}

fn button(button: Button) -> Option<GamepadButton> {
    Some(match button {
        Button::South => GamepadButton::South,
        Button::East => GamepadButton::East,
        Button::West => GamepadButton::West,
        Button::North => GamepadButton::North,
        Button::LeftTrigger => GamepadButton::LeftBumper,
        Button::RightTrigger => GamepadButton::RightBumper,
        Button::LeftTrigger2 => GamepadButton::LeftTrigger,
        Button::RightTrigger2 => GamepadButton::RightTrigger,
        Button::Select => GamepadButton::Select,
        Button::Start => GamepadButton::Start,
        Button::Mode => GamepadButton::Home,
        Button::LeftThumb => GamepadButton::LeftThumb,
        Button::RightThumb => GamepadButton::RightThumb,
        Button::DPadUp => GamepadButton::Up,
        Button::DPadDown => GamepadButton::Down,
        Button::DPadLeft => GamepadButton::Left,
        Button::DPadRight => GamepadButton::Right,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAD: GamepadId = GamepadId(3);

    fn code() -> gilrs::ev::Code {
        Button::South.to_nec().unwrap()
    }

    #[test]
    fn every_button_has_one_source() {
        use Button::*;
        let sources = [
            [South, East, West, North].as_slice(),
            &[LeftTrigger, RightTrigger, LeftTrigger2, RightTrigger2, Select, Start, Mode, LeftThumb, RightThumb],
            &[DPadUp, DPadDown, DPadLeft, DPadRight, C, Z, Unknown],
        ];
        let events = sources.concat().into_iter().map(|source| EventType::ButtonChanged(source, 0.25, code()));
        let expected = GamepadButton::ALL.iter().map(|&button| InputEvent::GamepadButton(PAD, button, 0.25));
        assert!(events.filter_map(|event| translate(PAD, event, |_| None)).eq(expected));
    }

    #[test]
    fn either_axis_reports_its_whole_stick_with_y_down() {
        let axes = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
        let value = |axis| Some([0.1, 0.2, 0.3, 0.4][axes.iter().position(|&other| other == axis)?]);
        let moved = |axis| translate(PAD, EventType::AxisChanged(axis, 0.0, code()), value);
        let left = Some(InputEvent::GamepadStick(PAD, Stick::Left, Vec2::new(0.1, -0.2)));
        let right = Some(InputEvent::GamepadStick(PAD, Stick::Right, Vec2::new(0.3, -0.4)));
        assert_eq!(axes.map(moved), [left.clone(), left, right.clone(), right]);
    }

    #[test]
    fn the_z_axes_are_triggers_unless_they_stand_for_the_right_stick() {
        let pulled = |axis, level| translate(PAD, EventType::AxisChanged(axis, level, code()), |_| Some(0.0));
        for (axis, trigger) in [(Axis::LeftZ, GamepadButton::LeftTrigger), (Axis::RightZ, GamepadButton::RightTrigger)]
        {
            let expected = [0.0, 0.0, 0.5, 1.0].map(|level| Some(InputEvent::GamepadButton(PAD, trigger, level)));
            assert_eq!([-1.0, -127.0 / 128.0, 0.0, 1.0].map(|level| pulled(axis, level)), expected);
            assert_eq!(translate(PAD, EventType::AxisChanged(axis, 0.0, code()), |_| None), None);
        }
    }

    #[test]
    fn unplugging_is_passed_on() {
        let event = translate(PAD, EventType::Disconnected, |_| None);
        assert_eq!(event, Some(InputEvent::Disconnected(Device::Gamepad(PAD))));
    }
}
