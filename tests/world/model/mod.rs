//! Random changes, made to a world and to a simple model of one, which must agree after each.
//!
//! The seed is fixed. Set `PROPTEST_CASES` to run more cases.

#[macro_use]
mod samples;

mod compare;
mod dynamic;
#[cfg(feature = "kernels")]
mod kernels;
mod oracle;
mod perform;
mod steps;
mod systems;

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use oracle::Oracle;
use samples::Token;
use steps::{Cast, Step};

struct Trial {
    app: App,
    oracle: Oracle,
    /// Every id that there has been, none of which may come again.
    used_ids: std::collections::BTreeSet<Entity>,
    /// When the two reading systems last ran, and the direct query.
    last_read: [u64; 3],
    score_written: u64,
}

impl Trial {
    /// `extend` may add systems to the model's own.
    fn new(threads: usize, extend: fn(&mut App)) -> Self {
        let (mut app, mut oracle) = (App::new(), Oracle::default());
        let dead = app.world_mut().spawn(());
        app.world_mut().despawn(dead).unwrap();
        app.threads(threads).insert_resource(Cast { handles: vec![dead], token: Token::default(), next_value: 100 });
        systems::install(&mut app);
        extend(&mut app);

        let score_written = oracle.now();
        let mut trial = Self { app, oracle, used_ids: [dead].into(), last_read: [0; 3], score_written };
        // Removals are logged from the first tick on.
        trial.perform(Step::Commands(Default::default()));
        trial.compare();
        trial
    }

    fn finish(mut self) {
        let token = self.cast().token.clone();
        drop(self);
        assert_eq!(Arc::strong_count(&token), 1, "the world did not drop all that it held");
    }
}

fn run(threads: usize, steps: impl IntoIterator<Item = Step>) {
    let mut trial = Trial::new(threads, |_| ());
    for step in steps {
        trial.perform(step);
        trial.compare();
    }
    trial.finish();
}

fn config(default_cases: u32) -> Config {
    let config = Config { rng_seed: RngSeed::Fixed(0x570A), failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { Config { cases: default_cases, ..config } }
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn a_small_world_agrees_with_the_model(steps in vec(steps::step(), 0..80)) {
        run(1, steps);
    }
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn a_world_of_several_blocks_agrees_with_the_model(
        batches in vec(steps::batch(BLOCK_ROWS - 8..BLOCK_ROWS + 100), 2),
        steps in vec(steps::step(), 0..60),
    ) {
        run(3, batches.into_iter().chain(steps));
    }
}
