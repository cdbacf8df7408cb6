//! Bindings as TOML.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::FileErrorKind as Kind;
use stoa::prelude::*;
use stoa::{Control, Direction, Modifier};

use crate::*;

/// These two must load in every later release. Never change them.
const VERSION_1: &str = include_str!("fixtures/version_1.toml");
const VERSION_1_NAMES: &str = include_str!("fixtures/version_1_names.txt");

fn defaults() -> ActionMap {
    let mut map = ActionMap::default();
    map.bind(Play::Jump, KeyCode::KeyJ).bind(Menu::Navigate, Binding::ARROWS);
    map
}

#[track_caller]
fn loaded(text: &str) -> ActionMap {
    let mut map = defaults();
    map.load_toml(text).unwrap();
    map
}

#[track_caller]
fn refusal(text: &str) -> stoa::FileError {
    let mut map = defaults();
    let error = map.load_toml(text).unwrap_err();
    assert_eq!(map.to_toml(), defaults().to_toml());
    error
}

#[test]
fn version_1_means_what_it_always_did() {
    let map = loaded(VERSION_1);
    let wheel = Binding::axis(Control::Wheel(Direction::Down), Control::Wheel(Direction::Up));
    let expected: [&[Binding]; _] = [
        &[Binding::WASD, Binding::from(Stick::Left).dead_zone(0.25), Stick::Touch.into()],
        &[wheel.with(Modifier::Ctrl).sensitivity(2.0), Binding::stick_y(Stick::Right).sensitivity(-1.0)],
        &[
            KeyCode::Space.into(),
            GamepadButton::South.into(),
            MouseButton::Right.into(),
            Control::Swipe(Direction::Up).into(),
        ],
        &[KeyCode::Digit1.into()],
        &[Binding::from(KeyCode::Digit1).with(Modifier::Ctrl).with(Modifier::Shift)],
    ];
    assert_eq!(Play::ALL.iter().map(|&action| map.bindings(action)).collect::<Vec<_>>(), expected);
    assert_eq!(map.bindings(Menu::Navigate), []);
    assert!(map.to_toml().lines().eq(VERSION_1.lines()));
}

#[test]
fn every_name_of_version_1_loads_in_any_case_and_is_saved_as_it_was() {
    for name in VERSION_1_NAMES.split_whitespace() {
        for typed in [name.to_owned(), name.to_lowercase(), name.to_uppercase()] {
            assert_eq!(loaded(&format!("Play.Jump = '{typed}'")).bindings(Play::Jump)[0].to_string(), name);
        }
    }
}

#[test]
fn a_file_typed_by_hand_loads() {
    let text = "\u{FEFF}# Mine\r\n[ PLAY ]\r\npick_weapon = 1\r\n\"Save Group\" = 'control + KeyS'\r\n\
        jump = ['esc', ' left shift ', '-']\r\n\
        [[menu.navigate]]\r\nInput = 'left_stick'\r\nDeadZone = 0\r\nsensitivity = 2\r\n";
    let map = loaded(text);
    assert_eq!(map.bindings(Play::PickWeapon), [KeyCode::Digit1.into()]);
    assert_eq!(map.bindings(Play::SaveGroup), [Binding::from(KeyCode::KeyS).with(Modifier::Ctrl)]);
    assert_eq!(map.bindings(Play::Jump), [KeyCode::Escape, KeyCode::ShiftLeft, KeyCode::Minus].map(Binding::from));
    assert_eq!(map.bindings(Menu::Navigate), [Binding::from(Stick::Left).dead_zone(0.0).sensitivity(2.0)]);
}

#[test]
fn actions_that_a_file_leaves_out_keep_their_bindings() {
    for text in ["", "version = 1.0", "[Play]\nMove = []"] {
        assert_eq!(loaded(text).to_toml(), defaults().to_toml());
    }
}

#[test]
fn a_mistake_gets_its_line_and_its_cure_and_changes_nothing() {
    for (mistake, message) in [
        ("Move = 'Spcae'", "unknown input `Spcae`; the nearest is `Space`"),
        ("Move = 'shfit+a'", "unknown input `shfit`; the nearest is `Shift`"),
        ("Move = 'arow_up'", "unknown input `arow_up`; the nearest is `ArrowUp`"),
        ("Move = 'Entr'", "unknown input `Entr`; the nearest is `Enter`"),
        ("Move = 'spacebar'", "unknown input `spacebar`; the nearest is `Space`"),
        ("Mvoe = 'W'", "unknown action `Mvoe`; the nearest is `Move`"),
        ("[Mneu]", "unknown context `Mneu`; the nearest is `Menu`"),
        ("Move = { input = 'W', dead_zon = 0 }", "unknown setting `dead_zon`; the nearest is `dead_zone`"),
        ("JUMP = 'W'", "`JUMP` is given twice"),
        ("Move = { input = 'W', INPUT = 'S' }", "`INPUT` is given twice"),
        ("Move = { up = 'W', down = 'S' }", "a binding needs either `input`, or"),
        ("Move = { negative = 'LeftStick', positive = 'S' }", "a stick needs a direction"),
        ("Move = { input = 'W', dead_zone = 10 }", "a dead zone is from 0 to 1, not 10"),
        ("Move = { input = 'W', sensitivity = nan }", "expected a number, such as 1 or 0.25, not the value `nan`"),
        ("Move = { input = 'W', sensitivity = '1,5' }", "expected a number"),
        ("Move = true", "expected the name of an input, not the boolean `true`"),
        ("Move = 'Ctrl++'", "a name is missing"),
        ("Move = 'A+B+C+D+E'", "a chord can hold at most 3 inputs"),
        ("Move = Space", "not valid TOML"),
    ] {
        let error = refusal(&format!("\u{FEFF}[Play] # é\r\nJump = 'Space'\r\n\r\n{mistake}\r\n"));
        assert_eq!((error.kind(), error.line()), (Kind::Invalid, Some(4)), "{error}");
        assert!(error.to_string().starts_with(&format!("line 4: {message}")), "{error}");
    }
    assert_eq!(refusal("[Play]\nJump = [\n'A',\n'Oops',\n]").line(), Some(4));
    assert!(refusal("[Play]\nJump = “A”").to_string().contains("curly quotes"));
    assert!(refusal("[Play]\nJump =\u{A0}'A'").to_string().contains("not a plain one"));
    assert!(refusal("Jump = 'A'").to_string().contains("belongs under the name of a context"));
}

#[test]
fn a_newer_version_is_refused_before_anything_else() {
    let error = refusal("novelty = true\nversion = 2\n[Play]\nJump = 'Brainwave'");
    assert_eq!(error.kind(), Kind::NewerVersion);
    assert_eq!(
        error.to_string(),
        "line 2: the bindings file is in version 2 of the format, and this program reads up to 1"
    );
    assert_eq!(refusal("version = 0").kind(), Kind::Invalid);
}

#[test]
fn the_size_limit_holds_for_loading_and_saving() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), defaults());
    let path = folder.path().join("bindings.toml");
    fs::write(&path, "#".repeat(ActionMap::MAX_FILE_SIZE)).unwrap();
    map.load(&path).unwrap();
    fs::write(&path, "#".repeat(ActionMap::MAX_FILE_SIZE + 1)).unwrap();
    assert_eq!(map.load(&path).unwrap_err().kind(), Kind::TooLarge);

    map.bindings_mut(Play::Move).resize(10_000, Binding::WASD);
    assert_eq!(map.save(&path).unwrap_err().kind(), Kind::TooLarge);
    assert_eq!(refusal(&format!("Play.Jump = {}", "[".repeat(100_000))).kind(), Kind::Invalid);
}

#[test]
fn files_load_in_the_encodings_that_editors_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.toml");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{VERSION_1}").encode_utf16().flat_map(bytes).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), [b"# Andr\xE9\n", VERSION_1.as_bytes()].concat()] {
        fs::write(&path, bytes).unwrap();
        let mut map = defaults();
        map.load(&path).unwrap();
        assert_eq!(map.to_toml(), loaded(VERSION_1).to_toml());
    }
}

#[test]
fn saving_replaces_the_file_whole_and_leaves_no_draft() {
    let (root, mut map) = (tempfile::tempdir().unwrap(), defaults());
    let folder = root.path().join("new");
    let path = folder.join("bindings.toml");
    let error = map.load(&path).unwrap_err();
    assert_eq!(error.kind(), Kind::NotFound);
    assert!(error.to_string().starts_with(&format!("{}: cannot read", path.display())));

    map.save(&path).unwrap();
    let old = root.path().join("old");
    fs::hard_link(&path, &old).unwrap();
    loaded(VERSION_1).save(&path).unwrap();
    assert_eq!(fs::read_to_string(&old).unwrap(), map.to_toml(), "the old bytes were never written over");
    map.load(&path).unwrap();
    assert_eq!(map.to_toml(), loaded(VERSION_1).to_toml());

    assert_eq!(map.save(&folder).unwrap_err().kind(), Kind::Io);
    assert_eq!([root.path(), &folder].map(|folder| fs::read_dir(folder).unwrap().count()), [2, 1]);
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    let set_mode = |mode| fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
    fs::write(&real, "").unwrap();
    symlink(&real, &link).unwrap();
    set_mode(0o600);
    defaults().save(&link).unwrap();
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);

    set_mode(0o400);
    assert!(loaded(VERSION_1).save(&link).unwrap_err().to_string().ends_with("the file is read-only"));
    assert_eq!(fs::read_to_string(&real).unwrap(), defaults().to_toml());
}

#[test]
fn names_in_other_scripts_are_saved_and_loaded() {
    #[derive(Action, Clone, Copy)]
    enum Menü {
        Zurück,
    }
    let (mut saved, mut map) = (ActionMap::default(), ActionMap::default());
    map.add::<Menü>().load_toml(&saved.bind(Menü::Zurück, KeyCode::Escape).to_toml()).unwrap();
    assert_eq!(map.bindings(Menü::Zurück), [KeyCode::Escape.into()]);
}

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_settings_read_back_exactly(dead_zone in 0.0_f32..1.0, sensitivity: f32) {
        let binding = Binding::DPAD.with(Modifier::Alt).dead_zone(dead_zone).sensitivity(sensitivity);
        let map = loaded(&defaults().bind(Play::Move, binding).to_toml());
        prop_assert_eq!(map.bindings(Play::Move), [binding]);
    }

    #[test]
    fn a_damaged_file_loads_or_changes_nothing(at in 0..VERSION_1.len(), cut in 0_usize..30, junk in "\\PC{0,3}") {
        let (mut text, mut map) = (VERSION_1.to_owned(), defaults());
        text.replace_range(at..(at + cut).min(text.len()), &junk);
        if let Err(error) = map.load_toml(&text) {
            prop_assert!(error.line().is_some(), "{error}");
            prop_assert_eq!(map.to_toml(), defaults().to_toml());
        }
    }
}
