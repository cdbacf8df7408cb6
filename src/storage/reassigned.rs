//! The rows that get another entity in a transfer between a world and a snapshot.
//!
//! Slots bear no stamps, which would slow every spawn and move. These rows tell which of them differ.

use std::ops::ControlFlow;

use super::{Entities, Entity, TableId, Tables};

/// A row that a transfer gives to another entity.
#[derive(Clone, Copy)]
pub(super) struct ReassignedRow {
    pub row: usize,
    pub old: Option<Entity>,
    pub new: Option<Entity>,
}

/// Lists them in any order, until they are so many that it is faster to copy every slot.
#[derive(Default)]
pub struct ReassignedRows {
    rows: Vec<(TableId, ReassignedRow)>,
    too_many: usize,
    /// The entities that were in view in a row that they lost.
    pub(super) were_in_view: Vec<Entity>,
}

impl ReassignedRows {
    /// With no limit, it lists them all.
    pub(super) fn start(&mut self, too_many: Option<usize>) {
        self.too_many = too_many.unwrap_or(usize::MAX);
        self.rows.clear();
        self.rows.reserve(too_many.unwrap_or(0));
    }

    /// Breaks if there is no use in listing more.
    #[inline]
    pub(super) fn push(&mut self, table: TableId, change: ReassignedRow) -> ControlFlow<()> {
        if self.all().is_none() {
            return ControlFlow::Break(());
        }
        self.rows.push((table, change));
        ControlFlow::Continue(())
    }

    /// Ends a restore, once the slots are up to date: gives the side data that snapshots leave out back to its entities.
    pub fn reattach_side_data(&mut self, entities: &Entities, tables: &mut Tables) {
        for location in self.were_in_view.drain(..).filter_map(|entity| entities.locate(entity)) {
            tables[location.table].view_bits_or_insert().set(location.row(), true);
        }
    }

    /// All of them, unless they were too many.
    #[inline]
    pub(super) fn all(&self) -> Option<&[(TableId, ReassignedRow)]> {
        (self.rows.len() < self.too_many).then_some(&self.rows)
    }
}
