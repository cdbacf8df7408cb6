use stoa::prelude::*;

use super::{ALONE, Game};
use crate::rules::Rules;
use crate::rules::scene::Scene;
use crate::view::avatars::{Avatar, Glide, Yours};

const CROWD: Rules = Rules { bots: 30, ..ALONE };

impl Game {
    /// Presses the key, and lets the frame in which the rewind happens pass with no tick.
    fn rewind(&mut self) -> &mut Self {
        self.hold(KeyCode::KeyR, 1).0.step(std::time::Duration::ZERO);
        self
    }
}

#[test]
fn a_rewind_goes_back_three_to_four_seconds_and_leaves_no_trace() {
    let (mut rewound, mut straight) = (Game::new(CROWD), Game::new(CROWD));
    rewound.hold(KeyCode::KeyD, 120).hold(KeyCode::Space, 1).hold(KeyCode::KeyW, 200).rewind();
    straight.hold(KeyCode::KeyD, 120);
    assert_eq!((rewound.tick(), rewound.checksum()), (120, straight.checksum()));
    assert_eq!(rewound.hold(KeyCode::KeyS, 150).checksum(), straight.hold(KeyCode::KeyS, 150).checksum());
}

#[test]
fn rewinding_again_goes_further_back_as_far_as_the_oldest_snapshot() {
    let mut game = Game::new(ALONE);
    game.play(20 * 60 + 30);
    assert_eq!([(); 5].map(|()| game.rewind().tick() / 60), [17, 14, 11, 9, 9]);
}

#[test]
fn a_rewind_stays_within_its_match() {
    let mut game = Game::new(Rules { match_seconds: 2, first_scene: Scene::Countdown, ..ALONE });
    assert_eq!(game.play(250).rewind().tick(), 251);
    assert_eq!((game.play(100).rewind().tick(), game.scene()), (300, Scene::Match));
    assert_eq!((game.play(130).rewind().tick(), game.scene()), (431, Scene::Result));
}

#[test]
fn the_view_cuts_to_what_was_rewound_to() {
    let mut game = Game::new(CROWD).with_view();
    let (start, view) = (game.play(1).you(), game.view());
    game.hold(KeyCode::KeyD, 60).rewind();
    let yours = *game.world().query_filtered::<&Glide, With<Yours>>().single().unwrap();
    assert_eq!((yours.at, game.view(), game.count::<Avatar>()), (start, view, 31));
}

#[test]
fn a_pause_stops_the_ticks_until_it_is_lifted() {
    let mut game = Game::new(ALONE);
    assert_eq!(game.hold(KeyCode::KeyP, 1).play(30).tick(), 1);
    assert_eq!(game.hold(KeyCode::KeyP, 1).play(30).tick(), 31);
}

#[test]
fn a_replay_holds_the_branch_that_was_kept_and_can_itself_be_rewound() {
    let mut live = Game::new(CROWD);
    live.0.record();
    live.hold(KeyCode::KeyD, 70).hold(KeyCode::KeyW, 200).rewind().hold(KeyCode::Space, 1).hold(KeyCode::KeyS, 200);

    let mut again = Game::new(CROWD);
    again.0.replay(live.world().recording().unwrap()).unwrap();
    again.play(250).rewind().hold(KeyCode::KeyA, 400);
    assert_eq!((again.tick(), again.checksum()), (261, live.checksum()));
}
