//! What a table keeps for each row besides its components.
//!
//! Every operation on rows goes through the table's list of [`SideColumn`]s. So a new kind of per-row data is a
//! variant here, which `Table::new` adds for each component that has it. Such columns are in the order of their
//! components, and so line up with those of a snapshot's twin. Only the bits of culling are added later, and come last.

use std::ops::Range;

use super::{ColumnIndex, Table, Transfer};
use crate::storage::{ChangeTicks, ComponentId, RowBits, Tick};

pub(super) enum SideColumn {
    /// When a tracked component was added and changed. Snapshots hold these.
    Ticks(ComponentId, Box<ChangeTicks>),
    /// What culling last said. As a component it would move rows, and so reach the simulation. Snapshots leave it
    /// out, and a table has none until a row of it has been culled.
    InView(RowBits),
}

/// Memory that [`SideColumn::reorder`] keeps between calls.
#[derive(Default)]
pub(super) struct SideScratch {
    ticks: Vec<Tick>,
    bits: RowBits,
}

const SAME_KIND: &str = "a side column is paired with one of its kind";

impl SideColumn {
    pub fn set_capacity(&mut self, rows: usize) {
        match self {
            Self::Ticks(_, ticks) => ticks.lanes_mut().into_iter().for_each(|lane| lane.set_capacity(rows)),
            Self::InView(_) => {}
        }
    }

    /// Puts the last row in the place of `row`.
    #[inline]
    pub fn swap_remove(&mut self, row: usize, last: usize) {
        match self {
            Self::Ticks(_, ticks) => ticks.swap_remove(row, last),
            Self::InView(bits) => bits.swap_remove(row, last),
        }
    }

    /// Copies `rows` to those of `target` from `first` on.
    #[inline]
    pub fn copy_rows(&mut self, rows: Range<usize>, target: &mut Self, first: usize) {
        match (self, target) {
            (Self::Ticks(_, from), Self::Ticks(_, to)) => from.copy_rows(rows, to, first),
            (Self::InView(from), Self::InView(to)) => from.copy_rows(rows, to, first),
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    /// Makes row `i` what row `order[i]` was. Those before `first` stay where they are.
    pub fn reorder(&mut self, order: &[u32], first: usize, scratch: &mut SideScratch) {
        match self {
            Self::Ticks(_, ticks) => {
                ticks.lanes_mut().into_iter().for_each(|lane| lane.reorder(order, first, &mut scratch.ticks));
            }
            Self::InView(bits) => bits.reorder(order, &mut scratch.bits),
        }
    }

    pub fn truncate(&mut self, len: usize) {
        match self {
            Self::Ticks(..) => {}
            Self::InView(bits) => bits.truncate(len),
        }
    }

    /// Takes the first `len` rows of `source` in a transfer, if snapshots hold this kind. `source` is the column in
    /// the same place of the other table, and `moved` says by its first row whether a block has other entities there.
    ///
    /// # Safety
    /// Nothing may be writing `source`.
    pub unsafe fn copy_from(&mut self, source: &Self, len: usize, transfer: Transfer, moved: impl Fn(usize) -> bool) {
        match (self, source) {
            (Self::Ticks(_, to), Self::Ticks(_, from)) => {
                for (to, from) in to.lanes_mut().into_iter().zip([&from.added, &from.changed]) {
                    // SAFETY: `from` is part of `source`, which has no writer.
                    unsafe { to.copy_from(from, len, transfer, &moved) };
                }
            }
            (Self::InView(_), _) => {}
            _ => unreachable!("{SAME_KIND}"),
        }
    }

    pub fn row_bytes(&self) -> usize {
        match self {
            Self::Ticks(..) => 2 * size_of::<Tick>(),
            Self::InView(_) => 0,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Ticks(_, ticks) => ticks.added.bytes() + ticks.changed.bytes(),
            Self::InView(_) => 0,
        }
    }

    pub fn check_invariants(&mut self, len: usize) {
        match self {
            Self::Ticks(_, ticks) => ticks.lanes_mut().into_iter().for_each(|lane| lane.check_invariants(0..len)),
            Self::InView(bits) => assert_eq!(bits.starting_at(len), 0, "a row past the last is in view"),
        }
    }
}

impl Table {
    /// The ticks of a column.
    ///
    /// # Panics
    /// If its component is not tracked.
    #[inline]
    pub fn ticks(&self, index: ColumnIndex) -> &ChangeTicks {
        let Some(SideColumn::Ticks(_, ticks)) = self.side.get(usize::from(index.ticks)) else {
            panic!("the component is not tracked");
        };
        ticks
    }

    /// Records that a component was changed, and perhaps added, at `now`, if it is tracked.
    #[inline]
    pub fn set_ticks(&mut self, index: ColumnIndex, rows: Range<usize>, now: Tick, added: bool) {
        if let Some(SideColumn::Ticks(_, ticks)) = self.side.get_mut(usize::from(index.ticks)) {
            for row in rows {
                ticks.changed.set(row, now);
                if added {
                    ticks.added.set(row, now);
                }
            }
        }
    }

    /// A bit for each row from `row` to the next multiple of 64, which is set if culling last found it in view.
    #[inline]
    pub fn in_view(&self, row: usize) -> u64 {
        if let Some(SideColumn::InView(bits)) = self.side.last() { bits.starting_at(row) } else { 0 }
    }

    /// Takes a bit for each row, 64 to a word.
    #[cfg(feature = "render-core")]
    pub fn set_in_view(&mut self, words: &[u64]) {
        let (len, bits) = (self.len(), self.view_bits_or_insert());
        bits.words_mut(len).copy_from_slice(words);
        bits.truncate(len);
    }

    pub(super) fn view_bits(side: &mut [SideColumn]) -> Option<&mut RowBits> {
        if let Some(SideColumn::InView(bits)) = side.last_mut() { Some(bits) } else { None }
    }

    pub(in crate::storage) fn view_bits_or_insert(&mut self) -> &mut RowBits {
        if Self::view_bits(&mut self.side).is_none() {
            self.side.push(SideColumn::InView(RowBits::default()));
        }
        Self::view_bits(&mut self.side).expect("it was just added")
    }

    /// Where this table keeps what `column` of another does, for rows that come from there.
    #[inline]
    pub(super) fn matching_side(&mut self, column: &SideColumn) -> Option<&mut SideColumn> {
        match *column {
            SideColumn::Ticks(component, _) => {
                let index = self.find(component)?;
                self.side.get_mut(usize::from(index.ticks))
            }
            SideColumn::InView(_) => {
                self.view_bits_or_insert();
                self.side.last_mut()
            }
        }
    }
}
