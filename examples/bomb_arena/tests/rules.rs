use stoa::prelude::*;
use stoa::{GamepadId, InputEvent, Joystick, TouchPhase};

use super::{ALONE, BLAST, Game};
use crate::rules::Rules;
use crate::rules::arena::{self, CELL};
use crate::rules::bombs::Bomb;
use crate::rules::hurricanes::{self, Hurricane};
use crate::rules::players::Condition;
use crate::rules::scene::Scene;
use crate::rules::team::Team;

#[test]
fn the_scenes_follow_each_other_and_you_can_play_again() {
    let mut game = Game::new(Rules { match_seconds: 1, first_scene: Scene::Title, ..ALONE });
    assert_eq!(game.play(30).scene(), Scene::Title);
    for _ in 0..2 {
        assert_eq!(game.hold(KeyCode::Enter, 1).play(299).scene(), Scene::Countdown);
        assert_eq!((game.play(1).scene(), Team::YOURS.cells(game.map())), (Scene::Match, 1));
        assert_eq!(game.hold(KeyCode::Space, 1).hold(KeyCode::KeyD, 58).scene(), Scene::Match);
        assert_eq!((game.play(1).scene(), game.count::<Bomb>()), (Scene::Result, 0));
        assert_eq!(Team::leader(game.map()), Some(Team::YOURS));
        assert_eq!(game.hold(KeyCode::Space, 1).play(60).scene(), Scene::Result, "a late bomb skips nothing");
    }
}

#[test]
fn the_team_with_the_most_cells_leads_unless_another_has_as_many() {
    let mut map = TileMap::new([4, 4], CELL);
    map.fill([0, 0], [2, 1], Team::Frogs.tile());
    map.set([0, 1], Team::Chicks.tile());
    assert_eq!(Team::leader(&map), Some(Team::Frogs));
    map.set([1, 1], Team::Chicks.tile());
    assert_eq!(Team::leader(&map), None);
}

#[test]
fn keyboard_gamepad_and_touch_all_walk_paint_and_drop_a_bomb() {
    let (pad, thumb, finger) = (GamepadId(0), Vec2::new(164.0, 100.0), Vec2::splat(500.0));
    let devices = [
        vec![InputEvent::KeyPressed(KeyCode::KeyD), InputEvent::KeyPressed(KeyCode::Space)],
        vec![
            InputEvent::GamepadStick(pad, Stick::Left, Vec2::X),
            InputEvent::GamepadButton(pad, GamepadButton::South, 1.0),
        ],
        vec![
            InputEvent::Touch(0, TouchPhase::Started, thumb),
            InputEvent::Touch(1, TouchPhase::Started, finger),
            InputEvent::Touch(1, TouchPhase::Ended, finger),
        ],
    ];
    for events in devices {
        let mut game = Game::new(ALONE).calm();
        let start = game.you();
        game.0.insert_resource(Joystick::new([100.0, 100.0], 64.0));
        events.iter().for_each(|event| _ = game.0.send_input(event.clone()));
        assert_eq!(((game.play(60).you() - start) / CELL).round(), Vec2::new(4.0, 0.0), "{events:?}");
        assert_eq!((Team::YOURS.cells(game.map()), game.count::<Bomb>()), (5, 1), "{events:?}");
    }
}

#[test]
fn a_bomb_paints_its_radius_after_its_fuse_and_those_it_knocks_out_get_up_again() {
    let mut game = Game::new(ALONE).calm();
    let site = game.map().center_of([10, 10]);
    let [near, far] = [-1.0, 1.0].map(|beyond| game.add_player(site + Vec2::X * (BLAST + beyond)));
    let are_up = |game: &mut Game| [near, far].map(|player| game.world().get::<Condition>(player).unwrap().is_up());

    game.place_bomb(site).play(120);
    assert_eq!((Team::Chicks.cells(game.map()), are_up(&mut game)), (0, [true, true]));
    game.play(1);
    assert_eq!((Team::Chicks.cells(game.map()), are_up(&mut game), game.count::<Bomb>()), (21, [false, true], 0));
    assert_eq!(are_up(game.play(110)), [false, true]);
    assert_eq!(are_up(game.play(15)), [true, true]);
}

#[test]
fn a_blast_sets_off_the_bombs_within_it_and_they_the_next() {
    let mut game = Game::new(ALONE).calm();
    let [first, rest @ ..] = [10, 12, 14, 17].map(|x| game.map().center_of([x, 10]));
    game.place_bomb(first).play(100);
    rest.into_iter().for_each(|site| _ = game.place_bomb(site));
    game.play(20);
    assert_eq!([1, 6, 6, 30].map(|frames| game.play(frames).count::<Bomb>()), [3, 2, 1, 1]);
}

#[test]
fn receiving_an_identical_bomb_again_changes_nothing() {
    let [mut once, mut thrice] = [(); 2].map(|()| Game::new(ALONE).calm());
    let site = Vec2::splat(10.0 * CELL);
    once.place_bomb(site).play(31);
    thrice.place_bomb(site).place_bomb(site).play(30).place_bomb(site).play(1);
    assert_eq!((once.count::<Bomb>(), once.checksum()), (1, thrice.checksum()));
}

#[test]
fn hurricanes_wander_over_the_map_and_grow_and_shrink() {
    let mut game = Game::new(ALONE);
    let mut seconds: Vec<Vec<Hurricane>> = Vec::new();
    for _ in 0..15 {
        seconds.push(game.play(60).world().query::<&Hurricane>().iter().copied().collect());
    }
    let changes = || seconds.array_windows().flat_map(|[before, after]| before.iter().zip(after));
    assert!(changes().any(|(before, after)| after.radius > before.radius + 5.0));
    assert!(changes().any(|(before, after)| after.radius < before.radius - 5.0));
    let range = arena::floor(game.map()).grown(CELL);
    assert!(
        changes()
            .all(|(before, it)| it.at != before.at && range.contains(it.at) && it.radius <= hurricanes::RADIUS.end)
    );
}
