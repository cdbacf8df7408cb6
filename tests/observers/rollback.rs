use stoa::prelude::*;
use stoa::{Add, Despawn, Remove, RunSystemError, SystemId};

use crate::support::{Ledger, Number};
use crate::{Log, Ping, Poke, heard, says, world};

fn count<E: Event>(_: On<E>, mut runs: Local<u32>, mut log: ResMut<Log>) {
    *runs += 1;
    log.0.push(runs.to_string());
}

#[test]
fn a_restore_runs_no_observer_even_for_a_cosmetic_orphan() {
    let mut app = App::from(world());
    let old = app.world_mut().spawn(Number(0));
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn(old).unwrap();
    let new = app.world_mut().spawn(Number(1));
    let orphan = app.world_mut().spawn((Number(2), Cosmetic, ChildOf(new)));
    let own = app.world_mut().observe(orphan, says::<Despawn>("own")).unwrap();
    app.add_observer(says::<Add<Number>>("add")).add_observer(says::<Remove<Number>>("remove"));

    app.restore(&snapshot).unwrap();
    let world = app.world_mut();
    assert_eq!((heard(world), world.contains(orphan), world.remove_observer(own)), ("".into(), false, false));
    world.despawn(old).unwrap();
    assert_eq!(heard(world), "remove");
}

#[test]
fn what_the_program_adds_stays_and_only_its_locals_go_back() {
    fn next(mut runs: Local<u32>) -> u32 {
        *runs += 1;
        *runs
    }

    let mut app = App::from(world());
    app.add_observer(count::<Ping>).world_mut().trigger(Ping);
    let (early, removed) = (app.world_mut().register_system(next), app.world_mut().add_observer(says::<Ping>("no")));
    app.world_mut().run_system(early).unwrap();
    let snapshot = app.snapshot().unwrap();
    app.world_mut().remove_observer(removed);
    let late = app.add_observer(count::<Ping>).world_mut().register_system(next);
    heard(app.world_mut());

    for _ in 0..2 {
        let world = app.world_mut();
        world.trigger(Ping);
        assert_eq!(heard(world), "2, 1");
        assert_eq!([world.run_system(early), world.run_system(late), world.run_system_cached(next)], [2, 1, 1].map(Ok));
        app.restore(&snapshot).unwrap();
    }
}

#[test]
fn an_entitys_observers_go_and_come_back_with_it() {
    let mut app = App::from(world());
    let [hero, spark] = [app.world_mut().spawn(()), app.world_mut().spawn(Cosmetic)];
    for entity in [hero, spark] {
        app.world_mut().observe(entity, count::<Poke>).unwrap();
    }
    let snapshot = app.snapshot().unwrap();
    for expected in ["1, 1, newcomer", "1, 2, newcomer"] {
        let world = app.world_mut();
        let newcomer = world.spawn(());
        world.observe(newcomer, says::<Poke>("newcomer")).unwrap();
        [hero, spark, newcomer].into_iter().for_each(|entity| world.trigger(Poke(entity)));
        assert_eq!(heard(world), expected);
        world.despawn(hero).unwrap();
        app.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_system_that_a_tick_registers_is_taken_back_and_brought_back() {
    #[derive(Resource, Clone)]
    struct Latest(SystemId<(), u32>);

    let mut app = App::new();
    app.add_systems(FixedUpdate, |mut commands: Commands, latest: Option<Res<Latest>>| {
        latest.into_iter().for_each(|latest| commands.unregister_system(latest.0));
        let system = commands.register_system(|| 7);
        commands.insert_resource(Latest(system));
    });
    let [first, second] = [(); 2].map(|()| {
        app.tick();
        (app.snapshot().unwrap(), app.world().resource::<Latest>().0)
    });
    for ((snapshot, present), (_, absent)) in [(&first, &second), (&second, &first)] {
        app.restore(snapshot).unwrap();
        assert_eq!(app.world_mut().run_system(*present), Ok(7));
        assert_eq!(app.world_mut().run_system(*absent), Err(RunSystemError::NotRegistered));
    }
}

#[test]
fn an_observer_that_a_change_of_state_adds_is_not_doubled() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
    enum Scene {
        Title,
        Level,
    }

    let mut app = App::from(world());
    app.insert_state(Scene::Title);
    app.add_systems(OnEnter(Scene::Level), |mut commands: Commands| _ = commands.add_observer(says::<Ping>("level")));
    let snapshot = app.snapshot().unwrap();
    for _ in 0..2 {
        app.world_mut().resource_mut::<NextState<Scene>>().set(Scene::Level);
        app.tick();
        app.world_mut().trigger(Ping);
        assert_eq!(heard(app.world_mut()), "level");
        app.restore(&snapshot).unwrap();
    }
}

#[test]
fn an_ended_observer_is_dropped_once_no_snapshot_has_it() {
    let (mut app, ledger) = (App::new(), Ledger::default());
    let (entity, receipt) = (app.world_mut().spawn(()), ledger.issue());
    app.world_mut().observe(entity, move |_: On<Poke>| _ = &receipt).unwrap();
    let mut snapshots = [(); 2].map(|()| app.snapshot().unwrap());
    app.world_mut().despawn(entity).unwrap();
    for snapshot in &mut snapshots {
        assert_eq!(ledger.alive(), 1);
        app.snapshot_into(snapshot).unwrap();
    }
    assert_eq!(ledger.alive(), 0);
}
