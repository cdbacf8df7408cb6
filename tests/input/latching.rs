//! Which ticks and frames see a press.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Control, Direction, InputEvent, Settings};

use crate::*;

/// How the jump looked to each tick and each frame since the last call. Its key must have looked the same.
#[track_caller]
fn jumps(app: &mut App) -> [Vec<[bool; 3]>; 2] {
    let Seen { ticks, frames } = std::mem::take(app.world_mut().resource_mut());
    let jump = |(actions, keys): (_, Keyboard)| {
        let key =
            [Keyboard::pressed, Keyboard::just_pressed, Keyboard::just_released].map(|is| is(&keys, KeyCode::Space));
        assert_eq!(key, button(actions, Play::Jump));
        key
    };
    [ticks, frames].map(|passes| passes.into_iter().map(jump).collect())
}

fn pause(app: &mut App, paused: bool) {
    app.world_mut().resource_mut::<Time>().set_paused(paused);
}

#[test]
fn a_tap_between_two_ticks_is_seen_by_one_tick_and_one_frame() {
    let mut app = watched();
    app.press(KeyCode::Space).release(KeyCode::Space);
    [Duration::ZERO, Duration::ZERO, FRAME, FRAME].into_iter().for_each(|delta| app.step(delta));
    assert_eq!(jumps(&mut app), [vec![TAPPED, IDLE], vec![TAPPED, IDLE, IDLE, IDLE]]);
}

#[test]
fn a_press_before_a_frame_of_three_ticks_is_seen_by_the_first() {
    let mut app = watched();
    app.press(KeyCode::Space).step(FRAME * 3);
    app.release(KeyCode::Space).step(FRAME * 2);
    assert_eq!(jumps(&mut app), [vec![PRESSED, HELD, HELD, RELEASED, IDLE], vec![PRESSED, RELEASED]]);
}

#[test]
fn with_manual_ticks_a_press_waits_for_the_games_next() {
    let mut app = watched();
    let start = app.configure(|settings| settings.manual_ticks = true).snapshot().unwrap();
    app.press(KeyCode::Space).step(FRAME * 3);
    assert!(app.take_actions::<Play>().just_pressed(Play::Jump));
    app.release(KeyCode::Space).tick();

    app.restore(&start).unwrap();
    app.insert_resource(Seen::default()).press(KeyCode::Space).step(FRAME * 3);
    app.tick();
    assert_eq!(jumps(&mut app)[0], [PRESSED]);
    let time = app.world().resource::<Time>();
    assert_eq!((time.fixed().steps(), time.scaled().elapsed(), time.overstep()), (1, FRAME * 6, 1.0));
}

#[test]
fn a_repeat_is_no_press() {
    let mut app = watched();
    app.press(KeyCode::Space).play();
    app.press(KeyCode::Space).play();
    assert_eq!(jumps(&mut app)[0], [PRESSED, HELD]);
}

#[test]
fn losing_focus_releases_everything() {
    let mut app = watched();
    app.bind(Play::Move, Stick::Left).bind(Play::PickWeapon, MouseButton::Left);
    app.press(KeyCode::Space).push(1.0, 0.0).send(InputEvent::MousePressed(MouseButton::Left));
    app.touch(0, TouchPhase::Started, 5.0, 5.0).play();

    let actions = app.send(InputEvent::FocusLost).play();
    assert_eq!([Play::Jump, Play::Move, Play::PickWeapon].map(|action| button(actions, action)), [RELEASED; 3]);
    assert_eq!(app.world().resource::<Touches>().iter().len(), 0);
    assert_eq!(app.world().resource::<Gestures>().iter().len(), 0, "a cancelled touch is no tap");

    // The key comes up for real once focus is back.
    app.release(KeyCode::Space).play();
    assert_eq!(jumps(&mut app)[0], [PRESSED, RELEASED, IDLE]);
}

#[test]
fn what_happens_during_a_pause_does_not_fire_on_resume() {
    let stops: [fn(&mut App, bool); 3] = [
        pause,
        |app, stop| app.world_mut().resource_mut::<Time>().set_scale(f32::from(!stop)),
        |app, stop| app.set_focused(!stop).world_mut().resource_mut::<Settings>().pause_when_unfocused = true,
    ];
    for stop in stops {
        let mut app = watched();
        app.bind(Play::Steer, Control::Wheel(Direction::Up)).bind(Play::PickWeapon, Control::Tap);
        stop(&mut app, true);
        app.press(KeyCode::Space).release(KeyCode::Space).send(InputEvent::Wheel(Vec2::Y));
        app.touch(0, TouchPhase::Started, 5.0, 5.0).touch(0, TouchPhase::Ended, 5.0, 5.0).play();
        stop(&mut app, false);
        app.tick();

        assert_eq!(*app.world().resource::<Actions<Play>>(), Actions::default());
        assert_eq!(app.world().resource::<Mouse>().wheel(), Vec2::ZERO);
        assert_eq!(app.world().resource::<Gestures>().iter().len(), 0);
        assert_eq!(jumps(&mut app), [[IDLE], [TAPPED]]);
    }
}

#[test]
fn the_key_that_ends_a_pause_is_no_fresh_press_for_the_ticks() {
    let mut app = watched();
    app.add_systems(Update, |keys: Res<Keyboard>, mut time: ResMut<Time>| {
        if keys.just_pressed(KeyCode::Space) {
            time.set_paused(false);
        }
    });
    pause(&mut app, true);
    app.press(KeyCode::Space).play();
    app.play();
    assert_eq!(jumps(&mut app), [vec![HELD], vec![PRESSED, HELD]]);
}

#[test]
fn ticks_learn_of_a_release_during_a_pause() {
    let mut app = watched();
    app.press(KeyCode::Space).play();
    pause(&mut app, true);
    app.release(KeyCode::Space).play();
    app.play();
    pause(&mut app, false);
    app.play();
    assert_eq!(jumps(&mut app)[0], [PRESSED, RELEASED]);
}

#[test]
fn hibernating_releases_everything_and_saves_up_no_presses() {
    let (mut app, (hardware, queue)) = (watched(), std::sync::mpsc::channel());
    app.bind(Play::PickWeapon, GamepadButton::South);
    app.add_input_provider(move |_: &Time, events: &mut Vec<InputEvent>| events.extend(queue.try_iter()));
    app.press(KeyCode::Space).play();
    app.set_minimized(true).step(FRAME);
    hardware.send(InputEvent::Connected(stoa::Device::Gamepad(PAD), "Pad".into())).unwrap();
    hardware.send(InputEvent::GamepadButton(PAD, GamepadButton::South, 1.0)).unwrap();

    assert_eq!(button(app.set_minimized(false).play(), Play::PickWeapon), IDLE);
    assert_eq!(jumps(&mut app)[0], [PRESSED, RELEASED]);
    assert!(app.world().resource::<Gamepads>().get(PAD).is_some(), "what was plugged in meanwhile is known");
}
