//! Random games that are rolled back must match the same games played straight.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;

use super::game::{Step, Trace};
use super::go_back;
use super::sparse::new_game;

const SLOTS: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Move {
    Play(Step),
    Save(usize),
    Load(usize),
    /// Goes on from a checkpoint, in a new app on so many threads that has played these steps of its own.
    #[cfg(feature = "serde")]
    Resume(usize, [Option<Step>; 3]),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        any::<u64>().prop_map(|input| Step::Tick { input }),
        (any::<u64>(), 0..40_u64).prop_map(|(input, millis)| Step::Frame { input, millis }),
        any::<u64>().prop_map(Step::Meddle),
    ]
}

fn any_move() -> impl Strategy<Value = Move> {
    prop_oneof![
        5 => step().prop_map(Move::Play),
        1 => (0..SLOTS).prop_map(Move::Save),
        1 => (0..SLOTS).prop_map(Move::Load),
    ]
}

fn trace(app: &mut App) -> &mut Vec<String> {
    &mut app.world_mut().resource_mut::<Trace>().0
}

/// Makes the moves, and compares the outcome with a game that plays only the steps that led to it.
fn check(moves: impl IntoIterator<Item = Move>, threads: usize) {
    let (mut app, mut history) = (new_game(threads), vec![Step::Tick { input: 0 }]);
    history[0].apply(&mut app);
    let mut slots: [(Snapshot, Vec<Step>, Vec<String>); SLOTS] = Default::default();
    for next in moves {
        match next {
            Move::Play(step) => {
                step.apply(&mut app);
                history.push(step);
            }
            Move::Save(slot) => {
                let (snapshot, steps, lines) = &mut slots[slot];
                app.snapshot_into(snapshot).unwrap();
                assert_eq!(snapshot.checksum(), app.world().checksum());
                (*steps, *lines) = (history.clone(), trace(&mut app).clone());
            }
            Move::Load(slot) if slots[slot].1.is_empty() => {}
            Move::Load(slot) => {
                let (snapshot, steps, lines) = &slots[slot];
                go_back(&mut app, snapshot);
                (history, *trace(&mut app)) = (steps.clone(), lines.clone());
            }
            #[cfg(feature = "serde")]
            Move::Resume(threads, past) => {
                let mut heir = new_game(threads);
                past.iter().flatten().for_each(|step| step.apply(&mut heir));
                heir.resume(&app.checkpoint().unwrap()).unwrap();
                heir.world_mut().check_invariants();
                assert_eq!(heir.world().checksum(), app.world().checksum());
                std::mem::swap(trace(&mut heir), trace(&mut app));
                (app, slots) = (heir, Default::default());
            }
        }
    }

    let mut straight = new_game(1);
    history.iter().for_each(|step| step.apply(&mut straight));
    for app in [&mut app, &mut straight] {
        Step::Frame { input: 1, millis: 34 }.apply(app);
    }
    for (position, (line, expected)) in trace(&mut app).iter().zip(&*trace(&mut straight)).enumerate() {
        assert_eq!(line, expected, "observation {position}");
    }
    assert_eq!(trace(&mut app).len(), trace(&mut straight).len());
    assert_eq!(app.snapshot().unwrap().diff(&straight.snapshot().unwrap()), None);
    assert_eq!(app.world().checksum(), straight.world().checksum());
}

proptest! {
    // `PROPTEST_CASES` asks for more.
    #![proptest_config(Config {
        cases: Config::default().cases / 4,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_wrong_branch_leaves_no_trace(
        before in vec(step(), 0..20), wrong in vec(step(), 1..20), after in vec(step(), 0..12), threads in 1..4_usize,
    ) {
        let play = |steps: Vec<Step>| steps.into_iter().map(Move::Play);
        check(play(before).chain([Move::Save(0)]).chain(play(wrong)).chain([Move::Load(0)]).chain(play(after)), threads);
    }

    #[cfg(feature = "serde")]
    #[test]
    fn a_game_goes_on_from_a_checkpoint_as_if_it_had_not_stopped(
        stretches in vec((vec(any_move(), 0..16), 1..4_usize, proptest::array::uniform3(proptest::option::of(step()))), 1..4),
        last in vec(any_move(), 0..16),
    ) {
        let stretches = stretches.into_iter().flat_map(|(moves, threads, past)| moves.into_iter().chain([Move::Resume(threads, past)]));
        check(stretches.chain(last), 1);
    }

    #[test]
    fn snapshots_can_be_reused_and_restored_in_any_order(moves in vec(any_move(), 20..80), threads in 1..4_usize) {
        check(moves, threads);
    }
}
