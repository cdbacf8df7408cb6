//! Reading one field of a component out of a table, for copies that are kept outside the world.

use std::any::TypeId;

use super::{ColumnReader, Component, Layout, World};
use crate::storage::{ColumnIndex, Table, TableId, Version};

/// Names a field of type `V` in the component `T`. [`field!`](crate::field) makes it.
pub struct FieldRef<T, V> {
    offset: usize,
    read: fn(&T) -> V,
}

opaque_debug!(FieldRef<T, V> where T, V);

impl<T, V> Clone for FieldRef<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, V> Copy for FieldRef<T, V> {}

/// Names a field of a component, for a layer or a [`ColumnTracker`](crate::ColumnTracker): `field!(Body, x)`.
#[macro_export]
macro_rules! field {
    ($component:ty, $($field:tt)+) => {
        $crate::FieldRef::<$component, _>::new(::core::mem::offset_of!($component, $($field)+), |component| component.$($field)+)
    };
}

impl<T: Component, V: Copy + 'static> FieldRef<T, V> {
    #[doc(hidden)]
    pub const fn new(offset: usize, read: fn(&T) -> V) -> Self {
        Self { offset, read }
    }

    #[cfg(feature = "kernels")]
    #[inline(always)]
    pub(crate) fn read(self, component: &T) -> V {
        (self.read)(component)
    }

    #[cfg(feature = "kernels")]
    pub(crate) fn offset(self) -> usize {
        self.offset
    }

    /// The component, the lane of it that holds the field, and the field's offset in an item of that lane.
    #[cfg(feature = "kernels")]
    pub(crate) fn lane_item(&self, world: &World) -> Option<(crate::storage::ComponentId, usize, usize)> {
        let (lane, offset) = T::Layout::FIELDS.iter().enumerate().find_map(|(lane, field)| {
            let offset = self.offset.checked_sub(field.offset)?;
            (offset + size_of::<V>() <= field.layout.size()).then_some((lane, offset))
        })?;
        Some((world.components.id::<T>()?, lane, offset))
    }

    pub(crate) fn in_table<'w>(&self, world: &'w World, table: TableId) -> Option<FieldColumn<'w, T, V>> {
        let table = &world.tables[table];
        let own_lane = T::Layout::FIELDS
            .iter()
            .position(|field| (field.offset, field.type_id) == (self.offset, TypeId::of::<V>()));
        Some(FieldColumn { table, column: table.find_any(world.components.id::<T>()?)?, own_lane, read: self.read })
    }
}

/// One field of one table. It comes from a `&World`, so nothing is writing it.
pub(crate) struct FieldColumn<'w, T, V> {
    table: &'w Table,
    column: ColumnIndex,
    /// Which of the column's lanes holds this field and nothing else.
    own_lane: Option<usize>,
    read: fn(&T) -> V,
}

impl<'w, T: Component, V> FieldColumn<'w, T, V> {
    /// The last version at which the field may have changed in the block of `row`.
    pub fn version(&self, row: usize) -> Version {
        let holder = self.table.holder(self.column);
        let mut lanes = holder.written_at(self.column, row);
        let written = if let Some(lane) = self.own_lane { lanes.nth(lane) } else { lanes.max() };
        self.table.moved_at(row).max(holder.moved_at(row)).max(written.unwrap_or_default())
    }

    /// Whether a row that is in use has the field, which it may not if the component is sparse.
    #[cfg(feature = "render-core")]
    #[inline]
    pub fn is_at(&self, row: usize) -> bool {
        !T::SPARSE || self.table.presence(self.column, row) & 1 != 0
    }

    /// The field of every row, if it is stored as an array.
    pub fn as_slice(&self) -> Option<&'w [V]> {
        if T::SPARSE {
            return None;
        }
        let own_lane = self.own_lane?;
        self.table.fetch_fields(self.column, own_lane..own_lane + 1);
        // SAFETY: the column is this table's and of `T`, so it has a lane for each of `T`'s fields.
        let lane = unsafe { &self.table.lanes_unchecked(self.column, T::Layout::FIELDS.len())[own_lane] };
        // SAFETY: the lane's items are `V`s by their type id, and the first `len` are initialised.
        Some(unsafe { std::slice::from_raw_parts(lane.data().cast().as_ptr(), self.table.len()) })
    }

    /// The field of each of `rows`, however it is stored.
    ///
    /// # Panics
    /// If one lacks it.
    pub fn values<R: Iterator<Item = usize>>(&self, rows: R) -> impl Iterator<Item = V> + use<'w, T, V, R> {
        let Self { table, column, read, .. } = *self;
        // SAFETY: the column is of `T`.
        let reader = unsafe { ColumnReader::<T>::of_all_rows(table, column) };
        rows.map(move |row| {
            assert!(row < table.len() && (!T::SPARSE || table.presence(column, row) & 1 != 0));
            // SAFETY: the row has a value, and nothing is writing it.
            read(&*unsafe { reader.get(row) })
        })
    }
}

#[cfg(feature = "render-core")]
impl<'w, T: Component<Layout = super::Whole>, V> FieldColumn<'w, T, V> {
    /// The whole component of every row.
    pub fn components(&self) -> &'w [T] {
        const { assert!(!T::SPARSE, "a sparse column has gaps") };
        // SAFETY: the column is of `T` and is not sparse, so every row in use has a value, and nothing is writing it.
        unsafe { ColumnReader::<T>::of_all_rows(self.table, self.column).lanes(self.table.len()) }
    }
}
