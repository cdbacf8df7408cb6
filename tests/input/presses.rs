//! Actions that the program presses, as a menu does.

use super::*;

fn ticks(app: &App, action: Play) -> Vec<[bool; 3]> {
    app.world().resource::<Seen>().ticks.iter().map(|&(actions, _)| button(actions, action)).collect()
}

#[test]
fn a_press_outlasts_a_pause_and_is_replayed() {
    let mut live = watched();
    live.record().world_mut().resource_mut::<Time>().set_paused(true);
    live.map().disable::<Play>().press(Play::PickWeapon);
    assert_eq!([(); 3].map(|()| button(live.play(), Play::PickWeapon)), [PRESSED, RELEASED, IDLE]);
    live.world_mut().resource_mut::<Time>().set_paused(false);
    live.step(FRAME * 3);
    assert_eq!(ticks(&live, Play::PickWeapon), [PRESSED, RELEASED, IDLE]);

    let mut again = watched();
    again.replay(live.world().recording().unwrap()).unwrap().step(FRAME * 3);
    assert_eq!(ticks(&again, Play::PickWeapon), [PRESSED, RELEASED, IDLE]);
}

#[test]
fn each_press_counts_and_the_last_value_wins() {
    let mut app = watched();
    app.map().press_with(Play::Steer, [0.5, 0.0]).press_with(Play::Steer, [0.25, 0.0]);
    app.map().press(Play::Jump).press(Play::Jump);
    assert_eq!(app.play().axis(Play::Steer), 0.25);
    app.step(FRAME * 2);
    assert_eq!(ticks(&app, Play::Steer), [PRESSED, RELEASED, IDLE]);
    assert_eq!(ticks(&app, Play::Jump), [PRESSED, [true; 3], RELEASED]);
}

#[test]
fn a_rollback_leaves_a_press_for_the_netcode_to_take() {
    let mut app = watched();
    let idle = app.take_actions::<Play>();
    app.map().press(Play::Jump);
    app.feed_actions(idle).tick();
    assert_eq!(ticks(&app, Play::Jump), [IDLE]);
    assert_eq!([(); 2].map(|()| button(app.take_actions(), Play::Jump)), [PRESSED, RELEASED]);
}

#[test]
fn the_defaults_are_what_the_app_bound() {
    let mut app = watched();
    app.map().unbind(Play::Jump).bind(Play::Jump, KeyCode::KeyJ);
    assert_eq!(app.map().default_bindings(Play::Jump), [KeyCode::Space.into()]);
}
