//! Text fields, the clipboard and input methods.

use super::*;

fn fields(gui: &Gui, form: &mut Form) {
    window(gui, |ui| {
        ui.add(egui::TextEdit::singleline(&mut form.name).hint_text("Name"));
        let label = ui.label("Town");
        ui.text_edit_singleline(&mut form.town).labelled_by(label.id);
    });
}

fn shortcut(app: &mut App, place: KeyCode, character: char) -> &mut App {
    let command = if cfg!(target_os = "macos") { KeyCode::SuperLeft } else { KeyCode::ControlLeft };
    app.send([InputEvent::KeyPressed(command), InputEvent::KeyCharacter(place, character)]).send(stroke(place));
    app.send([InputEvent::KeyReleased(command)]).frames(2)
}

#[test]
fn typing_moves_no_one_even_in_the_frame_of_the_click() {
    let mut app = game(fields);
    let name = app.widget("Name").rect.center();
    app.send(click_at(name)).send(typed(KeyCode::KeyW, "w")).send(typed(KeyCode::Space, " "));
    app.send(stroke(KeyCode::Tab)).send(typed(KeyCode::KeyD, "d")).frames(8);
    let form = app.form();
    assert_eq!((&*form.name, &*form.town, form.leaks), ("w ", "d", 0));
}

#[test]
fn the_keyboard_is_the_games_again_after_enter_escape_or_a_click_elsewhere() {
    let [enter, escape] = [KeyCode::Enter, KeyCode::Escape].map(|key| stroke(key).to_vec());
    for leave in [enter, escape, click_at(Vec2::splat(700.0)).to_vec()] {
        let mut app = game(fields);
        app.click("Name").send(leave).frames(2).send(typed(KeyCode::KeyW, "w")).frames(1);
        assert!(app.world().resource::<Actions<Play>>().just_pressed(Play::Move));
        assert_eq!(app.form().name, "");
    }
}

#[test]
fn no_key_sticks_when_the_focus_moves() {
    let moves = |app: &mut App| app.frames(2).world().resource::<Actions<Play>>().pressed(Play::Move);
    for next in [InputEvent::KeyReleased, InputEvent::KeyRepeated] {
        let mut app = game(fields);
        assert!(moves(app.send([InputEvent::KeyPressed(KeyCode::KeyW)])));
        assert!(!moves(app.click("Name").send([next(KeyCode::KeyW)])));
    }
}

#[test]
fn a_key_that_was_held_before_the_field_had_the_focus_types_nothing() {
    let (mut app, key) = (game(fields), KeyCode::KeyW);
    let repeat = || [InputEvent::KeyRepeated(key), InputEvent::Text("w".into())];
    app.send([InputEvent::KeyPressed(key)]).click("Name").send(repeat()).send([InputEvent::KeyReleased(key)]);
    assert_eq!(app.frames(2).form().name, "");

    app.send([InputEvent::KeyPressed(key), InputEvent::Text("w".into())]).send(repeat());
    assert_eq!(app.frames(2).form().name, "ww");
}

#[test]
fn a_held_backspace_repeats() {
    let (mut app, key) = (game(fields), KeyCode::Backspace);
    app.click("Town").type_text("Athens").send([InputEvent::KeyPressed(key), InputEvent::KeyRepeated(key)]);
    assert_eq!(app.widget("Town").text.as_deref(), Some("Athe"));
}

#[test]
fn shortcuts_follow_a_latin_layout_and_the_places_of_any_other() {
    let mut app = game(fields);
    app.click("Name").type_text("Zeno");
    // AZERTY, Dvorak and Russian.
    shortcut(&mut app, KeyCode::KeyQ, 'a');
    shortcut(&mut app, KeyCode::KeyB, 'x').click("Town");
    let form = shortcut(&mut app, KeyCode::KeyV, 'м').form();
    assert_eq!((&*form.name, &*form.town), ("", "Zeno"));
}

#[test]
fn an_input_method_composes_in_the_field_and_learns_where_that_is() {
    let mut app = game(fields);
    assert_eq!(app.world().resource::<Cursor>().ime_area, None);
    app.click("Name").send([InputEvent::ImePreedit("にほ".into(), Some(6..6))]).frames(1);
    assert_eq!(app.form().name, "にほ");
    let field = app.widget("Name").rect;
    assert!(field.contains(app.world().resource::<Cursor>().ime_area.unwrap().center()));

    app.send([InputEvent::ImePreedit(String::new(), None), InputEvent::ImeCommit("日本".into())]).frames(1);
    assert_eq!((app.form().name.clone(), app.form().leaks), ("日本".into(), 0));
    assert_eq!(app.press_key(KeyCode::Enter).world().resource::<Cursor>().ime_area, None);
}
