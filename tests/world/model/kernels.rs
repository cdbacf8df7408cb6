//! Kernels that write the samples on the GPU, so that the step after them finds its rows newest there.

use std::mem::take;
use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use stoa::prelude::*;
use stoa::{BLOCK_ROWS, KernelTarget, Kernels};

use super::oracle::Record;
use super::samples::*;
use super::steps::{self, Step};
use super::systems::{Reports, run_job};
use super::{Trial, config};

/// Which of the kernels the next tick runs.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[resource(transient)]
struct Due([bool; 4]);

#[derive(Clone, Debug)]
enum Round {
    /// Some kernels run in a tick of their own, and then comes a step, before anything has been read.
    Then(Due, Step),
    /// Some kernels run in the tick whose commands these are.
    WithCommands(Due, Step),
    /// Some kernels run, a snapshot is taken, and others run and are rolled back.
    Rollback(Due, Due),
}

#[kernel]
fn count_up(plain: &mut Plain, _: With<Tag>) {
    plain.0 += 1;
}

#[kernel]
fn raise(split: &mut Split) {
    split.high += 1;
}

#[kernel]
fn even_out(mut watched: Mut<Watched>) {
    if watched.0 as u32 % 2 == 1 {
        watched.0 += 3;
    }
}

#[kernel]
fn add_plain(watched: &mut WatchedSplit, plain: &Plain) {
    watched.high += (plain.0 as u32 % 4) as u64;
}

fn install(app: &mut App) {
    let is_due = |number: usize| move |due: Res<Due>| due.0[number];
    let kernels =
        (count_up.run_if(is_due(0)), raise.run_if(is_due(1)), even_out.run_if(is_due(2)), add_plain.run_if(is_due(3)));
    app.insert_resource(Due::default()).run_kernels_on(KernelTarget::Gpu);
    app.add_systems(FixedUpdate, kernels.chain().before(run_job::<0>));
}

impl Trial {
    fn play(&mut self, round: Round) {
        let idle = Step::Commands(Default::default());
        match round {
            Round::WithCommands(due, step) => self.run_kernels(due, step),
            Round::Then(due, step) => {
                self.run_kernels(due, idle);
                self.catch_up();
                self.perform(step);
            }
            Round::Rollback(kept, undone) => {
                self.run_kernels(kept, idle);
                self.catch_up();
                let snapshot = self.app.snapshot().unwrap();
                self.app.insert_resource(undone).tick();
                // A restore leaves cosmetic entities as they are.
                self.model_kernels(undone, Entity::is_cosmetic);
                self.app.insert_resource(Due::default()).restore(&snapshot).unwrap();
                take(self.world().resource_mut::<Reports>());
                assert_eq!(self.world().checksum(), snapshot.checksum());
            }
        }
    }

    /// Takes a step that is one tick, which the kernels start.
    fn run_kernels(&mut self, due: Due, step: Step) {
        self.model_kernels(due, |_| true);
        self.app.insert_resource(due);
        self.perform(step);
        self.app.insert_resource(Due::default());
    }

    /// Does in the oracle what the kernels do, to the entities that it `picks`.
    fn model_kernels(&mut self, Due([counts_up, raises, evens_out, adds_plain]): Due, picks: fn(Entity) -> bool) {
        let mut model = |kind, kernel: &dyn Fn(u64, &Record) -> Option<u64>| {
            let oracle = &mut self.oracle;
            let rows = oracle.enabled_with(kind).filter(|&(entity, _)| picks(entity));
            let written =
                rows.filter_map(|(entity, cell)| Some((entity, kernel(cell.value, &oracle.entities[&entity])?)));
            for (entity, value) in Vec::from_iter(written) {
                oracle.insert(entity, Shape::One(kind), value).unwrap();
            }
        };
        model(Kind::Plain, &|value, record| (counts_up && record.has(Kind::Tag)).then_some(value + 1));
        model(Kind::Split, &|value, _| raises.then_some(value + 256));
        model(Kind::Watched, &|value, _| (evens_out && value % 2 == 1).then_some(value + 3));
        model(Kind::WatchedSplit, &|value, record| {
            record.value(Kind::Plain).filter(|_| adds_plain).map(|plain| value + plain % 4 * 256)
        });
    }
}

fn round() -> impl Strategy<Value = Round> {
    // Each combination is a shader to compile, so there are few.
    let due =
        || prop::sample::select(&[Due([true; 4]), Due([true, true, false, true]), Due([false, true, true, false])]);
    prop_oneof![
        12 => (due(), steps::step()).prop_map(|(due, step)| Round::Then(due, step)),
        2 => (due(), steps::commands()).prop_map(|(due, step)| Round::WithCommands(due, step)),
        1 => (due(), due()).prop_map(|(kept, undone)| Round::Rollback(kept, undone)),
    ]
}

/// Each with whether all values are compared after it. That fetches them, so it must not follow every one.
fn rounds(count: Range<usize>) -> impl Strategy<Value = Vec<(Round, bool)>> {
    vec((round(), prop::bool::weighted(0.3)), count)
}

fn run(threads: usize, first: Vec<Step>, rounds: Vec<(Round, bool)>) {
    let mut trial = Trial::new(threads, install);
    for step in first {
        trial.perform(step);
        trial.compare();
    }
    for (round, is_compared) in rounds {
        trial.play(round);
        if is_compared { trial.compare() } else { trial.catch_up() }
    }
    trial.compare();
    let kernels = trial.app.world().resource::<Kernels>();
    assert!(kernels.target() == KernelTarget::Gpu && kernels.stats().download_bytes > 0, "no kernel ran on a GPU");
    trial.finish();
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn a_small_world_on_the_gpu_agrees_with_the_model(first in vec(steps::batch(4..9), 6), rounds in rounds(100..160)) {
        run(1, first, rounds);
    }
}

proptest! {
    #![proptest_config(config(2))]

    #[test]
    fn several_blocks_on_the_gpu_agree_with_the_model(
        first in vec(steps::batch(BLOCK_ROWS - 8..BLOCK_ROWS + 100), 3),
        rounds in rounds(30..50),
    ) {
        run(3, first, rounds);
    }
}
