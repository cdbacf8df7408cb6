//! What a warm frame allocates.

use stoa::Control;
use stoa::prelude::*;

use crate::meter::Meter;
use crate::*;

#[test]
fn a_warm_frame_full_of_input_allocates_nothing() {
    let mut app = App::new();
    app.threads(1).bind(Play::Move, Stick::Left).bind(Play::Jump, KeyCode::Space).bind(Menu::Confirm, Control::Tap);
    app.add_input_provider(|_: &Time, events: &mut Vec<InputEvent>| events.push(InputEvent::Wheel(Vec2::Y)));
    let meter = Meter::start();
    let mut frame = || {
        meter.allocations_in(|| {
            app.press(KeyCode::Space).release(KeyCode::Space).push(0.5, 0.5).push(0.0, 0.0);
            app.touch(1, TouchPhase::Started, 0.0, 0.0).touch(1, TouchPhase::Ended, 0.0, 0.0).map().enable::<Menu>();
            let taken = app.take_actions::<Play>();
            assert!(app.feed_actions(taken).play().just_pressed(Play::Jump));
        })
    };
    assert!(frame() > 0);
    frame();
    assert_eq!([frame(), frame(), frame()], [0; 3]);
}
