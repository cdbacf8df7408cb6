//! The names by which entity slots know the tables.
//!
//! When all the rows of a table move to an empty one, the two swap names, and no slot has to be touched.

use super::TableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alias(pub u32);

/// Two permutations, each the inverse of the other. Past their end, a table goes by its own number.
#[derive(Default)]
pub(super) struct Aliases {
    by_table: Vec<Alias>,
    tables: Vec<TableId>,
}

impl Aliases {
    #[inline]
    pub fn of(&self, table: TableId) -> Alias {
        self.by_table.get(table.index()).copied().unwrap_or(Alias(table.0))
    }

    #[inline]
    pub fn table(&self, alias: Alias) -> TableId {
        self.tables.get(alias.0 as usize).copied().unwrap_or(TableId(alias.0))
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.by_table.clone_from(&source.by_table);
        self.tables.clone_from(&source.tables);
    }

    pub fn swap(&mut self, a: TableId, b: TableId) {
        let unswapped = self.tables.len() as u32..=a.0.max(b.0);
        self.by_table.extend(unswapped.clone().map(Alias));
        self.tables.extend(unswapped.map(TableId));
        self.tables.swap(self.by_table[a.index()].0 as usize, self.by_table[b.index()].0 as usize);
        self.by_table.swap(a.index(), b.index());
    }
}
