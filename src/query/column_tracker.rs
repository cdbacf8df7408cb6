//! Tells a copy that is kept outside the world which blocks of a column have changed.

use std::marker::PhantomData;

use super::{QueryFilter, With};
use crate::storage::{Entity, TableId, Version, runs_of_blocks};
use crate::world::{Component, FieldRef, World, WorldId};

/// Reports what has changed in one field of a component, so that a renderer of your own uploads only that.
///
/// Entities with the same components share a *table*, in which the field is a column with a row for each. Keep an array
/// for each table, and apply every [`ColumnChange`] to it.
///
/// ```
/// # use stoa::prelude::*;
/// use std::collections::BTreeMap;
/// use stoa::{ColumnTracker, field};
///
/// #[derive(Component)]
/// struct Body { at: Vec2 }
///
/// let mut world = World::new();
/// world.spawn(Body { at: Vec2::X });
///
/// let mut positions = ColumnTracker::new(field!(Body, at));
/// let mut buffers = BTreeMap::<usize, Vec<Vec2>>::new();
/// positions.read(&mut world, |change| {
///     let buffer = buffers.entry(change.table).or_default();
///     buffer.resize(change.table_len, Vec2::ZERO);
///     buffer[change.first_row..][..change.values.len()].copy_from_slice(change.values);
/// });
/// assert!(buffers.values().eq([&[Vec2::X]]));
/// positions.read(&mut world, |_| unreachable!("nothing has changed"));
/// ```
pub struct ColumnTracker<T, V, F = ()> {
    field: FieldRef<T, V>,
    /// The world that was last read, and how far.
    seen: Option<(WorldId, Version)>,
    /// By table, the length that was last reported.
    lengths: Vec<usize>,
    /// By table, those that the filter matches now.
    tables: Vec<Option<TableId>>,
    /// The values of a field that is not stored as an array.
    gathered: Vec<V>,
    filter: PhantomData<fn() -> F>,
}

opaque_debug!(ColumnTracker<T, V, F> where T, V, F);

/// Neighbouring rows of one table that may have changed. If the table has only become shorter, there may be none.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColumnChange<'a, V> {
    /// A small number that names the table, for every tracker of this world. It may differ from run to run.
    pub table: usize,
    /// How many rows the table has now.
    pub table_len: usize,
    /// The row of the first value.
    pub first_row: usize,
    /// The field in each of the rows. `bytemuck::cast_slice` gives their bytes.
    pub values: &'a [V],
    /// The entity in each of the rows.
    pub entities: &'a [Entity],
}

impl<T: Component, V: Copy + 'static> ColumnTracker<T, V> {
    /// Tracks a field, which [`field!`](crate::field) names. The component cannot be sparse.
    pub fn new(field: FieldRef<T, V>) -> Self {
        Self::with_filter(field)
    }

    /// Tracks only the tables that pass `F`, which cannot be a filter that tests rows, such as `Changed`.
    pub fn filter<F: QueryFilter + 'static>(self) -> ColumnTracker<T, V, F> {
        ColumnTracker::with_filter(self.field)
    }
}

/// Tracks the whole component.
impl<T: Component + Copy> Default for ColumnTracker<T, T> {
    fn default() -> Self {
        Self::new(FieldRef::new(0, |component| *component))
    }
}

impl<T: Component, V: Copy + 'static, F: QueryFilter + 'static> ColumnTracker<T, V, F> {
    fn with_filter(field: FieldRef<T, V>) -> Self {
        const { assert!(!T::SPARSE, "a sparse component has no column to track") };
        const { assert!(!F::PER_ROW, "a tracker can filter only whole tables") };
        Self { field, seen: None, lengths: Vec::new(), tables: Vec::new(), gathered: Vec::new(), filter: PhantomData }
    }

    /// Calls `each` for all that has changed since the last call. The first call on a world reports every row.
    ///
    /// Rows are reported in whole blocks of [`BLOCK_ROWS`](crate::BLOCK_ROWS), so some may be as they were.
    pub fn read(&mut self, world: &mut World, mut each: impl FnMut(ColumnChange<'_, V>)) {
        self.seen = self.seen.filter(|&(id, _)| id == world.id());
        let since = self.seen.map_or(Version::default(), |(_, version)| version);
        self.lengths.resize(self.lengths.len().max(world.tables().len()), 0);
        self.tables.clear();
        self.tables.resize(self.lengths.len(), None);
        world.matching_tables::<(With<T>, F)>().for_each(|(id, _)| self.tables[id.index()] = Some(id));
        let now = world.close_version();

        for (table, (&id, reported_len)) in self.tables.iter().zip(&mut self.lengths).enumerate() {
            let entities = id.map_or(&[][..], |id| world.tables()[id].entities());
            let resize = ColumnChange { table, table_len: entities.len(), first_row: 0, values: &[], entities: &[] };
            if let Some(column) = id.and_then(|id| self.field.in_table(world, id)) {
                for rows in runs_of_blocks(entities.len(), |row| column.version(row) > since) {
                    let values = column.as_slice().map(|lane| &lane[rows.clone()]).unwrap_or_else(|| {
                        self.gathered.clear();
                        self.gathered.extend(column.values(rows.clone()));
                        &self.gathered
                    });
                    each(ColumnChange { first_row: rows.start, values, entities: &entities[rows], ..resize });
                    *reported_len = entities.len();
                }
            }
            if *reported_len != entities.len() {
                each(resize);
                *reported_len = entities.len();
            }
        }
        self.seen = Some((world.id(), now));
    }
}
