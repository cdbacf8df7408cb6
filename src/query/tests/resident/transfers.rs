//! What moves, and when.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::device::Traffic;
use super::*;
use crate::schedule::panic_message;

/// The lanes of a ball.
const LANES: usize = 5;

fn stepped(rows: usize) -> Side {
    let mut side = Side::new(rows, true);
    side.step();
    assert_eq!(side.device().take_traffic(), Traffic { rows_up: LANES * rows, ..Traffic::default() });
    side
}

fn rows_up_in_a_step(side: &mut Side) -> usize {
    side.step();
    side.device().take_traffic().rows_up
}

#[test]
fn only_what_the_cpu_has_changed_goes_up() {
    let mut side = stepped(ROWS);
    side.step();
    assert_eq!(side.device().take_traffic(), Traffic::default());

    side.rows();
    assert_eq!(rows_up_in_a_step(&mut side), 0);

    let second = side.balls[BLOCK_ROWS];
    side.world().get_mut::<Body>(second).unwrap().size += 1;
    assert_eq!(rows_up_in_a_step(&mut side), BLOCK_ROWS);

    side.world().spawn_batch((0..3).map(ball));
    assert_eq!(rows_up_in_a_step(&mut side), 3 * LANES);

    side.world().despawn(second).unwrap();
    assert_eq!(rows_up_in_a_step(&mut side), (BLOCK_ROWS + 102) * LANES);
}

#[test]
fn ids_go_up_when_their_block_has_changed() {
    let mut side = stepped(ROWS);
    let second = side.balls[BLOCK_ROWS];
    let table = side.world().locate(second).unwrap().table;
    let upload = |world: &World| {
        let mut runs = Vec::new();
        world.device_access().upload_entities(table, |rows, words| runs.push((rows, [words[0], words[1]])));
        runs
    };
    let words = |entity: Entity| [entity.to_bits() as u32, (entity.to_bits() >> 32) as u32];
    assert_eq!(upload(side.app.world()), [(0..ROWS, words(side.balls[0]))]);
    assert_eq!(upload(side.app.world()), []);
    side.world().despawn(second).unwrap();
    assert_eq!(upload(side.app.world()), [(BLOCK_ROWS..2 * BLOCK_ROWS, words(side.balls[ROWS - 1]))]);
}

#[test]
fn looking_up_a_whole_column_takes_few_round_trips_on_any_number_of_threads() {
    const MANY_BLOCKS: usize = 100;
    for threads in [1, 4] {
        let side = stepped(MANY_BLOCKS * BLOCK_ROWS);
        let (world, balls) = (side.app.world(), &side.balls);
        let look_up = || {
            for (row, &ball) in balls.iter().enumerate().step_by(500) {
                assert_eq!(world.get::<Age>(ball), Some(&Age(row as u32 + 2)));
            }
        };
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(look_up)));
        let traffic = side.device().take_traffic();
        assert!(traffic.blocks_down == MANY_BLOCKS && traffic.round_trips <= MANY_BLOCKS / 4, "{traffic:?}");
    }
}

#[test]
fn an_iterator_fetches_little_more_than_it_has_given() {
    let mut side = stepped(40 * BLOCK_ROWS);
    for (taken, blocks, round_trips) in [(0, 0, 0), (BLOCK_ROWS, 1, 1), (BLOCK_ROWS + 1, 16, 2), (usize::MAX, 40, 3)] {
        side.step();
        side.device().take_traffic();
        let ages = Vec::from_iter(side.world().query::<&Age>().iter().take(taken).map(|age| age.0));
        assert!(ages.len() == taken.min(40 * BLOCK_ROWS) && ages.windows(2).all(|pair| pair[1] == pair[0] + 1));
        let traffic = side.device().take_traffic();
        assert_eq!((traffic.blocks_down, traffic.round_trips), (blocks, round_trips));
    }
}

#[test]
fn an_iterator_with_a_filter_of_rows_goes_through_tables_of_any_length() {
    let seen = [true, false].map(|has_device| {
        let mut side = Side::new(20 * BLOCK_ROWS, has_device);
        let (balls, world) = (side.balls.clone(), side.world());
        balls.iter().step_by(7).for_each(|&ball| world.insert(ball, Tag).unwrap());
        balls.iter().step_by(300).for_each(|&ball| world.insert(ball, Picked).unwrap());
        side.step();
        let picked = Vec::from_iter(side.world().query_filtered::<&Age, With<Picked>>().iter().cloned());
        side.step();
        (picked, Vec::from_iter(side.world().query_filtered::<&Age, Changed<Body>>().iter().cloned()))
    });
    assert!(seen[0] == seen[1] && seen[0].1.len() == 20 * BLOCK_ROWS);
}

#[test]
fn what_is_overwritten_or_dropped_whole_is_not_fetched() {
    let [mut resident, mut plain] = sides(ROWS);
    for side in [&mut resident, &mut plain] {
        side.world().remove_all::<Glow, ()>();
        let snapshot = side.app.snapshot().unwrap();
        side.step();
        side.device.iter().for_each(|device| device.state().is_lost = true);
        side.app.restore(&snapshot).unwrap();
    }
    assert!(resident.rows() == plain.rows());
    resident.step();
    assert_eq!(resident.world().despawn_all::<()>(), ROWS);
    resident.world().check_invariants();
}

#[test]
fn a_filter_for_changes_fetches_the_blocks_that_pass_even_if_its_loop_panics() {
    #[derive(Component)]
    #[component(track)]
    struct Hit(bool);

    let [mut resident, mut plain] = [true, false].map(|has_device| Side::new(ROWS, has_device));
    for side in [&mut resident, &mut plain] {
        let second = side.balls[BLOCK_ROWS];
        side.balls.clone().into_iter().for_each(|ball| side.world().insert(ball, Hit(false)).unwrap());
        side.world().query_filtered::<&mut Age, Changed<Hit>>();
        side.step();
        side.world().get_mut::<Hit>(second).unwrap().0 = true;
        let mut hit = side.world().query_filtered::<&mut Age, Changed<Hit>>();
        assert!(catch_unwind(AssertUnwindSafe(|| hit.for_each(|_| panic!()))).is_err());
    }
    assert_eq!(resident.device().take_traffic().blocks_down, 1);
    assert!(resident.rows() == plain.rows());
}

#[test]
fn a_fused_loop_fetches_the_rows_that_an_earlier_one_lets_pass() {
    #[derive(Component)]
    #[component(track)]
    struct Hit(u32);

    fn strike(hit: &mut Hit) {
        hit.0 += 1;
    }
    fn wear(age: &mut Age, _: Changed<Hit>) {
        age.0 *= 3;
    }

    let [mut resident, mut plain] = sides(ROWS);
    for side in [&mut resident, &mut plain] {
        side.balls.clone().into_iter().for_each(|ball| side.world().insert(ball, Hit(0)).unwrap());
        side.app.threads(2).add_systems(FixedUpdate, (strike, wear).chain()).tick();
        // A world that has grown is fused again, however small its loops were found to be.
        side.world().spawn_batch([(); ROWS]);
        side.step();
        side.app.tick();
    }
    assert!(resident.rows() == plain.rows());
}

#[test]
fn hooks_and_observers_see_the_newest_values() {
    #[derive(Resource, Default)]
    struct Seen(Vec<u32>);

    #[derive(Component, Clone)]
    #[component(sparse, on_remove = note_age)]
    struct Hooked;

    fn note_age(mut hook: crate::Hook) {
        let age = hook.world().get::<Age>(hook.entity()).unwrap().0;
        hook.commands().queue(move |world| world.resource_mut::<Seen>().0.push(age));
    }

    let mut side = stepped(ROWS);
    let (first, last) = (side.balls[0], side.balls[ROWS - 1]);
    side.app.insert_resource(Seen::default());
    side.app.add_observer(|on: crate::On<crate::Remove<Hooked>>, healths: Query<&Health>, mut seen: ResMut<Seen>| {
        seen.0.push(healths.get(on.entity).unwrap().points);
    });
    [first, last].into_iter().for_each(|ball| side.world().insert(ball, Hooked).unwrap());
    side.world().remove::<Hooked>(first).unwrap();
    side.world().despawn_batch([last]);
    assert_eq!(side.world().resource::<Seen>().0, [1, 2, ROWS as u32, ROWS as u32 + 1]);
}

#[test]
fn row_systems_fetch_and_the_profiler_names_them() {
    fn grow(age: &mut Age) {
        age.0 += 1;
    }
    fn weaken(health: &mut Health, age: &Age) {
        health.points ^= age.0;
    }
    fn count(bodies: Query<&Body>) {
        assert_eq!(bodies.count(), ROWS);
    }
    fn peek(world: &mut World) {
        assert!(world.query::<&Glow>().iter().any(|glow| glow.0 > 0));
    }

    let [mut resident, mut plain] = sides(ROWS);
    for side in [&mut resident, &mut plain] {
        side.app.threads(2).add_systems(FixedUpdate, (grow, weaken, count, peek).chain()).tick();
        side.step();
        side.app.set_profiling(true).tick();
    }
    let stats = resident
        .app
        .world()
        .resource::<crate::Profiler>()
        .systems()
        .iter()
        .filter(|stats| stats.name.contains("row_systems_fetch"));
    assert_eq!(
        Vec::from_iter(stats.map(|stats| stats.download_bytes as usize)),
        [4 * ROWS, 8 * ROWS, 0, 4 * BLOCK_ROWS]
    );
    assert!(resident.rows() == plain.rows());
}

#[test]
fn the_profiler_names_the_system_whose_commands_fetch() {
    let mut side = stepped(10);
    let doomed = side.balls[0];
    let systems = (|_: Commands| {}, move |mut commands: Commands| commands.despawn(doomed));
    side.app.set_profiling(true).add_systems(FixedUpdate, systems.chain()).tick();
    let stats = side.app.world().resource::<crate::Profiler>().systems().iter();
    let stats = stats.filter(|stats| stats.name.contains("whose_commands_fetch"));
    assert_eq!(Vec::from_iter(stats.map(|stats| stats.download_bytes)), [0, 10 * 20]);
}

#[test]
fn a_planned_fetch_serves_later_reads_unless_the_device_has_written_since() {
    let mut side = stepped(ROWS);
    let age = side.world().register_component::<Age>();
    for is_overtaken in [true, false] {
        let plan = side.world().plan_fetch(|component| component == age);
        let [rows] = plan.wanted() else { panic!("one lane is one run") };
        let words = side.device().state().words(rows).to_vec();
        if is_overtaken {
            side.step();
        }
        assert_eq!(side.world().deliver(&plan, rows.clone(), &words), Ok(!is_overtaken));
    }
    side.device().state().is_lost = true;
    assert!(side.world().query::<&Age>().iter().map(|age| age.0).eq(4..ROWS as u32 + 4));
    assert!(side.world().try_fetch_all().unwrap_err().ends_with("the device is lost"));
}

#[test]
fn an_invalid_value_from_the_device_is_refused() {
    let mut side = stepped(10);
    side.device.clone().unwrap().run::<Health>(side.world(), |row| row[1] = 2);
    let payload = catch_unwind(AssertUnwindSafe(|| side.rows())).unwrap_err();
    assert!(panic_message(&*payload).ends_with("a value that is not a `bool`"));
}

#[test]
fn enums_and_entities_are_checked_and_other_fields_are_left_alone() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u8)]
    enum Mood {
        Calm = 1,
        Angry = 5,
    }

    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Hunter {
        steps: u32,
        mood: Mood,
        prey: Entity,
        name: &'static str,
    }

    let hunt = |kernel: fn(&mut [u32])| {
        let mut side = Side::new(1, true);
        let prey = side.balls[0];
        let hunter = side.world().spawn(Hunter { steps: 0, mood: Mood::Calm, prey, name: "wolf" });
        // SAFETY: the enum has no fields, and these are fields of the struct.
        let plain = unsafe {
            Plain::record::<Hunter>([
                (FieldInfo::new::<u32>(0), Plain::builtin::<u32>().unwrap()),
                (FieldInfo::new::<Mood>(4), Plain::fieldless(&[Mood::Calm, Mood::Angry])),
                (FieldInfo::new::<Entity>(8), Plain::builtin::<Entity>().unwrap()),
            ])
        };
        make_resident(side.world(), &plain);
        side.device.clone().unwrap().run::<Hunter>(side.world(), kernel);
        side.world().try_fetch_all().map(|()| side.world().get::<Hunter>(hunter).map(|it| (it.mood, it.name)))
    };
    let angry = hunt(|row| {
        assert!(row[1] == 1 && row[4..].iter().all(|&word| word == 0), "{row:?}");
        row[1] = 0xFF05;
        row[4..].fill(1);
    });
    assert_eq!(angry, Ok(Some((Mood::Angry, "wolf"))));
    assert!(hunt(|row| row[1] = 2).unwrap_err().ends_with("not a variant of its enum"));
    assert!(hunt(|row| row[3] = 0).unwrap_err().ends_with("not an `Entity`"));
}

#[test]
#[should_panic(expected = "has not declared")]
fn a_query_that_reads_cannot_let_the_device_write() {
    let mut side = stepped(10);
    let (first, component) = (side.balls[0], side.world().register_component::<Age>());
    let table = side.world().locate(first).unwrap().table;
    let lane = crate::storage::LaneId { table, component, field: 0 };
    side.world().query::<&Age>().device_access().unwrap().mark_written(lane);
}
