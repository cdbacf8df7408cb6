//! What the rest of the crate may do to a world, beyond the public API.
//!
//! The fields of `World` are private to this folder, and nothing here lends its tables, entities or registry mutably.
//! So whatever could break an invariant of storage is either out of reach or an `unsafe fn`.

use super::resource::Resources;
use super::{Component, Components, EntityError, Pace, World, WorldId};
use crate::storage::{ComponentId, Entity, Location, Now, TableId, Tables};
use crate::tasks::Workers;

impl World {
    #[inline]
    pub(crate) fn id(&self) -> WorldId {
        self.id
    }

    /// Makes this another world to all that has been cached for it elsewhere.
    pub(crate) fn renew_id(&mut self) -> WorldId {
        self.id = WorldId::unique();
        self.id
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    #[inline]
    pub(crate) fn components(&self) -> &Components {
        &self.components
    }

    #[inline]
    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }

    pub(crate) fn register_component<T: Component>(&mut self) -> ComponentId {
        self.components.register::<T>()
    }

    /// # Panics
    /// If it was defined in another world, and this one has a different component of that name.
    pub(crate) fn register_component_type(&mut self, ty: super::ComponentType) -> ComponentId {
        self.components.register_type(ty).unwrap_or_else(|error| panic!("{error}"))
    }

    #[inline]
    pub(crate) fn now(&self) -> Now {
        self.now
    }

    #[inline]
    pub(crate) fn advance_tick(&mut self, steps: usize) {
        self.now.tick = self.now.tick.plus(steps);
    }

    /// Returns a version that covers every write so far, and that every later write will be above.
    #[inline]
    pub(crate) fn close_version(&mut self) -> crate::storage::Version {
        let closed = self.now.version;
        self.now.version.0 += 1;
        closed
    }

    /// All that has been fetched from a device so far.
    pub(crate) fn downloaded_bytes(&self) -> u64 {
        cfg_select! {
            feature = "kernels" => self.tables.downloaded_bytes(),
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn pace(&self) -> Pace {
        self.pace
    }

    pub(crate) fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }

    #[inline]
    pub(crate) fn workers(&self) -> &Workers {
        &self.workers
    }

    pub(crate) fn set_workers(&mut self, workers: Workers) {
        self.workers = workers;
    }

    pub(crate) fn set_loop_order(&mut self, order: crate::tasks::LoopOrder) {
        self.workers.loop_order = order;
    }

    /// Stores what culling has found: a bit for each row of the table, 64 to a word.
    #[cfg(feature = "render-core")]
    pub(crate) fn set_in_view(&mut self, table: TableId, words: &[u64]) {
        self.tables[table].set_in_view(words);
    }

    #[inline]
    pub(crate) fn locate(&self, entity: Entity) -> Result<Location, EntityError> {
        self.entities.locate(entity).ok_or(EntityError::Dead(entity))
    }

    /// Lends out an empty list whose memory is reused.
    pub(crate) fn with_entity_list<R>(&mut self, scope: impl FnOnce(&mut Self, &mut Vec<Entity>) -> R) -> R {
        let mut list = self.buffers.lists.pop().unwrap_or_default();
        let result = scope(self, &mut list);
        list.clear();
        self.buffers.lists.push(list);
        result
    }

    /// Lends out an empty list of tables, each with a number of rows, whose memory is reused.
    pub(crate) fn with_table_list(&mut self, scope: impl FnOnce(&mut Self, &mut Vec<(TableId, usize)>)) {
        let mut list = std::mem::take(&mut self.buffers.tables);
        scope(self, &mut list);
        list.clear();
        self.buffers.tables = list;
    }
}
