//! Menus, by keyboard and gamepad.

use GamepadButton::{Down, East, Right, South, Up};
use stoa::CursorGrab;

use super::*;

fn modal(gui: &Gui, form: &mut Form, contents: impl FnOnce(&mut egui::Ui, &mut Form)) {
    if form.is_open {
        form.is_open = !egui::Modal::new(egui::Id::unique("menu")).show(gui, |ui| contents(ui, form)).should_close();
    }
}

fn settings(gui: &Gui, form: &mut Form) {
    modal(gui, form, |ui, form| {
        form.button(ui, "Play");
        ui.add(egui::Slider::new(&mut form.volume, 0.0..=1.0).text("Volume"));
        ui.add(egui::Slider::new(&mut form.lives, 0..=9).text("Lives"));
        ui.add(egui::TextEdit::singleline(&mut form.name).hint_text("Name"));
        ui.add_enabled_ui(false, |ui| form.button(ui, "Locked"));
        ui.horizontal(|ui| ["Save", "Quit"].map(|label| form.button(ui, label)));
    });
}

fn push(x: f32, y: f32) -> [InputEvent; 1] {
    [InputEvent::GamepadStick(PAD, Stick::Left, Vec2::new(x, y))]
}

#[track_caller]
fn assert_worked_throughout(app: &mut App) {
    let form = app.form();
    assert_eq!(form.clicks, ["Play", "Quit", "Play"]);
    assert!((form.volume - 0.1).abs() < 0.03, "two steps of about a twentieth, not {}", form.volume);
    assert_eq!((form.lives, form.is_open, form.leaks), (1, false, 0));
}

#[test]
fn a_gamepad_works_a_whole_menu() {
    let mut app = game(settings);
    for button in [South, Down, Right, Right, Down, Right, Down, Down, Right, South, Down, South, East] {
        app.tap(button);
    }
    assert_worked_throughout(&mut app);
    assert_eq!(app.tap(South).form().leaks, 2, "the game has it back");
}

#[test]
fn so_does_a_keyboard_with_every_key_in_one_frame() {
    use KeyCode::{ArrowDown as Down, ArrowRight as Right, Enter, Escape, Space};
    let mut app = game(settings);
    let keys = [Enter, Down, Right, Right, Down, Right, Down, Down, Right, Space, Down, Enter, Escape];
    assert_worked_throughout(app.send(keys.into_iter().flat_map(stroke)).frames(20));
}

#[test]
fn a_stick_steps_once_and_then_repeats() {
    let mut app = game(settings);
    app.send(push(0.0, 0.7)).send(push(0.1, 0.9)).send(push(0.0, 0.0)).frames(40);
    assert!(app.widget("Volume").has_focus);
    assert!(app.send(push(1.0, 0.0)).frames(15).form().volume < 0.08);
    assert!(app.frames(45).form().volume > 0.25);
    assert_eq!(app.form().leaks, 0);
}

#[test]
fn what_was_held_as_a_menu_opened_stays_the_games() {
    let mut app = game(settings);
    app.form().is_open = false;
    app.frames(2).send(push(0.0, 1.0)).send([InputEvent::KeyPressed(KeyCode::Space)]).form().is_open = true;
    app.frames(4).send(push(0.0, 0.9)).send([InputEvent::KeyRepeated(KeyCode::Space)]).frames(2);
    let actions = *app.world().resource::<Actions<Play>>();
    assert!(actions.pressed(Play::Move) && actions.pressed(Play::Fire));
    assert!(app.widget("Play").has_focus && app.form().clicks.is_empty());
}

#[test]
fn without_a_menu_the_keys_and_the_pad_are_the_games() {
    let mut app = game(|gui, form| {
        window(gui, |ui| form.button(ui, "Build"));
        if !form.is_open {
            gui.navigate();
        }
    });
    app.click("Build").press_key(KeyCode::Tab).press_key(KeyCode::Space).tap(South);
    assert!(app.form().clicks == ["Build"] && app.form().leaks > 0);

    app.form().is_open = false;
    assert_eq!(app.frames(4).tap(Up).tap(South).form().clicks, ["Build"; 2]);
    *app.form() = Form { is_open: true, ..Form::default() };
    assert_eq!(app.frames(2).press_key(KeyCode::Space).form().clicks, [""; 0]);
}

#[test]
fn the_focus_scrolls_a_list_and_so_does_a_tests_click() {
    let mut app = game(|gui, form| {
        modal(gui, form, |ui, form| {
            egui::ScrollArea::vertical().max_height(70.0).show(ui, |ui| {
                ["A", "B", "C", "D", "E", "F", "G", "H"].into_iter().for_each(|label| form.button(ui, label));
            });
        });
    });
    let top = app.widget("A").rect.min.y;
    let last = app.tap(Up).widget("H");
    assert!(last.has_focus && last.rect.max.y <= top + 71.0, "{last:?} is far below {top}");
    assert_eq!(app.click("A").form().clicks, ["A"]);
}

#[test]
fn a_gamepad_picks_from_a_combo_box_and_back_closes_only_that() {
    let mut app = game(|gui, form| {
        modal(gui, form, |ui, form| {
            egui::ComboBox::from_label("Lives").show_ui(ui, |ui| {
                (0..3).for_each(|lives| _ = ui.selectable_value(&mut form.lives, lives, lives.to_string()));
            });
        });
    });
    assert!(app.tap(South).tap(East).form().is_open);
    assert_eq!(app.tap(South).tap(Down).tap(South).form().lives, 1);
    assert!(app.find_widget("2").is_none() && app.widget("Lives").has_focus);
}

#[test]
fn a_menu_frees_a_locked_cursor_until_it_closes() {
    let mut app = game(settings);
    app.world_mut().resource_mut::<Cursor>().grab = CursorGrab::Locked;
    assert_eq!(app.click("Save").form().clicks, ["Save"]);
    assert_eq!(app.press_key(KeyCode::Escape).world().resource::<Cursor>().grab, CursorGrab::Locked);
}
