//! What a resident field was when the latest tick began.
//!
//! It is copied on the GPU before each tick, and drawn from that copy. If rows have moved since, the CPU knows where
//! from, and sends a list of them by which a second copy is put in today's order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::copies::{Copies, RowsCopy};
use super::pick::{Move, Picker, Source};
use crate::kernel::{Recorder, Unavailable};
use crate::render::fields::RowHistory;
use crate::render::layers::streams::StreamSlice;
use crate::storage::{BLOCK_ROWS, TableId, runs_of_blocks};
use crate::world::World;

/// Some rows of a table as they are now, and the copies that their past is in.
pub struct Past<'a> {
    pub world: &'a World,
    pub history: &'a RowHistory,
    pub copies: &'a Copies,
    pub table: TableId,
    pub rows: &'a Range<usize>,
}

impl Past<'_> {
    /// Their values, if they lie in one copy and in the same order.
    pub fn as_stream(&self) -> Option<StreamSlice> {
        let copy = self.copy_of(self.table, self.rows.start).filter(|copy| self.rows.end <= copy.rows.end)?;
        self.moved_rows().next().is_none().then(|| copy.slice(self.rows.clone(), self.copies.width))
    }

    /// Writes their values to `stream`. An entity that is new to the layer gets its `present` one.
    pub fn reorder(
        &self,
        recorder: &mut Recorder,
        picker: &mut Picker,
        present: &Source,
        stream: &StreamSlice,
    ) -> Result<(), Unavailable> {
        let (Self { table, rows, .. }, width) = (self, self.copies.width);
        for copy in self.copies.of_table(*table) {
            let both = rows.start.max(copy.rows.start)..rows.end.min(copy.rows.end);
            if !both.is_empty() {
                let (to, from) = (((both.start - rows.start) * width) as u64, copy.slice(both, width));
                recorder.encoder().copy_buffer_to_buffer(
                    &from.buffer,
                    from.bytes.start,
                    &stream.buffer,
                    to,
                    from.size(),
                );
            }
        }

        let mut newcomers = Vec::<Move>::new();
        let mut moves = BTreeMap::<_, (&RowsCopy, Vec<Move>)>::new();
        for row in self.moved_rows() {
            let to = (row - rows.start) as u32;
            let location = self.history.locate(self.world.tables()[*table].entities()[row]);
            match location.and_then(|from| Some((from, self.copy_of(from.table, from.row())?))) {
                None => newcomers.push([to, to]),
                Some((from, _)) if (from.table, from.row()) == (*table, row) => {}
                Some((from, copy)) => {
                    let (_, list) = moves.entry((from.table.index(), copy.rows.start)).or_insert((copy, Vec::new()));
                    list.push([(from.row() - copy.rows.start) as u32, to]);
                }
            }
        }
        for (copy, list) in moves.values() {
            picker.copy_some(
                recorder,
                &Source::in_stream(copy.slice(copy.rows.clone(), width), width),
                stream,
                list,
            )?;
        }
        if newcomers.is_empty() { Ok(()) } else { picker.copy_some(recorder, present, stream, &newcomers) }
    }

    /// The rows of the blocks that may have other entities than they had.
    fn moved_rows(&self) -> impl Iterator<Item = usize> {
        let first = self.rows.start;
        debug_assert!(first.is_multiple_of(BLOCK_ROWS));
        let has_moved = move |row| !self.history.is_unmoved(self.world, self.table, first + row);
        runs_of_blocks(self.rows.len(), has_moved).flatten().map(move |row| first + row)
    }

    fn copy_of(&self, table: TableId, row: usize) -> Option<&RowsCopy> {
        self.copies.of_table(table).find(|copy| copy.rows.contains(&row))
    }
}
