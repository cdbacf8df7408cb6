//! Prefabs and their instances.

use stoa::prelude::*;
use stoa::{Edge, Hook, Inherited, IsA, Prefab};

use crate::support::{Marker, Number, assert_panics, numbers, on_a_small_stack, run_commands};

#[derive(Component, Debug, PartialEq)]
#[component(shared)]
struct Speed(u32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(relation)]
struct Aims(Entity);

#[derive(Edge, Clone, Debug, PartialEq)]
struct Spring(u32);

#[derive(Component)]
struct Unique;

fn children<const N: usize>(world: &World, parent: Entity) -> [Entity; N] {
    Vec::from_iter(world.children(parent)).try_into().unwrap()
}

fn number(world: &World, entity: Entity) -> u32 {
    world.get::<Number>(entity).unwrap().0
}

#[test]
fn no_part_of_a_prefab_is_visible_however_it_was_put_together() {
    let mut world = World::new();
    let marked_last = world.spawn(Number(1));
    let branch = world.spawn((Number(2), ChildOf(marked_last)));
    world.spawn((Number(3), ChildOf(branch)));
    world.insert(marked_last, Prefab).unwrap();

    let attached_last = world.spawn(Number(4));
    world.spawn((Number(5), ChildOf(attached_last), Cosmetic));
    world.set_parent(attached_last, branch).unwrap();
    run_commands(&mut world, |commands| {
        let root = commands.spawn(Number(6));
        commands.insert(root, Prefab);
        commands.spawn((Number(7), ChildOf(root)));
    });
    world.set_enabled(marked_last, true).unwrap();

    assert_eq!(world.query::<(&Number, Has<Disabled>)>().count(), 0);
    assert_eq!(world.despawn_all::<()>(), 0);
    assert_eq!(world.query::<(&Number, &Prefab)>().count(), 7);
    world.check_invariants();
}

#[test]
fn an_instance_copies_or_shares_and_may_override() {
    let mut world = World::new();
    let folder = world.spawn(());
    let orc = world.spawn((Prefab, Disabled, Name::new("orc"), ChildOf(folder), Number(1), Speed(3)));
    let grunt = world.instantiate(orc, ()).unwrap();
    let chief = world.instantiate(orc, (Number(2), Speed(9))).unwrap();
    assert!(!world.has::<Name>(grunt) && world.parent(grunt).is_none());

    world.insert(orc, (Number(5), Speed(4))).unwrap();
    let speeds = |world: &mut World| [grunt, chief].map(|orc| Some(world.query::<Inherited<Speed>>().get(orc).ok()?.0));
    assert_eq!((numbers(&mut world), speeds(&mut world)), (vec![1, 2], [Some(4), Some(9)]));
    world.remove::<Speed>(chief).unwrap();
    assert_eq!(speeds(&mut world), [Some(4); 2]);

    world.despawn(orc).unwrap();
    assert_eq!((number(&world, grunt), speeds(&mut world)), (1, [None; 2]));
}

#[test]
fn a_variant_is_the_same_whether_it_points_at_its_base_or_was_instantiated() {
    let mut world = World::new();
    let base = world.spawn((Prefab, Number(1), Marker, Speed(1)));
    world.spawn((ChildOf(base), Number(10), Name::new("gun")));
    let pointing = world.spawn((Prefab, IsA(base), Number(2)));
    let instantiated = world.instantiate(base, (Prefab, Number(2))).unwrap();
    assert_eq!(numbers(&mut world), []);

    for variant in [pointing, instantiated] {
        world.spawn((ChildOf(variant), Number(20)));
        let instance = world.instantiate(variant, ()).unwrap();
        let [gun, extra] = children(&world, instance);
        assert_eq!([instance, gun, extra].map(|entity| number(&world, entity)), [2, 10, 20]);
        assert!(world.has::<Marker>(instance) && world.get::<Name>(gun) == Some(&Name::new("gun")));
        assert_eq!(world.get_inherited::<Speed>(instance), Some(&Speed(1)));
    }
}

#[test]
fn a_variant_of_a_part_takes_its_place_and_what_pointed_at_it() {
    let mut world = World::new();
    let tank = world.spawn(Prefab);
    let gun = world.spawn((ChildOf(tank), Number(1), Marker));
    world.spawn((ChildOf(gun), Aims(tank)));
    world.insert(tank, Aims(gun)).unwrap();
    let heavy = world.spawn((Prefab, IsA(tank)));
    world.spawn((ChildOf(heavy), IsA(gun), Number(2)));

    let instance = world.instantiate(heavy, ()).unwrap();
    let [gun] = children(&world, instance);
    let [sight] = children(&world, gun);
    assert!(number(&world, gun) == 2 && world.has::<Marker>(gun));
    assert_eq!([instance, sight].map(|entity| world.get::<Aims>(entity).unwrap().0), [gun, instance]);
}

#[test]
fn each_use_of_a_nested_prefab_has_its_own_relations_and_edges() {
    let mut world = World::new();
    let road = world.spawn(());
    let wheel = world.spawn((Prefab, Name::new("wheel")));
    let tyre = world.spawn((ChildOf(wheel), Aims(wheel)));
    world.insert_edge(wheel, tyre, Spring(1)).unwrap();
    world.insert_edge(tyre, road, Spring(2)).unwrap();
    let cart = world.spawn((Prefab, Aims(wheel)));
    let left = world.spawn((ChildOf(cart), IsA(wheel)));
    let right = world.instantiate(wheel, ChildOf(cart)).unwrap();
    world.insert_edge(left, right, Spring(3)).unwrap();

    let instance = world.instantiate(cart, ()).unwrap();
    let [left, right] = children(&world, instance);
    assert_eq!(world.get::<Aims>(instance), Some(&Aims(wheel)), "it means the prefab, and neither of the two");
    for wheel in [left, right] {
        let [tyre] = children(&world, wheel);
        assert!(world.get::<Aims>(tyre) == Some(&Aims(wheel)) && !world.has::<Name>(wheel));
        assert_eq!(world.edges::<Spring>().targets(wheel).next(), Some((tyre, &Spring(1))));
        assert!(world.edges::<Spring>().targets(tyre).eq([(road, &Spring(2))]));
    }
    assert_eq!(world.edges::<Spring>().get(left, right), Some(&Spring(3)));
    assert_eq!(world.query::<Entity>().count(), 6);
    world.check_invariants();
}

#[test]
fn a_refused_instance_leaves_nothing_behind() {
    #[derive(Edge, Clone)]
    #[edge(on_source_despawn = despawn)]
    struct Dooms;

    let mut world = World::new();
    let [dead, bystander] = [(); 2].map(|()| world.spawn(()));
    world.despawn(dead).unwrap();
    let [fine, unique, endless] = [(); 3].map(|()| world.spawn(Prefab));
    world.spawn(ChildOf(fine));
    world.insert_edge(fine, bystander, Dooms).unwrap();
    let culprit = world.spawn((ChildOf(unique), Unique));
    let inner = world.spawn((ChildOf(endless), IsA(endless)));
    let len = world.len();

    assert_eq!(world.instantiate(dead, ()), Err(EntityError::Dead(dead)));
    assert_eq!(world.instantiate(fine, ChildOf(dead)), Err(EntityError::Dead(dead)));
    assert_eq!(world.instantiate(unique, ()), Err(EntityError::NotClone(culprit, std::any::type_name::<Unique>())));
    assert_eq!(world.instantiate(endless, ()), Err(EntityError::Cycle(inner, endless)));
    assert_eq!(world.insert(endless, IsA(inner)), Err(EntityError::Cycle(endless, inner)));
    world.set_entity_limit(Some(len + 1));
    assert_eq!(world.instantiate(fine, ()), Err(EntityError::Limit(len + 1)));
    let never = run_commands(&mut world, move |commands| commands.instantiate(fine, ()));
    assert!(!world.contains(never) && world.skipped_commands().count == 1);
    assert_eq!((world.len(), world.edges::<Dooms>().len()), (len, 1));
    world.check_invariants();
}

#[test]
fn a_clone_that_panics_leaves_nothing_behind() {
    #[derive(Component)]
    struct Touchy;

    impl Clone for Touchy {
        fn clone(&self) -> Self {
            panic!("hands off");
        }
    }

    let mut world = World::new();
    let prefab = world.spawn((Prefab, Number(1)));
    world.spawn((ChildOf(prefab), Touchy));
    assert_panics("hands off", || world.instantiate(prefab, ()));
    assert_eq!(world.len(), 2);
    world.check_invariants();
}

#[test]
fn cosmetic_parts_decide_nothing_about_the_simulation() {
    let mut world = World::new();
    let prefab = world.spawn(Prefab);
    let part = world.spawn((ChildOf(prefab), Number(1)));
    let variant = world.spawn((Prefab, IsA(prefab)));
    let glow = world.spawn((ChildOf(variant), IsA(part), Cosmetic));
    let realms = |world: &mut World| {
        let instance = world.instantiate(variant, ()).unwrap();
        Vec::from_iter(world.children(instance).map(Entity::is_cosmetic))
    };
    assert_eq!(realms(&mut world), [false, true]);
    world.insert(glow, Unique).unwrap();
    assert_eq!(realms(&mut world), [false]);

    let ghost = run_commands(&mut world, move |commands| commands.instantiate(prefab, Cosmetic));
    assert!(ghost.is_cosmetic() && children::<1>(&world, ghost)[0].is_cosmetic());
    world.check_invariants();
}

#[test]
fn a_hook_runs_once_and_sees_the_overrides() {
    #[derive(Component, Clone)]
    #[component(on_add = double)]
    struct Doubler;

    fn double(mut hook: Hook) {
        if !hook.world().has::<Prefab>(hook.entity()) {
            hook.get_mut::<Number>(hook.entity()).unwrap().0 *= 2;
        }
    }

    let mut world = World::new();
    let prefab = world.spawn((Prefab, Doubler, Number(1)));
    world.instantiate(prefab, Number(4)).unwrap();
    assert_eq!(numbers(&mut world), [8]);
}

#[test]
fn a_deep_prefab_needs_no_deep_stack() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let root = world.spawn(());
        (0..5000).fold(root, |parent, depth| world.spawn((ChildOf(parent), Number(depth))));
        world.insert(root, Prefab).unwrap();
        world.instantiate(root, ()).unwrap();
        assert!(numbers(&mut world).into_iter().eq(0..5000));
    });
}

#[cfg(feature = "serde")]
#[test]
fn prefabs_and_instances_go_through_files_unchanged() {
    #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
    #[component(shared)]
    struct Armour(u32);

    let [mut app, mut resumed, mut loaded] = [(); 3].map(|()| {
        let mut app = App::new();
        app.saved_types().component::<Armour>("Armour");
        app
    });
    let tank = app.world_mut().spawn((Prefab, Name::new("tank")));
    app.world_mut().spawn((ChildOf(tank), Armour(7)));
    app.world_mut().instantiate(tank, ()).unwrap();
    resumed.resume(&app.checkpoint().unwrap()).unwrap();
    loaded.load(&SavedGame::text(app.world()).unwrap()).unwrap();

    for world in [resumed.world_mut(), loaded.world_mut()] {
        assert_eq!((world.len(), world.query::<Entity>().count()), (4, 2));
        world.instantiate(world.find(&Name::new("tank")).unwrap(), ()).unwrap();
        assert!(world.query::<Inherited<Armour>>().iter().map(|armour| armour.0).eq([7, 7]));
    }
}
