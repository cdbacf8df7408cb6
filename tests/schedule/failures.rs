//! Systems that return errors, panic, or take the world away.

use stoa::prelude::*;

use crate::support::{Late, Log, Meeting, app, assert_panics, attend, log_of_ticks, on_a_worker, say, take_log};

#[derive(Component)]
struct Mass(u32);

fn fail<const LETTER: char>() -> Result<(), String> {
    Err(LETTER.into())
}

fn is_first_tick(time: Res<Time>) -> bool {
    time.fixed().steps() == 1
}

#[test]
fn errors_reach_the_handler_in_system_order_after_the_tick() {
    for threads in [1, 4] {
        let mut app = app(threads);
        app.on_error(|world, failure| world.resource_mut::<Log>().0 += &failure.error.to_string());
        app.add_systems(Late, (fail::<'3'>, say::<'b'>, || Ok::<_, String>(())));
        app.add_systems(FixedUpdate, (fail::<'1'>, (fail::<'2'>, say::<'a'>).chain()));
        assert_eq!(log_of_ticks(&mut app, 2), "ab123 ab123");
    }
}

#[test]
fn an_unhandled_error_is_a_panic_that_names_the_system_and_the_cure() {
    let mut app = app(4);
    app.add_systems(FixedUpdate, (fail::<'1'>, fail::<'2'>).run_if(is_first_tick));
    assert_panics(|| app.tick(), &["fail<'1'>` failed: 1", "on_error"]);
    app.tick();
}

#[test]
fn a_panic_on_a_worker_reaches_the_caller_and_the_pool_lives_on() {
    fn explode(meeting: Res<Meeting>, time: Res<Time>) {
        meeting.attend();
        assert!(!(on_a_worker() && is_first_tick(time)), "boom");
    }
    let mut app = app(2);
    app.insert_resource(Meeting::default()).add_systems(FixedUpdate, (attend, explode));
    assert_panics(|| app.tick(), &["explode", "boom"]);
    app.tick();
    assert_eq!(app.world().resource::<Meeting>().times_held(), 2);
}

#[test]
fn a_panic_inside_a_parallel_loop_names_its_system() {
    fn weigh(mut masses: Query<&Mass>) {
        masses.par_for_each(|mass| assert!(mass.0 != 4000, "too heavy"));
    }
    let mut app = app(4);
    app.world_mut().spawn_batch((0..5000).map(Mass));
    assert_panics(|| app.add_systems(FixedUpdate, (weigh, say::<'a'>)).tick(), &["weigh", "too heavy"]);
}

#[test]
fn of_several_panics_the_first_in_system_order_is_reported() {
    let explode = |message: &'static str| {
        move |meeting: Res<Meeting>| {
            meeting.attend();
            panic!("{message}")
        }
    };
    let mut app = app(2);
    app.insert_resource(Meeting::default()).add_systems(FixedUpdate, (explode("earlier"), explode("later")));
    assert_panics(|| app.tick(), &["earlier"]);
}

#[test]
fn a_payload_that_panics_when_it_is_dropped_changes_nothing() {
    struct Spite;
    impl Drop for Spite {
        fn drop(&mut self) {
            panic!("spite");
        }
    }
    let earlier = |meeting: Res<Meeting>, mut commands: Commands| {
        commands.spawn(Mass(1));
        meeting.attend();
        panic!("earlier")
    };
    let later = |meeting: Res<Meeting>| {
        meeting.attend();
        std::panic::panic_any(Spite)
    };
    let mut app = app(3);
    app.insert_resource(Meeting::default()).add_systems(FixedUpdate, (earlier, later));
    assert_panics(|| app.tick(), &["earlier"]);
    assert_eq!(app.world().len(), 1);
}

#[test]
fn a_panic_stops_what_depends_on_the_system_but_keeps_its_commands() {
    fn explode(mut commands: Commands, _: Res<Log>) {
        commands.spawn(Mass(1));
        panic!("boom");
    }
    for threads in [1, 4] {
        let mut app = app(threads);
        app.add_systems(FixedUpdate, (say::<'a'>, explode.run_if(is_first_tick), say::<'b'>));
        assert_panics(|| app.add_systems(Late, say::<'c'>).tick(), &["boom"]);
        assert_eq!((take_log(&mut app).as_str(), app.world().len()), ("a", 1));

        assert_eq!(log_of_ticks(&mut app, 1), "abc");
        app.world_mut().check_invariants();
    }
}

#[test]
fn a_bundle_with_a_component_twice_is_blamed_on_its_system() {
    fn careless(mut commands: Commands) {
        commands.spawn((Mass(1), Mass(2)));
    }
    assert_panics(|| app(1).add_systems(FixedUpdate, careless).tick(), &["careless", "Mass", "remove the extra"]);
}

const REPLACED: &[&str] = &["`World` was replaced", "new `App`"];

fn replace(world: &mut World) {
    *world = World::new();
}

#[test]
fn a_world_replaced_from_outside_is_refused() {
    for ticks_before in [0, 1] {
        let mut app = app(1);
        app.add_systems(FixedUpdate, |_: Query<&Mass>| ());
        (0..ticks_before).for_each(|_| app.tick());
        replace(app.world_mut());
        assert_panics(|| app.tick(), REPLACED);
    }
}

#[test]
fn a_world_replaced_during_a_tick_is_refused() {
    let by_command = |mut commands: Commands| commands.queue(replace);
    let unreachable = |_: Query<&Mass>| panic!("it ran on the wrong world");
    for systems in [replace.into_systems(), (replace, unreachable).chain(), (by_command, unreachable).chain()] {
        assert_panics(|| app(4).add_systems(FixedUpdate, systems).tick(), REPLACED);
    }
}

#[test]
fn a_world_can_be_lent_out_between_ticks() {
    let mut app = app(1);
    app.add_systems(FixedUpdate, say::<'a'>).tick();
    let lent = std::mem::take(app.world_mut());
    assert_panics(|| app.tick(), REPLACED);
    *app.world_mut() = lent;
    assert_eq!(log_of_ticks(&mut app, 1), "aa");
}
