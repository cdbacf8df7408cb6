//! Reflection reads and writes fields by name, and adds types of component while the program runs.

use stoa::prelude::*;
use stoa::{ComponentDescriptor, DynamicQuery, Reflect, ReflectError, Value};

/// Any component can be read. `Reflect` lets this one be written too.
#[derive(Component, Reflect)]
struct Body {
    at: Vec2,
    mass: f32,
}

pub fn main() -> Result<(), ReflectError> {
    let mut world = World::new();
    let [balloon, anvil] = [0.1, 50.0].map(|mass| world.spawn(Body { at: Vec2::ZERO, mass }));

    // From here on, only text names a type or a field, as in a script.
    let body = world.component_type("Body")?;
    let lift = world.define_component(ComponentDescriptor::new("Lift").field("speed", 1.0_f32))?;
    world.insert_value(balloon, lift, &Value::from_fields([("speed", 3.into())]))?;

    DynamicQuery::new().with(body).with(lift).try_for_each(&mut world, |world, entity| {
        let read = |ty, path| world.reflect(entity, ty)?.get(path)?.to_value().to::<f32>();
        let height = read(body, "at.y")? + read(lift, "speed")?;
        world.set_field(entity, body, "at.y", height)
    })?;

    for entity in [balloon, anvil] {
        for (_, component) in world.inspect_entity(entity)? {
            println!("{entity}: {component:?}");
        }
    }
    assert_eq!([balloon, anvil].map(|entity| world.get::<Body>(entity).unwrap().at.y), [3.0, 0.0]);
    Ok(())
}
