//! `Cells` in saved games and checkpoints.

use stoa::Cells;
use stoa::glam::IVec2;
use stoa::prelude::*;

use crate::space::crowd;

fn played(ticks: u32) -> App {
    let mut app = crowd();
    app.saved_types().resource::<Cells<u8>>("Board");
    (0..ticks).for_each(|_| app.tick());
    app
}

fn future(app: &mut App) -> Vec<(IVec2, u8)> {
    (0..5).for_each(|_| app.tick());
    let board = app.world().resource::<Cells<u8>>();
    assert!(board.len() == 200 && board.iter().all(|(entity, ..)| app.world().contains(entity)));
    board.iter().map(|(_, cell, payload)| (cell, payload)).collect()
}

#[test]
fn a_saved_game_goes_on_alike_under_new_ids() {
    for ticks in [0, 7] {
        let mut first = played(ticks);
        let games = [SavedGame::binary(first.world()).unwrap(), SavedGame::text(first.world()).unwrap()];
        let expected = future(&mut first);
        for game in games {
            let mut second = played(3);
            second.load(&game).unwrap();
            assert_eq!(future(&mut second), expected);
        }
    }
}

#[test]
fn a_checkpoint_goes_on_to_the_same_checksum() {
    let (mut first, mut second) = (played(7), played(0));
    second.threads(2).resume(&first.checkpoint().unwrap()).unwrap();
    assert_eq!(future(&mut second), future(&mut first));
    assert_eq!(second.world().checksum(), first.world().checksum());
}

#[test]
fn impossible_cells_are_refused() {
    let load = |size: &str, occupants: &str, empty: &str| {
        let board = format!("(size: {size}, periodic: false, occupants: [{occupants}], empty: {empty})");
        let text = format!(r#"(version: 2, resources: {{"Board": {board}}}, entities: {{0: {{}}}})"#);
        played(0).load(&SavedGame::from_bytes(text)).map_err(|error| error.to_string())
    };
    assert_eq!(load("(3, 1)", "(0, (1, 0), 9)", "Some([2, 0])"), Ok(()));
    assert!(load("(0, 1)", "", "None").unwrap_err().contains("not 0x1"));
    assert!(load("(3, 1)", "(0, (3, 0), 9)", "None").unwrap_err().contains("outside"));
    assert!(load("(3, 1)", "(0, (1, 0), 9), (0, (2, 0), 9)", "None").unwrap_err().contains("twice"));
    for empty in ["Some([0])", "Some([0, 1])", "Some([0, 2, 2])", "Some([0, 2, 3])"] {
        assert!(load("(3, 1)", "(0, (1, 0), 9)", empty).unwrap_err().contains("each cell that has no occupant"));
    }
}
