//! The commands that take an [`EntityBuilder`].

use super::{BlockCommands, Commands};
use crate::storage::Entity;
use crate::world::EntityBuilder;

impl Commands<'_> {
    /// Queues [`World::spawn_built`](crate::World::spawn_built). The id is good for other commands at once, and alive
    /// after the flush.
    pub fn spawn_built(&mut self, mut builder: EntityBuilder) -> Entity {
        let entity = self.reserve_id(builder.realm());
        self.queue.attempt(move |world| {
            world.check_room_for(entity).and_then(|()| world.spawn_built_as(entity, &mut builder))
        });
        entity
    }

    /// Queues [`World::insert_built`](crate::World::insert_built).
    pub fn insert_built(&mut self, entity: Entity, mut builder: EntityBuilder) {
        self.queue.attempt(move |world| world.insert_built(entity, &mut builder));
    }
}

impl BlockCommands<'_> {
    /// Queues [`World::spawn_built`](crate::World::spawn_built).
    pub fn spawn_built(&mut self, mut builder: EntityBuilder) {
        self.queue.attempt(move |world| world.spawn_built(&mut builder).map(drop));
    }

    /// Queues [`World::insert_built`](crate::World::insert_built).
    pub fn insert_built(&mut self, entity: Entity, mut builder: EntityBuilder) {
        self.queue.attempt(move |world| world.insert_built(entity, &mut builder));
    }
}
