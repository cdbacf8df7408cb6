//! A filter with its type erased, for code that reads tables itself.

use std::ops::Range;

use super::{Blocks, Spans, StateOf, new_state};
use crate::query::terms::QueryFilter;
use crate::storage::TableId;
use crate::world::{World, WorldId};

/// The rows of one world that pass a filter.
pub struct Selection(Box<dyn AnySelection>);

impl Selection {
    pub fn new<F: QueryFilter + 'static>(world: &mut World) -> Self {
        Self(Box::new(TypedSelection::<F> { state: new_state::<(), F>(world), world: world.id() }))
    }

    pub fn is_for(&self, world: &World) -> bool {
        self.0.is_for(world)
    }

    /// Whether it can leave out some rows of a table.
    pub fn is_per_row(&self) -> bool {
        self.0.is_per_row()
    }

    /// The tables that may have rows that pass. The list only grows, until the world's listing gets a new revision.
    ///
    /// # Panics
    /// If it was made for another world.
    pub fn tables(&mut self, world: &World) -> &[TableId] {
        self.0.tables(world)
    }

    /// Calls `each` for the runs of rows that pass, in one table.
    ///
    /// # Panics
    /// If it was made for another world, or the table is not one that [`tables`](Self::tables) gave.
    pub fn for_each_run(&self, world: &World, table: TableId, mut each: impl FnMut(Range<usize>)) {
        self.0.for_each_run(world, table, &mut each);
    }
}

trait AnySelection: Send + Sync {
    fn is_for(&self, world: &World) -> bool;

    fn is_per_row(&self) -> bool;

    fn tables(&mut self, world: &World) -> &[TableId];

    fn for_each_run(&self, world: &World, table: TableId, each: &mut dyn FnMut(Range<usize>));
}

struct TypedSelection<F: QueryFilter> {
    state: StateOf<(), F>,
    world: WorldId,
}

const OTHER_WORLD: &str = "the selection was made for another world";

impl<F: QueryFilter> AnySelection for TypedSelection<F> {
    fn is_for(&self, world: &World) -> bool {
        self.world == world.id()
    }

    fn is_per_row(&self) -> bool {
        F::PER_ROW
    }

    fn tables(&mut self, world: &World) -> &[TableId] {
        assert!(self.is_for(world), "{OTHER_WORLD}");
        self.state.update(world.cell());
        self.state.matches.tables()
    }

    fn for_each_run(&self, world: &World, table: TableId, each: &mut dyn FnMut(Range<usize>)) {
        assert!(self.is_for(world), "{OTHER_WORLD}");
        assert!(self.state.matches.is_up_to_date(world.tables()), "the tables have changed since they were selected");
        assert!(self.state.matches.contains(table), "the selection does not match the table");
        let tables = [table];
        // SAFETY: the state has just been found to be up to date and to match, and nothing can write a shared world.
        let spans = unsafe { Spans::<(), F>::new(Blocks::new(world.cell(), &tables), &self.state) };
        spans.for_each(|span| each(span.start..span.start + span.len));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::With;
    use crate::world::Cosmetic;

    /// A world with a table that the selection matches, and one that it does not.
    fn selected() -> (World, Selection, [TableId; 2]) {
        let mut world = World::new();
        let tables = [world.spawn(Cosmetic), world.spawn(())].map(|entity| world.locate(entity).unwrap().table);
        let mut selection = Selection::new::<With<Cosmetic>>(&mut world);
        assert_eq!(selection.tables(&world), &tables[..1]);
        (world, selection, tables)
    }

    #[test]
    #[should_panic(expected = "another world")]
    fn another_world_is_refused() {
        let (_, selection, [matching, _]) = selected();
        selection.for_each_run(&selected().0, matching, drop);
    }

    #[test]
    #[should_panic(expected = "does not match")]
    fn a_table_that_does_not_match_is_refused() {
        let (world, selection, [_, other]) = selected();
        selection.for_each_run(&world, other, drop);
    }
}
