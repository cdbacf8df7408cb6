//! What a filter takes, the game does not see, and nothing sticks.

use stoa::{Device, Devices, Joystick};

use super::*;

#[derive(Resource)]
#[resource(transient)]
struct Taking(bool);

fn filtered() -> App {
    let mut app = watched();
    app.insert_resource(Taking(true)).add_input_filter(|world, _| world.resource::<Taking>().0);
    app
}

fn take(app: &mut App, is_taking: bool) -> &mut App {
    app.insert_resource(Taking(is_taking))
}

#[test]
fn no_tick_or_frame_sees_what_is_taken() {
    let mut app = filtered();
    app.bind(Play::Jump, MouseButton::Left).bind(Play::Jump, stoa::Control::Tap).bind(Play::Move, Stick::Left);
    app.press(KeyCode::Space).send(InputEvent::Text(" ".into())).push(1.0, 0.0);
    app.send(InputEvent::MousePressed(MouseButton::Left)).send(InputEvent::Wheel(Vec2::Y));
    app.touch(0, TouchPhase::Started, 5.0, 5.0).touch(0, TouchPhase::Ended, 5.0, 5.0).play();

    let (world, seen) = (app.world(), app.world().resource::<Seen>());
    for (actions, keys) in [&seen.ticks[0], &seen.frames[0]] {
        assert_eq!(*actions, Actions::default());
        assert!(!keys.just_pressed(KeyCode::Space) && !keys.just_released(KeyCode::Space) && keys.text().is_empty());
    }
    assert_eq!(world.resource::<Mouse>().wheel(), Vec2::ZERO);
    assert_eq!(world.resource::<Touches>().just_started().len(), 0);
    assert_eq!(world.resource::<Devices>().just_pressed(), None);
    assert_eq!(world.resource::<Devices>().last_used(), Some(Device::Touch), "prompts still follow the device");
}

#[test]
fn what_was_held_before_the_filter_began_is_released() {
    let mut app = filtered();
    app.bind(Play::Move, Stick::Left).insert_resource(Joystick::new([0.0, 0.0], 50.0));
    take(&mut app, false).press(KeyCode::Space).push(1.0, 0.0).touch(0, TouchPhase::Started, 20.0, 0.0).play();
    let actions = take(&mut app, true).release(KeyCode::Space).push(0.9, 0.0).play();
    assert_eq!([button(actions, Play::Jump), button(actions, Play::Move)], [RELEASED; 2]);
    assert!(!app.touch(0, TouchPhase::Moved, 30.0, 0.0).world().resource::<Joystick>().is_held());

    take(&mut app, false).press(KeyCode::Space).play();
    assert_eq!(button(take(&mut app, true).send(InputEvent::KeyRepeated(KeyCode::Space)).play(), Play::Jump), RELEASED);
}

#[test]
fn a_button_stays_taken_until_it_comes_up() {
    let pull = |level| InputEvent::GamepadButton(PAD, GamepadButton::RightTrigger, level);
    let mut app = filtered();
    app.bind(Play::Jump, GamepadButton::RightTrigger).send(pull(0.6)).press(KeyCode::Space);
    assert_eq!(button(take(&mut app, false).send(pull(1.0)).press(KeyCode::Space).play(), Play::Jump), IDLE);
    assert_eq!(button(app.send(pull(0.02)).send(pull(1.0)).play(), Play::Jump), PRESSED);
    app.send(InputEvent::FocusLost).play();
    assert_eq!(button(app.press(KeyCode::Space).play(), Play::Jump), PRESSED);
}

#[test]
fn a_later_filter_sees_only_a_release() {
    let mut app = filtered();
    let (sender, seen) = std::sync::mpsc::channel();
    app.add_input_filter(move |_, event| sender.send(event.clone()).is_err());
    app.press(KeyCode::KeyA).send(InputEvent::Text("a".into()));
    assert_eq!(Vec::from_iter(seen.try_iter()), [InputEvent::KeyReleased(KeyCode::KeyA)]);
}
