//! Spawning entities whose ids had to be known before the world could be touched, and whose components are
//! known only at run time.

use super::{Component, Edit, EntityError, Hold, World};
use crate::storage::{Entity, Realm};

/// The components that an entity is about to get, in one move.
pub(crate) struct Arrivals<'a>(&'a mut World, &'a mut Edit);

impl Arrivals<'_> {
    pub fn add<T: Component>(&mut self, value: T) {
        self.1.insert(self.0, value);
    }
}

impl World {
    /// The ids of the next `count` simulation entities, if there is room for them beside `staying` others.
    pub(crate) fn foresee_ids(&self, count: usize, staying: usize) -> Result<Vec<Entity>, EntityError> {
        if count > self.entity_limit.saturating_sub(staying) {
            return Err(EntityError::Limit(self.entity_limit));
        }
        Ok(self.entities.upcoming(Realm::Simulation).take(count).collect())
    }

    /// The result must be kept until they have been spawned.
    pub(crate) fn reserve_foreseen(&mut self, ids: &[Entity]) -> Hold {
        for &foreseen in ids {
            assert_eq!(self.entities.reserve_id(Realm::Simulation), foreseen, "ids were taken meanwhile");
        }
        self.deferred.ids_in_hand.hold()
    }

    pub(crate) fn spawn_reserved(&mut self, ids: &[Entity]) {
        for &id in ids {
            self.spawn_as(Some(id), ()).expect("an empty bundle cannot be refused");
        }
    }

    /// A refusal, which only a required component can cause, counts as a skipped command.
    pub(crate) fn fill(&mut self, entity: Entity, components: impl FnOnce(&mut Arrivals<'_>)) {
        let stage = |world: &mut Self, edit: &mut Edit| components(&mut Arrivals(world, edit));
        let outcome = self.locate(entity).and_then(|location| self.edit(entity, location.table, stage));
        self.deferred.skipped.record(outcome);
    }
}
