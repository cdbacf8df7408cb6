//! Observers and one-shot systems, through the public API.

mod events;
mod failures;
mod lifecycle;
mod model;
mod one_shots;
mod rollback;
#[cfg(feature = "serde")]
mod saves;
#[path = "../world/support.rs"]
#[expect(dead_code, reason = "it serves the tests of the world too")]
mod support;
mod together;

use stoa::prelude::*;

#[derive(Resource, Default)]
#[resource(transient)]
struct Log(Vec<String>);

#[derive(Event)]
struct Ping;

#[derive(EntityEvent)]
struct Poke(Entity);

/// An observer that writes this to the log.
fn says<E: stoa::EventPattern>(text: &'static str) -> impl FnMut(On<E>, ResMut<Log>) + Send + 'static {
    move |_, mut log| log.0.push(text.into())
}

fn world() -> World {
    let mut world = World::new();
    world.init_resource::<Log>();
    world
}

/// Empties the log.
fn heard(world: &mut World) -> String {
    std::mem::take(&mut world.resource_mut::<Log>().0).join(", ")
}

/// Queues commands from a one-shot system, and applies them.
fn with_commands<R: 'static>(world: &mut World, queue: impl FnOnce(&mut Commands) -> R + Send + 'static) -> R {
    let mut queue = Some(queue);
    world.run_system_once(move |mut commands: Commands| queue.take().unwrap()(&mut commands)).unwrap()
}
