use stoa::BlockCommands;
use stoa::prelude::*;

use crate::support::{Ledger, Number, assert_panics};
use crate::{Log, Ping, Poke, heard, says, with_commands, world};

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct Boss(Entity);

#[derive(EntityEvent)]
#[entity_event(propagate = Boss)]
struct Complaint {
    #[event_target]
    desk: Entity,
    entity: Entity,
}

#[derive(EntityEvent)]
#[entity_event(auto_propagate)]
struct Click(Entity);

#[test]
fn global_observers_and_an_entitys_own_run_in_order_of_registration() {
    let mut world = world();
    let [one, other] = [(); 2].map(|()| world.spawn(()));
    world.observe(one, says::<Poke>("a")).unwrap();
    let b = world.add_observer(says::<Poke>("b"));
    world.observe(one, says::<Click>("another event")).unwrap();
    world.observe(other, says::<Poke>("another entity")).unwrap();
    world.observe(one, says::<Poke>("c")).unwrap();
    world.add_observer(says::<Poke>("d"));
    world.trigger(Poke(one));
    assert_eq!(heard(&mut world), "a, b, c, d");

    assert!(world.remove_observer(b) && !world.remove_observer(b));
    world.add_observer(says::<Poke>("e"));
    world.trigger(Poke(one));
    assert_eq!(heard(&mut world), "a, c, d, e");
}

#[test]
fn each_of_many_events_reaches_only_its_own_observers() {
    #[derive(Event)]
    struct Numbered<const TENS: u32, const UNITS: u32>;

    let mut world = world();
    macro_rules! for_each_event {
        ($each:ident) => { for_each_event!($each: 0 1 2 3) };
        ($each:ident: $($tens:literal)*) => { $(for_each_event!($each $tens: 0 1 2 3 4 5 6 7 8 9);)* };
        ($each:ident $tens:literal: $($units:literal)*) => { $($each::<$tens, $units>(&mut world);)* };
    }
    fn observe<const TENS: u32, const UNITS: u32>(world: &mut World) {
        trigger::<TENS, UNITS>(world);
        world.add_observer(|_: On<Numbered<TENS, UNITS>>, mut log: ResMut<Log>| {
            log.0.push((10 * TENS + UNITS).to_string())
        });
    }
    fn trigger<const TENS: u32, const UNITS: u32>(world: &mut World) {
        world.trigger(Numbered::<TENS, UNITS>);
    }
    for_each_event!(observe);
    for_each_event!(trigger);
    assert_eq!(world.resource::<Log>().0, Vec::from_iter((0..40).map(|number| number.to_string())));
}

#[test]
fn an_entitys_observers_end_with_it() {
    let (mut world, ledger) = (world(), Ledger::default());
    let entities = [(); 2].map(|()| world.spawn(()));
    let observers = entities.map(|entity| {
        let receipt = ledger.issue();
        world.observe(entity, move |_: On<Poke>| _ = &receipt).unwrap()
    });
    world.add_observer(says::<Poke>("global"));
    world.despawn(entities[0]).unwrap();
    assert_eq!(ledger.alive(), 1);
    world.despawn_batch([entities[1]]);
    assert_eq!(ledger.alive(), 0);
    assert!(!world.remove_observer(observers[0]));

    world.trigger(Poke(entities[0]));
    assert_eq!(heard(&mut world), "global");
    assert_eq!(world.observe(entities[0], says::<Poke>("late")), Err(EntityError::Dead(entities[0])));
    with_commands(&mut world, move |commands| commands.observe(entities[1], says::<Poke>("late")));
    assert_eq!(world.skipped_commands().latest, Some(EntityError::Dead(entities[1])));
}

#[test]
fn an_event_bubbles_until_it_is_stopped() {
    let mut world = world();
    let root = world.spawn(Number(0));
    let middle = world.spawn((Number(1), ChildOf(root)));
    let leaf = world.spawn((Number(2), ChildOf(middle)));
    world.add_observer(move |click: On<Click>, numbers: Query<&Number>, mut log: ResMut<Log>| {
        assert_eq!(click.original_event_target(), leaf);
        log.0.push(numbers.get(click.event_target()).unwrap().0.to_string());
    });
    world.trigger(Click(leaf));
    assert_eq!(heard(&mut world), "2, 1, 0");

    let stop = |mut click: On<Click>| {
        assert!(click.get_propagate());
        click.propagate(false);
        assert!(!click.get_propagate());
    };
    world.observe(middle, stop).unwrap();
    world.observe(middle, says::<Click>("still")).unwrap();
    world.trigger(Click(leaf));
    assert_eq!(heard(&mut world), "2, 1, still");
}

#[test]
fn an_event_that_meets_a_cycle_reaches_each_entity_once() {
    for (tail, cycle) in (0..6).flat_map(|tail| (1..7).map(move |cycle| (tail, cycle))) {
        let mut world = world();
        let staff = world.spawn_batch((0..tail + cycle).map(|_| ())).to_vec();
        for (position, &entity) in staff.iter().enumerate() {
            world.insert(entity, Boss(*staff.get(position + 1).unwrap_or(&staff[tail]))).unwrap();
        }
        world.add_observer(|complaint: On<Complaint>, mut log: ResMut<Log>| log.0.push(complaint.desk.to_string()));
        world.trigger(Complaint { desk: staff[0], entity: staff[0] });
        assert_eq!(heard(&mut world), staff[0].to_string());

        world.observe(staff[0], |mut complaint: On<Complaint>| complaint.propagate(true)).unwrap();
        let mut complaint = Complaint { desk: staff[0], entity: staff[0] };
        world.trigger_ref(&mut complaint);
        assert_eq!(heard(&mut world), Vec::from_iter(staff.iter().map(Entity::to_string)).join(", "));
        assert_eq!((complaint.desk, complaint.entity), (staff[tail + cycle - 1], staff[0]));
    }
}

#[test]
fn observers_that_an_observer_adds_or_removes_change_after_the_event() {
    let mut world = world();
    let last = std::sync::Arc::new(std::sync::OnceLock::new());
    let doomed = last.clone();
    world.add_observer(move |ping: On<Ping>, mut commands: Commands| {
        commands.remove_observer(ping.observer());
        commands.remove_observer(*doomed.get().unwrap());
        commands.add_observer(says::<Ping>("new"));
    });
    last.set(world.add_observer(says::<Ping>("old"))).unwrap();
    (0..3).for_each(|_| world.trigger(Ping));
    assert_eq!(heard(&mut world), "old, new, new");
}

#[test]
fn commands_are_applied_after_all_observers_and_spawn_distinct_entities() {
    let mut world = world();
    let crowd = world.spawn_batch((0..7).map(|_| ())).to_vec();
    world.despawn_batch(crowd);
    for _ in 0..2 {
        world.add_observer(|_: On<Ping>, mut first: Commands, mut second: Commands, seen: Query<&Number>| {
            assert_eq!(seen.count(), 0);
            for number in 0..1500 {
                first.spawn(Number(number));
                second.spawn((Number(number), Cosmetic));
                second.spawn(Number(number));
            }
        });
    }
    world.trigger(Ping);
    assert_eq!(world.len(), 9000);
    world.check_invariants();
}

#[test]
fn an_observer_sees_the_changes_since_its_last_run() {
    #[derive(Component)]
    #[component(track)]
    struct Heat(u32);

    let mut world = world();
    let [hot, _] = [1, 2].map(|heat| world.spawn(Heat(heat)));
    world.add_observer(|_: On<Ping>, mut changed: Query<&mut Heat, Changed<Heat>>, mut log: ResMut<Log>| {
        log.0.push(changed.count().to_string());
        changed.for_each(|mut heat| heat.0 += 1);
    });
    (0..2).for_each(|_| world.trigger(Ping));
    world.get_mut::<Heat>(hot).unwrap().0 = 9;
    world.trigger(Ping);
    assert_eq!(heard(&mut world), "2, 0, 1");
}

#[test]
fn triggers_from_a_parallel_loop_arrive_in_row_order() {
    for threads in [1, 4] {
        let mut app = App::from(world());
        let entities = app.world_mut().spawn_batch((0..5000).map(Number)).to_vec();
        app.threads(threads).add_observer(|poke: On<Poke>, mut log: ResMut<Log>| log.0.push(poke.0.to_string()));
        app.add_systems(FixedUpdate, |mut all: Query<Entity>, mut commands: Commands| {
            all.par_for_each_with(&mut commands, |commands: &mut BlockCommands, entity| commands.trigger(Poke(entity)));
        });
        app.tick();
        assert_eq!(app.world().resource::<Log>().0, Vec::from_iter(entities.iter().map(Entity::to_string)));
    }
}

#[test]
fn an_observer_that_could_never_run_is_refused() {
    let mut world = world();
    let entity = world.spawn(());
    assert_panics("derive `EntityEvent`", || world.observe(entity, |_: On<Ping>| {}));
    assert_panics("names no component", || world.add_observer(|_: On<stoa::Add<()>>| {}));
    assert_panics("conflict", || world.add_observer(|_: On<Ping>, _: Commands, _: Res<Log>, _: ResMut<Log>| {}));
    world.trigger(Ping);

    // The failure must not leave the next system with a shared queue.
    let mut app = App::from(world);
    let spawn = |mut commands: Commands| _ = commands.spawn(());
    app.add_systems(FixedUpdate, (spawn, spawn)).tick();
    assert_eq!(app.world().len(), 3);
}
