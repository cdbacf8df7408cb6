//! Who runs a system, and beside what.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, ThreadId};

use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use crate::support::{Late, Log, Meeting, app, assert_panics, attend, dawdle, on_a_worker};

#[derive(Component)]
struct Count<const KIND: u8>(u32);

#[derive(Component)]
struct Tag;

/// The threads that have run a system or a part of one.
#[derive(Resource, Default)]
struct Threads(Mutex<HashSet<ThreadId>>);

impl Threads {
    fn note(&self) {
        self.0.lock().unwrap().insert(thread::current().id());
    }
}

/// Checks that two systems meet on every tick, and not just on the first, which is always shared.
#[track_caller]
fn assert_overlap<M, N>(first: impl IntoSystems<M>, stage: impl Stage, second: impl IntoSystems<N>) {
    let mut app = app(2);
    app.insert_resource(Meeting::default()).add_systems(FixedUpdate, first).add_systems(stage, second);
    app.world_mut().spawn((Count::<0>(0), Tag));
    app.world_mut().spawn((Count::<0>(0), Count::<1>(0)));
    (0..5).for_each(|_| app.tick());
    assert_eq!(app.world().resource::<Meeting>().times_held(), 5);
}

fn attend_writing<const KIND: u8, F: stoa::QueryFilter>(meeting: Res<Meeting>, _: Query<&mut Count<KIND>, F>) {
    meeting.attend();
}

fn attend_spawning(meeting: Res<Meeting>, mut commands: Commands) {
    commands.spawn(Tag);
    meeting.attend();
}

#[test]
fn writers_of_different_components_overlap() {
    assert_overlap(attend_writing::<0, ()>, FixedUpdate, attend_writing::<1, ()>);
}

#[test]
fn writers_of_disjoint_entities_overlap() {
    assert_overlap(attend_writing::<0, With<Tag>>, FixedUpdate, attend_writing::<0, Without<Tag>>);
}

#[test]
fn systems_overlap_across_a_stage_border() {
    assert_overlap(attend, Late, attend);
}

#[test]
fn systems_with_commands_overlap() {
    assert_overlap(attend_spawning, FixedUpdate, attend_spawning);
}

#[test]
fn systems_overlap_after_a_condition_a_flush_and_an_exclusive_system() {
    assert_overlap((|_: Commands| (), |_: &mut World| ()), Late, (attend, attend).run_if(|| true));
}

#[test]
fn a_long_system_does_not_hold_up_an_unrelated_chain() {
    assert_overlap(attend, FixedUpdate, (dawdle, dawdle, attend).chain());
}

#[test]
fn systems_that_conflict_never_overlap() {
    static INSIDE: AtomicBool = AtomicBool::new(false);
    fn stay_alone() -> bool {
        assert!(!INSIDE.swap(true, SeqCst));
        dawdle();
        INSIDE.swap(false, SeqCst)
    }
    let writer = |_: ResMut<Log>| _ = stay_alone();
    let in_a_set = |_: ParamSet<(Res<Time>, ResMut<Log>)>| _ = stay_alone();
    let gated = dawdle.run_if(|_: Res<Log>| stay_alone());
    let mut app = app(4);
    app.add_systems(FixedUpdate, (dawdle, writer, gated, in_a_set, writer));
    (0..20).for_each(|_| app.tick());
}

#[test]
fn systems_that_turn_slow_go_back_to_the_pool() {
    #[derive(Resource)]
    struct Busy(AtomicBool);

    fn work(busy: Option<Res<Busy>>) {
        if let Some(busy) = busy {
            dawdle();
            busy.0.store(on_a_worker(), SeqCst);
        }
    }
    let mut app = app(2);
    app.add_systems(FixedUpdate, (work, work));
    (0..200).for_each(|_| app.tick());
    app.insert_resource(Busy(false.into()));
    // Up to 16 runs of tiny systems go untimed. Then one finds them slow, and one times each.
    (0..16 + 3).for_each(|_| app.tick());
    assert!(app.world().resource::<Busy>().0.load(SeqCst));
}

#[test]
fn slow_rows_of_one_block_are_shared_and_keep_their_order() {
    #[derive(Component)]
    #[component(track)]
    struct Visits(u32);

    #[derive(Event, Clone)]
    struct Visited(Entity);

    const ROWS: usize = BLOCK_ROWS - 24;

    fn visit(
        mut rows: Query<(Entity, &Count<0>, &mut Visits)>,
        meeting: Res<Meeting>,
        mut visited: EventWriter<Visited>,
    ) {
        rows.par_for_each_with(&mut visited, |visited, (entity, row, mut visits)| {
            // The first run finds out that the rows are slow. After it, the first and the last wait for each other.
            if visits.0 > 0 && [0, ROWS - 1].contains(&(row.0 as usize)) {
                meeting.attend();
            } else if row.0 % 16 == 0 {
                dawdle();
            }
            visits.0 += 1;
            visited.send(Visited(entity));
        });
    }
    fn check(changed: Query<Entity, Changed<Visits>>, mut visited: EventReader<Visited>) {
        assert_eq!(changed.count(), ROWS);
        assert!(visited.read().map(|event| event.0).eq(changed.iter()));
    }
    let mut app = app(2);
    app.world_mut().spawn_batch((0..ROWS as u32).map(|row| (Count::<0>(row), Visits(0))));
    app.insert_resource(Meeting::default()).add_systems(FixedUpdate, (visit, check));
    (0..4).for_each(|_| app.tick());
    assert_eq!(app.world().resource::<Meeting>().times_held(), 3);
    assert!(app.world_mut().query::<&Visits>().iter().all(|visits| visits.0 == 4));
}

#[test]
fn slow_rows_still_fill_one_value_for_each_block() {
    let mut app = app(2);
    app.world_mut().spawn_batch((0..BLOCK_ROWS as u32 + 200).map(Count::<0>));
    app.add_systems(FixedUpdate, |mut rows: Query<&Count<0>>| {
        let mut sizes = stoa::PerBlock::<usize>::default();
        rows.par_for_each_with(&mut sizes, |size, count| {
            **size += 1;
            if count.0 % 64 == 0 {
                dawdle();
            }
        });
        assert!(sizes.iter_mut().map(|size| *size).eq([BLOCK_ROWS, 200]));
    });
    (0..3).for_each(|_| app.tick());
}

/// Runs three systems with a parallel loop each, checks their work, and returns who did it.
fn threads_used_by_nested_loops(threads: usize) -> HashSet<ThreadId> {
    fn count<const KIND: u8>(mut counts: Query<&mut Count<KIND>>, threads: Res<Threads>) {
        counts.par_for_each(|mut count| {
            threads.note();
            count.0 += 1;
        });
    }
    let mut app = app(threads);
    app.insert_resource(Threads::default()).add_systems(FixedUpdate, (count::<0>, count::<1>, count::<2>));
    app.world_mut().spawn_batch((0..5 * BLOCK_ROWS).map(|_| (Count::<0>(0), Count::<1>(0), Count::<2>(0))));
    (0..4).for_each(|_| app.tick());

    let counts = app.world_mut().query::<(&Count<0>, &Count<1>, &Count<2>)>();
    assert!(counts.iter().all(|(a, b, c)| [a.0, b.0, c.0] == [4; 3]));
    app.world().resource::<Threads>().0.lock().unwrap().clone()
}

#[test]
fn parallel_loops_inside_parallel_systems_complete_on_the_apps_threads() {
    for threads in [2, 8] {
        let mut workers = threads_used_by_nested_loops(threads);
        workers.remove(&thread::current().id());
        assert!((1..=threads).contains(&workers.len()));
    }
}

#[test]
fn one_thread_means_the_callers() {
    assert_eq!(threads_used_by_nested_loops(1), HashSet::from([thread::current().id()]));
}

#[test]
fn an_exclusive_system_runs_on_the_callers_thread() {
    let caller = thread::current().id();
    let exclusive = move |_: &mut World| assert_eq!(thread::current().id(), caller);
    app(4).add_systems(FixedUpdate, (dawdle, dawdle, exclusive, dawdle, dawdle)).tick();
}

#[test]
fn zero_threads_are_refused() {
    assert_panics(|| app(0), &["from 1 to 1024 threads, not 0"]);
}
