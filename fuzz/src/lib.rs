//! What each loader must do with any bytes: refuse them and change nothing, or accept them and leave a game
//! that runs, saves and loads again. `scripts/fuzz` runs the targets.

#[path = "../../tests/saves/checkpoint_game.rs"]
mod checkpoint_game;
#[path = "../../tests/saves/game.rs"]
mod game;
mod model;
#[path = "../../tests/saves/model_game.rs"]
mod model_game;

use stoa::prelude::*;
use stoa::{Checkpoint, Replay};

pub fn binary_save(data: &[u8]) {
    saved_game(mend_frame(data), game::in_progress(), game::new);
}

pub fn text_save(data: &[u8]) {
    saved_game(data.to_vec(), game::in_progress(), game::new);
}

pub fn model_save(data: &[u8]) {
    saved_game(data.to_vec(), model::new(), model::new);
}

pub fn checkpoint(data: &[u8]) {
    let mut app = checkpoint_game::in_progress();
    let before = app.world().checksum();
    if app.resume(&Checkpoint::from_bytes(mend_frame(data))).is_err() {
        return assert_eq!(app.world().checksum(), before);
    }
    app.world_mut().check_invariants();
    let mut copy = checkpoint_game::new();
    copy.resume(&app.checkpoint().unwrap()).unwrap();
    assert_eq!(copy.world().checksum(), app.world().checksum());
    app.tick();
    app.world_mut().check_invariants();
}

pub fn replay(data: &[u8]) {
    let Ok(replay) = Replay::from_bytes(&mend_frame(data)) else { return };
    assert_eq!(Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap(), replay);
    if let Ok(app) = app_with_actions().replay(replay) {
        (0..4).for_each(|_| app.tick());
    }
}

pub fn bindings(data: &[u8]) {
    let mut app = app_with_actions();
    let map = app.world_mut().resource_mut::<ActionMap>();
    let before = map.to_toml();
    if map.load_toml(&String::from_utf8_lossy(data)).is_err() {
        return assert_eq!(map.to_toml(), before);
    }
    let loaded = map.to_toml();
    map.load_toml(&loaded).unwrap();
    assert_eq!(map.to_toml(), loaded);
    app.tick();
}

fn saved_game(file: Vec<u8>, mut app: App, new_game: fn() -> App) {
    let (save, before) = (SavedGame::from_bytes(file), app.world().checksum());
    if app.load(&save).is_err() {
        return assert_eq!(app.world().checksum(), before);
    }
    app.world_mut().merge(&save).unwrap();
    app.tick();
    app.world_mut().check_invariants();

    let [binary, text] = [SavedGame::binary, SavedGame::text].map(|save| save(app.world()).unwrap());
    let [from_binary, from_text] = [binary, text].map(|save| {
        let mut copy = new_game();
        copy.load(&save).unwrap();
        copy.world().checksum()
    });
    assert_eq!(from_binary, from_text);
}

/// Makes the length and the checksum fit, so that what a mutation did to the body reaches the parser.
fn mend_frame(data: &[u8]) -> Vec<u8> {
    let mut file = data.to_vec();
    if let Some(length) = file.len().checked_sub(20) {
        file[12..16].copy_from_slice(&(length as u32).to_le_bytes());
        file.truncate(16 + length);
        file.extend(crc32fast::hash(&file).to_le_bytes());
    }
    file
}

/// It has the actions of the fixtures.
fn app_with_actions() -> App {
    #[derive(Action, Clone, Copy)]
    enum Play {
        Move,
        Steer,
        Jump,
        PickWeapon,
        SaveGroup,
    }

    #[derive(Action, Clone, Copy)]
    enum Menu {
        Navigate,
        Confirm,
    }

    let mut app = App::new();
    app.threads(1).add_actions::<Play>().add_actions::<Menu>().bind(Play::Jump, KeyCode::Space);
    app
}
