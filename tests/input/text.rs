//! Typed text, input methods and repeats.

use super::*;

fn keyboard(app: &mut App) -> &Keyboard {
    app.play();
    app.world().resource()
}

#[test]
fn one_tick_and_one_frame_see_what_was_typed() {
    let mut app = watched();
    app.send(InputEvent::Text("é".into())).send(InputEvent::ImeCommit("日本".into())).step(FRAME * 2);
    let seen = app.world().resource::<Seen>();
    let texts = Vec::from_iter(seen.ticks.iter().chain(&seen.frames).map(|(_, keys)| keys.text()));
    assert_eq!(texts, ["é日本", "", "é日本"]);
}

#[test]
fn a_composition_lasts_until_it_is_committed_or_the_focus_goes() {
    let mut app = watched();
    for end in [InputEvent::ImeCommit("日".into()), InputEvent::FocusLost] {
        app.send(InputEvent::ImePreedit("に".into(), None)).play();
        assert_eq!(keyboard(&mut app).preedit(), "に");
        assert_eq!(keyboard(app.send(end)).preedit(), "");
    }
}

#[test]
fn a_repeat_is_no_press_and_needs_its_key_down() {
    let (mut app, repeat) = (watched(), InputEvent::KeyRepeated(KeyCode::Space));
    assert!(!keyboard(app.send(repeat.clone())).just_repeated(KeyCode::Space));
    app.press(KeyCode::Space).play();
    let keys = keyboard(app.send(repeat));
    assert!(keys.just_repeated(KeyCode::Space) && !keys.just_pressed(KeyCode::Space));
}

#[test]
fn text_is_cut_between_characters_at_its_limit() {
    let mut app = watched();
    assert_eq!(keyboard(app.send(InputEvent::Text("日".repeat(9000)))).text(), "日".repeat(4096 / 3));
}
