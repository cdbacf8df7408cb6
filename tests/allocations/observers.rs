//! Observers and one-shot systems.

use std::sync::atomic::Ordering::Relaxed;

use stoa::prelude::*;
use stoa::{Add, Remove};

use crate::meter::Meter;

#[derive(Component, Clone)]
struct Spark;

#[derive(EntityEvent)]
#[entity_event(auto_propagate)]
struct Strike(Entity);

fn kindle(mut commands: Commands) -> Entity {
    commands.spawn(Spark)
}

#[test]
fn triggers_runs_and_rollbacks_allocate_nothing_once_warm() {
    let (meter, mut app) = (Meter::start(), App::new());
    app.threads(1).add_observer(|add: On<Add<Spark>>, mut commands: Commands| commands.despawn(add.entity));
    app.add_observer(|_: On<Remove<Spark>>, mut count: Local<u32>| *count += 1);
    let flint = app.world_mut().spawn(());
    let edge = app.world_mut().spawn(ChildOf(flint));
    app.world_mut().observe(flint, |_: On<Strike>, mut commands: Commands| _ = commands.spawn(Spark)).unwrap();
    let (registered, mut snapshot) = (app.world_mut().register_system(kindle), app.snapshot().unwrap());
    app.add_systems(FixedUpdate, move |mut commands: Commands| commands.trigger(Strike(edge)));

    let mut play = || {
        app.snapshot_into(&mut snapshot).unwrap();
        for _ in 0..2 {
            app.restore(&snapshot).unwrap();
            app.tick();
            app.world_mut().run_system(registered).unwrap();
            app.world_mut().run_system_cached(kindle).unwrap();
        }
        app.step(std::time::Duration::ZERO);
        assert_eq!(app.world().len(), 2);
    };
    (0..100).for_each(|_| play());
    assert_eq!(meter.allocations_in(|| (0..100).for_each(|_| play())), 0);
}

#[test]
fn systems_that_come_and_go_leave_nothing_behind() {
    let (meter, mut world) = (Meter::start(), World::new());
    let mut churn = |times| {
        for _ in 0..times {
            let spark = world.run_system_once(kindle).unwrap();
            world.observe(spark, |_: On<Remove<Spark>>, _: Commands, _: Query<&Spark>| {}).unwrap();
            let (observer, system) =
                (world.add_observer(|_: On<Strike>, _: Commands| {}), world.register_system(kindle));
            world.despawn(spark).unwrap();
            assert!(world.remove_observer(observer) && world.unregister_system(system));
        }
        meter.bytes_in_use.load(Relaxed)
    };
    assert_eq!(churn(100), churn(2000));
}
