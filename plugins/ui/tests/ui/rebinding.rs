//! The widget that rebinds actions.

use stoa_ui::Rebind;

use super::*;

fn controls(gui: Gui, mut map: ResMut<ActionMap>, mut form: ResMut<Form>) {
    if form.is_open {
        let modal = egui::Modal::new(egui::Id::unique("controls"));
        let shown = modal.show(&gui, |ui| ui.add(Rebind::<Play>::new(&mut map)).changed());
        form.clicks.extend(shown.inner.then_some("changed"));
        form.is_open = !shown.should_close();
    }
}

fn screen() -> App {
    let mut app = App::new();
    app.threads(1).add_plugin(UiPlugin::default()).insert_resource(Form { is_open: true, ..Form::default() });
    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Binding::from(Stick::Left).dead_zone(0.3));
    app.bind(Play::Fire, KeyCode::Space).bind(Play::DropBomb, KeyCode::KeyB);
    app.add_systems(Update, (watch, controls)).frames(4);
    app
}

fn bindings(app: &App) -> String {
    let map = app.world().resource::<ActionMap>();
    let of = |&action| Vec::from_iter(map.bindings(action).iter().map(Binding::to_string)).join(" ");
    Vec::from_iter(Play::ALL[..3].iter().map(of)).join(", ")
}

const DEFAULTS: &str = "W/S/A/D LeftStick, Space, B";

#[test]
fn keys_buttons_and_sticks_are_bound_and_reset_and_fire_nothing() {
    let mut app = screen();
    assert!(app.find_widget("Drop Bomb").is_some() && app.find_widget("Upgrade").is_none());
    app.click("W").press_key(KeyCode::Enter).click("Space").send(click_at(Vec2::ONE)).frames(3);
    app.click("Add to Drop Bomb").tap(GamepadButton::East).click("Left Stick");
    app.send([Vec2::X, Vec2::ZERO].map(|at| InputEvent::GamepadStick(PAD, Stick::Right, at))).frames(3);
    assert_eq!(bindings(&app), "Enter/S/A/D RightStick, MouseLeft, B GamepadEast");
    assert_eq!(app.world().resource::<ActionMap>().bindings(Play::Move)[1], Binding::from(Stick::Right).dead_zone(0.3));
    assert_eq!((app.form().clicks.len(), app.form().leaks), (4, 0));
    assert_eq!(bindings(app.click("Reset to defaults")), DEFAULTS);
}

#[test]
fn escape_the_button_and_waiting_all_cancel_and_leave_the_menu_open() {
    let mut app = screen();
    app.click("B").press_key(KeyCode::Escape).click("B").click("Cancel").click("B").step(Duration::from_secs(6));
    assert!(app.press_key(KeyCode::KeyK).form().is_open && app.form().clicks.is_empty());
    assert_eq!(bindings(&app), DEFAULTS);
}

#[test]
fn a_control_in_use_is_swapped_or_marked() {
    let mut app = screen();
    assert_eq!(bindings(app.click("Space").press_key(KeyCode::KeyA)), "W/S/Space/D LeftStick, A, B");
    assert!(app.find_widget("Move is now W/S/Space/D").is_some());
    app.click("Add to Fire").press_key(KeyCode::KeyB).click("B (also Fire)").click("Remove");
    assert_eq!(bindings(&app), "W/S/Space/D LeftStick, A B, ");
}

#[test]
fn a_new_axis_asks_for_each_direction() {
    let mut app = screen();
    app.click("Add to Move").press_key(KeyCode::KeyI).press_key(KeyCode::KeyI);
    assert!(app.find_widget("Press a key or button for Move down").is_some());
    app.send([KeyCode::KeyK, KeyCode::KeyJ, KeyCode::KeyL].into_iter().flat_map(stroke)).frames(1);
    assert_eq!(bindings(&app), "W/S/A/D LeftStick I/K/J/L, Space, B");
}

#[test]
fn a_gamepad_alone_rebinds_and_keeps_its_place() {
    let mut app = screen();
    app.tap(GamepadButton::Down).tap(GamepadButton::South).tap(GamepadButton::South);
    assert_eq!(bindings(&app), "W/S/A/D LeftStick, GamepadSouth, B");
    assert!(app.widget("Gamepad South").has_focus);
}

#[test]
fn a_prompt_that_is_no_longer_shown_gives_the_input_back() {
    let mut app = screen();
    app.click("B").form().is_open = false;
    assert!(app.press_key(KeyCode::Space).form().leaks > 0);
    app.form().is_open = true;
    assert_eq!(bindings(app.press_key(KeyCode::KeyK)), DEFAULTS);
}
