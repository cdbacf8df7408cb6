//! Instances that are picked out of the tables into one stream of records.
//!
//! This is for a layer that is sorted, that leaves out some rows, or that has more fields than the
//! device has vertex buffers. The records are compared with the last frame's, and differences uploaded.

use std::mem::swap;
use std::ops::Range;

use super::layer::Layer;
use crate::query::Selection;
use crate::render::fields::{FieldBinding, FieldSource};
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::streams::Streams;
use crate::storage::{BLOCK_ROWS, Entity, TableId, Version, runs_of_blocks};
use crate::world::World;

#[derive(Default)]
pub struct Packed {
    picks: PickedRows,
    /// What the GPU has, and the rows that it is from.
    sent: Vec<u8>,
    sent_picks: PickedRows,
    uploaded: Version,
    records: Vec<u8>,
    sorter: RecordSorter,
}

/// The rows to draw, table by table.
#[derive(Default, PartialEq)]
struct PickedRows {
    rows: Vec<u32>,
    /// Each table, and which of `rows` are its.
    tables: Vec<(TableId, Range<usize>)>,
}

impl Packed {
    /// Brings the one stream up to date, and returns the instances to draw.
    pub fn upload(
        &mut self,
        layer: &Layer,
        world: &World,
        (tables, selection): (&[TableId], &Selection),
        streams: &mut Streams,
        context: &mut PrepareContext<'_>,
    ) -> Range<usize> {
        self.picks.choose(layer, world, tables, selection);
        let (len, stride) = (self.picks.rows.len(), layer.bindings.iter().map(FieldBinding::width).sum());
        let since = std::mem::replace(&mut self.uploaded, context.version);
        if self.picks == self.sent_picks && !layer.sources().any(|source| self.picks.changed(source, world, since)) {
            return 0..len;
        }

        self.records.resize(len * stride, 0);
        let mut offset = 0;
        for binding in &layer.bindings {
            self.picks.gather(&*binding.source, world, &mut self.records, offset, stride);
            offset += binding.width();
        }
        if let Some(key) = &layer.sort_key {
            self.sorter.sort(&mut self.records, stride, &self.picks, &**key, world);
        }

        if streams.fit(len, &layer.name, context.gpu) {
            self.sent.clear();
        }
        let bytes = |rows: Range<usize>| rows.start * stride..rows.end.min(len) * stride;
        let differs =
            |row| self.sent.get(bytes(row..row + BLOCK_ROWS)) != self.records.get(bytes(row..row + BLOCK_ROWS));
        for rows in runs_of_blocks(len, differs) {
            streams.write(0, rows.start, &self.records[bytes(rows)], &mut context.uploader);
        }
        swap(&mut self.sent, &mut self.records);
        swap(&mut self.sent_picks, &mut self.picks);
        0..len
    }
}

impl PickedRows {
    fn choose(&mut self, layer: &Layer, world: &World, tables: &[TableId], selection: &Selection) {
        self.rows.clear();
        self.tables.clear();
        for &table in tables.iter().filter(|&&table| layer.sources().all(|source| source.is_in(world, table))) {
            let first = self.rows.len();
            selection.for_each_run(world, table, |run| self.rows.extend(run.start as u32..run.end as u32));
            for source in layer.sources().filter(|source| source.is_sparse()) {
                self.rows.extract_if(first.., |row| !source.is_at(world, table, *row as usize)).for_each(drop);
            }
            self.tables.extend((first < self.rows.len()).then_some((table, first..self.rows.len())));
        }
    }

    fn changed(&self, source: &dyn FieldSource, world: &World, since: Version) -> bool {
        let mut changed = false;
        self.tables.iter().for_each(|&(table, _)| source.changes(world, table, since, &mut |_| changed = true));
        changed
    }

    /// Writes a value to each record, `offset` bytes into it.
    fn gather(&self, source: &dyn FieldSource, world: &World, records: &mut [u8], offset: usize, stride: usize) {
        for (table, picks) in &self.tables {
            source.gather(
                world,
                *table,
                &self.rows[picks.clone()],
                &mut records[picks.start * stride + offset..],
                stride,
            );
        }
    }

    fn entities(&self, world: &World) -> impl Iterator<Item = Entity> {
        self.tables.iter().flat_map(|(table, picks)| {
            self.rows[picks.clone()].iter().map(|&row| world.tables()[*table].entities()[row as usize])
        })
    }
}

/// The memory that sorting keeps from frame to frame.
#[derive(Default)]
struct RecordSorter {
    keys: Vec<f32>,
    /// A key's rank, the entity that breaks a tie, and the record's place before sorting.
    order: Vec<(u32, Entity, u32)>,
    sorted: Vec<u8>,
}

impl RecordSorter {
    fn sort(&mut self, records: &mut Vec<u8>, stride: usize, picks: &PickedRows, key: &dyn FieldSource, world: &World) {
        self.keys.resize(picks.rows.len(), 0.0);
        picks.gather(key, world, bytemuck::cast_slice_mut(&mut self.keys), 0, size_of::<f32>());
        let keyed = self.keys.iter().zip(picks.entities(world)).zip(0..);
        self.order.clear();
        self.order.extend(keyed.map(|((&key, entity), place)| (rank(key), entity, place)));
        self.order.sort_unstable();

        self.sorted.clear();
        for &(.., place) in &self.order {
            self.sorted.extend_from_slice(&records[place as usize * stride..][..stride]);
        }
        swap(records, &mut self.sorted);
    }
}

/// A number that is ordered as the keys are. The two zeroes are equal, and NaN is last.
fn rank(key: f32) -> u32 {
    match key {
        _ if key.is_nan() => u32::MAX,
        _ if key < 0.0 => !key.to_bits(),
        _ => key.to_bits() | 1 << 31,
    }
}
