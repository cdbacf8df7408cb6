//! The renderer's types, which need no GPU to be saved.

use stoa::prelude::*;

use crate::both_formats;

const VERSION_1: &str = r#"(
    version: 1,
    resources: {"Map": (size: (3, 2), origin: (1.0, 2.0), cell_size: 16.0, runs: [(2, 0), (3, 7), (1, 0)])},
    entities: {0: {"Text": (
        string: "Go!", font: None, size: 16.0, wrap: Some(80.0), anchor: (0.0, 0.0),
        color: (red: 255, green: 255, blue: 255, alpha: 255), shadow: None, background: None,
    )}},
)"#;

fn loaded(save: &SavedGame) -> Result<World, stoa::FileError> {
    let mut world = World::new();
    world.saved_types().component::<Text>("Text").resource::<TileMap>("Map");
    world.load(save).map(|()| world)
}

#[test]
fn text_and_tiles_come_back() {
    let mut text = Text::new("Go!");
    text.wrap = Some(80.0);
    for save in both_formats(&loaded(&SavedGame::from_bytes(VERSION_1)).unwrap()) {
        let mut world = loaded(&save).unwrap();
        assert_eq!(world.query::<&Text>().single(), Ok(&text));
        let map = world.resource::<TileMap>();
        assert_eq!((map.cells(), map.count(7)), (&[0, 0, 7, 7, 7, 0][..], 3));
        assert_eq!(map.bounds(), Rect::from_min_size([1.0, 2.0], [48.0, 32.0]));
    }
}

#[test]
fn an_impossible_tile_map_is_refused() {
    let mistakes = [
        ("(3, 2)", "(90000, 90000)", "each side"),
        ("cell_size: 16.0", "cell_size: NaN", "above 0"),
        ("(3, 7)", "(4000000000, 7)", "has tiles for"),
    ];
    for (old, new, cause) in mistakes {
        let error = loaded(&SavedGame::from_bytes(VERSION_1.replace(old, new))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
