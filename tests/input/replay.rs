//! Actions as plain data, for replays and netcode.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::ActionState;
use stoa::prelude::*;

use crate::*;

fn ticks(app: &App) -> Vec<Actions<Play>> {
    app.world().resource::<Seen>().ticks.iter().map(|tick| tick.0).collect()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ticks_that_went_through_bytes_play_back_alike(
        script in prop::collection::vec((any::<bool>(), -1.0_f32..1.0, 0_u64..50), 1..40),
    ) {
        let mut live = watched();
        live.bind(Play::Move, Stick::Left);
        for (down, x, millis) in script {
            if down { live.press(KeyCode::Space) } else { live.release(KeyCode::Space) };
            live.push(x, -x).step(Duration::from_millis(millis));
        }
        let file: Vec<_> = ticks(&live).iter().flat_map(Actions::states).map(|state| state.to_bytes()).collect();

        let mut replay = watched();
        for tick in file.chunks(Play::ALL.len()) {
            let mut actions = Actions::<Play>::default();
            actions.states_mut().iter_mut().zip(tick).for_each(|(state, &bytes)| *state = ActionState::from_bytes(bytes));
            replay.press(KeyCode::Space).release(KeyCode::Space).feed_actions(actions).tick();
        }
        prop_assert_eq!(ticks(&replay), ticks(&live));

        replay.tick();
        prop_assert_eq!(ticks(&replay).pop(), Some(Actions::default()), "presses during a replay are not saved up");
    }
}

#[test]
fn the_bytes_of_a_state_are_fixed_and_any_bytes_are_valid() {
    assert_eq!(ActionState::new([1.0, -0.0], false, true).to_bytes(), [0, 0, 0x80, 0x3F, 0, 0, 0, 0, 2]);
    let nan_and_huge = [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0xFF, 0xFD];
    assert_eq!(ActionState::from_bytes(nan_and_huge), ActionState::new([0.0, -1.0], true, false));
}

#[test]
fn setting_values_makes_edges() {
    let mut actions = Actions::default();
    let seen = [1.0, 0.5, 0.0, 0.0].map(|x| {
        actions.set(Play::Jump, [x, 0.0]);
        button(actions, Play::Jump)
    });
    assert_eq!(seen, [PRESSED, HELD, RELEASED, IDLE]);
}

#[test]
fn a_rollback_neither_sees_nor_loses_a_local_press() {
    let mut app = watched();
    let take = |app: &mut App| button(app.take_actions(), Play::Jump);
    assert_eq!(take(&mut app), IDLE);
    app.press(KeyCode::Space);
    (0..3).for_each(|_| app.feed_actions(Actions::<Play>::default()).tick());

    assert_eq!(ticks(&app), [Actions::default(); 3]);
    assert_eq!([take(&mut app), take(&mut app)], [PRESSED, HELD]);
    app.step(Duration::ZERO);
    assert_eq!(button(*app.world().resource(), Play::Jump), PRESSED, "frames go on seeing the devices");
}
