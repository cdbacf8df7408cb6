//! A filter with its type erased, for code that reads tables itself.

use std::ops::Range;

use super::new_state;
use super::spans::{Blocks, Spans};
use super::state::Matches;
use crate::query::terms::QueryFilter;
use crate::storage::TableId;
use crate::world::{World, WorldId};

type VisitRuns = dyn Fn(&World, TableId, &mut dyn FnMut(Range<usize>)) + Send + Sync;

/// The rows of one world that pass a filter.
pub struct Selection {
    world: WorldId,
    matches: Matches,
    per_row: bool,
    visit_runs: Box<VisitRuns>,
}

impl Selection {
    pub fn new<F: QueryFilter + 'static>(world: &mut World) -> Self {
        let state = new_state::<(), F>(world);
        let ids = state.filter;
        let visit_runs = move |world: &World, table, each: &mut dyn FnMut(Range<usize>)| {
            let (cell, tables) = (world.cell(), [table]);
            // SAFETY: nothing can write a shared world.
            let spans = unsafe { Spans::<F>::new(Blocks::new(cell, &tables), ids) };
            spans.for_each(|span| each(span.start..span.start + span.len));
        };
        Self { world: world.id(), matches: state.matches, per_row: F::PER_ROW, visit_runs: Box::new(visit_runs) }
    }

    pub fn is_for(&self, world: &World) -> bool {
        self.world == world.id()
    }

    /// Whether it can leave out some rows of a table.
    pub fn is_per_row(&self) -> bool {
        self.per_row
    }

    /// The tables that may have rows that pass. The list only grows, until the world's listing gets a new epoch.
    pub fn tables(&mut self, world: &World) -> &[TableId] {
        self.matches.update(world.tables());
        self.matches.tables()
    }

    /// Calls `each` for the runs of rows that pass, in one of its tables.
    pub fn for_each_run(&self, world: &World, table: TableId, mut each: impl FnMut(Range<usize>)) {
        (self.visit_runs)(world, table, &mut each);
    }
}
