//! A level in rollbacks and saved games, with no GPU.

use serde::{Deserialize, Serialize};
use stoa::{SavedGame, Sprite, SpriteSource, Transform};
use stoa_levels::{Body, InLevel, LevelObject};

use super::*;

#[derive(Component, Clone, Deserialize, Serialize)]
struct Walker {
    speed: f32,
}

fn walk(level: Single<&Level>, mut walkers: Query<(&Walker, &mut Transform)>) {
    let walls = level.colliders();
    walkers.for_each(|(walker, mut transform)| {
        transform.translation =
            walls.move_and_slide(Body::circle(0.5), transform.translation, Vec2::X * walker.speed).position;
    });
}

fn with_walker(mut game: Game) -> Game {
    game.app.add_plugin(LevelPlugin::new().class::<Walker>("Walker")).add_systems(FixedUpdate, walk);
    game.app.saved_types().component::<Walker>("Walker");
    let walker =
        format!(r#"<object name="hero" type="Walker" gid="1" y="1">{}</object>"#, properties(&["speed float 1"]));
    let content = format!("{TILES}{}<objectgroup>{walker}</objectgroup>", layer(r#"name="Walls""#, "0,0,0,2"));
    game.file("hall.tmx", map([4, 1], "", &content));
    game
}

fn enter(mut game: Game) -> Game {
    let map = game.world().resource::<Assets>().load_as("hall.tmx");
    Level::new(map).solid("Walls").spawn(game.world()).unwrap();
    game
}

/// Where the hero is after so many ticks.
fn walked(game: &mut Game, ticks: u32) -> f32 {
    (0..ticks).for_each(|_| game.app.tick());
    let hero = game.named("hero");
    game.world().get::<Transform>(hero).unwrap().translation.x
}

#[test]
fn a_run_is_the_same_after_a_rollback_and_when_it_is_drawn() {
    let mut game = enter(with_walker(Game::headless()));
    let start = game.app.snapshot().unwrap();
    let end = (walked(&mut game, 10), game.world().checksum());
    assert!((end.0 - 5.5).abs() < 0.1, "{end:?}");
    game.app.restore(&start).unwrap();
    assert_eq!((walked(&mut game, 10), game.world().checksum()), end);

    let mut drawn = enter(with_walker(Game::drawn()));
    drawn.app.step(Default::default());
    assert_eq!((walked(&mut drawn, 10), drawn.world().checksum()), end);
}

#[test]
fn a_saved_game_goes_on_in_a_new_app() {
    let mut today = enter(with_walker(Game::headless()));
    walked(&mut today, 2);
    let saved = SavedGame::binary(today.world()).unwrap();

    let mut tomorrow = with_walker(Game::headless());
    tomorrow.app.load(&saved).unwrap();
    assert_eq!(walked(&mut tomorrow, 10), walked(&mut today, 10));
    let hero = tomorrow.named("hero");
    let SpriteSource::Sheet(sheet) = tomorrow.world().get::<Sprite>(hero).unwrap().source.clone() else { panic!() };
    assert_eq!(sheet.wait().unwrap().frames().len(), 4);
}

/// The names of the plugin's components and of their fields are in players' files, private ones too.
#[test]
fn the_fixture_of_a_saved_level_opens() {
    let mut game = with_walker(Game::headless());
    game.app.load(&SavedGame::from_bytes(include_str!("fixtures/version_2.ron"))).unwrap();
    let hero = game.named("hero");
    let level = game.world().get::<InLevel>(hero).unwrap().0;
    assert!(game.world().has::<Level>(level));
    assert_eq!(game.world().get::<LevelObject>(hero).unwrap().id, 1);
    assert!((walked(&mut game, 10) - 5.5).abs() < 0.1);
}
