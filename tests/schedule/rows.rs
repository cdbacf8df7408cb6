//! Systems that are a function of one row, and their fusion.

use std::sync::Mutex;

use proptest::prelude::{ProptestConfig, any, prop_assert, proptest};
use proptest::test_runner::RngSeed;
use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Profiler, Systems};

use crate::support::{Meeting, TICK, app, assert_panics, attend, on_a_worker};

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Split(u32);

#[derive(Component)]
#[component(track)]
struct Whole(u32);

#[derive(Component)]
struct Tag;

/// Marks the one entity that every row reads.
#[derive(Component)]
struct Chief;

/// Remembers which rows were reported as changed.
#[derive(Component)]
struct Seen(u32);

fn stir(state: &mut u32, input: u32) {
    *state = (state.rotate_left(7) ^ input).wrapping_mul(0x9E37_79B9);
}

fn pull(split: &mut Split, whole: &Whole) {
    stir(&mut split.0, whole.0);
}

fn push(whole: &mut Whole, split: Option<&Split>, _: With<Tag>) {
    stir(&mut whole.0, split.map_or(1, |split| split.0));
}

fn touch_a_few(entity: Entity, mut split: Mut<Split>, random: Res<Random>) {
    if random.of(entity).chance(0.01) {
        stir(&mut split.0, 5);
    }
}

fn notice(_: Changed<Split>, seen: &mut Seen, whole: Option<&mut Whole>) {
    stir(&mut seen.0, 3);
    whole.into_iter().for_each(|whole| stir(&mut whole.0, seen.0));
}

fn obey(seen: &mut Seen, chief: Single<&Split, With<Chief>>) {
    stir(&mut seen.0, chief.0);
}

/// Each row system, with an ordinary one that should do the same.
const TWINS: &[[fn() -> Systems; 2]] = &[
    [
        || pull.into_systems(),
        || (|mut rows: Query<(&mut Split, &Whole)>| rows.for_each(|(mut a, b)| pull(&mut a, b))).into_systems(),
    ],
    [
        || push.into_systems(),
        || {
            (|mut rows: Query<(&mut Whole, Option<&Split>), With<Tag>>| {
                rows.for_each(|(mut whole, split)| stir(&mut whole.0, split.map_or(1, |split| split.0)));
            })
            .into_systems()
        },
    ],
    [
        || touch_a_few.into_systems(),
        || {
            (|mut rows: Query<(Entity, &mut Split)>, random: Res<Random>| {
                let few = rows.iter_mut().filter(|(entity, _)| random.of(*entity).chance(0.01));
                few.for_each(|(_, mut split)| stir(&mut split.0, 5));
            })
            .into_systems()
        },
    ],
    [
        || notice.into_systems(),
        || {
            (|mut rows: Query<(&mut Seen, Option<&mut Whole>), Changed<Split>>| {
                for (mut seen, whole) in &mut rows {
                    stir(&mut seen.0, 3);
                    whole.into_iter().for_each(|mut whole| stir(&mut whole.0, seen.0));
                }
            })
            .into_systems()
        },
    ],
    [
        || obey.into_systems(),
        || {
            (|mut rows: Query<&mut Seen>, chief: Query<&Split, With<Chief>>| {
                rows.for_each(|mut seen| stir(&mut seen.0, chief.single().unwrap().0));
            })
            .into_systems()
        },
    ],
];

fn outcome(threads: usize, systems: Systems) -> Vec<(Option<u32>, Option<u32>, u32)> {
    let mut app = app(threads);
    let world = app.add_systems(FixedUpdate, systems).world_mut();
    world.spawn_batch((0..2100).map(|n| (Split(n), Whole(n), Seen(0))));
    world.spawn((Split(9), Whole(9), Seen(0), Chief));
    world.spawn_batch((0..1100).map(|n| (Split(n), Whole(n), Seen(0), Tag)));
    world.spawn_batch((0..10).map(|n| (Whole(n), Seen(0), Tag)));
    for _ in 0..4 {
        app.tick();
        app.world_mut().check_invariants();
    }
    let rows = app.world_mut().query::<(Option<&Split>, Option<&Whole>, &Seen)>().into_iter();
    rows.map(|(split, whole, seen)| (split.map(|split| split.0), whole.map(|whole| whole.0), seen.0)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn row_systems_give_what_their_ordinary_twins_give(
        picks in proptest::collection::vec((0..TWINS.len(), any::<bool>()), 1..20),
    ) {
        let build = |form: usize| {
            // Two groups share each condition, so that some members of a fused group are skipped.
            let [mut always, mut sometimes] = [(), ()].map(IntoSystems::into_systems);
            for &(twin, is_gated) in &picks {
                let group = if is_gated { &mut sometimes } else { &mut always };
                *group = (std::mem::replace(group, ().into_systems()), TWINS[twin][form]()).into_systems();
            }
            (sometimes.run_if(every(TICK * 2)), always).into_systems()
        };
        let expected = outcome(1, build(1));
        prop_assert!(outcome(1, build(0)) == expected, "they differ on one thread");
        prop_assert!(outcome(4, build(0)) == expected, "they differ on four threads");
    }
}

/// Which system visited a row, with runs of the same one merged.
#[derive(Resource, Default)]
struct Visits(Mutex<String>);

fn visit<const NAME: char>(_: &Whole, visits: Res<Visits>) {
    let mut visits = visits.0.lock().unwrap();
    if !visits.ends_with(NAME) {
        visits.push(NAME);
    }
}

fn app_of_blocks(threads: usize, blocks: usize) -> App {
    let mut app = app(threads);
    app.insert_resource(Visits::default()).world_mut().spawn_batch((0..blocks * BLOCK_ROWS).map(|_| Whole(0)));
    app
}

fn visits(app: &mut App) -> String {
    app.tick();
    std::mem::take(app.world_mut().resource_mut::<Visits>().0.get_mut().unwrap())
}

#[test]
fn neighbours_take_turns_on_each_block() {
    let mut app = app_of_blocks(1, 3);
    app.add_systems(FixedUpdate, (visit::<'a'>, visit::<'b'>, || {}, visit::<'c'>).chain());
    assert_eq!(visits(&mut app), "abababc");
    assert!(app.schedule_graph().contains("==>|fused|"));
}

#[test]
fn a_small_group_runs_one_by_one_until_it_is_looked_at_again() {
    let mut app = app_of_blocks(1, 2);
    app.add_systems(FixedUpdate, (visit::<'a'>, visit::<'b'>));
    let orders = Vec::from_iter((0..103).map(|_| visits(&mut app)));
    assert!(orders.iter().enumerate().all(|(run, order)| order == if run % 101 == 0 { "abab" } else { "ab" }));

    app.world_mut().spawn_batch((0..2 * BLOCK_ROWS).map(|_| Whole(0)));
    assert_eq!(visits(&mut app), "abababab");
}

#[test]
fn a_member_that_was_skipped_is_not_taken_to_be_small() {
    #[derive(Resource, PartialEq)]
    struct Open(bool);

    let mut app = app_of_blocks(1, 2);
    let gated = (visit::<'a'>, visit::<'b'>).run_if(resource_equals(Open(true)));
    app.insert_resource(Open(false)).add_systems(FixedUpdate, gated);
    assert_eq!([visits(&mut app), visits(&mut app)], ["", ""]);
    app.insert_resource(Open(true));
    assert_eq!([visits(&mut app), visits(&mut app)], ["abab", "ab"]);
}

#[test]
fn a_panic_in_a_small_group_stops_the_later_members() {
    fn object(whole: &Whole) {
        assert!(whole.0 != 5, "five is too many");
    }
    for threads in [1, 2] {
        let mut app = app(threads);
        let row = app.world_mut().spawn(Whole(0));
        app.add_systems(FixedUpdate, (count, object, count));
        if threads > 1 {
            // These keep the whole segment on the pool.
            let nap = || std::thread::sleep(std::time::Duration::from_millis(1));
            app.add_systems(FixedUpdate, (nap, nap));
        }
        (0..2).for_each(|_| app.tick());
        assert_panics(|| app.tick(), &["::object`", "five is too many"]);
        assert_eq!(app.world().get::<Whole>(row).unwrap().0, 5);
    }
}

#[test]
fn profiling_times_each_by_itself() {
    let mut app = app_of_blocks(1, 2);
    app.add_systems(FixedUpdate, (visit::<'a'>, visit::<'b'>)).set_profiling(true);
    assert_eq!(visits(&mut app), "ab");
    let systems = app.world().resource::<Profiler>().systems();
    let rows = systems.iter().filter(|stats| stats.name.contains("visit")).map(|stats| stats.rows as usize);
    assert_eq!(rows.collect::<Vec<_>>(), [2 * BLOCK_ROWS; 2]);
}

#[test]
fn a_row_system_spreads_over_the_threads() {
    fn meet(whole: &Whole, meeting: Res<Meeting>) {
        assert!(on_a_worker());
        if whole.0 == 0 {
            meeting.attend();
        }
    }
    for systems in [meet.into_systems(), (meet, |_: &Whole| {}).into_systems()] {
        let mut app = app(2);
        app.world_mut().spawn_batch((0..2 * BLOCK_ROWS).map(|row| Whole((row % BLOCK_ROWS) as u32)));
        app.insert_resource(Meeting::default()).add_systems(FixedUpdate, systems).tick();
        assert_eq!(app.world().resource::<Meeting>().times_held(), 1);
    }
}

#[test]
fn a_fused_group_runs_beside_other_systems() {
    let mut app = app(2);
    app.insert_resource(Meeting::default()).world_mut().spawn(Whole(0));
    app.add_systems(FixedUpdate, (|_: &Whole| {}, |_: &Whole, meeting: Res<Meeting>| meeting.attend(), attend)).tick();
    assert_eq!(app.world().resource::<Meeting>().times_held(), 1);
}

fn count(whole: &mut Whole) {
    whole.0 += 1;
}

#[test]
fn a_panic_names_its_own_system_and_lets_the_earlier_ones_finish() {
    fn object(whole: &Whole) {
        assert!(whole.0 != 1, "one is too many");
    }
    fn lack_a_chief(_: &Whole, _: Single<&Chief>) {}

    for threads in [1, 4] {
        for (culprit, parts) in [
            (object.into_systems(), ["::object`", "one is too many"]),
            (lack_a_chief.into_systems(), ["::lack_a_chief`", "matches none"]),
        ] {
            let mut app = app_of_blocks(threads, 8);
            app.add_systems(FixedUpdate, (count, culprit, count, || {}));
            assert_panics(|| app.tick(), &parts);
            assert!(app.world_mut().query::<&Whole>().iter().all(|whole| whole.0 == 1));
        }
    }
}

#[test]
fn arguments_that_alias_are_refused() {
    fn twice(_: &mut Whole, _: &Whole) {}
    fn own_chief(_: &mut Whole, _: Single<&Whole>) {}
    assert_panics(|| app(1).add_systems(FixedUpdate, twice).tick(), &["twice", "Whole", "keep only the `&mut`"]);
    assert_panics(|| app(1).add_systems(FixedUpdate, own_chief).tick(), &["own_chief", "Whole", "disjoint"]);
}

#[test]
fn an_optional_single_is_there_only_for_exactly_one() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, |whole: Option<Single<&mut Whole>>| {
        whole.into_iter().for_each(|mut only| only.0 += 1)
    });
    let [first, second] = [(); 2].map(|()| {
        app.tick();
        app.world_mut().spawn(Whole(0))
    });
    app.tick();
    assert_eq!([first, second].map(|entity| app.world().get::<Whole>(entity).unwrap().0), [1, 0]);
}

#[test]
fn rows_see_shared_values_of_any_size_and_alignment() {
    #[derive(Resource, Clone, Copy)]
    struct Small(u32);
    #[derive(Resource, Clone, Copy)]
    struct Large([u32; 1000]);
    #[derive(Resource, Clone, Copy)]
    #[repr(align(128))]
    struct Aligned(u32);

    fn add_up(whole: &mut Whole, small: Res<Small>, large: Res<Large>, aligned: Res<Aligned>) {
        assert!(std::ptr::from_ref(&*aligned).is_aligned());
        whole.0 += small.0 + large.0[999] + aligned.0 + u32::from(small.is_changed());
    }

    let mut app = app(1);
    let row = app.world_mut().spawn(Whole(0));
    app.insert_resource(Small(10)).insert_resource(Large([100; 1000])).insert_resource(Aligned(1000));
    app.add_systems(FixedUpdate, add_up).tick();
    app.tick();
    assert_eq!(app.world().get::<Whole>(row).unwrap().0, 2221);
}
