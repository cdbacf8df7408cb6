use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Instant, SystemTime};

use stoa::prelude::*;
use stoa::{InputEvent, NeighborGrid};
use stoa_inspector::{CheckError, Nondeterminism, Trial, check_determinism};

#[derive(Component, Clone, Copy, Default)]
#[component(soa, track)]
struct Unit {
    at: Vec2,
    rank: u32,
}

#[derive(Resource, Clone, Default)]
struct Tally {
    ticks: u32,
    sums: [u64; 2],
}

fn march(unit: &mut Unit) {
    unit.at += Vec2::new(1.0, unit.rank as f32);
}

fn count(units: Query<&Unit>, mut tally: ResMut<Tally>) {
    tally.ticks += 1;
    tally.sums[0] += units.iter().map(|unit| u64::from(unit.rank)).sum::<u64>();
}

/// Five units, with `planted` between two sound systems, the second of which spreads its fault.
fn game<M>(planted: impl IntoSystems<M>) -> App {
    let mut app = App::new();
    app.world_mut().spawn_batch([Unit::default(); 5]);
    app.init_resource::<Tally>().add_systems(FixedUpdate, (march, planted.into_systems(), count));
    app
}

#[track_caller]
fn find(make_app: impl FnMut() -> App) -> Nondeterminism {
    match check_determinism(make_app, 20) {
        Err(CheckError::Nondeterminism(found)) => *found,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_names(found: &Nondeterminism, trial: Trial, system: &str, field: &str) {
    assert_eq!((found.trial, found.field.as_deref()), (trial, Some(field)), "{found}");
    assert!(found.system.is_some_and(|name| name.contains(system)), "{found}");
    assert_eq!(found.entity.is_some(), field.starts_with("Unit"), "{found}");
}

#[test]
fn a_sound_game_passes_with_loops_commands_states_and_input() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
    enum Season {
        Wet,
        Dry,
    }

    fn breed(mut units: Query<(Entity, &mut Unit)>, keys: Res<Keyboard>, mut commands: Commands) {
        units.par_for_each_with(&mut commands, |commands, (entity, mut unit)| {
            unit.rank += 1 + u32::from(keys.pressed(KeyCode::Space));
            match unit.rank % 7 {
                0 | 2 => commands.spawn(Unit { rank: unit.rank / 2, ..*unit }),
                5 => commands.despawn(entity),
                _ => {}
            }
        });
    }

    fn weigh(mut units: Query<&Unit, Changed<Unit>>, mut tally: ResMut<Tally>, mut next: ResMut<NextState<Season>>) {
        tally.sums[1] +=
            u64::from(units.par_reduce(|| 0.1, |sum, unit| *sum += unit.at.y / 3.0, |a, b| a + b).to_bits());
        next.set(if tally.ticks.is_multiple_of(2) { Season::Dry } else { Season::Wet });
    }

    let make_app = || {
        let mut app = game((breed, weigh));
        app.world_mut().spawn_batch((0..3000).map(|rank| Unit { rank, ..Unit::default() }));
        app.insert_state(Season::Wet).add_systems(OnEnter(Season::Dry), count);
        app.add_input_provider(|time: &Time, events: &mut Vec<InputEvent>| {
            events.extend((time.fixed().steps() == 4).then_some(InputEvent::KeyPressed(KeyCode::Space)));
        });
        app
    };
    check_determinism(make_app, 8).unwrap();
}

#[test]
fn it_finds_the_order_of_a_resources_hash_map() {
    #[derive(Resource, Clone)]
    struct Ranks(HashMap<u32, u32>);

    fn promote(ranks: Res<Ranks>, mut units: Query<&mut Unit>) {
        units.iter_mut().zip(ranks.0.values()).for_each(|(mut unit, &rank)| unit.rank = rank);
    }

    let found = find(|| {
        let mut app = game(promote);
        app.insert_resource(Ranks((0..100).map(|rank| (rank, rank)).collect()));
        app
    });
    assert_names(&found, Trial::SecondApp, "promote", "Unit.rank");
}

#[test]
fn it_finds_the_wall_clock_even_in_milliseconds_and_in_a_late_tick() {
    fn stamp(mut tally: ResMut<Tally>) {
        if tally.ticks == 11 {
            tally.sums[1] = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
        }
    }
    let found = find(|| game(stamp));
    assert_names(&found, Trial::Restored, "stamp", "Tally.sums[1]");
    assert_eq!(found.tick, 12);

    let start = Instant::now();
    let found = find(|| game(move |unit: &mut Unit| unit.at.x += start.elapsed().as_secs_f32()));
    assert_names(&found, Trial::Restored, "closure", "Unit.at.x");
}

#[test]
fn it_finds_a_captured_counter_even_one_that_acts_only_once() {
    let found = find(|| {
        let mut runs = 0;
        game(move |mut units: Query<&mut Unit>| {
            runs += 1;
            units.iter_mut().skip(3).filter(|_| runs == 7).for_each(|mut unit| unit.rank += 1);
        })
    });
    assert_names(&found, Trial::Restored, "closure", "Unit.rank");
    let text = found.to_string();
    assert!(
        text.starts_with("Tick 7 went") && text.contains("Unit.rank of 3v1 is 1 in one run and 0 in the other"),
        "{text}"
    );
}

#[test]
fn it_finds_an_atomic_that_a_parallel_loop_shares() {
    fn number(mut units: Query<&mut Unit>) {
        let next = AtomicU32::new(0);
        units.par_for_each(|mut unit| unit.rank = next.fetch_add(1, Relaxed));
    }
    for threads in [1, 4] {
        let found = find(|| {
            let mut app = game(number);
            app.threads(threads);
            app
        });
        assert_names(&found, Trial::Reordered, "number", "Unit.rank");
    }
}

#[test]
fn it_finds_an_atomic_in_a_row_system_and_in_a_loop_over_neighbours() {
    #[derive(Resource, Default)]
    struct Tickets(AtomicU32);

    impl Clone for Tickets {
        fn clone(&self) -> Self {
            Self(self.0.load(Relaxed).into())
        }
    }

    fn queue(unit: &mut Unit, tickets: Res<Tickets>) {
        unit.rank = tickets.0.fetch_add(1, Relaxed);
    }

    fn huddle(mut units: Query<&mut Unit>, tickets: Res<Tickets>) {
        let mut grid = NeighborGrid::periodic(Vec2::splat(50.0), 2.0);
        grid.rebuild(&mut units, |unit| (unit.at, 0));
        grid.par_update(&units, |_, _| tickets.0.fetch_add(1, Relaxed));
        grid.write_back(&mut units, |mut unit, _, ticket| unit.rank = ticket);
    }

    let with_tickets = |mut app: App| {
        app.init_resource::<Tickets>();
        app
    };
    assert_names(&find(|| with_tickets(game(queue))), Trial::Reordered, "queue", "Unit.rank");
    assert_names(&find(|| with_tickets(game(huddle))), Trial::Reordered, "huddle", "Unit.rank");
}

#[test]
fn a_command_is_blamed_on_the_system_that_queued_it() {
    fn cull(mut units: Query<Entity, With<Unit>>, mut commands: Commands) {
        let is_first = AtomicBool::new(true);
        units.par_for_each_with(&mut commands, |commands, unit| {
            if is_first.swap(false, Relaxed) {
                commands.despawn(unit);
            }
        });
    }
    fn bystander(mut commands: Commands) {
        commands.spawn(());
    }
    let found = find(|| game((bystander, cull)));
    assert!(found.system.is_some_and(|name| name.ends_with("cull")) && found.entity.is_some(), "{found}");
}

#[test]
fn a_system_that_runs_in_only_one_run_counts_only_if_it_changes_something() {
    fn bonus(mut tally: ResMut<Tally>) {
        tally.sums[1] += 1;
    }
    let at = |times: [u32; 2]| {
        let mut runs = 0;
        move || {
            runs += 1;
            times.contains(&runs)
        }
    };
    // In the first run alone, and in the second alone.
    for times in [[3, 5], [23, 25]] {
        let found = find(|| game(bonus.run_if(at(times))));
        assert_names(&found, Trial::Restored, "bonus", "Tally.sums[1]");
        assert_eq!(found.tick, 3);
        check_determinism(|| game((|_: Res<Tally>| ()).run_if(at(times))), 20).unwrap();
    }
}

#[test]
fn it_finds_a_set_up_that_differs() {
    let mut seed = 0;
    let found = find(|| {
        let mut app = game(|| ());
        seed += 1;
        app.world_mut().resource_mut::<Tally>().ticks = seed;
        app
    });
    assert_eq!((found.trial, found.tick, found.system), (Trial::SecondApp, 0, None));
    assert!(found.to_string().contains("Tally.ticks is 1 in one run and 2 in the other"), "{found}");
}

#[test]
fn a_type_that_cannot_be_snapshotted_is_named() {
    #[derive(Resource, Default)]
    struct Unique;

    let error = check_determinism(|| std::mem::take(App::new().init_resource::<Unique>()), 1).unwrap_err();
    assert!(error.to_string().contains("Unique` is not `Clone`"), "{error}");
}

#[test]
fn it_finds_the_wall_clock_in_whole_seconds() {
    fn date(mut tally: ResMut<Tally>) {
        tally.sums[1] = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    }
    assert!(find(|| game(date)).system.is_some_and(|name| name.ends_with("date")));
}

#[test]
fn a_flush_of_cosmetic_commands_in_only_one_run_is_no_difference() {
    fn decorate(banners: Query<&Cosmetic>, mut commands: Commands) {
        if banners.count() == 1 {
            commands.spawn(Cosmetic);
        }
    }
    fn recruit(mut commands: Commands) {
        commands.spawn(Unit::default());
    }
    let make_app = || {
        let (mut app, mut runs) = (game((decorate, recruit).chain()), 0);
        app.add_systems(FixedUpdate, move |world: &mut World| {
            runs += 1;
            if runs == 3 {
                world.spawn(Cosmetic);
            }
        });
        app
    };
    check_determinism(make_app, 3).unwrap();
}
