use std::sync::Arc;

use stoa::prelude::*;
use stoa::{ComponentDescriptor, EntityBuilder, Reflect, Value};

use crate::{assert_fails, defaults, printed, ty};

#[derive(Component, Reflect, Default)]
struct Armour(u8);

#[derive(Component)]
#[require(Armour)]
struct Knight;

#[derive(Component)]
struct Share(Arc<()>);

#[test]
fn it_spawns_in_one_move_with_the_last_value_of_each_type() {
    let mut world = World::new();
    let rank = world.define_component(ComponentDescriptor::new("Rank").field("n", 1)).unwrap();
    let mut builder = EntityBuilder::new();
    builder.add((Knight, Armour(1))).add_value(rank, defaults()).unwrap();
    builder.add_value(ty::<Armour>(), Value::of(&Armour(2))).unwrap();
    assert_fails(builder.add_value(ty::<Armour>(), defaults()), "needs the field `0`");
    assert!(builder.types().eq([ty::<Knight>(), rank, ty::<Armour>()]));
    let first = world.spawn_built(&mut builder).unwrap();
    assert_eq!(printed(&world, first), ["Rank { n: 1 }", "Armour(2)", "Knight"]);
    assert_eq!(world.table_stats().filter(|table| table.capacity > 0).count(), 1);

    let second = world.spawn_built(builder.add((Knight, Cosmetic))).unwrap();
    assert!(second.is_cosmetic());
    assert_eq!(printed(&world, second), ["Armour(0)", "Knight", "Cosmetic"]);
    world.insert_built(first, builder.add(Armour(5))).unwrap();
    assert_eq!(world.get::<Armour>(first).unwrap().0, 5);
    world.check_invariants();
}

#[test]
fn what_is_replaced_or_refused_is_dropped() {
    let (mut world, mut builder, share) = (World::new(), EntityBuilder::new(), Arc::new(()));
    let [living, dead] = [(); 2].map(|()| world.spawn(()));
    world.despawn(dead).unwrap();
    builder.add(Share(share.clone())).add(Share(share.clone()));
    assert_eq!(Arc::strong_count(&share), 2);
    assert_eq!(world.insert_built(dead, &mut builder), Err(EntityError::Dead(dead)));
    assert_eq!(world.spawn_built(builder.add((Share(share.clone()), ChildOf(dead)))), Err(EntityError::Dead(dead)));
    let cosmetic = builder.add((Share(share.clone()), Cosmetic));
    assert_eq!(world.insert_built(living, cosmetic), Err(EntityError::ChangesRealm(living)));
    world.set_entity_limit(Some(1));
    assert_eq!(world.spawn_built(builder.add(Share(share.clone()))), Err(EntityError::Limit(1)));
    assert_eq!((Arc::strong_count(&share), builder.types().len(), world.len()), (1, 0, 1));
    world.check_invariants();
}

#[test]
fn commands_take_a_builder() {
    let mut app = App::new();
    app.world_mut().set_entity_limit(Some(1));
    app.add_systems(FixedUpdate, |mut commands: Commands| {
        let [mut knight, mut armour] = [(); 2].map(|()| EntityBuilder::new());
        knight.add(Knight);
        armour.add(Armour(4));
        let entity = commands.spawn_built(knight);
        commands.insert_built(entity, armour);
        commands.spawn_built(EntityBuilder::new());
    });
    app.tick();
    assert_eq!(app.world_mut().query_filtered::<&Armour, With<Knight>>().single().unwrap().0, 4);
    assert_eq!(app.world().skipped_commands().latest, Some(EntityError::Limit(1)));
    app.world_mut().check_invariants();
}
