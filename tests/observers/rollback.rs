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

#[test]
fn a_tick_cannot_start_a_log_of_removals_that_its_replay_would_find_filled() {
    fn lost(mut markers: RemovedComponents<crate::support::Marker>) -> usize {
        markers.read().len()
    }
    let game = || {
        let mut app = App::from(world());
        app.add_systems(FixedUpdate, |world: &mut World| {
            let entity = world.spawn(crate::support::Marker);
            world.despawn(entity).unwrap();
            let lost = world.run_system_cached(lost).unwrap();
            world.resource_mut::<Log>().0.push(lost.to_string());
        });
        app
    };
    crate::support::assert_panics("are not being logged", || game().tick());

    let mut app = game();
    app.world_mut().register_system(lost);
    let start = app.snapshot().unwrap();
    for _ in 0..2 {
        app.tick();
        assert_eq!(heard(app.world_mut()), "1");
        app.restore(&start).unwrap();
    }
}

#[test]
fn an_edge_that_is_changed_through_a_shared_borrow_is_saved_and_restored() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    #[derive(stoa::Edge)]
    struct Traffic(AtomicU32);

    impl Clone for Traffic {
        fn clone(&self) -> Self {
            Self(self.0.load(Relaxed).into())
        }
    }

    let mut app = App::new();
    let [town, port] = [(); 2].map(|()| app.world_mut().spawn(()));
    app.world_mut().insert_edge(town, port, Traffic(0.into())).unwrap();
    let drive = |app: &App| app.world().edges::<Traffic>().get(town, port).unwrap().0.fetch_add(1, Relaxed);
    let mut snapshot = app.snapshot().unwrap();
    drive(&app);
    app.snapshot_into(&mut snapshot).unwrap();
    drive(&app);
    app.restore(&snapshot).unwrap();
    assert_eq!(drive(&app), 1);
}

#[test]
fn fields_of_no_size_or_a_great_alignment_survive_moves_and_restores() {
    use stoa::{ComponentDescriptor, Value};

    #[derive(stoa::Reflect, Checksum, Clone, Copy)]
    #[repr(align(512))]
    struct Wide(u8);

    for is_sparse in [false, true] {
        let mut app = App::new();
        let odd = ComponentDescriptor::new("Odd").field("none", [0_u64; 0]).field("byte", 1_u8).field("wide", Wide(2));
        let odd = app.world_mut().define_component(if is_sparse { odd.sparse() } else { odd }.track()).unwrap();
        let entities = app.world_mut().spawn_batch((0..300).map(crate::support::Number)).to_vec();
        for (&entity, number) in entities.iter().zip(0_u32..) {
            app.world_mut().insert_value(entity, odd, &Value::Struct(Vec::new())).unwrap();
            app.world_mut().set_field(entity, odd, "wide.0", number % 256).unwrap();
        }
        let start = app.snapshot().unwrap();
        let world = app.world_mut();
        world.sort_by_key::<&crate::support::Number, _>(|number| number.0 % 7);
        world.insert_all::<()>(crate::support::Marker).unwrap();
        world.despawn_batch(entities[..100].iter().copied());
        let show = |app: &App| format!("{:?}", app.world().reflect(entities[200], odd).unwrap());
        assert_eq!(show(&app), "Odd { none: [], byte: 1, wide: Wide(200) }");
        app.restore(&start).unwrap();
        assert_eq!(app.world().checksum(), start.checksum());
        app.world_mut().check_invariants();
    }
}
