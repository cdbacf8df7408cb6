//! Named sets of systems.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use stoa::prelude::*;
use stoa::{Profiler, Rng, Systems};

use crate::support::{Late, Log, TICK, app, assert_panics, dawdle, log_of_ticks, say, take_log};

#[derive(SystemSet, Clone, Copy)]
enum Set {
    A,
    B,
    C,
    D,
    E,
    F,
}
use Set::{A, B, C, D, E, F};

fn answer<const HOLDS: bool>(mut log: ResMut<Log>) -> bool {
    log.0.push(if HOLDS { 'Y' } else { 'N' });
    HOLDS
}

/// What the first tick logs, whether the sets are configured before the systems are added or after.
#[track_caller]
fn log_of<S: IntoSystems<M>, M, T: IntoSystems<N>, N>(sets: impl Fn() -> S, systems: impl Fn() -> T) -> String {
    let early = log_of_ticks(app(1).configure_sets(FixedUpdate, sets()).add_systems(FixedUpdate, systems()), 1);
    let late = log_of_ticks(app(4).add_systems(FixedUpdate, systems()).configure_sets(FixedUpdate, sets()), 1);
    assert_eq!(early, late);
    early
}

#[test]
fn members_follow_their_sets_and_otherwise_keep_their_order() {
    let systems = || (say::<'b'>.in_set(B), say::<'x'>, (say::<'a'>, say::<'A'>).in_set(A), say::<'y'>);
    assert_eq!(log_of(|| (), systems), "bxaAy");
    assert_eq!(log_of(|| (A, B).chain(), systems), "xaAby");
    assert_eq!(log_of(|| B.after((A, say::<'y'>)), systems), "xaAyb");
    assert_eq!(log_of(|| A.before(say::<'x'>), systems), "baAxy");
    assert_eq!(log_of(|| (), || (say::<'x'>.after(A), say::<'a'>.in_set(A), say::<'y'>.before(A))), "yax");
}

#[test]
fn an_empty_set_passes_on_the_order_and_asks_no_condition() {
    let sets = || (A, B.run_if(answer::<false>), C).chain();
    assert_eq!(log_of(sets, || (say::<'c'>.in_set(C), say::<'a'>.in_set(A))), "ac");
}

#[test]
fn each_condition_is_asked_once_just_before_the_first_member_outermost_first() {
    let sets = || (A.run_if(answer::<true>), (B.run_if(answer::<false>), C).in_set(A));
    let systems = || (say::<'x'>, say::<'b'>.in_set(B).in_set(C), say::<'c'>.in_set(C), say::<'a'>.in_set(A));
    assert_eq!(log_of(sets, systems), "xYNca");
    assert_eq!(log_of(|| (A, B).run_if(answer::<true>), || (say::<'a'>.in_set(A), say::<'b'>.in_set(B))), "Yab");
}

#[test]
fn a_set_is_configured_for_one_stage_and_can_be_named_from_another() {
    let mut app = app(1);
    app.configure_sets(FixedUpdate, A.run_if(answer::<false>)).add_systems(FixedUpdate, say::<'a'>.in_set(A));
    app.add_systems(Late, (say::<'x'>.after(A), say::<'A'>.in_set(A), say::<'b'>.in_set(B)));
    assert_eq!(log_of_ticks(&mut app, 1), "NAxb");

    app.add_systems(FixedUpdate, say::<'y'>.after(B));
    assert_panics(|| app.tick(), &["set `Set::B` is ordered before", "say<'y'>", "`Late` comes after `FixedUpdate`"]);
}

#[test]
fn a_set_takes_members_and_conditions_after_the_app_has_run() {
    let mut app = app(1);
    app.configure_sets(FixedUpdate, (A, B).chain()).add_systems(FixedUpdate, say::<'b'>.in_set(B));
    assert_eq!(log_of_ticks(&mut app, 1), "b");
    assert_eq!(log_of_ticks(app.add_systems(FixedUpdate, say::<'a'>.in_set(A)), 1), "ab");
    assert_eq!(log_of_ticks(app.configure_sets(FixedUpdate, B.run_if(|| false)), 1), "a");
}

#[test]
fn a_cycle_names_its_sets() {
    let cycle = "the end of `Set::A` -> the start of `Set::B` -> the end of `Set::B` -> the start of `Set::A`";
    assert_panics(|| log_of(|| (A.before(B), B.before(A)), || ()), &Vec::from_iter(cycle.split(" -> ")));
    assert_panics(
        || log_of(|| (), || say::<'a'>.in_set(A).before(A)),
        &["systems and sets are ordered in a cycle", "say<'a'>` -> the start of `Set::A`", "an `in_set`"],
    );
    assert_panics(
        || log_of(|| (A.in_set(B), B.in_set(A)), || ()),
        &["nested in a cycle", "`Set::A` contains `Set::B`"],
    );
    assert_panics(|| log_of(|| A.in_set(A), || ()), &["`Set::A` contains `Set::A`"]);
}

#[test]
fn sets_and_systems_are_not_taken_for_each_other() {
    assert_panics(|| _ = app(1).add_systems(Update, (say::<'a'>, A)), &["`Set::A` is a set", "configure_sets"]);
    assert_panics(|| _ = app(1).configure_sets(Update, (A, say::<'a'>)), &["say<'a'>` is a system", "add_systems"]);
}

#[test]
fn the_order_holds_on_the_pool_with_few_members_and_with_many() {
    for size in [2, 20] {
        let done = Arc::new(AtomicUsize::new(0));
        let seen = Arc::clone(&done);
        let work = move || {
            dawdle();
            done.fetch_add(1, SeqCst);
        };
        let check = move || assert_eq!(seen.load(SeqCst), size);
        let mut app = app(4);
        app.configure_sets(FixedUpdate, (A, B, C).chain()).configure_sets(FixedUpdate, D.in_set(C));
        app.add_systems(FixedUpdate, (vec![check; size].in_set(D), vec![work; size].in_set(A))).tick();
    }
}

#[test]
fn large_sets_take_an_edge_for_each_member() {
    let mut app = app(1);
    app.configure_sets(FixedUpdate, (A, B).chain()).set_profiling(true);
    for _ in 0..100 {
        app.add_systems(FixedUpdate, ((|| ()).in_set(A), (|| ()).in_set(B)));
    }
    app.step(TICK);
    assert_eq!(app.schedule_graph().matches("|order|").count(), 200);
    assert_eq!(app.world().resource::<Profiler>().systems().len(), 200);
}

#[test]
fn small_sets_leave_nothing_in_the_plan_and_let_row_systems_fuse() {
    let mut app = app(1);
    app.configure_sets(FixedUpdate, (A, B).chain().in_set(C));
    app.add_systems(FixedUpdate, ((|_: &Name| ()).in_set(A), (|_: &Name| ()).in_set(B)));
    let graph = app.schedule_graph();
    assert!(graph.contains("==>|fused|") && !graph.contains("((all))"), "{graph}");
}

/// Random sets, and what follows from them by brute force.
struct Model {
    sets: Vec<Systems>,
    /// `precedes[a][b]`, for the start and the end of each set and then for each system.
    precedes: Vec<Vec<bool>>,
    /// `within[a][b]`: the set or system `a` is in the set `b`.
    within: Vec<Vec<bool>>,
    is_open: [bool; 6],
}

const SETS: [Set; 6] = [A, B, C, D, E, F];
const JOINTS: usize = 2 * SETS.len();

fn close(relation: &mut [Vec<bool>]) {
    let all = 0..relation.len();
    for middle in all.clone() {
        for (from, to) in all.clone().flat_map(|from| all.clone().map(move |to| (from, to))) {
            relation[from][to] |= relation[from][middle] && relation[middle][to];
        }
    }
}

impl Model {
    fn new(rng: &mut Rng, systems: usize) -> Self {
        let square = vec![vec![false; JOINTS + systems]; JOINTS + systems];
        let is_open = SETS.map(|_| rng.chance(0.85));
        let mut model = Self { sets: Vec::new(), precedes: square.clone(), within: square, is_open };
        for (a, set) in SETS.into_iter().enumerate() {
            model.precedes[2 * a][2 * a + 1] = true;
            model.sets.push(set.run_if(move || is_open[a]));
            for (b, other) in SETS.into_iter().enumerate().take(a) {
                if rng.chance(0.12) {
                    model.sets.push(set.in_set(other));
                    model.nest((2 * a, 2 * a + 1), b);
                } else if rng.chance(0.25) {
                    model.sets.push(if rng.chance(0.5) { set.before(other) } else { (set, other).chain() });
                    model.precedes[2 * a + 1][2 * b] = true;
                }
            }
        }
        model
    }

    fn nest(&mut self, (start, end): (usize, usize), set: usize) {
        (self.precedes[2 * set][start], self.precedes[end][2 * set + 1], self.within[start][2 * set]) =
            (true, true, true);
    }
}

#[derive(Component)]
struct SpawnedBy(usize);

/// Each system that ran, with those whose entities it saw.
#[derive(Resource, Default)]
struct Runs(Vec<(usize, Vec<usize>)>);

#[test]
fn random_sets_order_gate_and_flush_as_their_model_does() {
    let mut cycles = 0;
    for seed in 0..120 {
        let (mut rng, count) = (Random::new(seed).rng(), [4, 12, 70][seed as usize % 3]);
        let (mut model, mut app) = (Model::new(&mut rng, count), app(1 + seed as usize % 2));
        app.init_resource::<Runs>().configure_sets(FixedUpdate, std::mem::take(&mut model.sets));
        for number in 0..count {
            let system = move |mut commands: Commands, seen: Query<&SpawnedBy>, mut runs: ResMut<Runs>| {
                commands.spawn(SpawnedBy(number));
                runs.0.push((number, seen.iter().map(|by| by.0).collect()));
            };
            let (set, entry) = (rng.range(0..6_u32) as usize, JOINTS + number);
            let system = if rng.chance(0.1) {
                model.precedes[2 * set + 1][entry] = true;
                system.after(SETS[set])
            } else {
                model.nest((entry, entry), set);
                system.in_set(SETS[set])
            };
            app.add_systems(FixedUpdate, system);
        }
        close(&mut model.precedes);
        close(&mut model.within);
        if (0..JOINTS).any(|joint| model.precedes[joint][joint]) {
            assert_panics(|| app.tick(), &["in a cycle", "`Set::"]);
            cycles += 1;
            continue;
        }

        let precedes = |a: usize, b: usize| model.precedes[JOINTS + a][JOINTS + b];
        let (mut waiting, mut expected) = (Vec::from_iter(0..count), Vec::new());
        while let Some(next) = waiting.iter().position(|&b| !waiting.iter().any(|&a| precedes(a, b))) {
            expected.push(waiting.remove(next));
        }
        expected.retain(|system| (0..6).all(|set| model.is_open[set] || !model.within[JOINTS + system][2 * set]));

        app.tick();
        let runs = &app.world().resource::<Runs>().0;
        assert_eq!(Vec::from_iter(runs.iter().map(|run| run.0)), expected, "seed {seed}");
        for (system, seen) in runs {
            assert!(expected.iter().all(|&other| !precedes(other, *system) || seen.contains(&other)), "seed {seed}");
        }
    }
    assert!((5..60).contains(&cycles), "{cycles} of the cases had a cycle");
}

#[test]
fn sets_work_in_the_stages_that_run_once() {
    let mut app = app(1);
    app.configure_sets(Startup, (A, B).chain()).add_systems(Startup, (say::<'b'>.in_set(B), say::<'a'>.in_set(A)));
    app.tick();
    assert_eq!(take_log(&mut app), "ab");
}
