//! Observers where they meet sparse components, taking, builders, prefabs, reflection and values that are not `Send`.

use std::rc::Rc;

use stoa::prelude::*;
use stoa::{Add, ComponentType, Despawn, Discard, EntityBuilder, Insert, Prefab, Reflect, Remove};

use crate::support::{Ledger, Marker, Number, Receipt, assert_panics};
use crate::{Log, Ping, heard, says, world};

#[derive(Component, Clone, Reflect, Debug, PartialEq)]
#[component(sparse, track)]
struct Curse(String);

#[derive(Component, Clone, Reflect, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(key(ordered))]
struct Rank(u32);

fn curse(text: &str) -> Curse {
    Curse(text.into())
}

fn log_curses(world: &mut World) {
    macro_rules! log {
        ($($moment:ident),*) => {$(
            world.add_observer(|on: On<$moment<Curse>>, curses: Query<&Curse>, mut log: ResMut<Log>| {
                log.0.extend(curses.get(on.entity).map(|curse| format!("{} {}", stringify!($moment), curse.0)));
            });
        )*};
    }
    log!(Add, Insert, Despawn, Discard, Remove);
}

#[test]
fn a_sparse_component_is_heard_of_on_each_path() {
    let mut world = world();
    // The short paths are known before there is an observer.
    let witch = world.spawn(Number(0));
    world.insert(witch, curse("old")).unwrap();
    world.remove::<Curse>(witch).unwrap();
    log_curses(&mut world);

    world.insert(witch, curse("a")).unwrap();
    world.insert_built(witch, EntityBuilder::new().add((Marker, curse("b")))).unwrap();
    assert_eq!(heard(&mut world), "Add a, Insert a, Discard a, Insert b");
    assert_eq!(world.take::<(Curse, Marker)>(witch), Ok((curse("b"), Marker)));
    assert_eq!(heard(&mut world), "Discard b, Remove b");
    world.insert_all::<With<Number>>(curse("c")).unwrap();
    world.remove_all::<Curse, ()>();
    assert_eq!(heard(&mut world), "Add c, Insert c, Discard c, Remove c");

    let prefab = world.spawn((Prefab, curse("d")));
    let instance = world.instantiate(prefab, ()).unwrap();
    let copy = world.clone_entity(instance).unwrap();
    assert_eq!(heard(&mut world), "Add d, Insert d, Add d, Insert d");
    world.set_field(copy, ComponentType::of::<Curse>(), "0", "e").unwrap();
    world.despawn_batch([copy, witch]);
    assert_eq!(heard(&mut world), "Despawn e, Discard e, Remove e");
    world.check_invariants();
}

#[test]
fn a_sparse_column_that_a_restore_brings_back_is_still_heard_of() {
    let mut app = App::from(world());
    let witch = app.world_mut().spawn(curse("a"));
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn(witch).unwrap();
    app.world_mut().shrink_to_fit();
    app.add_observer(says::<Remove<Curse>>("lifted")).restore(&snapshot).unwrap();
    app.world_mut().despawn(witch).unwrap();
    assert_eq!(heard(app.world_mut()), "lifted");
}

#[test]
fn what_is_taken_has_the_last_write_of_an_observer_and_is_dropped_once_if_that_panics() {
    #[derive(Component)]
    #[component(sparse)]
    struct Loose(Receipt);

    #[derive(Component)]
    struct Fixed(Receipt);

    let (mut world, ledger) = (world(), Ledger::default());
    let spares = ledger.clone();
    world.add_observer(move |on: On<Remove<Fixed>>, mut all: Query<(&mut Loose, &mut Number)>| {
        let (mut loose, mut number) = all.get_mut(on.entity).unwrap();
        (loose.0, number.0) = (spares.issue(), 10 / number.0);
    });
    let [sound, faulty] =
        [2, 0].map(|number| world.spawn((Number(number), Loose(ledger.issue()), Fixed(ledger.issue()))));
    assert_eq!(world.take::<(Loose, Fixed, Number)>(sound).unwrap().2, Number(5));
    assert_panics("divide by zero", || world.take::<(Loose, Fixed, Number)>(faulty));
    assert_eq!((ledger.alive(), world.has::<Loose>(faulty)), (0, false));
    world.check_invariants();
}

#[test]
fn a_key_that_is_written_by_name_is_heard_of_with_its_index_complete() {
    fn least<E: stoa::EventPattern>(_: On<E>, ranks: stoa::Lookup<Rank>, mut log: ResMut<Log>) {
        log.0.push(ranks.least().unwrap().1.0.to_string());
    }
    let mut world = world();
    let [pawn, _] = [1, 5].map(|rank| world.spawn(Rank(rank)));
    world.add_observer(least::<Discard<Rank>>);
    world.add_observer(least::<Insert<Rank>>);
    world.set_field(pawn, ComponentType::of::<Rank>(), "0", 9).unwrap();
    assert_eq!(heard(&mut world), "1, 5");
}

#[test]
fn an_observer_on_another_thread_cannot_reach_a_value_that_is_not_send() {
    let mut world = world();
    world.insert_non_send(Rc::new(7));
    world.add_observer(|_: On<Ping>, value: NonSend<Rc<i32>>, mut log: ResMut<Log>| log.0.push(value.to_string()));
    std::thread::scope(|scope| {
        scope.spawn(|| assert_panics("belongs to another thread", || world.trigger(Ping)));
    });
    world.trigger(Ping);
    assert_eq!(heard(&mut world), "7");
}
