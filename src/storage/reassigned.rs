//! The rows that change hands in a transfer between a world and a snapshot.
//!
//! Slots bear no stamps, which would slow every spawn and move. These rows tell which of them differ.

use std::ops::ControlFlow;

use super::{Entities, Entity, TableId};

/// Following one row may miss the cache twice, and so costs about as much as copying this many slots.
const SLOTS_FOR_A_ROW: usize = 32;

/// A row that a transfer gives to another entity.
#[derive(Clone, Copy)]
pub struct ReassignedRow {
    pub row: usize,
    pub old: Option<Entity>,
    pub new: Option<Entity>,
}

/// Lists them in any order, until they are so many that it is faster to copy every slot.
#[derive(Default)]
pub struct ReassignedRows {
    rows: Vec<(TableId, ReassignedRow)>,
    too_many: usize,
}

impl ReassignedRows {
    pub fn start(&mut self, entities: &Entities) {
        self.too_many = entities.simulation_slots() / SLOTS_FOR_A_ROW;
        self.rows.clear();
        self.rows.reserve(self.too_many);
    }

    /// Breaks if there is no use in listing more.
    #[inline]
    pub fn push(&mut self, table: TableId, change: ReassignedRow) -> ControlFlow<()> {
        if self.all().is_none() {
            return ControlFlow::Break(());
        }
        self.rows.push((table, change));
        ControlFlow::Continue(())
    }

    /// All of them, unless they were too many.
    #[inline]
    pub(super) fn all(&self) -> Option<&[(TableId, ReassignedRow)]> {
        (self.rows.len() < self.too_many).then_some(&self.rows)
    }
}
