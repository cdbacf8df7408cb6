//! Providers, names and hot-plugging.

use stoa::prelude::*;
use stoa::{Control, Device, DeviceChange, Devices, Direction, InputEvent};

use crate::*;

#[derive(Resource, Default)]
struct Changes(Vec<DeviceChange>);

fn names(app: &App) -> Vec<&str> {
    app.world().resource::<Devices>().iter().map(|(_, name)| name).collect()
}

#[test]
fn one_provider_can_stand_in_for_every_kind_of_device() {
    let mut app = watched();
    app.bind(Play::Move, Stick::Right).bind(Play::Steer, GamepadButton::LeftTrigger);
    app.bind(Play::PickWeapon, MouseButton::Right).bind(Play::SaveGroup, Control::Tap);
    let mut script = vec![
        InputEvent::KeyPressed(KeyCode::Space),
        InputEvent::MousePressed(MouseButton::Right),
        InputEvent::Touch(4, TouchPhase::Started, Vec2::ONE),
        InputEvent::Touch(4, TouchPhase::Ended, Vec2::ONE),
        InputEvent::GamepadStick(PAD, Stick::Right, Vec2::new(0.5, -3.0)),
        InputEvent::GamepadButton(PAD, GamepadButton::LeftTrigger, 0.25),
    ];
    app.add_input_provider(move |_: &Time, events: &mut Vec<InputEvent>| events.append(&mut script)).tick();

    let actions = app.world().resource::<Actions<Play>>();
    assert!(Play::ALL.iter().all(|&action| actions.just_pressed(action)));
    assert_eq!((actions.axis2(Play::Move), actions.axis(Play::Steer)), (Vec2::new(0.5, -1.0), 0.25));
    assert_eq!(names(&app), ["Keyboard", "Mouse", "Touch screen", "Gamepad"]);
}

#[test]
fn unplugging_releases_what_was_held_and_is_announced() {
    let (mut app, pad) = (watched(), Device::Gamepad(PAD));
    app.bind(Play::Move, Stick::Left).insert_resource(Changes::default());
    app.add_systems(Update, |mut events: EventReader<DeviceChange>, mut changes: ResMut<Changes>| {
        changes.0.extend(events.read());
    });
    let plug = InputEvent::Connected(pad, "Arcade stick".into());
    app.send(plug.clone()).send(plug.clone()).push(1.0, 0.0).play();
    assert_eq!(names(&app), ["Arcade stick"]);

    app.send(InputEvent::Disconnected(pad)).send(InputEvent::Disconnected(pad));
    assert_eq!(button(app.play(), Play::Move), RELEASED);
    assert!(names(&app).is_empty() && app.world().resource::<Gamepads>().get(PAD).is_none());

    assert_eq!(button(app.send(plug).play(), Play::Move), IDLE);
    let expected = [DeviceChange::Connected(pad), DeviceChange::Disconnected(pad), DeviceChange::Connected(pad)];
    assert_eq!(app.world().resource::<Changes>().0, expected);
}

#[test]
fn gamepads_can_be_read_one_by_one() {
    let (mut app, trigger) = (watched(), GamepadButton::RightTrigger);
    app.send(InputEvent::GamepadButton(PAD, trigger, 0.4));
    app.send(InputEvent::GamepadButton(GamepadId(7), trigger, 0.6)).play();
    let pads = app.world().resource::<Gamepads>().iter();
    let read: Vec<_> = pads.map(|pad| (pad.id().0, pad.level(trigger), pad.just_pressed(trigger))).collect();
    assert_eq!(read, [(0, 0.4, false), (7, 0.6, true)]);
}

#[test]
fn drift_is_not_use() {
    let mut app = watched();
    app.press(KeyCode::KeyA).play();
    let used = |app: &mut App| {
        app.play();
        let devices = app.world().resource::<Devices>();
        (devices.last_used(), devices.just_pressed())
    };
    assert_eq!(used(app.push(0.1, 0.0)), (Some(Device::Keyboard), None));
    let pushed = Control::Stick(Stick::Left, Direction::Up);
    assert_eq!(used(app.push(0.1, -0.8)), (Some(Device::Gamepad(PAD)), Some(pushed)));
}

#[test]
fn numbers_that_are_not_finite_are_ignored() {
    let mut app = watched();
    app.bind(Play::Move, Stick::Left).push(0.5, 0.0).push(f32::NAN, 0.0).send(InputEvent::Wheel(Vec2::INFINITY));
    assert_eq!(app.touch(0, TouchPhase::Started, f32::NAN, 0.0).play().axis(Play::Move), 0.5);
    assert_eq!(app.world().resource::<Mouse>().wheel(), Vec2::ZERO);
    assert_eq!(app.world().resource::<Touches>().iter().len(), 0);
}

#[test]
fn gamepads_fingers_and_gestures_past_the_limits_are_ignored() {
    let mut app = watched();
    for id in 0..100 {
        app.touch(0, TouchPhase::Started, 0.0, 0.0).touch(0, TouchPhase::Ended, 0.0, 0.0);
        app.send(InputEvent::GamepadButton(GamepadId(id), GamepadButton::South, 1.0));
    }
    (0..100).for_each(|id| _ = app.touch(id, TouchPhase::Started, 0.0, 0.0));
    app.play();
    assert_eq!(names(&app).len(), Gamepads::MAX + 1);
    assert_eq!(app.world().resource::<Touches>().iter().len(), Touches::MAX);
    assert_eq!(app.world().resource::<Gestures>().iter().len(), Gestures::MAX);
}
