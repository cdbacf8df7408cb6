//! One result at any thread count and any frame rate.

mod ids;
mod plan;
mod systems;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;

use crate::support::ticks_run;
use plan::Plan;
use systems::{Outcome, RunsOnWorkers, Signal, Value};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}

#[derive(Component)]
#[component(track)]
struct Spark(u32);

/// Per-frame work that makes tables, takes ids and reads the simulation.
fn sparkle(
    mut signals: EventReader<Signal>,
    changed: Query<(), Changed<Value<0>>>,
    mut sparks: Query<(Entity, &mut Spark)>,
    mut commands: Commands,
) {
    for (entity, mut spark) in &mut sparks {
        spark.0 += 1;
        match spark.0 {
            1 => commands.insert(entity, Name::new("old")),
            _ => commands.despawn(entity),
        }
    }
    for _ in 0..=(signals.read().len() + changed.count()).min(1100) {
        commands.spawn((Cosmetic, Spark(0)));
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn any_schedule_gives_one_world_at_any_thread_count(plan in Plan::strategy()) {
        const TICKS: usize = 6;
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            let mut app = plan.build(threads);
            (0..TICKS).for_each(|_| app.tick());
            let on_workers = app.world().resource::<RunsOnWorkers>().0.load(Relaxed);
            assert_eq!(on_workers, if threads == 1 { 0 } else { TICKS * plan.witnesses() });
            Outcome::of(app.world_mut())
        });
        prop_assert!(one == two, "two threads differ from one");
        prop_assert!(one == eight, "eight threads differ from one");
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn any_schedule_gives_one_simulation_at_any_frame_rate(plan in Plan::strategy()) {
        let mut without_frames = plan.build(1);
        (0..6).for_each(|_| without_frames.tick());
        let expected = Outcome::of(without_frames.world_mut());

        for frames in [1, 4, 25] {
            let mut app = plan.build(2);
            app.add_systems(Update, sparkle);
            (0..frames).for_each(|_| app.step(Duration::from_millis(100) / frames));
            prop_assert_eq!(ticks_run(&app), 6);
            prop_assert!(!app.world_mut().query::<&Spark>().is_empty());
            prop_assert!(Outcome::of(app.world_mut()) == expected, "{frames} frames differ from none");
        }
    }
}
