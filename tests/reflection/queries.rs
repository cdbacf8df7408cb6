use stoa::prelude::*;
use stoa::{ComponentDescriptor, DynamicQuery, Reflect, ReflectError};

use crate::{defaults, read, ty};

#[derive(Component, Reflect, Clone)]
#[component(track)]
struct Health(u32);

#[derive(Component, Clone)]
struct Boss;

#[test]
fn it_visits_in_the_order_of_a_typed_query() {
    let mut world = World::new();
    for n in 0..30 {
        let entity = world.spawn(Health(n));
        if n % 2 == 0 {
            world.insert(entity, Boss).unwrap();
        }
        world.set_enabled(entity, n % 7 != 0).unwrap();
    }
    let found = |query: DynamicQuery, world: &World| Vec::from_iter(query.iter(world));
    let living = DynamicQuery::new().with(ty::<Health>());
    assert_eq!(found(living.clone(), &world), Vec::from_iter(world.query_filtered::<Entity, With<Health>>()));
    assert_eq!(found(living.clone(), &world).len(), 25);
    assert_eq!(found(living.clone().include_hidden(), &world).len(), 30);
    assert_eq!(found(living.clone().with(ty::<Disabled>()), &world).len(), 5);
    assert_eq!(found(living.any_of([]), &world), []);
    // The world has never met this type.
    assert_eq!(found(DynamicQuery::new().with(ty::<Transform>()), &world), []);
    assert_eq!(found(DynamicQuery::new().without(ty::<Transform>()), &world).len(), 25);
}

#[test]
fn the_callback_may_change_anything() {
    let mut world = World::new();
    let all = world.spawn_batch((0..4).map(Health)).to_vec();
    let mut visited = Vec::new();
    DynamicQuery::new().with(ty::<Health>()).without(ty::<Boss>()).for_each(&mut world, |world, entity| {
        if visited.is_empty() {
            world.despawn(all[1]).unwrap();
            world.insert(all[2], Boss).unwrap();
            world.spawn(Health(9));
        }
        visited.push(entity);
    });
    assert_eq!(visited, [all[0], all[3]]);

    let mut visits = 0;
    DynamicQuery::new().changed(ty::<Health>()).unwrap().for_each(&mut world, |world, _| {
        *world = World::new();
        world.spawn_batch([Boss, Boss, Boss, Boss, Boss]);
        visits += 1;
    });
    assert_eq!(visits, 1);
}

#[test]
fn changes_are_seen_once_unless_the_loop_fails() {
    let mut world = World::new();
    let [first, second] = [1, 2].map(|n| world.spawn(Health(n)));
    assert_eq!(DynamicQuery::new().added(ty::<Boss>()).unwrap_err(), ReflectError::Untracked(ty::<Boss>().name()));
    let mut changed = DynamicQuery::new().changed(ty::<Health>()).unwrap();
    assert_eq!(changed.try_for_each(&mut world, |_, entity| Err(entity)), Err(first));
    assert_eq!(changed.iter(&world).count(), 2);
    changed.for_each(&mut world, |world, entity| world.get_mut::<Health>(entity).unwrap().0 += 1);
    assert_eq!(changed.iter(&world).count(), 0);
    world.get_mut::<Health>(second).unwrap().0 += 1;
    assert!(changed.iter(&world).eq([second]));
}

#[test]
fn in_an_exclusive_system_changes_roll_back_with_it() {
    let mut app = App::new();
    let seen = app.world_mut().define_component(ComponentDescriptor::new("Seen").field("times", 0_u32)).unwrap();
    let mut changed = DynamicQuery::new().changed(ty::<Health>()).unwrap();
    app.add_systems(FixedUpdate, move |world: &mut World| {
        changed.try_for_each(world, |world, entity| {
            let times = world.reflect(entity, seen)?.get("times")?.to_value().to::<u32>()?;
            world.set_field(entity, seen, "times", times + 1)
        })
    });
    let entity = app.world_mut().spawn(Health(1));
    app.world_mut().insert_value(entity, seen, &defaults()).unwrap();
    app.tick();
    app.world_mut().get_mut::<Health>(entity).unwrap().0 = 2;
    let before = app.snapshot().unwrap();
    for _ in 0..2 {
        (0..3).for_each(|_| app.tick());
        assert_eq!(read(app.world(), entity, seen, "times"), 2.into());
        app.restore(&before).unwrap();
    }
}
