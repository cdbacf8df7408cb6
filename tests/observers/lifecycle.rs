use stoa::prelude::*;
use stoa::{Add, Despawn, Discard, Hook, Insert, Related, Remove};

use crate::support::{Marker, Number, rows};
use crate::{Log, heard, says, with_commands, world};

/// Logs each moment of every [`Number`], with the value that can be read then.
fn log_numbers(world: &mut World) {
    macro_rules! observe {
        ($($moment:ident),*) => {$(
            world.add_observer(|on: On<$moment<Number>>, numbers: Query<&Number>, mut log: ResMut<Log>| {
                log.0.push(format!("{} {}", stringify!($moment), numbers.get(on.entity).unwrap().0));
            });
        )*};
    }
    observe!(Remove, Insert, Despawn, Add, Discard);
}

#[test]
fn each_moment_can_read_the_value_that_it_is_about() {
    let mut world = world();
    // The ways that these take are cached before there is an observer.
    let entity = world.spawn(Number(0));
    world.insert(entity, Number(0)).unwrap();
    world.remove::<Number>(entity).unwrap();
    log_numbers(&mut world);

    world.insert(entity, Number(1)).unwrap();
    assert_eq!(heard(&mut world), "Add 1, Insert 1");
    world.insert(entity, Number(2)).unwrap();
    assert_eq!(heard(&mut world), "Discard 1, Insert 2");
    world.remove::<Number>(entity).unwrap();
    assert_eq!(heard(&mut world), "Discard 2, Remove 2");
    let other = world.spawn(Number(3));
    world.despawn(other).unwrap();
    assert_eq!(heard(&mut world), "Add 3, Insert 3, Despawn 3, Discard 3, Remove 3");
    world.insert(entity, Marker).unwrap();
    world.despawn(entity).unwrap();
    assert_eq!(heard(&mut world), "");
}

#[test]
fn changes_to_many_entities_are_heard_one_by_one() {
    let mut world = world();
    world.add_observer(says::<Add<Marker>>("+"));
    world.add_observer(says::<Remove<Marker>>("-"));
    let twenty = |sign| [sign; 20].join(", ");

    let entities = world.spawn_batch((0..20).map(|number| (Number(number), Marker))).to_vec();
    assert_eq!(heard(&mut world), twenty("+"));
    world.remove_all::<Marker, ()>();
    assert_eq!(heard(&mut world), twenty("-"));
    world.insert_all::<With<Number>>(Marker).unwrap();
    assert_eq!(heard(&mut world), twenty("+"));

    let all = entities.clone();
    with_commands(&mut world, move |commands| {
        all.iter().for_each(|&entity| commands.remove::<Marker>(entity));
        all.iter().for_each(|&entity| commands.insert(entity, Marker));
    });
    assert_eq!(heard(&mut world), [twenty("-"), twenty("+")].join(", "));
    world.clone_entity(entities[0]).unwrap();
    assert_eq!(heard(&mut world), "+");
    world.despawn_batch(entities);
    assert_eq!(heard(&mut world), twenty("-"));
}

#[test]
fn commands_on_an_observed_component_are_not_merged() {
    let mut world = world();
    with_commands(&mut world, |commands| {
        let entity = commands.spawn(());
        commands.insert(entity, Number(0));
        commands.remove::<Number>(entity);
        commands.queue(log_numbers);
        commands.insert(entity, Marker);
        commands.insert(entity, Number(1));
        commands.insert(entity, Number(2));
        commands.remove::<Number>(entity);
    });
    assert_eq!(heard(&mut world), "Add 1, Insert 1, Discard 1, Insert 2, Discard 2, Remove 2");
}

#[test]
fn an_observer_sees_no_later_command_of_another_entity() {
    let mut world = world();
    world.add_observer(|_: On<Add<Marker>>, numbers: Query<&Number>, mut log: ResMut<Log>| {
        log.0.push(numbers.single().unwrap().0.to_string());
    });
    with_commands(&mut world, |commands| {
        let entity = commands.spawn(Number(1));
        commands.spawn(Marker);
        commands.insert(entity, Number(2));
    });
    assert_eq!(heard(&mut world), "1");
}

#[test]
fn a_required_component_is_heard_of_and_a_bundle_once() {
    #[derive(Component)]
    #[require(Number = Number(4))]
    struct Numbered;

    let mut world = world();
    log_numbers(&mut world);
    world.add_observer(says::<Add<(Number, Numbered)>>("either"));
    with_commands(&mut world, |commands| {
        let entity = commands.spawn(Numbered);
        commands.remove::<Number>(entity);
    });
    assert_eq!(heard(&mut world), "Add 4, either, Insert 4, Discard 4, Remove 4");
}

#[test]
fn observers_run_outside_hooks_and_find_indexes_complete() {
    #[derive(Component)]
    #[component(on_add = hook, on_remove = hook)]
    struct Hooked;

    fn hook(mut hook: Hook) {
        hook.resource_mut::<Log>().0.push("hook".into());
    }

    let mut world = world();
    let parent = world.spawn(());
    world.add_observer(move |add: On<Add<Hooked>>, tree: Related<ChildOf>, mut log: ResMut<Log>| {
        log.0.push(format!("add {}", tree.target(add.entity) == Some(parent)));
    });
    world.add_observer(move |remove: On<Remove<Hooked>>, tree: Related<ChildOf>, mut log: ResMut<Log>| {
        log.0.push(format!("remove {}", tree.target(remove.entity) == Some(parent)));
    });
    let child = world.spawn((Hooked, ChildOf(parent)));
    world.despawn(child).unwrap();
    assert_eq!(heard(&mut world), "hook, add true, remove true, hook");
}

#[test]
fn despawns_are_heard_without_a_component_and_through_a_tree() {
    let mut world = world();
    let loner = world.spawn(());
    world.observe(loner, says::<Despawn>("own")).unwrap();
    world.despawn(loner).unwrap();
    world.add_observer(|on: On<Despawn>, mut log: ResMut<Log>| log.0.push(on.entity.to_string()));
    let parent = world.spawn(());
    let child = world.spawn((ChildOf(parent), Cosmetic));
    world.despawn(parent).unwrap();
    assert_eq!(heard(&mut world), format!("own, {parent}, {child}"));
}

#[test]
fn neither_a_cosmetic_entitys_observer_nor_an_ended_one_changes_the_order_of_rows() {
    let play = |set_up: fn(&mut World, Entity)| {
        let mut world = world();
        let spark = world.spawn(Cosmetic);
        set_up(&mut world, spark);
        with_commands(&mut world, |commands| {
            let [first, second] = [0, 1].map(|number| commands.spawn(Number(number)));
            commands.insert(second, Marker);
            commands.insert(first, Marker);
        });
        rows(&mut world)
    };
    let plain = play(|_, _| {});
    assert_eq!(play(|world, spark| _ = world.observe(spark, |_: On<Add<Marker>>| {})), plain);
    let ended = |world: &mut World, _| {
        let observer = world.add_observer(|_: On<Add<Marker>>| {});
        world.remove_observer(observer);
    };
    assert_eq!(play(ended), plain);
    assert_ne!(play(|world, _| _ = world.add_observer(|_: On<Add<Marker>>| {})), plain);
}

#[test]
fn a_command_that_a_cosmetic_entitys_observer_hears_of_parts_no_others() {
    let play = |is_observed: bool| {
        let mut world = world();
        let spark = world.spawn(Cosmetic);
        if is_observed {
            world.observe(spark, says::<Add<Marker>>("lit")).unwrap();
        }
        with_commands(&mut world, move |commands| {
            let [first, second] = [0, 1].map(|number| commands.spawn(Number(number)));
            commands.insert(spark, Marker);
            commands.remove::<Marker>(spark);
            commands.insert(second, Marker);
            commands.insert(first, Marker);
        });
        (crate::support::numbers(&mut world), heard(&mut world))
    };
    assert_eq!([false, true].map(play), [(vec![0, 1], String::new()), (vec![0, 1], "lit".into())]);
}
