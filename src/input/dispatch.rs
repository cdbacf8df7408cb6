//! Takes each event to its device, and from there to the gestures and the actions.

use glam::Vec2;

use super::actions::{Pulse, Router};
use super::control::{Levels, PRESSED};
use super::{
    Control, Device, DeviceChange, Devices, Direction, GamepadButton, Gamepads, Gesture, GestureSettings, Gestures,
    InputEvent, Joystick, KeyCode, Keyboard, Mouse, MouseButton, ScreenMapping, Stick, Touch, TouchPhase, Touches,
    filter,
};
use crate::app::Time;
use crate::world::World;

/// The id of the touch that the mouse makes, with `GestureSettings::mouse_as_finger`.
const MOUSE_FINGER: u64 = u64::MAX;

pub fn apply(world: &mut World, event: InputEvent) {
    if !event.is_finite() {
        return;
    }
    if let Some(device) = event.source() {
        if !connect(world, device, None) {
            return;
        }
        if event.is_deliberate() {
            world.resource_mut::<Devices>().last_used = Some(device);
        }
    }
    let Some(event) = filter::apply(world, event) else { return };
    match event {
        InputEvent::KeyPressed(key) => world.resource_mut::<Keyboard>().keys.set_one(key as u8, true),
        InputEvent::KeyReleased(key) => world.resource_mut::<Keyboard>().keys.set_one(key as u8, false),
        InputEvent::KeyRepeated(key) => world.resource_mut::<Keyboard>().repeat(key),
        InputEvent::KeyCharacter(..) => {}
        InputEvent::Text(text) | InputEvent::ImeCommit(text) => world.resource_mut::<Keyboard>().type_text(&text),
        InputEvent::ImePreedit(text, _) => world.resource_mut::<Keyboard>().preedit = text,
        InputEvent::MouseMotion(step) => world.resource_mut::<Mouse>().motion.record(|sum| *sum += step),
        InputEvent::MousePressed(button) => click(world, button, true),
        InputEvent::MouseReleased(button) => click(world, button, false),
        InputEvent::MouseMoved(position) => {
            let position = position.map(|position| ScreenMapping::of(world).to_screen(position));
            world.resource_mut::<Mouse>().move_to(position);
            position.into_iter().for_each(|position| touch(world, MOUSE_FINGER, TouchPhase::Moved, position));
        }
        InputEvent::Wheel(notches) => scroll(world, notches),
        InputEvent::Touch(id, phase, position) => touch(world, id, phase, ScreenMapping::of(world).to_screen(position)),
        InputEvent::GamepadButton(id, button, level) => {
            world.resource_mut::<Gamepads>().connect(id).into_iter().for_each(|pad| pad.set_level(button, level));
        }
        InputEvent::GamepadStick(id, stick, position) => {
            world.resource_mut::<Gamepads>().connect(id).into_iter().for_each(|pad| pad.set_stick(stick, position));
        }
        InputEvent::Connected(device, name) => _ = connect(world, device, Some(name)),
        InputEvent::Disconnected(device) => disconnect(world, device),
        InputEvent::FocusLost => {
            [Device::Keyboard, Device::Mouse, Device::Touch].into_iter().for_each(|device| release(world, device));
            world.resource_mut::<Gamepads>().release_all();
        }
    }
    route_levels(world);
}

/// Tells the actions what is held now.
pub fn route_levels(world: &mut World) {
    let levels = read_levels(world);
    let before = world.resource::<Router>().levels();
    if levels == *before {
        return;
    }
    if let Some(control) = Control::all().find(|&control| before.of(control) < PRESSED && levels.of(control) >= PRESSED)
    {
        note_press(world, control);
    }
    world.resource_scope(|world, router: &mut Router| router.set_levels(world.resource(), levels));
}

fn read_levels(world: &World) -> Levels {
    let mut levels = Levels::default();
    let (keyboard, mouse) = (world.resource::<Keyboard>(), world.resource::<Mouse>());
    KeyCode::ALL.iter().for_each(|&key| levels.raise(key, keyboard.pressed(key).into()));
    MouseButton::ALL.iter().for_each(|&button| levels.raise(button, mouse.pressed(button).into()));
    for pad in world.resource::<Gamepads>().iter() {
        GamepadButton::ALL.iter().for_each(|&button| levels.raise(button, pad.level(button)));
        Stick::ALL.iter().for_each(|&stick| levels.raise_stick(stick, pad.stick(stick)));
    }
    levels.raise_stick(Stick::Touch, world.get_resource().map_or(Vec2::ZERO, Joystick::value));
    levels
}

/// Routes a control that has no duration.
fn pulse(world: &mut World, control: Control, pulse: Pulse) {
    if pulse.presses > 0.0 {
        note_press(world, control);
    }
    world.resource_scope(|world, router: &mut Router| router.pulse(world.resource(), control, pulse));
}

fn note_press(world: &mut World, control: Control) {
    world.resource_mut::<Devices>().first_press.record(|first| *first = first.or(Some(control)));
}

fn scroll(world: &mut World, notches: Vec2) {
    let whole = world.resource_mut::<Mouse>().turn_wheel(notches);
    // A positive notch moves the content down or right, which is to scroll up or left.
    for &direction in Direction::ALL {
        let [amount, presses] = [notches, whole].map(|turn| -turn.dot(direction.to_vec2()));
        if amount > 0.0 {
            pulse(world, Control::Wheel(direction), Pulse { amount, presses });
        }
    }
}

fn click(world: &mut World, button: MouseButton, down: bool) {
    let mouse = world.resource_mut::<Mouse>();
    let (pointer, changed) = (mouse.pointer, mouse.set_button(button, down));
    if button != MouseButton::Left || !changed {
        return;
    }
    if down && let Some(pointer) = pointer.filter(|_| world.resource::<GestureSettings>().mouse_as_finger) {
        touch(world, MOUSE_FINGER, TouchPhase::Started, pointer);
    } else {
        end_touch(world, MOUSE_FINGER, TouchPhase::Ended);
    }
}

fn touch(world: &mut World, id: u64, phase: TouchPhase, position: Vec2) {
    if phase == TouchPhase::Started {
        // In case the end of the last finger with this number was lost.
        end_touch(world, id, TouchPhase::Cancelled);
    }
    let Some(touch) = world.resource_mut::<Touches>().update(id, phase, position) else { return };
    // The joystick and the gestures' distances suit a finger, so they do not grow with the screen.
    let screen = ScreenMapping::of(world);
    let in_window = Touch { position: screen.to_window(touch.position), ..touch };
    if world.get_resource_mut::<Joystick>().is_some_and(|joystick| joystick.update(in_window, phase)) {
        return;
    }
    let (now, mut settings) = (world.resource::<Time>().real().elapsed(), world.resource::<GestureSettings>().clone());
    for distance in [&mut settings.tap_distance, &mut settings.swipe_distance, &mut settings.pinch_distance] {
        *distance /= screen.scale;
    }
    match world.resource_mut::<Gestures>().update(touch, phase, now, &settings) {
        Some(Gesture::Tap { .. }) => pulse(world, Control::Tap, Pulse::ONE),
        Some(Gesture::Swipe { direction, .. }) => pulse(world, Control::Swipe(direction), Pulse::ONE),
        Some(Gesture::Pinch { .. }) | None => {}
    }
}

/// Takes a finger off the screen where it is, if it is down.
fn end_touch(world: &mut World, id: u64, phase: TouchPhase) {
    if let Some(&Touch { position, .. }) = world.resource::<Touches>().get(id) {
        touch(world, id, phase, position);
    }
}

/// Adds or renames a device. Returns whether there was room for it.
fn connect(world: &mut World, device: Device, name: Option<String>) -> bool {
    if let Device::Gamepad(id) = device
        && world.resource_mut::<Gamepads>().connect(id).is_none()
    {
        return false;
    }
    let connected = &mut world.resource_mut::<Devices>().connected;
    match (connected.iter_mut().find(|(other, _)| *other == device), name) {
        (Some((_, old)), Some(name)) => *old = name,
        (Some(_), None) => {}
        (None, name) => {
            connected.push((device, name.unwrap_or_else(|| device.default_name().to_owned())));
            world.send_event(DeviceChange::Connected(device));
        }
    }
    true
}

fn disconnect(world: &mut World, device: Device) {
    let devices = world.resource_mut::<Devices>();
    if devices.name(device).is_some() {
        devices.connected.retain(|(other, _)| *other != device);
        devices.last_used.take_if(|last| *last == device);
        release(world, device);
        world.send_event(DeviceChange::Disconnected(device));
    }
}

fn release(world: &mut World, device: Device) {
    match device {
        Device::Keyboard => world.resource_mut::<Keyboard>().release_all(),
        Device::Mouse => {
            world.resource_mut::<Mouse>().buttons.set(0);
            end_touch(world, MOUSE_FINGER, TouchPhase::Cancelled);
        }
        Device::Touch => {
            let oldest = |world: &World| world.resource::<Touches>().iter().next().map(|touch| touch.id);
            while let Some(id) = oldest(world) {
                end_touch(world, id, TouchPhase::Cancelled);
            }
        }
        Device::Gamepad(id) => world.resource_mut::<Gamepads>().disconnect(id),
    }
}
