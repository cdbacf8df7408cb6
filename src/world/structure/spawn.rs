//! Spawning and despawning entities.

use super::edges::InsertEdge;
use crate::storage::{Entities, Entity, FirstPanic, Location, Now, Realm, Table, TableId};
use crate::world::bundle::realm_of;
use crate::world::{Bundle, EntityError, World};

impl World {
    /// Makes an entity with the components of `bundle`.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// let mut world = World::new();
    /// let hero = world.spawn((Player, Health(10)));
    /// assert!(world.has::<Player>(hero));
    /// ```
    ///
    /// # Panics
    /// If the bundle holds a component twice, or where [`try_spawn`](Self::try_spawn) gives an error.
    #[inline]
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        match self.try_spawn(bundle) {
            Ok(entity) => entity,
            Err(error) => spawn_failed(error),
        }
    }

    /// Makes an entity with the components of `bundle`, if it can.
    ///
    /// # Errors
    /// If the world is at its [limit](Self::set_entity_limit), or the bundle has a relation whose
    /// target is dead, or is cosmetic when the new entity is not.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    #[inline]
    pub fn try_spawn<B: Bundle>(&mut self, bundle: B) -> Result<Entity, EntityError> {
        self.check_limit(realm_of::<B>(), 1)?;
        self.spawn_as(None, bundle)
    }

    /// Makes an entity of each bundle, and returns them in order.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Health(u32);
    /// let mut world = World::new();
    /// let crowd = world.spawn_batch((1..=100).map(Health)).to_vec();
    /// assert_eq!(world.get::<Health>(crowd[99]), Some(&Health(100)));
    /// ```
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn) does. The entities made before the panic stay.
    #[track_caller]
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> &[Entity] {
        let (mut bundles, realm, now) = (bundles.into_iter(), realm_of::<B>(), self.now);
        let mut room = self.room(realm);
        let Some(edge) = self.table_edges.insert::<B>(TableId::NONE, &mut self.components, &mut self.tables) else {
            let mut spawned = std::mem::take(&mut self.buffers.spawned);
            spawned.clear();
            spawned.extend(bundles.map(|bundle| self.spawn(bundle)));
            self.buffers.spawned = spawned;
            return &self.buffers.spawned;
        };

        let table = self.tables.receiving(edge.target);
        let first = table.len();
        table.reserve(bundles.size_hint().0.min(room));
        loop {
            let spare = room.min(table.capacity() - table.len());
            let mut panics = FirstPanic::default();
            // SAFETY: there are so many spare rows.
            let count = unsafe { edge.write_spare(bundles.by_ref().take(spare), table, now.tick, &mut panics) };
            // SAFETY: the table is the edge's target, of the bundle's realm, and a bundle is all of its columns.
            unsafe { table.populate(edge.target, count, &mut self.entities, realm, now.version) };
            panics.resume();

            // The table grows only for a bundle that is known to exist.
            let Some(bundle) = (count == spare).then(|| bundles.next()).flatten() else {
                return &table.entities()[first..];
            };
            if count == room {
                spawn_failed(EntityError::Limit(self.entity_limit));
            }
            room -= count + 1;
            let entity = self.entities.reserve_id(realm);
            // SAFETY: the edge is for spawning a `B` in that table.
            unsafe { spawn_along(edge, table, &mut self.entities, entity, bundle, now) };
        }
    }

    /// Makes room for `additional` entities with the components of `B`, so that spawning and
    /// despawning them allocates nothing.
    ///
    /// # Panics
    /// If `B` holds a component twice, or the total would pass 2^31.
    pub fn reserve<B: Bundle>(&mut self, additional: usize) {
        let table = super::edges::table_for::<B>(&mut self.components, &mut self.tables, self.now.version);
        self.tables.receiving(table).reserve(additional);
        self.entities.reserve(realm_of::<B>(), additional);
    }

    /// Caps the number of entities, or with `None` lifts the cap.
    ///
    /// Cosmetic entities are counted apart, against the same cap, so that they can never crowd out
    /// the simulation. A spawn command past the cap is [skipped](Self::skipped_commands).
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut world = World::new();
    /// world.set_entity_limit(Some(1));
    /// world.spawn(());
    /// assert_eq!(world.try_spawn(()), Err(EntityError::Limit(1)));
    /// ```
    pub fn set_entity_limit(&mut self, limit: Option<usize>) {
        self.entity_limit = limit.unwrap_or(usize::MAX);
    }

    /// Ends an entity and its descendants. The last row of its table takes its place.
    ///
    /// # Errors
    /// If it is not alive.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), EntityError> {
        let location = self.locate(entity)?;
        let mut panics = FirstPanic::default();
        if self.despawns_are_watched(location.table) {
            self.tables[location.table].reclaim_for_removal(location.row());
            self.report_despawn(entity, location.table, &mut panics);
        }
        self.entities.free(entity);
        let table = &mut self.tables[location.table];
        if let Some(moved) = table.swap_remove(location.row(), self.now.version) {
            self.entities.set_row(moved, location.row());
        }
        // SAFETY: `swap_remove` just left the whole row in the first spare one.
        unsafe { table.drop_spare(1, |_| true, &mut panics) };
        self.finish_operation(panics);
        Ok(())
    }

    /// Spawns under an id that is reserved already, or else a new one. The limit is not checked.
    #[inline]
    pub(in crate::world) fn spawn_as<B: Bundle>(
        &mut self,
        reserved: Option<Entity>,
        bundle: B,
    ) -> Result<Entity, EntityError> {
        let edge = self.table_edges.insert::<B>(TableId::NONE, &mut self.components, &mut self.tables);
        let entity = reserved.unwrap_or_else(|| self.entities.reserve_id(realm_of::<B>()));
        let Some(edge) = edge else {
            return self.insert_by_edit(entity, TableId::NONE, bundle).map(|()| entity);
        };
        // SAFETY: the edge is for spawning a `B` in that table.
        unsafe { spawn_along(edge, self.tables.receiving(edge.target), &mut self.entities, entity, bundle, self.now) };
        Ok(entity)
    }

    #[inline]
    pub(in crate::world) fn check_limit(&self, realm: Realm, additional: usize) -> Result<(), EntityError> {
        if additional <= self.room(realm) { Ok(()) } else { Err(EntityError::Limit(self.entity_limit)) }
    }

    #[inline]
    fn room(&self, realm: Realm) -> usize {
        self.entity_limit.saturating_sub(self.entities.len_of(realm))
    }
}

/// # Safety
/// `edge` must be for `B` from no table, and `table` its target.
#[inline(always)]
pub(super) unsafe fn spawn_along<B: Bundle>(
    edge: &InsertEdge,
    table: &mut Table,
    entities: &mut Entities,
    reserved: Entity,
    bundle: B,
    now: Now,
) {
    table.reserve(1);
    let row = table.len();
    // SAFETY: there is a spare row, and the bundle is all of its columns.
    unsafe {
        edge.write(bundle, table, row, now);
        table.push(reserved, now.version);
    }
    entities.activate(reserved, Location::new(edge.target, row));
}

#[cold]
#[track_caller]
fn spawn_failed(error: EntityError) -> ! {
    panic!("cannot spawn: {error}; use `try_spawn` to handle this");
}
