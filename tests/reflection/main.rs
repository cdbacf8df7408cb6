//! Reflection, and all else that is decided at run time: defined components, dynamic queries and entity builders.

mod builder;
mod defined;
#[cfg(feature = "serde")]
mod files;
mod model;
mod queries;
mod reading;
mod writing;

use stoa::prelude::*;
use stoa::{ComponentType, Value};

fn ty<T: Component>() -> ComponentType {
    ComponentType::of::<T>()
}

fn read(world: &World, entity: Entity, ty: ComponentType, path: &str) -> Value {
    world.reflect(entity, ty).unwrap().get(path).unwrap().to_value()
}

/// Every component of an entity, as `Debug` prints it.
fn printed(world: &World, entity: Entity) -> Vec<String> {
    world.inspect_entity(entity).unwrap().map(|(_, value)| format!("{value:?}")).collect()
}

fn defaults() -> Value {
    Value::from_fields([])
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, impl ToString>, expected: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(expected), "`{message}` should contain `{expected}`");
}
