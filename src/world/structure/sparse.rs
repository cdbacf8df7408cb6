//! Adding and removing one sparse component, which moves no row. In any other company it goes by an `Edit`.

use std::any::type_name;

use super::edges::SparseEdge;
use super::lifecycle::Departure;
use crate::storage::{ComponentId, Entity, FirstPanic, Location, Now};
use crate::world::bundle::{ValueVisitor, visit_values};
use crate::world::component::{ColumnReader, Tracking};
use crate::world::{Bundle, Component, EntityError, World};

impl World {
    /// [`insert`](Self::insert) for a bundle that is one sparse component.
    #[inline(always)]
    pub(super) fn insert_sparse<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        struct Inserter<'w>(&'w mut World, Entity, Location, Result<(), EntityError>);
        impl ValueVisitor for Inserter<'_> {
            #[inline(always)]
            fn visit<T: Component>(&mut self, value: T) {
                if const { T::SPARSE } {
                    self.3 = self.0.insert_sparse_value(self.1, self.2, value);
                }
            }
        }
        let location = self.locate(entity)?;
        let mut inserter = Inserter(self, entity, location, Ok(()));
        visit_values(bundle, &mut inserter);
        inserter.3
    }

    #[inline(always)]
    fn insert_sparse_value<T: Component>(
        &mut self,
        entity: Entity,
        location: Location,
        value: T,
    ) -> Result<(), EntityError> {
        let SparseEdge { component, is_plain, .. } = self.table_edges.sparse::<T>(&mut self.components);
        let (table, row, Now { tick, version }) = (&mut self.tables[location.table], location.row(), self.now);
        // The edit also makes the column, if this is the first in its table.
        let Some(column) = table.sparse_mut(component).filter(|_| is_plain) else {
            std::hint::cold_path();
            return self.insert_by_edit(entity, location.table, value);
        };
        // SAFETY: the row is in use, and is written below before anything can unwind.
        let replaces = unsafe { column.occupy(row, version) };
        let (table, column) = column.holder_mut();
        if T::Tracking::ON {
            table.set_ticks(column, row..row + 1, tick, !replaces);
        }
        // SAFETY: the column is `T`'s, the row is within it, and the world is borrowed exclusively. An old value is
        // overwritten once it has been taken, so the copy is its only owner.
        let old = unsafe {
            let place = ColumnReader::<T>::new(table, column, row);
            let old = (replaces && std::mem::needs_drop::<T>()).then(|| place.take());
            place.put(0, value);
            old
        };
        drop(old);
        Ok(())
    }

    /// [`remove`](Self::remove) for a sparse component.
    #[inline(always)]
    pub(super) fn remove_sparse<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        let location = self.locate(entity)?;
        let SparseEdge { component, watched, .. } = self.table_edges.sparse::<T>(&mut self.components);
        if watched {
            std::hint::cold_path();
            return self.remove_watched_sparse(entity, location);
        }
        // SAFETY: the id is from `T`'s edge.
        unsafe { self.take_sparse(component, location) }.ok_or(EntityError::Missing(entity, type_name::<T>()))
    }

    #[inline(never)]
    fn remove_watched_sparse<T: Component>(&mut self, entity: Entity, location: Location) -> Result<T, EntityError> {
        let SparseEdge { component, .. } = self.table_edges.sparse::<T>(&mut self.components);
        if !self.tables[location.table].has_at(component, location.row()) {
            return Err(EntityError::Missing(entity, type_name::<T>()));
        }
        let mut panics = FirstPanic::default();
        self.report_departure(entity, location.table, Departure::Removal(component), &mut panics);
        // SAFETY: the id is from `T`'s edge.
        let value = unsafe { self.take_sparse(component, location) }.expect("a hook can remove nothing");
        self.finish_operation(panics);
        Ok(value)
    }

    /// # Safety
    /// `component` must be the id of `T`.
    #[inline(always)]
    unsafe fn take_sparse<T: Component>(&mut self, component: ComponentId, location: Location) -> Option<T> {
        let column = self.tables[location.table].sparse_mut(component)?;
        let had = column.vacate(location.row(), self.now.version);
        let (table, column) = column.holder_mut();
        // SAFETY: the column is `T`'s. The row had a value, which `vacate` has given up.
        had.then(|| unsafe { ColumnReader::<T>::new(table, column, location.row()).take() })
    }
}
