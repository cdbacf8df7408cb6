//! Which context gets a press.

use std::time::Duration;

use stoa::Modifier;
use stoa::prelude::*;

use crate::*;

/// Playing, with a menu that shares Space and the stick.
fn game() -> App {
    let mut app = watched();
    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Stick::Left);
    app.bind(Menu::Confirm, KeyCode::Space).bind(Menu::Confirm, KeyCode::Enter);
    app.bind(Menu::Navigate, Binding::from(Stick::Left).dead_zone(0.5)).map().switch_to::<Play>();
    app
}

fn jump_and_confirm(app: &mut App) -> [[bool; 3]; 2] {
    [button(app.play(), Play::Jump), button(*app.world().resource(), Menu::Confirm)]
}

#[test]
fn a_press_that_one_context_consumed_fires_in_no_other() {
    let mut app = game();
    assert_eq!(jump_and_confirm(app.press(KeyCode::Space)), [PRESSED, IDLE]);
    app.map().switch_to::<Menu>();
    assert_eq!(jump_and_confirm(&mut app), [RELEASED, IDLE]);
    assert_eq!(jump_and_confirm(app.release(KeyCode::Space).press(KeyCode::Space)), [IDLE, PRESSED]);
    app.map().switch_to::<Play>();
    assert_eq!(jump_and_confirm(&mut app), [IDLE, RELEASED]);
    assert_eq!(jump_and_confirm(app.release(KeyCode::Space)), [IDLE, IDLE]);
    assert_eq!(jump_and_confirm(app.press(KeyCode::Space)), [PRESSED, IDLE]);
}

#[test]
fn a_key_held_as_a_context_opens_presses_nothing() {
    let mut app = game();
    app.press(KeyCode::Enter).play();
    app.map().switch_to::<Menu>();
    assert_eq!(jump_and_confirm(app.press(KeyCode::KeyQ)), [IDLE, IDLE]);
}

#[test]
fn on_resume_movement_carries_on_and_buttons_need_a_fresh_press() {
    let mut app = game();
    app.press(KeyCode::Space).press(KeyCode::KeyD).play();
    app.map().switch_to::<Menu>();
    assert_eq!(app.press(KeyCode::KeyS).push(-0.75, 0.0).play().axis2(Play::Move), Vec2::ZERO);
    app.map().switch_to::<Play>();

    let actions = app.play();
    assert_eq!(actions.axis2(Play::Move), Vec2::ONE, "the keys count, and the menu has consumed the stick");
    assert_eq!([Play::Move, Play::Jump].map(|action| button(actions, action)), [HELD, IDLE]);
}

#[test]
fn a_press_that_no_tick_has_seen_goes_with_its_context() {
    let mut app = game();
    app.press(KeyCode::Space).step(Duration::ZERO);
    app.map().disable::<Play>();
    app.step(Duration::ZERO);
    app.map().enable::<Play>();
    app.tick();
    assert_eq!(button(*app.world().resource(), Play::Jump), IDLE);
}

#[test]
fn the_context_enabled_last_goes_first_and_lets_the_rest_through() {
    let mut app = game();
    assert!(!app.map().is_enabled::<Menu>());
    app.map().enable::<Menu>();
    assert_eq!(jump_and_confirm(app.press(KeyCode::Space)), [IDLE, PRESSED]);
    assert_eq!(app.press(KeyCode::KeyA).play().axis2(Play::Move), Vec2::NEG_X);
    app.release(KeyCode::Space).map().enable::<Play>();
    assert_eq!(jump_and_confirm(app.press(KeyCode::Space)), [PRESSED, RELEASED]);
}

#[test]
fn a_longer_chord_wins_across_contexts() {
    let mut app = game();
    app.bind(Play::SaveGroup, Binding::from(KeyCode::Enter).with(Modifier::Alt)).map().enable::<Menu>();
    assert_eq!(jump_and_confirm(app.press(KeyCode::AltLeft).press(KeyCode::Enter)), [IDLE, IDLE]);
    assert_eq!(button(*app.world().resource(), Play::SaveGroup), PRESSED);
}

#[test]
fn a_modifier_and_its_key_are_one_press() {
    let mut app = game();
    app.bind(Play::Jump, KeyCode::ShiftRight).bind(Menu::Confirm, Modifier::Shift).map().enable::<Menu>();
    assert_eq!(jump_and_confirm(app.press(KeyCode::ShiftRight)), [IDLE, PRESSED]);
}

#[test]
fn a_stick_is_consumed_only_past_the_dead_zone() {
    let mut app = game();
    app.map().enable::<Menu>();
    assert_eq!(app.push(0.3, 0.0).play().axis(Play::Move), 0.0, "the way to the menu's dead zone is the menu's");
    assert_eq!(button(app.push(0.9, 0.0).next(), Menu::Navigate), PRESSED);
    app.push(0.03, 0.0).map().disable::<Menu>();
    assert_eq!(app.push(0.9, 0.0).play().axis(Play::Move), 0.9, "a stick that drifts is at rest");
}

#[test]
#[should_panic = "two contexts of actions are named `Play`"]
fn two_contexts_cannot_share_a_name() {
    #[derive(Action, Clone, Copy)]
    enum Play {
        Other,
    }
    watched().bind(Play::Other, KeyCode::KeyO);
}

#[test]
fn the_key_that_closes_a_menu_state_does_not_reach_the_later_ticks_of_that_frame() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    enum Screen {
        Menu,
        Level,
    }
    let mut app = game();
    app.insert_state(Screen::Menu)
        .add_systems(OnEnter(Screen::Menu), |mut map: ResMut<ActionMap>| _ = map.switch_to::<Menu>())
        .add_systems(OnEnter(Screen::Level), |mut map: ResMut<ActionMap>| _ = map.switch_to::<Play>())
        .add_systems(FixedUpdate, |menu: Res<Actions<Menu>>, mut next: ResMut<NextState<Screen>>| {
            if menu.just_pressed(Menu::Confirm) {
                next.set(Screen::Level);
            }
        });
    app.step(Duration::ZERO);
    app.press(KeyCode::Space).step(FRAME * 3);

    assert!(app.map().is_enabled::<Play>());
    let ticks = app.world().resource::<Seen>().ticks.iter();
    assert!(ticks.map(|tick| button(tick.0, Play::Jump)).eq([IDLE; 3]));
}
