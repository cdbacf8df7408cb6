//! From controls to values.

use stoa::prelude::*;
use stoa::{Control, Direction, InputEvent, Modifier};

use crate::*;

#[test]
fn an_unbound_action_reads_zero() {
    let actions = watched().press(KeyCode::KeyW).push(1.0, 1.0).play();
    assert_eq!((actions.axis2(Play::Move), button(actions, Play::Move)), (Vec2::ZERO, IDLE));
}

#[test]
fn a_value_under_the_dead_zone_reads_zero_and_any_other_is_scaled() {
    let plain = Binding::stick_x(Stick::Left);
    for (binding, pushed, expected) in [
        (plain, 0.099, 0.0),
        (plain, -0.099, 0.0),
        (plain, 0.1, 0.1),
        (plain, -0.6, -0.6),
        (plain.dead_zone(0.0), 0.01, 0.01),
        (plain.dead_zone(0.5).sensitivity(10.0), 0.4, 0.0),
        (plain.sensitivity(2.0), 0.25, 0.5),
        (plain.sensitivity(-0.5), 0.5, -0.25),
        (plain.sensitivity(f32::MAX), 0.5, 1.0),
        (plain.sensitivity(f32::NAN).dead_zone(f32::NAN), 0.5, 0.0),
    ] {
        let actions = watched().bind(Play::Steer, binding).push(pushed, 0.9).play();
        assert_eq!(actions.axis(Play::Steer), expected, "{binding:?} at {pushed}");
    }
}

#[test]
fn the_dead_zone_of_a_stick_is_round() {
    let mut app = watched();
    app.bind(Play::Move, Stick::Left);
    assert_eq!(app.push(0.07, -0.07).play().axis2(Play::Move), Vec2::ZERO);
    assert_eq!(app.push(0.08, -0.08).play().axis2(Play::Move), Vec2::new(0.08, -0.08));
    assert_eq!(app.push(0.02, 0.9).play().axis2(Play::Move), Vec2::new(0.02, 0.9));
}

#[test]
fn bindings_add_up_and_then_clamp() {
    let mut app = watched();
    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Binding::ARROWS).bind(Play::Move, Stick::Left);
    assert_eq!(app.press(KeyCode::KeyD).push(-0.25, 0.5).play().axis2(Play::Move), Vec2::new(0.75, 0.5));
    assert_eq!(app.press(KeyCode::ArrowRight).press(KeyCode::KeyW).play().axis2(Play::Move), Vec2::new(1.0, -0.5));
    assert_eq!(app.press(KeyCode::KeyA).press(KeyCode::ArrowUp).play().axis2(Play::Move), Vec2::new(0.75, -1.0));
}

#[test]
fn a_button_is_down_while_any_of_its_bindings_is() {
    let mut app = watched();
    app.bind(Play::Jump, GamepadButton::South);
    let south = |level| InputEvent::GamepadButton(PAD, GamepadButton::South, level);
    assert_eq!(button(app.send(south(1.0)).play(), Play::Jump), PRESSED);
    assert_eq!(button(app.press(KeyCode::Space).play(), Play::Jump), HELD);
    assert_eq!(button(app.send(south(0.0)).play(), Play::Jump), HELD);
    assert_eq!(button(app.release(KeyCode::Space).play(), Play::Jump), RELEASED);
}

fn with_chord() -> App {
    let mut app = watched();
    app.bind(Play::PickWeapon, KeyCode::Digit1);
    app.bind(Play::SaveGroup, Binding::from(KeyCode::Digit1).with(Modifier::Shift));
    app
}

fn plain_and_chord(app: &mut App) -> [[bool; 3]; 2] {
    let actions = app.play();
    [Play::PickWeapon, Play::SaveGroup].map(|action| button(actions, action))
}

#[test]
fn letting_go_of_shift_first_is_no_press_of_the_plain_key() {
    for shift in [KeyCode::ShiftLeft, KeyCode::ShiftRight] {
        let mut app = with_chord();
        assert_eq!(plain_and_chord(app.press(shift).press(KeyCode::Digit1)), [IDLE, PRESSED]);
        assert_eq!(plain_and_chord(app.release(shift)), [IDLE, RELEASED]);
        assert_eq!(plain_and_chord(app.release(KeyCode::Digit1)), [IDLE, IDLE]);
        assert_eq!(plain_and_chord(app.press(KeyCode::Digit1)), [PRESSED, IDLE]);
        assert_eq!(plain_and_chord(app.press(shift)), [HELD, IDLE], "a press stays where it went");
    }
}

#[test]
fn a_chord_typed_within_one_frame_counts() {
    let mut app = with_chord();
    app.press(KeyCode::ShiftLeft).press(KeyCode::Digit1).release(KeyCode::ShiftLeft).release(KeyCode::Digit1);
    assert_eq!(plain_and_chord(&mut app), [IDLE, TAPPED]);
}

#[test]
fn a_chord_with_no_rival_works_in_any_order() {
    let mut app = with_chord();
    app.map().unbind(Play::PickWeapon);
    assert_eq!(plain_and_chord(app.press(KeyCode::Digit1)), [IDLE, IDLE]);
    assert_eq!(plain_and_chord(app.press(KeyCode::ShiftLeft)), [IDLE, PRESSED]);
}

#[test]
fn a_modifier_does_not_block_keys_that_have_no_chord() {
    assert_eq!(button(with_chord().press(KeyCode::ShiftLeft).press(KeyCode::Space).play(), Play::Jump), PRESSED);
}

#[test]
#[should_panic = "a chord can hold at most 3 controls, and `Shift+Ctrl+Alt+S` does already"]
fn a_chord_has_a_limit() {
    let modifiers = [Modifier::Alt, Modifier::Ctrl, Modifier::Shift, Modifier::Shift, Modifier::Super];
    _ = modifiers.into_iter().fold(Binding::from(KeyCode::KeyS), Binding::with);
}

#[test]
fn the_wheel_moves_an_axis_for_one_tick_and_one_frame() {
    let mut app = watched();
    app.bind(
        Play::Steer,
        Binding::axis(Control::Wheel(Direction::Down), Control::Wheel(Direction::Up)).sensitivity(0.25),
    );
    app.send(InputEvent::Wheel(Vec2::Y)).send(InputEvent::Wheel(Vec2::Y * 2.0)).step(FRAME * 2);
    app.send(InputEvent::Wheel(Vec2::NEG_Y)).play();
    app.play();

    let Seen { ticks, frames } = app.world().resource();
    let steering =
        |passes: &[(Actions<Play>, _)]| passes.iter().map(|pass| pass.0.axis(Play::Steer)).collect::<Vec<_>>();
    assert_eq!(steering(ticks), [0.75, 0.0, -0.25, 0.0]);
    assert_eq!(steering(frames), [0.75, -0.25, 0.0]);
}

#[test]
fn the_press_that_rebinds_an_action_does_not_fire_it() {
    let mut app = watched();
    app.press(KeyCode::KeyJ).press(KeyCode::KeyK).play();
    let control = app.world().resource::<stoa::Devices>().just_pressed().unwrap();
    app.map().unbind(Play::Jump).bind(Play::Jump, control);

    assert_eq!(app.map().bindings(Play::Jump), [KeyCode::KeyJ.into()]);
    assert_eq!(button(app.press(KeyCode::Space).play(), Play::Jump), IDLE);
    assert_eq!(button(app.release(KeyCode::KeyJ).press(KeyCode::KeyJ).play(), Play::Jump), PRESSED);
    app.map().unbind(Play::Jump);
    assert_eq!(button(app.play(), Play::Jump), RELEASED);
}

#[test]
fn a_map_can_be_built_apart_and_swapped_in() {
    let mut map = ActionMap::default();
    map.bind(Menu::Confirm, KeyCode::Enter);
    let mut app = watched();
    app.press(KeyCode::Space).play();
    app.insert_resource(map);
    assert_eq!(button(app.press(KeyCode::Enter).next(), Menu::Confirm), PRESSED);
    assert_eq!(button(*app.world().resource(), Play::Jump), RELEASED);
}

#[test]
fn the_derive_takes_odd_enums() {
    #[derive(Action, Clone, Copy)]
    #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "that is what is odd")]
    enum Odd {
        r#loop = 7,
        States = 3,
        ALL,
    }
    #[derive(Action, Clone, Copy)]
    enum Nothing {}

    assert!(<Odd as Action>::ALL.iter().map(Action::name).eq(["loop", "States", "ALL"]));
    let mut app = App::new();
    app.add_actions::<Nothing>().bind(Odd::r#loop, KeyCode::KeyL);
    assert_eq!(button(app.press(KeyCode::KeyL).next(), Odd::r#loop), PRESSED);
}

#[test]
fn the_derive_hides_none_of_the_games_own_methods() {
    #[derive(Action, Clone, Copy)]
    enum Spell {
        Fire,
    }

    impl Spell {
        fn name(&self) -> &str {
            "Inferno"
        }

        fn index(&self) -> usize {
            7
        }
    }
    assert_eq!((Spell::Fire.name(), Spell::Fire.index(), Action::name(&Spell::Fire)), ("Inferno", 7, "Fire"));
}
