//! Large groups are ordered by way of a dummy node, which must make no difference but to the number of edges.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use stoa::prelude::*;
use stoa::{Profiler, Systems};

use crate::support::{Late, Log, TICK, app, assert_panics, dawdle, log_of, say};

const LARGE: usize = 20;

type Ordering = fn(&dyn Fn() -> Systems, &dyn Fn() -> Systems) -> Systems;

/// Each way to put the first group before the second.
const ORDERINGS: [Ordering; 3] = [
    |first, second| (first(), second()).chain(),
    |first, second| (first(), second().after(first())).into_systems(),
    |first, second| (first().before(second()), second()).into_systems(),
];

fn many<S: IntoSystems<M> + Clone, M>(system: S) -> Systems {
    vec![system; LARGE].into_systems()
}

fn spawn(mut commands: Commands) {
    commands.spawn(());
}

fn count(all: Query<()>, mut log: ResMut<Log>) {
    log.0 += &format!("[{}]", all.count());
}

#[test]
fn the_second_group_goes_as_soon_as_the_first_is_done() {
    for order in ORDERINGS {
        let groups = || order(&|| many(say::<'a'>).after(say::<'x'>), &|| many(say::<'b'>));
        let log = log_of(|| (say::<'w'>.after(say::<'a'>), groups(), say::<'x'>, say::<'y'>));
        assert_eq!(log, format!("x{}w{}y", "a".repeat(LARGE), "b".repeat(LARGE)));
    }
}

#[test]
fn the_flush_and_the_condition_come_just_before_the_second_group() {
    let condition = |mut log: ResMut<Log>| {
        log.0.push('?');
        true
    };
    for order in ORDERINGS {
        let groups = || order(&|| many(spawn), &|| many(say::<'b'>).after(count).run_if(condition));
        let log = log_of(|| (groups(), count, |all: Query<()>| assert_eq!(all.count(), LARGE)));
        assert_eq!(log, format!("[0]?{}", "b".repeat(LARGE)));
    }
}

#[test]
fn the_order_holds_on_the_pool() {
    static DONE: AtomicUsize = AtomicUsize::new(0);
    fn work() {
        dawdle();
        DONE.fetch_add(1, SeqCst);
    }
    fn check() {
        assert_eq!(DONE.load(SeqCst), LARGE);
    }
    for order in ORDERINGS {
        DONE.store(0, SeqCst);
        app(4).add_systems(FixedUpdate, order(&|| many(work), &|| many(check))).tick();
    }
}

#[test]
fn the_graph_has_an_edge_for_each_system_and_the_stats_no_dummy_node() {
    fn idle<const N: u8>() {}
    for order in ORDERINGS {
        let mut app = app(1);
        app.add_systems(FixedUpdate, order(&|| many(idle::<0>), &|| many(idle::<1>))).set_profiling(true).step(TICK);
        assert_eq!(app.schedule_graph().matches("|order|").count(), 2 * LARGE);
        assert_eq!(app.world().resource::<Profiler>().systems().len(), 2 * LARGE);
    }
}

#[test]
fn errors_name_the_members() {
    let [a, b] = ['a', 'b'].map(|letter| format!("`schedule::support::say<{letter:?}>`"));
    let cycle = || (many(say::<'a'>).after(say::<'b'>), many(say::<'b'>)).chain();
    assert_panics(|| log_of(cycle), &[&format!("cycle: {a} -> {b} -> {a};")]);

    let mut app = app(1);
    app.add_systems(FixedUpdate, many(say::<'a'>).after(many(say::<'b'>))).add_systems(Late, say::<'b'>);
    assert_panics(|| app.tick(), &[&format!("{b} is ordered before {a}")]);
}
