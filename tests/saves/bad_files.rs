//! Each of these is refused, and leaves the world as it was.

use stoa::FileErrorKind::{self, Invalid, NewerVersion, NotFound, TooLarge};
use stoa::prelude::*;
use stoa::{FileError, Snapshot};

use crate::{BINARY_FIXTURE, TEXT_FIXTURE, game};

struct Victim(App, Snapshot);

impl Victim {
    fn new() -> Self {
        let mut app = game::in_progress();
        let before = app.snapshot().unwrap();
        Self(app, before)
    }

    #[track_caller]
    fn refuses(&mut self, bytes: impl Into<Vec<u8>>) -> FileError {
        let (Self(app, before), save) = (self, SavedGame::from_bytes(bytes));
        let error = app.load(&save).unwrap_err();
        assert_eq!(app.world().checksum(), before.checksum());
        error
    }

    #[track_caller]
    fn says(&mut self, bytes: impl Into<Vec<u8>>, kind: FileErrorKind, cause: &str) {
        let error = self.refuses(bytes);
        assert!(error.kind() == kind && error.to_string().contains(cause), "{:?}: {error}", error.kind());
    }
}

fn framed(version: u32, body: &[u8]) -> Vec<u8> {
    let mut file = [b"\x89STOAS\r\n", &version.to_le_bytes()[..], &(body.len() as u32).to_le_bytes(), body].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// A binary file, written from the manual. Shape 1 is empty, and shape 2 is `Health`.
fn binary_with(entities: &[u8]) -> Vec<u8> {
    framed(1, &[b"\x03\x02\x07version\x08entities\x00\x01\x06Health", &b"\x06\x09"[..], entities].concat())
}

fn text_with(entities: &str) -> String {
    format!("(version: 1, entities: {{{entities}}})")
}

#[test]
fn the_files_that_these_tests_spoil_are_sound() {
    for bytes in [binary_with(b"\x15\x01\x0E\x09\x16\x28\x39"), text_with(r#"0: {}, 1: {"Health": (7)}"#).into()] {
        let mut app = game::new();
        let entities = app.world_mut().merge(&SavedGame::from_bytes(bytes)).unwrap();
        assert_eq!(app.world().get::<game::Health>(entities[1]), Some(&game::Health(7)));
    }
}

#[test]
fn a_file_that_ends_anywhere_early() {
    let mut victim = Victim::new();
    victim.says([], Invalid, "empty");
    for length in 1..BINARY_FIXTURE.len() {
        victim.says(&BINARY_FIXTURE[..length], Invalid, "cut short");
    }
    let body = &BINARY_FIXTURE[16..BINARY_FIXTURE.len() - 4];
    for length in 0..body.len() {
        victim.refuses(framed(1, &body[..length]));
    }
    for length in 1..TEXT_FIXTURE.trim_end().len() {
        victim.refuses(&TEXT_FIXTURE.as_bytes()[..length]);
    }
    victim.says(TEXT_FIXTURE.split_once("\"Health\"").unwrap().0, Invalid, "cut short");
}

#[test]
fn a_binary_file_with_any_byte_damaged() {
    let mut victim = Victim::new();
    for position in 0..BINARY_FIXTURE.len() {
        let mut bytes = BINARY_FIXTURE.to_vec();
        bytes[position] ^= 1 << (position % 8);
        victim.says(bytes.clone(), if (9..12).contains(&position) { NewerVersion } else { Invalid }, "");
    }
}

#[test]
fn a_newer_version_whatever_else_it_has_changed() {
    let mut victim = Victim::new();
    victim.says(framed(3, b"anything"), NewerVersion, "version 3 of the format");
    victim.says("(version: 3, @ not even RON", NewerVersion, "version 3");
    victim.says("(entities: [Table(1)], novelty: {}, version: 7)", NewerVersion, "version 7");
    victim.says("(entities: {})", Invalid, "no `version`");
}

#[test]
fn whatever_appears_twice() {
    let mut victim = Victim::new();
    victim.says(binary_with(b"\x15\x09\x0E\x09\x0E"), Invalid, "entity 1 appears twice");
    victim.says(text_with("0: {},\n5: {},\n0: {}"), Invalid, "line 3: entity 0 appears twice");
    victim.says(text_with(r#"4: {"Player": (), "Player": ()}"#), Invalid, "`Player` of entity 4 appears twice");
    victim.says("(version: 1, entities: {}, entities: {})", Invalid, "`entities` appears twice");
    let resources = r#"(version: 1, entities: {}, resources: {"BossFight": (), "BossFight": ()})"#;
    victim.says(resources, Invalid, "`BossFight` appears twice");
    let without = r#"(version: 2, entities: {}, without: {"Player": [], "Player": []})"#;
    victim.says(without, Invalid, "without `Player` appears twice");
}

#[test]
fn references_that_cannot_hold() {
    let mut victim = Victim::new();
    victim.says(
        text_with(r#"0: {"Orders": ([Attack(3)])}"#),
        Invalid,
        "`Orders` of entity 0: the saved game has no entity 3",
    );
    victim.says(text_with(r#"0: {"Owner": (-9223372036854775808)}"#), Invalid, "has no entity -9");
    victim.says(text_with(r#"6: {"Owner": (-1)}"#), Invalid, "`Owner` of entity 6 points outside");
    victim.says(text_with(r#"0: {"stoa::ChildOf": 0}"#), Invalid, "makes entity 0 its own ancestor");
    let loop_with_tail = r#"0: {"stoa::ChildOf": 1}, 1: {"stoa::ChildOf": 2}, 2: {"stoa::ChildOf": 1}"#;
    victim.says(text_with(loop_with_tail), Invalid, "makes entity 1 its own ancestor");
}

#[test]
fn claims_of_billions() {
    let mut victim = Victim::new();
    victim.says(binary_with(b"\xFD\xFF\xFF\xFF\x7F\x01\x0E"), Invalid, "claims 4294967295 entries");
    victim.says(binary_with(b"\x0D\x01\x16\xFC\xFF\xFF\xFF\x7F"), Invalid, "claims 4294967295 items");
    victim.says(framed(1, b"\xFF\xFF\xFF\xFF\x0F"), Invalid, "claims 4294967295 shapes");
    victim.says("(version: 1, tick: 18446744073709551615, entities: {})", Invalid, "no game reaches");
    // A high number is no claim on memory.
    assert_eq!(World::new().merge(&SavedGame::from_bytes(text_with("4294967295: {}"))).unwrap().len(), 1);
}

#[test]
fn files_over_a_limit() {
    let mut victim = Victim::new();
    victim.says(binary_with(&[&b"\x0D\x01\x16"[..], &[0x0C; 100_000]].concat()), TooLarge, "nested");
    victim.says(text_with(&format!(r#"0: {{"Health": {}"#, "[".repeat(100_000))), TooLarge, "nested");
    victim.says(framed(1, &[&b"\x01\x01\x80\x02"[..], &[b'a'; 256]].concat()), TooLarge, "255 bytes in a name");
    victim.says(framed(1, &[&b"\x01\x81\x80\x40"[..], &vec![0; 2 << 20]].concat()), TooLarge, "names in its shapes");
    let rows = b"\x01\x0E".repeat(SavedGame::MAX_ENTITIES + 1);
    victim.says(binary_with(&[&b"\x8D\x80\x80\x40"[..], &rows].concat()), TooLarge, "at most 16777216 entities");
    victim.says(vec![0; SavedGame::MAX_FILE_SIZE + 1], TooLarge, "at most 256 MiB");

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(SavedGame::MAX_FILE_SIZE as u64 + 1).unwrap();
    assert_eq!(SavedGame::read(&file).unwrap_err().kind(), TooLarge);
    assert_eq!(SavedGame::read(file.path().with_extension("none")).unwrap_err().kind(), NotFound);
}

#[test]
fn more_entities_than_the_world_has_room_for() {
    let (mut victim, save) = (Victim::new(), SavedGame::from_bytes(BINARY_FIXTURE));
    victim.0.world_mut().set_entity_limit(Some(4));
    victim.says(BINARY_FIXTURE, TooLarge, "limit of 4 entities");

    let world = victim.0.world_mut();
    world.set_entity_limit(Some(9));
    assert_eq!((world.merge(&save).unwrap_err().kind(), world.len()), (TooLarge, 5));
    world.load(&save).unwrap();
}

#[test]
fn other_files() {
    let mut victim = Victim::new();
    victim.says(*include_bytes!("../input/fixtures/version_1.replay"), Invalid, "not a saved game");
    victim.says(*b"\xFF\xD8\xFF\xE0", Invalid, "not a saved game");
    victim.says(*b"(version: 1,\nentities: {0: {\"stoa::Name\": \"Ren\xE9\"}})", Invalid, "line 2: this is not");
    victim.says("(version: 1, entities: {}, resurces: {})", Invalid, "resurces");
    victim.says("(version: 1, entities: {}) (version: 1)", Invalid, "trailing");
    assert!(victim.refuses(text_with(&format!(r#"0: {{"{}": ()}}"#, "é".repeat(9999)))).to_string().len() < 1000);
}

#[test]
fn a_refusal_at_the_last_moment_uses_up_no_ids() {
    let entities = String::from_iter((0..3000).map(|number| format!("{number}: {{}},")));
    let (mut victim, mut untouched) = (Victim::new(), Victim::new());
    victim.says(text_with(&format!(r#"{entities} 3000: {{"stoa::ChildOf": 3000}}"#)), Invalid, "ancestor");
    let next_ids = |victim: &mut Victim| victim.0.world_mut().spawn_batch([(); 2000]).to_vec();
    assert_eq!(next_ids(&mut victim), next_ids(&mut untouched));
}
