use stoa::prelude::*;
use stoa::{Add, RunSystemError, SystemId};

use crate::support::{Ledger, Marker, Number, assert_panics, numbers};
use crate::{Log, Ping, heard, with_commands, world};

#[derive(Resource)]
struct Own(SystemId);

fn count(mut runs: Local<u32>) -> u32 {
    *runs += 1;
    *runs
}

fn spawn_number(In(number): In<u32>, mut commands: Commands) {
    commands.spawn(Number(number));
}

#[test]
fn each_registration_has_its_own_state_until_it_ends() {
    let mut world = world();
    let [first, second] = [(); 2].map(|()| world.register_system(count));
    assert_eq!([first, first, second].map(|id| world.run_system(id).unwrap()), [1, 2, 1]);
    assert_eq!([(); 2].map(|()| world.run_system_cached(count).unwrap()), [1, 2]);
    assert!(world.unregister_system(first) && !world.unregister_system(first));
    world.register_system(count);
    assert_eq!(world.run_system(first), Err(RunSystemError::NotRegistered));
    assert_eq!(World::new().run_system(second), Err(RunSystemError::NotRegistered));
}

#[test]
fn commands_run_systems_in_their_order_and_each_sees_the_last_ones_work() {
    let mut world = world();
    world.add_observer(|_: On<Ping>, mut commands: Commands| {
        let registered = commands.register_system(spawn_number);
        commands.run_system_with(registered, 1);
        commands.run_system_cached_with(spawn_number, 2);
        commands.run_system_once_with(spawn_number, 3);
        commands.unregister_system(registered);
        commands.run_system_once(|all: Query<&Number>, mut commands: Commands| {
            _ = commands.spawn(Number(all.count() as u32 + 1))
        });
        commands.run_system_cached(|world: &mut World| _ = world.spawn(Number(5)));
    });
    world.trigger(Ping);
    assert_eq!(numbers(&mut world), [1, 2, 3, 4, 5]);
}

#[test]
fn errors_of_queued_systems_go_to_the_app() {
    let mut app = App::from(world());
    let failing = app.world_mut().register_system(|| Err::<(), _>("no"));
    app.on_error(|world, error| world.resource_mut::<Log>().0.push(error.error.to_string()));
    app.add_systems(FixedUpdate, move |mut commands: Commands| {
        commands.run_system(failing);
        commands.unregister_system(failing);
        commands.run_system(failing);
    });
    app.tick();
    assert_eq!(heard(app.world_mut()), format!("no, {}", RunSystemError::NotRegistered));
}

#[test]
fn a_system_that_panics_is_named_and_stays_registered() {
    fn fragile(In(snaps): In<bool>, mut commands: Commands) {
        commands.spawn(Marker);
        assert!(!snaps, "snap");
    }

    let (mut world, ledger) = (world(), Ledger::default());
    let shared = world.register_system(fragile);
    let exclusive = world.register_system(|In(snaps): In<bool>, _: &mut World| assert!(!snaps, "snap"));
    assert_panics("fragile`: snap", || world.run_system_with(shared, true));
    assert_panics("snap", || world.run_system_with(exclusive, true));
    assert_eq!([shared, exclusive].map(|id| world.run_system_with(id, false)), [Ok(()), Ok(())]);
    assert_eq!(world.len(), 2);

    let receipt = ledger.issue();
    assert_panics("does not exist", || world.run_system_once(move |_: Res<Own>| _ = &receipt));
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn an_exclusive_system_can_end_itself_but_not_run_itself() {
    let mut world = world();
    let own = world.register_system(|world: &mut World| {
        let own = world.resource::<Own>().0;
        assert!(matches!(world.run_system(own), Err(RunSystemError::Recursive(_))));
        assert!(world.unregister_system(own));
    });
    world.insert_resource(Own(own));
    assert_eq!([(); 2].map(|()| world.run_system(own)), [Ok(()), Err(RunSystemError::NotRegistered)]);
}

#[test]
fn an_exclusive_system_that_swaps_the_world_stays_with_its_own() {
    let mut world = world();
    let take = world.register_system(|world: &mut World| std::mem::take(world));
    let mut first = world.run_system(take).unwrap();
    assert!(matches!(world.run_system(take), Err(RunSystemError::NotRegistered)));
    assert!(first.run_system(take).unwrap().get_resource::<Log>().is_some());
}

#[test]
fn an_exclusive_system_inside_another_has_its_own_view_of_changes() {
    #[derive(Component)]
    #[component(track)]
    struct Heat;

    fn news(world: &mut World) -> usize {
        world.query_filtered::<(), Changed<Heat>>().count()
    }

    let mut app = App::from(world());
    app.add_systems(FixedUpdate, |world: &mut World| {
        let mut counts = Vec::new();
        for _ in 0..2 {
            world.spawn(Heat);
            counts.push(world.run_system_cached(news).unwrap());
        }
        counts.push(news(world));
        world.resource_mut::<Log>().0.push(format!("{counts:?}"));
    });
    (0..2).for_each(|_| app.tick());
    assert_eq!(heard(app.world_mut()), "[1, 1, 2], [1, 1, 2]");
}

#[test]
fn a_system_can_queue_itself_until_that_is_a_runaway() {
    fn split(In(depth): In<u32>, mut commands: Commands) {
        commands.spawn(Marker);
        (0..2).take_while(|_| depth > 0).for_each(|_| commands.run_system_cached_with(split, depth - 1));
    }

    let mut app = App::from(world());
    app.on_error(|world, error| world.resource_mut::<Log>().0.push(error.error.to_string()));
    app.world_mut().run_system_cached_with(split, 1000).unwrap();
    app.tick();
    assert_eq!(app.world().resource::<Log>().0[0], RunSystemError::Runaway("`split`".into()).to_string());
    assert_eq!(app.world().len(), 64);
    app.world_mut().run_system_cached_with(split, 3).unwrap();
    assert_eq!(app.world().len(), 64 + 15);
}

#[test]
fn a_systems_commands_set_off_observers_that_spawn_too() {
    let mut world = world();
    world.add_observer(|add: On<Add<Number>>, mut commands: Commands| _ = commands.spawn(ChildOf(add.entity)));
    let parents = with_commands(&mut world, |commands| [1, 2, 3].map(|number| commands.spawn(Number(number))));
    assert_eq!(parents.map(|parent| world.related::<ChildOf>().sources(parent).count()), [1; 3]);
    world.check_invariants();
}
