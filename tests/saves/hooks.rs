//! Hooks run during a load, and the saved values win.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stoa::Hook;
use stoa::prelude::*;

use crate::game::{Health, Player};
use crate::{both_formats, named, text_of};

/// Stands for what a game rebuilds in its hooks.
#[derive(Resource, Default)]
#[resource(transient)]
struct Runs(u32);

fn world_with<T: Component + Serialize + DeserializeOwned>() -> World {
    let mut world = World::new();
    world.init_resource::<Runs>();
    world.saved_types().component::<Health>("Health").component::<Player>("Player").component::<T>("Hooked");
    world
}

/// Saves and loads again and again. Each load must run the hook `runs` times, and change nothing that is saved.
#[track_caller]
fn assert_loads_change_nothing(world: &mut World, runs: u32) {
    let before = text_of(world);
    for format in [0, 1, 0] {
        world.insert_resource(Runs(0));
        world.load(&both_formats(world)[format]).unwrap();
        world.check_invariants();
        assert_eq!(text_of(world), before);
        assert_eq!(world.resource::<Runs>().0, runs);
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(on_add = bless)]
struct Amulet;

/// Heals the parent, or without one the entity itself.
fn bless(mut hook: Hook) {
    hook.resource_mut::<Runs>().0 += 1;
    let wearer = hook.world().related::<ChildOf>().target(hook.entity()).unwrap_or(hook.entity());
    hook.get_mut::<Health>(wearer).unwrap().0 += 10;
}

#[test]
fn a_bonus_is_not_given_again() {
    let mut world = world_with::<Amulet>();
    let hero = world.spawn((Name::new("hero"), Health(100), Amulet));
    world.spawn((Amulet, ChildOf(hero)));
    assert_loads_change_nothing(&mut world, 2);
    assert_eq!(world.get::<Health>(named(&world, "hero")), Some(&Health(120)));

    let copy = world.merge(&SavedGame::binary(&world).unwrap()).unwrap()[0];
    assert_eq!(world.get::<Health>(copy), Some(&Health(120)));

    let squire = world.spawn((Health(1), Amulet));
    assert_eq!(world.get::<Health>(squire), Some(&Health(11)));
}

#[test]
fn what_a_hook_inserts_or_removes_is_as_it_was_saved() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = raise)]
    struct Zombie;

    fn raise(mut hook: Hook) {
        hook.resource_mut::<Runs>().0 += 1;
        let zombie = hook.entity();
        hook.commands().insert(zombie, (Health(5), Name::new("zombie")));
        hook.commands().remove::<Player>(zombie);
    }

    let mut world = world_with::<Zombie>();
    let [hurt, bare, cured, first, _] = [(); 5].map(|()| world.spawn(Zombie));
    world.insert(hurt, (Health(1), Name::new("hurt"))).unwrap();
    world.remove::<Health>(bare).unwrap();
    world.insert(cured, Player).unwrap();
    // It goes to the back of its namesakes.
    world.insert(first, Name::new("zombie")).unwrap();
    assert_loads_change_nothing(&mut world, 5);
    assert_eq!(world.get::<Health>(named(&world, "hurt")), Some(&Health(1)));
}

#[test]
fn what_a_hook_rebuilds_stays() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = connect)]
    struct Body {
        mass: u8,
        #[serde(skip)]
        handle: Option<u32>,
    }

    #[derive(Component, Default)]
    #[component(transient)]
    struct Collider;

    fn connect(mut hook: Hook) {
        hook.resource_mut::<Runs>().0 += 1;
        let body = hook.entity();
        hook.get_mut::<Body>(body).unwrap().handle = Some(9);
        hook.commands().insert(body, Collider);
    }

    let mut world = world_with::<Body>();
    world.spawn(Body { mass: 1, handle: None });
    assert_loads_change_nothing(&mut world, 1);
    assert_eq!(world.query_filtered::<&Body, With<Collider>>().single().unwrap().handle, Some(9));
}

#[test]
fn a_hook_can_replace_a_retired_component_with_a_new_one() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = migrate)]
    struct Hearts(i32);

    fn migrate(mut hook: Hook) {
        let entity = hook.entity();
        let hearts = hook.world().get::<Hearts>(entity).unwrap().0;
        hook.commands().insert(entity, Health(10 * hearts));
        hook.commands().remove::<Hearts>(entity);
    }

    let mut old = World::new();
    old.saved_types().component::<Health>("Hooked");
    old.spawn(Health(3));
    for save in both_formats(&old) {
        let mut world = world_with::<Hearts>();
        world.saved_types().skip::<Hearts>();
        let hero = world.merge(&save).unwrap()[0];
        assert_eq!((world.get::<Health>(hero), world.has::<Hearts>(hero)), (Some(&Health(30)), false));
    }
}

#[test]
fn a_hook_can_spawn_what_the_save_lacks() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = arm)]
    struct Tank;

    fn arm(mut hook: Hook) {
        hook.resource_mut::<Runs>().0 += 1;
        let tank = hook.entity();
        hook.commands().queue(move |world| {
            if world.children(tank).len() == 0 {
                world.spawn((Name::new("turret"), ChildOf(tank)));
            }
        });
    }

    let mut world = world_with::<Tank>();
    world.load(&SavedGame::from_bytes(r#"(version: 2, entities: {0: {"Hooked": ()}})"#)).unwrap();
    assert_eq!(world.len(), 2);
    assert_loads_change_nothing(&mut world, 1);
}
