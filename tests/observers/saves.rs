use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Add, Remove};

use crate::{Log, Ping, Poke, heard, says, world};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Door(u32);

fn count<E: Event>(_: On<E>, mut runs: Local<u32>, mut log: ResMut<Log>) {
    *runs += 1;
    log.0.push(runs.to_string());
}

fn next(mut runs: Local<u32>) -> u32 {
    *runs += 1;
    *runs
}

fn game() -> App {
    let mut app = App::from(world());
    app.saved_types().component::<Door>("Door");
    app
}

#[test]
fn a_load_runs_observers_and_undoes_what_they_do_to_saved_values() {
    let mut app = game();
    app.add_observer(says::<Remove<Door>>("gone"));
    app.add_observer(|add: On<Add<Door>>, mut doors: Query<&mut Door>, mut commands: Commands| {
        doors.get_mut(add.entity).unwrap().0 += 1;
        commands.observe(add.entity, says::<Poke>("knock"));
    });
    let world = app.world_mut();
    world.spawn(Door(0));
    world.load(&SavedGame::binary(world).unwrap()).unwrap();

    let door = world.query_filtered::<Entity, With<Door>>().single().unwrap();
    assert_eq!(world.get::<Door>(door), Some(&Door(1)));
    world.trigger(Poke(door));
    assert_eq!(heard(world), "gone, knock");
}

#[test]
fn a_checkpoint_carries_locals_to_an_app_that_is_set_up_alike() {
    let [(mut first, door, early), (mut second, _, late), (mut third, _, last)] = [(); 3].map(|()| {
        let mut app = game();
        let door = app.add_observer(count::<Ping>).world_mut().spawn(Door(0));
        app.world_mut().observe(door, count::<Poke>).unwrap();
        let system = app.world_mut().register_system(next);
        (app, door, system)
    });
    let play = |world: &mut World, system| {
        world.trigger(Ping);
        world.trigger(Poke(door));
        format!("{}, {}, {}", heard(world), world.run_system(system).unwrap(), world.run_system_cached(next).unwrap())
    };
    assert_eq!(play(first.world_mut(), early), "1, 1, 1, 1");
    second.resume(&first.checkpoint().unwrap()).unwrap();

    // The second has not run the cached system yet, and must pass its state on all the same.
    third.resume(&second.checkpoint().unwrap()).unwrap();
    assert_eq!(play(third.world_mut(), last), "2, 2, 2, 2");
    let snapshot = second.snapshot().unwrap();
    for _ in 0..2 {
        assert_eq!(play(second.world_mut(), late), "2, 2, 2, 2");
        second.restore(&snapshot).unwrap();
    }
}

#[test]
fn observers_that_the_simulation_has_ended_end_in_the_app_that_resumes() {
    let [(mut first, door), (mut second, _), (mut third, _)] = [(); 3].map(|()| {
        let mut app = game();
        let door = app.world_mut().spawn(Door(0));
        app.world_mut().observe(door, says::<Poke>("knock")).unwrap();
        app.add_observer(|ping: On<Ping>, mut commands: Commands, mut log: ResMut<Log>| {
            log.0.push("once".into());
            commands.remove_observer(ping.observer());
        });
        app.add_systems(FixedUpdate, |mut commands: Commands| commands.trigger(Ping));
        (app, door)
    });
    first.tick();
    first.world_mut().despawn(door).unwrap();
    assert_eq!(heard(first.world_mut()), "once");
    second.resume(&first.checkpoint().unwrap()).unwrap();
    third.resume(&second.checkpoint().unwrap()).unwrap();
    third.tick();
    third.world_mut().trigger(Poke(door));
    assert_eq!(heard(third.world_mut()), "");
}

#[test]
fn what_another_process_could_not_have_is_refused_by_name() {
    let mut app = game();
    let checkpoint = app.add_observer(says::<Ping>("no state")).checkpoint().unwrap();
    game().resume(&checkpoint).unwrap();

    let checkpoint = app.add_observer(count::<Ping>).checkpoint().unwrap();
    let error = game().resume(&checkpoint).unwrap_err().to_string();
    assert!(error.contains("needs the observer `count<Ping>`"), "{error}");

    app.add_systems(FixedUpdate, |mut commands: Commands| _ = commands.add_observer(count::<Poke>)).tick();
    let error = app.checkpoint().unwrap_err().to_string();
    assert!(error.contains("the observer `count<Poke>` was added by a tick"), "{error}");
}

#[derive(Event, Clone, Serialize, Deserialize)]
struct Knock(u32);

fn knocks(mut knocks: EventReader<Knock>) -> Vec<u32> {
    knocks.read().map(|knock| knock.0).collect()
}

fn knocking_game() -> App {
    let mut app = game();
    app.saved_types().event::<Knock>("Knock");
    app.add_event::<Knock>();
    app
}

#[test]
fn a_cached_system_reads_no_event_twice_however_many_checkpoints_it_sleeps_through() {
    fn lost(mut doors: RemovedComponents<Door>) -> usize {
        doors.read().len()
    }
    let [mut first, mut second, mut third] = [(); 3].map(|()| {
        let mut app = knocking_game();
        app.add_systems(FixedUpdate, |_: RemovedComponents<Door>| {}).tick();
        app
    });
    let happen = |world: &mut World, number| {
        world.send_event(Knock(number));
        let door = world.spawn(Door(number));
        world.despawn(door).unwrap();
    };
    let read = |world: &mut World| (world.run_system_cached(knocks).unwrap(), world.run_system_cached(lost).unwrap());
    happen(first.world_mut(), 1);
    assert_eq!(read(first.world_mut()), (vec![1], 1));
    happen(first.world_mut(), 2);
    second.resume(&first.checkpoint().unwrap()).unwrap();
    happen(second.world_mut(), 3);
    third.resume(&second.checkpoint().unwrap()).unwrap();
    assert_eq!(read(third.world_mut()), (vec![2, 3], 2));
}

#[test]
fn events_wait_for_a_cached_system_that_has_not_run_since_a_resume() {
    let [mut first, mut second] = [(); 2].map(|()| knocking_game());
    first.world_mut().run_system_cached(knocks).unwrap();
    second.resume(&first.checkpoint().unwrap()).unwrap();
    for mut app in [first, second] {
        app.add_systems(FixedUpdate, |world: &mut World| {
            let knocks = world.run_system_cached(knocks).unwrap();
            world.resource_mut::<Log>().0.push(format!("{knocks:?}"));
        });
        app.world_mut().send_event(Knock(1));
        (0..3).for_each(|_| app.step(std::time::Duration::ZERO));
        app.tick();
        assert_eq!(heard(app.world_mut()), "[1]");
    }
}
