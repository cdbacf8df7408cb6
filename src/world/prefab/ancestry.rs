//! Finding the nearest entity along a relation that has some component.

use std::any::TypeId;

use super::IsA;
use crate::storage::Entity;
use crate::world::{ColumnReader, Component, Relation, World};

/// Lets a query look beyond its own rows, while other systems are running.
#[derive(Clone, Copy)]
pub struct Ancestry<'w> {
    pub(in crate::world) world: &'w World,
    /// Set while the system is being profiled.
    #[cfg(feature = "kernels")]
    pub(in crate::world) counts: Option<&'w crate::world::QueryCounts>,
}

impl Ancestry<'_> {
    /// # Safety
    /// Nothing may be writing `R`.
    #[inline]
    pub(crate) unsafe fn target<R: Relation>(self, source: Entity) -> Option<Entity> {
        Some(self.world.get::<R>(source)?.pointee())
    }

    /// See [`World::holder`].
    ///
    /// # Safety
    /// Nothing may be writing `R` or `IsA`.
    #[inline]
    pub(crate) unsafe fn holder<T: Component, R: Relation>(self, start: Entity) -> Option<Entity> {
        self.world.holder::<T, R>(start)
    }

    /// The [`holder`](Self::holder), and a reader whose first row is its `T`.
    ///
    /// # Safety
    /// Nothing may be writing `R` or `IsA`.
    #[inline]
    pub(crate) unsafe fn nearest<T: Component, R: Relation>(self, start: Entity) -> Option<(Entity, ColumnReader<T>)> {
        let holder = self.world.holder::<T, R>(start)?;
        let (table, column, row) = self.world.find_column::<T>(holder)?;
        // The reader would fetch the row too, but not for the profiler to see.
        #[cfg(feature = "kernels")]
        if let Some(counts) = self.counts {
            counts.add_download(table.fetch_components(self.world.components.id::<T>().into_iter(), row));
        }
        // SAFETY: the column is `T`'s, and the row is in use.
        Some((holder, unsafe { ColumnReader::new(table, column, row) }))
    }
}

impl World {
    /// The first entity with a `T` on the way from `entity` along `R`. A prefab that one shares its `T` with comes right
    /// after it. It reads no component but `R` and `IsA`.
    #[inline]
    pub(super) fn holder<T: Component, R: Relation>(&self, mut entity: Entity) -> Option<Entity> {
        while !self.has::<T>(entity) {
            if T::SHARED
                && TypeId::of::<R>() != TypeId::of::<IsA>()
                && let Some(prefab) = self.get::<IsA>(entity).and_then(|prefab| self.holder::<T, IsA>(prefab.0))
            {
                return Some(prefab);
            }
            entity = self.get::<R>(entity)?.pointee();
        }
        Some(entity)
    }
}
