use stoa::prelude::*;

use super::{ALONE, Game};
use crate::rules::Rules;
use crate::rules::arena::CELL;
use crate::rules::bombs::Bomb;
use crate::rules::scene::Scene;
use crate::view::art::MatchArt;

/// A match in which nothing moves, and the HUD's timer stands still.
fn still_life() -> Game {
    let mut game = Game::new(ALONE).with_view().calm();
    game.0.add_systems(FixedUpdate, |mut clock: ResMut<crate::rules::scene::SceneClock>| clock.0.reset());
    assert_eq!(game.play(5).stats().upload_bytes, 0);
    game
}

#[test]
fn only_changed_cells_are_uploaded_and_only_a_new_revision_redraws_the_minimap() {
    let mut game = still_life();
    // This tile is no team's, so the shares on the HUD stay as they are.
    let mut paint = |cells: &[[i32; 2]]| {
        let revision = game.map().revision();
        cells.iter().for_each(|&cell| _ = game.world().resource_mut::<TileMap>().set(cell, 9));
        let stats = game.play(1).stats();
        (stats.upload_bytes, game.map().revision() > revision, stats.minimap_redrawn)
    };
    assert_eq!(paint(&[[0, 0], [40, 7], [63, 63]]), (3 * 8, true, true));
    assert_eq!(paint(&[]), (0, false, false));
    assert_eq!(paint(&[[40, 7]]), (0, false, false));
}

#[test]
fn walking_redraws_the_minimap_only_when_it_paints() {
    let mut game = still_life();
    let mut redraws = 0;
    for _ in 0..60 {
        let revision = game.map().revision();
        let redrawn = game.hold(KeyCode::KeyD, 1).stats().minimap_redrawn;
        assert_eq!(redrawn, game.map().revision() > revision);
        redraws += u32::from(redrawn);
    }
    assert_eq!(redraws, 4);
}

#[test]
fn a_burning_bomb_is_uploaded_only_as_it_is_armed_and_as_it_is_about_to_blow() {
    let mut game = still_life();
    let site = game.you() + Vec2::X * 5.0 * CELL;
    let mut uploads = Vec::new();
    for frame in 0..120 {
        // Word of it keeps coming.
        if game.place_bomb(site).play(1).stats().upload_bytes > 0 {
            uploads.push((frame, game.world().query::<&Bomb>().single().unwrap().about_to_blow));
        }
    }
    assert_eq!(uploads, [(0, false), (91, true)]);
}

#[test]
fn the_textures_of_a_match_reach_the_gpu_in_the_countdown() {
    let mut game = Game::new(Rules { first_scene: Scene::Title, ..ALONE }).with_view();
    let textures = |game: &mut Game| game.world().resource::<Renderer>().memory().textures;
    let on_the_title = textures(game.play(2));
    assert!(game.world().get_resource::<MatchArt>().is_none());

    game.hold(KeyCode::Enter, 1).world().resource::<Assets>().wait();
    assert_eq!((textures(game.play(1)), game.scene()), (on_the_title + 2, Scene::Countdown));

    game.world().resource_mut::<NextState<Scene>>().set(Scene::Match);
    let you = game.you();
    assert_eq!(textures(game.place_bomb(you).play(3)), on_the_title + 3, "only the minimap's picture is new");
    assert_eq!(game.count::<Bomb>(), 1);
}
