//! Spawning entities whose ids had to be known before the world could be touched, and whose components are
//! known only at run time.

use crate::storage::{Entity, Realm};
use crate::world::busy::BusyGuard;
use crate::world::{Component, Edit, EntityError, World, WorldId};

/// The components that an entity is about to get, in one move.
pub(crate) struct StagedEntity<'a>(&'a mut World, &'a mut Edit);

impl StagedEntity<'_> {
    pub fn add<T: Component>(&mut self, value: T) {
        self.1.insert(self.0, value);
    }
}

/// Ids that have been reserved in one world, and are yet to be spawned. Meanwhile that world refuses a restore.
pub(crate) struct ReservedIds {
    world: WorldId,
    ids: Vec<Entity>,
    _hold: BusyGuard,
}

impl World {
    /// The number of entities that are not cosmetic.
    pub(crate) fn simulation_len(&self) -> usize {
        self.entities.len_of(Realm::Simulation)
    }

    /// The ids of the next `count` simulation entities, if there is room for them beside `staying` others.
    pub(crate) fn next_ids(&self, count: usize, staying: usize) -> Result<Vec<Entity>, EntityError> {
        if count > self.entity_limit.saturating_sub(staying) {
            return Err(EntityError::Limit(self.entity_limit));
        }
        Ok(self.entities.upcoming(Realm::Simulation).take(count).collect())
    }

    pub(crate) fn reserve_ids(&mut self, ids: &[Entity]) -> ReservedIds {
        for &expected in ids {
            assert_eq!(self.entities.reserve_id(Realm::Simulation), expected, "ids were taken meanwhile");
        }
        ReservedIds { world: self.id, ids: ids.to_vec(), _hold: self.deferred.unspawned_ids.hold() }
    }

    pub(crate) fn spawn_reserved(&mut self, reserved: &mut ReservedIds) {
        // In another world, two rows could come to share an id.
        assert!(self.id == reserved.world, "the `World` was replaced while a game was being loaded into it");
        for id in reserved.ids.drain(..) {
            self.spawn_as(Some(id), ()).expect("an empty bundle cannot be refused");
        }
    }

    /// A refusal, which only a required component can cause, counts as a skipped command.
    pub(crate) fn fill(&mut self, entity: Entity, components: impl FnOnce(&mut StagedEntity<'_>)) {
        let stage = |world: &mut Self, edit: &mut Edit| components(&mut StagedEntity(world, edit));
        let outcome = self.locate(entity).and_then(|location| self.edit(entity, location.table, stage));
        self.deferred.skipped.record(outcome);
    }
}
