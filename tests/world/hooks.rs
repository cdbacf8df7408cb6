//! Hooks that despawn or move the entities that an operation is working on.

use std::sync::Arc;

use stoa::Hook;
use stoa::prelude::*;

use crate::support::{Marker, Number, numbers, on_a_small_stack, run_commands, sorted};

type Reaction = Arc<dyn Fn(&mut Hook) + Send + Sync>;

/// Carries its own hooks.
#[derive(Component, Clone)]
#[component(on_add = added, on_remove = removed)]
struct Reactive {
    on_add: Reaction,
    on_remove: Reaction,
}

fn added(mut hook: Hook) {
    hook.world().get::<Reactive>(hook.entity()).unwrap().on_add.clone()(&mut hook);
}

fn removed(mut hook: Hook) {
    hook.world().get::<Reactive>(hook.entity()).unwrap().on_remove.clone()(&mut hook);
}

fn on_add(reaction: impl Fn(&mut Hook) + Send + Sync + 'static) -> Reactive {
    Reactive { on_add: Arc::new(reaction), on_remove: Arc::new(|_| {}) }
}

fn on_remove(reaction: impl Fn(&mut Hook) + Send + Sync + 'static) -> Reactive {
    Reactive { on_add: Arc::new(|_| {}), on_remove: Arc::new(reaction) }
}

fn number_of(hook: &Hook) -> u32 {
    hook.world().get::<Number>(hook.entity()).unwrap().0
}

fn despawn_if_even(hook: &mut Hook) {
    let entity = hook.entity();
    if number_of(hook).is_multiple_of(2) {
        hook.commands().despawn(entity);
    }
}

fn move_if_even(hook: &mut Hook) {
    let entity = hook.entity();
    if number_of(hook).is_multiple_of(2) {
        hook.commands().insert(entity, Disabled);
    }
}

/// Runs an operation on six numbered entities, whose even ones must vanish from ordinary queries.
#[track_caller]
fn assert_only_odd_remain(operation: impl FnOnce(&mut World, Vec<Entity>)) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..6).map(Number)).to_vec();
    operation(&mut world, entities);
    world.check_invariants();
    assert_eq!(sorted(numbers(&mut world)), [1, 3, 5]);
}

#[test]
fn an_add_hook_may_despawn_or_move_its_entity() {
    let routes: [fn(&mut World, Vec<Entity>, Reactive); 4] = [
        |world, entities, hooked| entities.into_iter().for_each(|entity| world.insert(entity, hooked.clone()).unwrap()),
        |world, _, hooked| world.insert_all::<()>(hooked).unwrap(),
        |world, entities, hooked| {
            world.despawn_batch(entities);
            assert_eq!(world.spawn_batch((0..6).map(|number| (Number(number), hooked.clone()))).len(), 6);
        },
        |world, entities, hooked| {
            run_commands(world, move |commands| {
                for entity in entities {
                    commands.insert(entity, hooked.clone());
                    commands.insert(entity, Marker);
                    commands.remove::<Marker>(entity);
                }
            });
        },
    ];
    for route in routes {
        for reaction in [despawn_if_even, move_if_even] {
            assert_only_odd_remain(|world, entities| route(world, entities, on_add(reaction)));
        }
    }
}

#[test]
fn a_remove_hook_may_despawn_or_move_its_entity() {
    let routes: [fn(&mut World, Vec<Entity>); 3] = [
        |world, entities| entities.into_iter().for_each(|entity| drop(world.remove::<Reactive>(entity).unwrap())),
        |world, _| world.remove_all::<Reactive, ()>(),
        |world, _| world.insert_all::<()>(on_add(|_| {})).unwrap(),
    ];
    for route in routes {
        for reaction in [despawn_if_even, move_if_even] {
            assert_only_odd_remain(|world, entities| {
                world.insert_all::<()>(on_remove(reaction)).unwrap();
                route(world, entities);
            });
        }
    }
}

#[test]
fn a_hook_may_despawn_others_of_the_same_table_during_a_despawn() {
    let routes: [fn(&mut World, Entity); 2] =
        [|world, first| world.despawn(first).unwrap(), |world, first| _ = world.despawn_batch([first])];
    for route in routes {
        assert_only_odd_remain(|world, entities| {
            for (position, &entity) in entities.iter().enumerate() {
                let next = entities[(position + 2) % entities.len()];
                world.insert(entity, on_remove(move |hook| hook.commands().despawn(next))).unwrap();
            }
            route(world, entities[0]);
            assert_eq!(world.skipped_commands().latest, Some(EntityError::Dead(entities[0])));
        });
    }
}

#[test]
fn a_handle_notices_that_a_hook_despawned_its_entity() {
    let mut world = World::new();
    let [entity, _] = [0, 1].map(|number| world.spawn(Number(number)));
    let mut handle = world.entity_mut(entity).unwrap();
    handle.insert(on_add(despawn_if_even)).unwrap();
    assert_eq!(handle.get::<&Number>(), Err(QueryError::Dead(entity)));
    assert_eq!(handle.remove::<Number>(), Err(EntityError::Dead(entity)));
}

#[test]
fn a_hook_may_despawn_a_clone_before_its_children_are_filled() {
    let mut world = World::new();
    let root = world.spawn((Number(1), on_add(despawn_if_even)));
    world.spawn((Number(3), ChildOf(root)));
    world.insert(root, Number(2)).unwrap();

    let copy = world.clone_tree(root).unwrap();
    assert!(!world.contains(copy));
    assert_eq!(sorted(numbers(&mut world)), [2, 3]);
    world.check_invariants();
}

#[test]
fn replacing_a_value_shows_the_old_one_and_then_the_new() {
    #[derive(Resource, Default)]
    struct Log(Vec<(&'static str, u32)>);

    let log = |moment| -> Reaction {
        Arc::new(move |hook| {
            let number = number_of(hook);
            hook.resource_mut::<Log>().0.push((moment, number));
        })
    };
    let logged = Reactive { on_add: log("add"), on_remove: log("remove") };
    let mut world = World::new();
    world.init_resource::<Log>();
    let entity = world.spawn((Number(1), logged.clone()));
    world.insert(entity, (logged, Number(2))).unwrap();
    world.despawn(entity).unwrap();
    assert_eq!(world.resource::<Log>().0, [("add", 1), ("remove", 1), ("add", 2), ("remove", 2)]);
}

#[test]
fn the_hook_of_a_required_component_runs_before_later_commands() {
    #[derive(Component)]
    #[require(Reactive = on_add(give_number))]
    struct Numbered;

    fn give_number(hook: &mut Hook) {
        let entity = hook.entity();
        hook.commands().insert(entity, Number(1));
    }

    let mut world = World::new();
    run_commands(&mut world, |commands| {
        let entity = commands.spawn(Numbered);
        commands.insert(entity, Number(2));
        commands.insert(entity, Marker);
    });
    assert_eq!(world.query::<(&Number, &Marker)>().single(), Ok((&Number(2), &Marker)));
}

#[test]
fn a_long_chain_of_reactions_does_not_recurse() {
    fn spawn_next(hook: &mut Hook) {
        if let Some(next) = number_of(hook).checked_sub(1) {
            hook.commands().spawn((Number(next), on_add(spawn_next)));
        }
    }
    on_a_small_stack(|| {
        let mut world = World::new();
        world.spawn((Number(5000), on_add(spawn_next)));
        assert_eq!(world.len(), 5001);
    });
}
