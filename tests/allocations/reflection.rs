use stoa::prelude::*;
use stoa::{ComponentDescriptor, ComponentType, DynamicQuery, EntityBuilder, Reflect, Value};

use crate::assert_steady;
use crate::meter::Meter;

#[derive(Component, Reflect, Clone, Copy)]
#[component(soa)]
struct Body {
    at: Vec2,
}

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(key(ordered))]
struct Deadline(u64);

#[test]
fn a_script_that_churns_allocates_nothing() {
    let (meter, mut app) = (Meter::start(), App::new());
    let age = app.world_mut().define_component(ComponentDescriptor::new("Age").field("ticks", 0_u32)).unwrap();
    let (body, newborn) = (ComponentType::of::<Body>(), Value::from_fields([("ticks", 1.into())]));
    let (mut builder, mut aged, mut snapshot) =
        (EntityBuilder::new(), DynamicQuery::new().with(age), app.snapshot().unwrap());
    let mut frame = || {
        let world = app.world_mut();
        let entity = world.spawn_built(builder.add(Body { at: Vec2::ZERO })).unwrap();
        world.insert_value(entity, age, &newborn).unwrap();
        aged.for_each(world, |world, entity| {
            let ticks = world.reflect(entity, age).unwrap().get("ticks").unwrap().to_value().to::<u32>().unwrap();
            world.set_field(entity, age, "ticks", ticks + 1).unwrap();
            world.set_field(entity, body, "at.x", ticks).unwrap();
            assert_eq!(world.inspect_entity(entity).unwrap().count(), 2);
            if ticks == 5 {
                world.take::<(Body,)>(entity).unwrap();
                world.despawn(entity).unwrap();
            }
        });
        app.snapshot_into(&mut snapshot).unwrap();
    };
    (0..30).for_each(|_| frame());
    assert_eq!(meter.allocations_in(|| (0..100).for_each(|_| frame())), 0);
}

#[test]
fn an_ordered_key_that_churns_allocates_nothing() {
    assert_steady(|app| {
        app.world_mut().spawn_batch((0..1000).map(Deadline));
        let postpone = |deadlines: stoa::Lookup<Deadline>, random: Res<Random>, mut commands: Commands| {
            for (entity, deadline) in deadlines.range(..).take(100) {
                commands.insert(entity, Deadline(deadline.0 + random.of(entity).bits() % 1_000_000_000));
            }
        };
        app.add_systems(FixedUpdate, postpone);
    });
}
