//! Adding components to a living entity, and taking them away.

use std::any::type_name;

use super::component::Reader;
use super::{Bundle, Component, Components, EntityError, World};
use crate::storage::{Entities, Entity, FirstPanic, Location, TableId, Tables, Version};

impl World {
    /// Gives an entity the components of `bundle`, replacing those that it has.
    ///
    /// # Errors
    /// If the entity is not alive, or the bundle has a relation that is refused. It is then dropped.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        let location = self.locate(entity)?;
        let Some(edge) = self.edges.insert::<B>(location.table, &mut self.components, &mut self.tables) else {
            return self.edit(entity, location.table, |world, edit| edit.insert(world, bundle));
        };
        if edge.target != location.table {
            self.tables[edge.target].reserve(1);
        }
        // SAFETY: there is room, and the bundle brings every column that the source lacks.
        unsafe {
            let row = move_entity(&mut self.entities, &mut self.tables, location, edge.target, self.now.version);
            edge.write(bundle, &mut self.tables[edge.target], row, self.now);
        }
        Ok(())
    }

    /// Takes a component from an entity.
    ///
    /// # Errors
    /// If the entity is not alive or has no `T`, or `T` is [`Cosmetic`](crate::Cosmetic).
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        let location = self.locate(entity)?;
        let source = location.table;
        let (component, column) = (self.components.id::<T>())
            .and_then(|id| Some((id, self.tables[source].find(id)?)))
            .ok_or(EntityError::Missing(entity, type_name::<T>()))?;
        if component == Components::COSMETIC {
            return Err(EntityError::ChangesRealm(entity));
        }
        let target = self.edges.remove(source, component, &self.components, &mut self.tables);
        self.tables[target].reserve(1);

        let mut panics = FirstPanic::default();
        if T::HOOKS.any() {
            self.run_remove_hooks(entity, source, |id| id == component, &mut panics);
        }
        self.events.log_removal(entity, |id| id == component);
        // SAFETY: there is room, and the target has no new column. The row's bytes are parked by
        // the move and never dropped, so the copy is the value's only owner.
        let value = unsafe {
            let value = Reader::<T>::new(&self.tables[source], column, location.row()).take();
            let value = std::mem::ManuallyDrop::new(value);
            move_entity(&mut self.entities, &mut self.tables, location, target, self.now.version);
            std::mem::ManuallyDrop::into_inner(value)
        };
        self.conclude(panics);
        Ok(value)
    }
}

/// Moves the entity at `from` to `target`, unless it is there, and returns its row.
///
/// # Safety
/// As for [`Table::move_row`](crate::storage::Table::move_row), if the tables differ.
#[inline]
pub(super) unsafe fn move_entity(
    entities: &mut Entities,
    tables: &mut Tables,
    from: Location,
    target: TableId,
    version: Version,
) -> usize {
    if from.table == target {
        return from.row();
    }
    let [source, destination] = tables.pair_mut(from.table, target);
    let row = destination.len();
    entities.relocate(source.entities()[from.row()], Location::new(target, row));
    // SAFETY: the caller's promise.
    if let Some(moved) = unsafe { source.move_row(from.row(), destination, version) } {
        entities.relocate(moved, from);
    }
    row
}
