//! What a field was when the latest tick began.
//!
//! The blocks that have changed are copied before each tick, along with their entities. A block
//! whose rows have not moved is then uploaded as it is. In any other, each entity is looked up.
//! So is each that has a sparse component, whose values are all copied before each tick.

use std::ops::Range;

use super::attribute::Attribute;
use super::binding::FieldSource;
use super::history::RowHistory;
use crate::gpu::pieces;
use crate::storage::{BLOCK_ROWS, Entity, LocalMap, TableId, Version, runs_of_blocks};
use crate::world::{Component, FieldRef, World};

pub struct Previous<T, V: Attribute> {
    field: FieldRef<T, V>,
    /// By the table's index.
    tables: Vec<TableCopy<V::OnGpu>>,
    rows: RowHistory,
    /// In place of those two if `T` is sparse, with when it was taken.
    sparse: (LocalMap<Entity, V::OnGpu>, Version),
}

struct TableCopy<V> {
    values: Vec<V>,
    /// When each block was last copied.
    blocks: Vec<Version>,
}

impl<T: Component, V: Attribute> Previous<T, V> {
    pub fn new(field: FieldRef<T, V>) -> Self {
        Self { field, tables: Vec::new(), rows: Default::default(), sparse: Default::default() }
    }

    /// The copy of a table, if the block of `row` still has the rows that it had.
    fn unmoved(&self, world: &World, table: TableId, row: usize) -> Option<&TableCopy<V::OnGpu>> {
        self.tables.get(table.index()).filter(|_| self.rows.is_unmoved(world, table, row))
    }

    fn look_up(&self, entity: Entity) -> Option<V::OnGpu> {
        if T::SPARSE {
            return self.sparse.0.get(&entity).copied();
        }
        self.rows.locate(entity).map(|location| self.tables[location.table.index()].values[location.row()])
    }

    /// A new `version` starts a tick.
    fn copy_sparse(&mut self, world: &World, table: TableId, version: Version) {
        let (values, taken) = &mut self.sparse;
        if std::mem::replace(taken, version) != version {
            values.clear();
        }
        let Some(column) = self.field.in_table(world, table) else { return };
        let entities = world.tables()[table].entities();
        let rows = || (0..entities.len()).filter(|&row| column.is_at(row));
        values.extend(rows().zip(column.values(rows())).map(|(row, value)| (entities[row], V::OnGpu::from(value))));
    }

    /// An entity that is new to the layer has no previous value, and gets its current one.
    fn write(
        &self,
        world: &World,
        table: TableId,
        rows: impl Iterator<Item = usize> + Clone,
        out: &mut [u8],
        stride: usize,
    ) {
        let present = self.field.in_table(world, table).expect("the field is in the table").values(rows.clone());
        for ((row, present), slot) in rows.zip(present).zip(out.chunks_mut(stride)) {
            let past = match self.unmoved(world, table, row) {
                Some(copy) => Some(copy.values[row]),
                None => self.look_up(world.tables()[table].entities()[row]),
            };
            slot[..size_of::<V::OnGpu>()].copy_from_slice(bytemuck::bytes_of(&past.unwrap_or(present.into())));
        }
    }
}

impl<T: Component, V: Attribute> FieldSource for Previous<T, V> {
    fn is_in(&self, world: &World, table: TableId) -> bool {
        self.field.is_in(world, table)
    }

    fn is_sparse(&self) -> bool {
        T::SPARSE
    }

    fn is_at(&self, world: &World, table: TableId, row: usize) -> bool {
        self.field.is_at(world, table, row)
    }

    fn changes(&self, world: &World, table: TableId, since: Version, each: &mut dyn FnMut(Range<usize>)) {
        let column = self.field.in_table(world, table).expect("the field is in the table");
        let taken = self.rows.taken(table).unwrap_or(self.sparse.1);
        let version = |row| match self.unmoved(world, table, row) {
            Some(copy) => copy.blocks[row / BLOCK_ROWS],
            None => column.version(row).max(taken),
        };
        runs_of_blocks(world.tables()[table].len(), |row| version(row) > since).for_each(each);
    }

    fn bytes<'a>(&'a self, world: &'a World, table: TableId, rows: Range<usize>, scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let mut blocks = (rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS)).map(|block| block * BLOCK_ROWS);
        if blocks.all(|row| self.unmoved(world, table, row).is_some()) {
            return bytemuck::cast_slice(&self.tables[table.index()].values[rows]);
        }
        scratch.resize(rows.len() * size_of::<V::OnGpu>(), 0);
        self.write(world, table, rows, scratch, size_of::<V::OnGpu>());
        scratch
    }

    fn gather(&self, world: &World, table: TableId, rows: &[u32], out: &mut [u8], stride: usize) {
        self.write(world, table, rows.iter().map(|&row| row as usize), out, stride);
    }

    #[cfg(feature = "kernels")]
    fn on_device(&self, world: &World) -> Option<super::DeviceField> {
        self.field.on_device(world)
    }

    fn reads_previous_tick(&self) -> bool {
        true
    }

    fn before_tick(&mut self, world: &World, id: TableId, version: Version) {
        if T::SPARSE {
            return self.copy_sparse(world, id, version);
        }
        while self.tables.len() <= id.index() {
            self.tables.push(TableCopy { values: Vec::new(), blocks: Vec::new() });
        }
        let (table, copy) = (&world.tables()[id], &mut self.tables[id.index()]);
        let column = self.field.in_table(world, id).expect("the field is in the table");
        let since = self.rows.record(world, id, version);
        copy.values.resize(table.len(), bytemuck::Zeroable::zeroed());
        copy.blocks.resize(table.len().div_ceil(BLOCK_ROWS), version);

        for rows in pieces(0..table.len(), BLOCK_ROWS).filter(|rows| column.version(rows.start) > since) {
            copy.blocks[rows.start / BLOCK_ROWS] = version;
            let values = &mut copy.values[rows.clone()];
            match column.as_slice().and_then(V::unconverted) {
                Some(lane) => values.copy_from_slice(&lane[rows.clone()]),
                None => values.iter_mut().zip(column.values(rows.clone())).for_each(|(to, from)| *to = from.into()),
            }
        }
    }

    fn duplicate(&self) -> Box<dyn FieldSource> {
        Box::new(Self::new(self.field))
    }
}

/// Checks how far a thing may move from its previous position, and still be blended with that.
#[track_caller]
pub fn assert_snap_distance(snap_distance: f32) {
    assert!(snap_distance >= 0.0, "a snap distance must be at least 0, not {snap_distance}");
}
