use stoa::prelude::*;

use super::{ALONE, BLAST, FRAME, Game};
use crate::rules::Rules;
use crate::rules::arena::CELL;
use crate::rules::bombs::Bomb;
use crate::rules::hurricanes::Hurricane;
use crate::rules::players::Intent;
use crate::view::avatars::{self, Avatar, Glide, SMOOTHNESS};
use crate::view::effects::Particle;
use crate::view::storms::{Look, Storm};

impl Game {
    /// Adds a remote player, so many cells from you, who walks to the right. The view must not have run yet.
    fn add_walker(&mut self, cells: [f32; 2]) -> Entity {
        let at = self.you() + Vec2::from(cells) * CELL;
        let walker = self.add_player(at);
        self.world().insert(walker, Intent { heading: Vec2::X, bomb: false }).unwrap();
        walker
    }

    fn glide_of(&mut self, player: Entity) -> Glide {
        *self.world().query::<(&Avatar, &Glide)>().iter().find(|(avatar, _)| avatar.player == player).unwrap().1
    }

    /// Adds a storm that no hurricane moves.
    fn add_storm(&mut self, at: Vec2, radius: f32) -> Entity {
        let nothing = self.world().spawn(Cosmetic);
        self.world().spawn((Cosmetic, Storm { hurricane: nothing, at, radius }, Look::of(radius)))
    }
}

#[test]
fn word_of_a_remote_player_comes_20_times_a_second_and_its_avatar_glides_after_that() {
    let mut game = Game::new(ALONE).with_view().calm();
    let walker = game.add_walker([-8.0, 0.0]);
    game.play(30);
    let glides: Vec<_> = (0..=60).map(|_| game.play(1).glide_of(walker)).collect();
    assert_eq!(glides.array_windows().filter(|[before, after]| after.target != before.target).count(), 20);
    for [before, after] in glides.array_windows() {
        let expected = before.at + (after.target - before.at) * SMOOTHNESS * FRAME.as_secs_f32();
        assert!(after.at.x > before.at.x && after.at.distance(expected) < 0.001, "{before:?} to {after:?}");
    }
}

#[test]
fn gliding_never_overshoots_and_ends_exactly_on_the_target() {
    for seconds in [0.004, 1.0 / 60.0, 0.1, 0.25, 1.5] {
        let mut glide = Glide { at: Vec2::ZERO, target: Vec2::X * 100.0 };
        while glide.at != glide.target {
            assert!((avatars::SNAP_DISTANCE..=100.0).contains(&(glide.target.x - glide.at.x)), "{glide:?}");
            glide.advance(seconds);
        }
    }
}

#[test]
fn an_avatar_off_the_screen_moves_once_in_6_frames_and_does_not_jump_on_coming_back() {
    let mut game = Game::new(ALONE).with_view().calm();
    // Walkers who differ in their turn and in when they arrive, and one who is on the screen throughout.
    let walkers = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5].map(|offset| game.add_walker([-22.0 - offset, offset]));
    let neighbour = game.add_walker([-12.0, 0.0]);
    game.play(20);
    let frames: Vec<_> =
        (0..=130).map(|_| (game.play(1).glide_of(neighbour), walkers.map(|it| game.glide_of(it)))).collect();
    let stride = frames.array_windows().map(|[(before, _), (after, _)]| after.at.x - before.at.x).fold(0.0, f32::max);

    for walker in 0..walkers.len() {
        let path: Vec<_> = frames.iter().map(|(_, glides)| glides[walker]).collect();
        let moves: Vec<_> = path[..=36].array_windows().filter(|[before, after]| after.at != before.at).collect();
        assert_eq!(moves.len(), 6);
        for &[before, after] in moves {
            let mut expected = Glide { at: before.at, target: after.target };
            expected.advance(6.0 * FRAME.as_secs_f32());
            assert_eq!(after, expected);
        }

        let screen = game.view().grown(CELL);
        let seen: Vec<_> = path.array_windows().filter(|[_, after]| screen.contains(after.at)).collect();
        assert!(seen.len() > 20);
        for [before, after] in seen {
            assert!((0.1..1.1 * stride).contains(&(after.at.x - before.at.x)), "{before:?} to {after:?}");
        }
    }
}

#[test]
fn players_bombs_and_hurricanes_are_culled_one_cell_beyond_the_screen() {
    let mut game = Game::new(ALONE).with_view().calm();
    let view = game.play(1).view();
    let mut in_view = |beyond: f32| {
        let at = |radius: f32| Vec2::new(view.max.x + radius + CELL + beyond, view.center().y);
        let (team, player) = (crate::rules::team::Team::YOURS, at(avatars::RADIUS));
        let entities = [
            game.world().spawn((Cosmetic, Glide { at: player, target: player })),
            game.world().spawn(Bomb { at: at(BLAST), radius: BLAST, team, color: team.color(), about_to_blow: false }),
            game.add_storm(at(100.0), 100.0),
        ];
        let seen = game.play(1).world().query_filtered::<(), InView>();
        entities.map(|entity| seen.contains(entity))
    };
    assert_eq!([in_view(-1.0), in_view(1.0)], [[true; 3], [false; 3]]);
}

#[test]
fn a_hurricanes_look_is_refreshed_on_coming_into_view_and_not_for_a_tiny_change() {
    let mut game = Game::new(ALONE).with_view().calm();
    let (seen, unseen) = (game.play(1).you(), Vec2::ZERO);
    let storm = game.add_storm(seen, 1.0);
    let mut look = |at, radius| {
        let hurricane = game.play(1).world().get::<Storm>(storm).unwrap().hurricane;
        game.world().insert(storm, Storm { hurricane, at, radius }).unwrap();
        game.play(1).world().get::<Look>(storm).unwrap().radius
    };
    assert_eq!(look(seen, 1.000_09), 1.0);
    assert_eq!(look(seen, 1.000_11), 1.000_11);
    assert_eq!(look(unseen, 50.0), 1.000_11);
    assert_eq!(look(seen, 1.000_12), 1.000_12);
}

#[test]
fn a_blast_and_a_respawn_each_have_an_effect_that_passes() {
    let mut game = Game::new(ALONE).with_view().calm();
    let you = game.you();
    game.place_bomb(you);
    let showing = [115, 10, 110, 15, 60].map(|frames| game.play(frames).count::<Particle>() > 0);
    assert_eq!(showing, [false, true, false, true, false]);
}

#[test]
fn neither_the_screen_nor_the_frame_rate_nor_the_threads_affect_the_outcome() {
    let rules = Rules { bots: 100, autopilot: true, ..ALONE };
    let mut blind = Game::new(rules);
    blind.0.threads(1);
    blind.play(180);
    assert!(blind.count::<Hurricane>() > 0 && blind.count::<Bomb>() > 0);

    for (size, ticks_a_frame, threads) in [([160, 90], 2, 2), ([40, 200], 9, 5)] {
        let mut game = Game::new(rules).with_view_of(size);
        game.0.threads(threads);
        (0..180 / ticks_a_frame).for_each(|_| game.0.step(FRAME * ticks_a_frame));
        assert_eq!(game.checksum(), blind.checksum(), "{size:?}");
    }
}
