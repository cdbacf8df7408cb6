//! A bound field, with its types erased.

use std::ops::Range;

use super::attribute::{Attribute, AttributeFormat};
use crate::storage::{TableId, Version, runs_of_blocks};
use crate::world::{Component, FieldRef, World};

#[derive(Clone)]
pub struct FieldBinding {
    pub name: String,
    pub format: AttributeFormat,
    pub source: Box<dyn FieldSource>,
}

impl FieldBinding {
    /// The bytes of one value on the GPU: a multiple of 4.
    pub fn width(&self) -> usize {
        self.format.vertex.size() as usize
    }
}

/// Where a field is in a column that kernels keep on the GPU.
#[cfg(feature = "kernels")]
pub struct DeviceField {
    pub lane: crate::kernel::LaneKey,
    /// Its part of each of the lane's items.
    pub bytes: Range<usize>,
}

/// A value for each row, in the form that the GPU takes. Only tables that it [is in](Self::is_in) may be read.
pub trait FieldSource: Send + Sync {
    fn is_in(&self, world: &World, table: TableId) -> bool;

    /// Whether its component is sparse. It may then come to be in any table, and only some rows there have it.
    fn is_sparse(&self) -> bool;

    /// Whether a row has it. It need not be in the table.
    fn is_at(&self, world: &World, table: TableId, row: usize) -> bool;

    /// Calls `each` for the runs of blocks that may have changed after `since`.
    fn changes(&self, world: &World, table: TableId, since: Version, each: &mut dyn FnMut(Range<usize>));

    /// The values of `rows`: borrowed from the table if possible, or else copied to `scratch`. Zeroes stand for none.
    fn bytes<'a>(&'a self, world: &'a World, table: TableId, rows: Range<usize>, scratch: &'a mut Vec<u8>) -> &'a [u8];

    /// Writes the value of each of `rows` to `out`, one every `stride` bytes.
    fn gather(&self, world: &World, table: TableId, rows: &[u32], out: &mut [u8], stride: usize);

    /// Where its present value is, if kernels keep that on the GPU.
    #[cfg(feature = "kernels")]
    fn on_device(&self, world: &World) -> Option<DeviceField>;

    /// Whether it needs [`before_tick`](Self::before_tick).
    fn reads_previous_tick(&self) -> bool {
        false
    }

    /// Called for each table as a tick begins. Every later write will be above `version`.
    fn before_tick(&mut self, _world: &World, _table: TableId, _version: Version) {}

    fn duplicate(&self) -> Box<dyn FieldSource>;
}

impl Clone for Box<dyn FieldSource> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

const IS_IN: &str = "the field is in the table";

impl<T: Component, V: Attribute> FieldSource for FieldRef<T, V> {
    fn is_in(&self, world: &World, table: TableId) -> bool {
        self.in_table(world, table).is_some()
    }

    fn is_sparse(&self) -> bool {
        T::SPARSE
    }

    fn is_at(&self, world: &World, table: TableId, row: usize) -> bool {
        self.in_table(world, table).is_some_and(|column| column.is_at(row))
    }

    fn changes(&self, world: &World, table: TableId, since: Version, each: &mut dyn FnMut(Range<usize>)) {
        let column = self.in_table(world, table).expect(IS_IN);
        runs_of_blocks(world.tables()[table].len(), |row| column.version(row) > since).for_each(each);
    }

    fn bytes<'a>(&'a self, world: &'a World, table: TableId, rows: Range<usize>, scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let column = self.in_table(world, table).expect(IS_IN);
        if let Some(lane) = column.as_slice().and_then(V::unconverted) {
            return bytemuck::cast_slice(&lane[rows]);
        }
        scratch.resize(rows.len() * size_of::<V::OnGpu>(), 0);
        let width = size_of::<V::OnGpu>();
        if T::SPARSE {
            scratch.fill(0);
            for (slot, row) in scratch.chunks_mut(width).zip(rows).filter(|&(_, row)| column.is_at(row)) {
                scatter(column.values(row..row + 1), slot, width);
            }
        } else {
            scatter(column.values(rows), scratch, width);
        }
        scratch
    }

    fn gather(&self, world: &World, table: TableId, rows: &[u32], out: &mut [u8], stride: usize) {
        let (column, rows) = (self.in_table(world, table).expect(IS_IN), rows.iter().map(|&row| row as usize));
        match column.as_slice() {
            Some(lane) => scatter(rows.map(|row| lane[row]), out, stride),
            None => scatter(column.values(rows), out, stride),
        }
    }

    #[cfg(feature = "kernels")]
    fn on_device(&self, world: &World) -> Option<DeviceField> {
        let (component, field, offset) = self.lane_item(world)?;
        let bytes = offset..offset + size_of::<V>();
        let is_there = world.tables().row_format(component, field)?.covers(bytes.clone());
        is_there.then_some(DeviceField { lane: crate::kernel::LaneKey::Field(component, field), bytes })
    }

    fn duplicate(&self) -> Box<dyn FieldSource> {
        Box::new(*self)
    }
}

#[inline]
fn scatter<V: Attribute>(values: impl Iterator<Item = V>, out: &mut [u8], stride: usize) {
    for (slot, value) in out.chunks_mut(stride).zip(values) {
        slot[..size_of::<V::OnGpu>()].copy_from_slice(bytemuck::bytes_of(&V::OnGpu::from(value)));
    }
}
