//! The rows that change hands in a transfer between a world and a snapshot.
//!
//! Slots bear no stamps, which would slow every spawn and move. These rows tell which of them differ.

use std::ops::ControlFlow;

use super::{Entities, Entity, TableId};

/// Following one row may miss the cache twice, and so costs about as much as copying this many slots.
const SLOTS_FOR_A_ROW: usize = 32;

/// A row that a transfer gives to another entity.
#[derive(Clone, Copy)]
pub struct Displacement {
    pub row: usize,
    pub leaver: Option<Entity>,
    pub arrival: Option<Entity>,
}

/// Lists them in any order, until they are so many that it is faster to copy every slot.
#[derive(Default)]
pub struct Displacements {
    rows: Vec<(TableId, Displacement)>,
    too_many: usize,
}

impl Displacements {
    pub fn start(&mut self, entities: &Entities) {
        self.too_many = entities.simulation_slots() / SLOTS_FOR_A_ROW;
        self.rows.clear();
        self.rows.reserve(self.too_many);
    }

    /// Breaks if there is no use in listing more.
    #[inline]
    pub fn push(&mut self, table: TableId, displacement: Displacement) -> ControlFlow<()> {
        if self.all().is_none() {
            return ControlFlow::Break(());
        }
        self.rows.push((table, displacement));
        ControlFlow::Continue(())
    }

    /// All of them, unless they were too many.
    #[inline]
    pub(super) fn all(&self) -> Option<&[(TableId, Displacement)]> {
        (self.rows.len() < self.too_many).then_some(&self.rows)
    }
}
