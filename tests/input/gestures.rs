//! Taps, swipes, pinches and the on-screen joystick.

use std::time::Duration;

use stoa::TouchPhase::{Cancelled, Ended, Moved, Started};
use stoa::prelude::*;
use stoa::{Control, Direction, GestureSettings, InputEvent, Joystick};

use crate::*;

/// A [`stoa::Gesture`] that can be written out in full.
#[derive(Debug, PartialEq)]
enum Gesture {
    Tap { position: Vec2 },
    Swipe { direction: Direction, from: Vec2, to: Vec2 },
    Pinch { center: Vec2, scale: f32 },
}

fn gestures(app: &mut App) -> Vec<Gesture> {
    app.step(Duration::ZERO);
    let copy = |gesture| match gesture {
        stoa::Gesture::Tap { position, .. } => Gesture::Tap { position },
        stoa::Gesture::Swipe { direction, from, to, .. } => Gesture::Swipe { direction, from, to },
        stoa::Gesture::Pinch { center, scale, .. } => Gesture::Pinch { center, scale },
        _ => panic!("{gesture:?} is new"),
    };
    app.world().resource::<Gestures>().iter().map(copy).collect()
}

/// Names what a finger makes that goes from the origin to (`x`, `y`).
fn stroke(app: &mut App, x: f32, y: f32, millis: u64) -> String {
    app.touch(1, Started, 0.0, 0.0).step(Duration::from_millis(millis));
    assert_eq!(gestures(app.touch(1, Moved, x, y)), [], "nothing counts before the release");
    match gestures(app.touch(1, Ended, x, y))[..] {
        [] => "nothing".into(),
        [Gesture::Tap { position }] if position == Vec2::new(x, y) => "tap".into(),
        [Gesture::Swipe { direction, from: Vec2::ZERO, to }] if to == Vec2::new(x, y) => format!("{direction:?}"),
        ref other => format!("{other:?}"),
    }
}

#[test]
fn taps_and_swipes_keep_to_their_thresholds() {
    let mut app = watched();
    for (x, y, millis, expected) in [
        (0.0, 0.0, 0, "tap"),
        (9.9, 0.0, 199, "tap"),
        (6.0, 8.0, 100, "nothing"),
        (0.0, 0.0, 200, "nothing"),
        (50.0, 0.0, 100, "nothing"),
        (50.1, 0.0, 500, "Right"),
        (300.0, 0.0, 501, "nothing"),
        (-60.0, 59.0, 100, "Left"),
        (59.0, -60.0, 100, "Up"),
        (-30.0, 45.0, 100, "Down"),
    ] {
        assert_eq!(stroke(&mut app, x, y, millis), expected, "({x}, {y}) in {millis} ms");
    }
}

#[test]
fn thresholds_can_be_set_and_a_tap_comes_before_a_swipe() {
    let mut app = watched();
    let settings = app.world_mut().resource_mut::<GestureSettings>();
    (settings.tap_distance, settings.tap_time) = (30.0, Duration::from_secs(1));
    (settings.swipe_distance, settings.swipe_time) = (20.0, Duration::from_secs(2));
    assert_eq!(stroke(&mut app, 25.0, 0.0, 900), "tap");
    assert_eq!(stroke(&mut app, 25.0, 0.0, 1900), "Right");
}

#[test]
fn gestures_are_timed_during_a_pause() {
    let mut app = watched();
    app.world_mut().resource_mut::<Time>().set_paused(true);
    assert_eq!([100, 300].map(|millis| stroke(&mut app, 0.0, 0.0, millis)), ["tap", "nothing"]);
}

#[test]
fn a_finger_that_strayed_or_was_cancelled_or_never_landed_is_no_tap() {
    let mut app = watched();
    app.touch(1, Started, 0.0, 0.0).touch(1, Moved, 40.0, 0.0).touch(1, Ended, 0.0, 0.0);
    app.touch(1, Started, 0.0, 0.0).touch(1, Cancelled, 0.0, 0.0).touch(2, Ended, 0.0, 0.0);
    assert_eq!(gestures(&mut app), []);
}

#[test]
fn a_finger_whose_end_was_lost_starts_afresh() {
    let mut app = watched();
    app.touch(1, Started, 500.0, 0.0);
    assert_eq!(stroke(&mut app, 0.0, 0.0, 50), "tap");
    assert_eq!(app.world().resource::<Touches>().iter().len(), 0);
}

#[test]
fn a_pinch_reports_its_scale_and_ends_in_no_swipe() {
    let mut app = watched();
    let pinch = |x, scale| [Gesture::Pinch { center: Vec2::new(x, 0.0), scale }];
    assert_eq!(gestures(app.touch(1, Started, 0.0, 0.0).touch(2, Started, 100.0, 0.0).touch(2, Moved, 109.0, 0.0)), []);
    assert_eq!(gestures(app.touch(2, Moved, 200.0, 0.0).touch(1, Moved, -200.0, 0.0)), pinch(0.0, 4.0));
    assert_eq!(gestures(app.touch(3, Started, 7.0, 7.0).touch(3, Moved, 20.0, 7.0)), [], "a third finger is left out");
    assert_eq!(gestures(app.touch(1, Moved, 0.0, 0.0)), pinch(100.0, 0.5));
    assert_eq!(gestures(app.touch(1, Moved, 200.0, 0.0)), pinch(200.0, 1.0 / 200.0), "a scale is never 0");
    assert_eq!(gestures(app.touch(1, Ended, 200.0, 0.0).touch(2, Ended, 200.0, 0.0)), []);
}

#[test]
fn two_thumbs_can_tap_at_once() {
    let mut app = watched();
    app.touch(1, Started, 0.0, 0.0).touch(2, Started, 300.0, 0.0).touch(1, Moved, 2.0, 0.0);
    let taps = [2.0, 300.0].map(|x| Gesture::Tap { position: Vec2::new(x, 0.0) });
    assert_eq!(gestures(app.touch(1, Ended, 2.0, 0.0).touch(2, Ended, 300.0, 0.0)), taps);
}

#[test]
fn one_frame_sees_a_finger_land_and_one_sees_it_lifted() {
    let edges = |app: &mut App| {
        app.step(Duration::ZERO);
        let touches = app.world().resource::<Touches>();
        let started = Vec::from_iter(touches.just_started().map(|touch| touch.id));
        (started, Vec::from_iter(touches.just_ended().map(|touch| (touch.id, touch.position.x))))
    };
    let mut app = watched();
    app.touch(1, Started, 0.0, 0.0).touch(2, Started, 50.0, 0.0).touch(3, Started, 90.0, 0.0);
    assert_eq!(edges(app.touch(1, Ended, 4.0, 0.0)), (vec![1, 2, 3], vec![(1, 4.0)]));
    assert_eq!(edges(app.touch(2, Cancelled, 50.0, 0.0).touch(3, Ended, 95.0, 0.0)), (vec![], vec![(3, 95.0)]));
    assert_eq!(edges(&mut app), (vec![], vec![]));
}

#[test]
fn a_swipe_can_be_bound() {
    let mut app = watched();
    app.bind(Play::Jump, Control::Swipe(Direction::Up));
    app.touch(1, Started, 0.0, 100.0).touch(1, Ended, 0.0, 0.0).step(FRAME * 2);
    let ticks = app.world().resource::<Seen>().ticks.iter();
    assert!(ticks.map(|tick| button(tick.0, Play::Jump)).eq([[true; 3], IDLE]));
}

#[test]
fn the_mouse_is_a_finger_only_when_asked() {
    let mut app = watched();
    let drag = |app: &mut App| {
        app.send(InputEvent::MouseMoved(Some(Vec2::ZERO))).send(InputEvent::MousePressed(MouseButton::Left));
        app.send(InputEvent::MouseMoved(Some(Vec2::Y * 80.0))).send(InputEvent::MouseMoved(None));
        gestures(app.send(InputEvent::MouseReleased(MouseButton::Left)))
    };
    assert_eq!(drag(&mut app), []);
    app.world_mut().resource_mut::<GestureSettings>().mouse_as_finger = true;
    assert_eq!(drag(&mut app), [Gesture::Swipe { direction: Direction::Down, from: Vec2::ZERO, to: Vec2::Y * 80.0 }]);
}

fn with_joystick() -> App {
    let mut app = watched();
    app.insert_resource(Joystick::new([200.0, 400.0], 64.0)).bind(Play::Move, Stick::Touch);
    app
}

#[test]
fn the_joystick_follows_its_finger_like_a_stick() {
    let mut app = with_joystick();
    let mut moved = |phase, x, y| app.touch(1, phase, x, y).play().axis2(Play::Move);
    assert_eq!(moved(Started, 203.0, 400.0), Vec2::ZERO, "within the dead zone");
    assert_eq!(moved(Moved, 232.0, 384.0), Vec2::new(0.5, -0.25));
    assert_eq!(moved(Moved, 200.0, 912.0), Vec2::Y);
    assert_eq!(moved(Ended, 200.0, 912.0), Vec2::ZERO);
    assert_eq!(gestures(&mut app), []);

    app.touch(1, Started, 0.0, 0.0).touch(1, Moved, 232.0, 400.0);
    assert_eq!(app.play().axis2(Play::Move), Vec2::ZERO, "a finger that slides in does not take hold");
}

#[test]
fn other_fingers_make_gestures_while_one_holds_the_joystick() {
    let mut app = with_joystick();
    app.touch(9, Started, 232.0, 400.0);
    assert_eq!(stroke(&mut app, 100.0, 0.0, 100), "Right");
    assert_eq!(app.touch(2, Started, 168.0, 400.0).play().axis(Play::Move), 0.5);
    assert_eq!(gestures(app.touch(9, Ended, 232.0, 400.0)), [], "the joystick's finger does not tap");
}

#[test]
fn the_joystick_lets_go_with_the_focus_and_when_it_is_removed() {
    let ends: [fn(&mut App); 2] =
        [|app| _ = app.send_input(InputEvent::FocusLost), |app| _ = app.world_mut().remove_resource::<Joystick>()];
    for end in ends {
        let mut app = with_joystick();
        app.touch(1, Started, 232.0, 400.0).play();
        end(&mut app);
        assert_eq!(button(app.play(), Play::Move), RELEASED);
    }
}
