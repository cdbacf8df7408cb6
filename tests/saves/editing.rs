//! Text saves that people and their editors have been at.

use stoa::prelude::*;

use crate::game::{self, Health};
use crate::{TEXT_FIXTURE, named, text_of};

fn loaded(bytes: impl Into<Vec<u8>>) -> App {
    let mut app = game::new();
    app.load(&SavedGame::from_bytes(bytes)).unwrap();
    app
}

#[test]
fn encodings_line_ends_and_comments_change_nothing() {
    let windows = format!("\u{FEFF}{}", TEXT_FIXTURE.replace('\n', "\r\n"));
    let variants = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
        TEXT_FIXTURE.replace("    ", "\t").trim_end().into(),
        format!("// Slot 1\n\n{}\n/* end */\n", TEXT_FIXTURE.replace(",\n", ", // a note\n")).into_bytes(),
    ];
    let expected = loaded(TEXT_FIXTURE).world().checksum();
    for variant in variants {
        assert_eq!(loaded(variant).world().checksum(), expected);
    }
}

#[test]
fn the_order_of_keys_changes_nothing() {
    let straight = r#"(
        version: 1, tick: 9, states: {"Scene": (current: Level, previous: None)},
        entities: {
            2: {"stoa::Name": "mother", "Body": (position: (1.0, 2.0), mass: 3.0, target: Some(10))},
            9: {"Health": (1), "stoa::ChildOf": 2},
            10: {"Health": (2), "stoa::ChildOf": 2},
        },
        order: {"stoa::ChildOf": [10, 9]},
    )"#;
    let reversed = r#"(
        order: {"stoa::ChildOf": [10, 9]},
        entities: {
            10: {"stoa::ChildOf": 2, "Health": (2)},
            9: {"stoa::ChildOf": 2, "Health": (1)},
            2: {"Body": (target: Some(10), mass: 3, position: (1, 2)), "stoa::Name": "mother"},
        },
        states: {"Scene": (previous: None, current: Level)}, tick: 9, version: 1
    )"#;
    let [straight, reversed] = [straight, reversed].map(loaded);
    assert_eq!(straight.world().checksum(), reversed.world().checksum());
    assert_eq!(text_of(straight.world()), text_of(reversed.world()));

    let world = reversed.world();
    let children = world.children(named(world, "mother")).map(|child| *world.get::<Health>(child).unwrap());
    assert!(children.eq([Health(2), Health(1)]));
}

#[test]
fn a_component_that_is_given_back_stays_whatever_the_list_says() {
    let app = loaded(
        r#"(version: 2, without: {"Health": [0, 5], "Retired": [0]}, entities: {0: {"stoa::Name": "hero", "Health": (4)}})"#,
    );
    assert_eq!(app.world().get::<Health>(named(app.world(), "hero")), Some(&Health(4)));
}

#[test]
fn a_mistake_is_reported_with_its_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.ron");
    let line = 1 + TEXT_FIXTURE.lines().position(|line| line.contains("(-300)")).unwrap();
    for (old, new, cause) in
        [("\"Health\"", "\"Helth\"", "unknown component `Helth`"), ("(-300)", "(full)", "`Health` of entity")]
    {
        std::fs::write(&path, TEXT_FIXTURE.replace(old, new).replace('\n', "\r\n")).unwrap();
        let error = game::new().load(&SavedGame::read(&path).unwrap()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{}, line {line}: {cause}", path.display())), "{error}");
    }
}
