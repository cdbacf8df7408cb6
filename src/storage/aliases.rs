//! The names by which entity slots know the tables.
//!
//! When all the rows of a table move to an empty one, the two swap names, and no slot has to be touched.
//! Only tables of one realm ever trade, so no two tables share a name, though each realm keeps its own list.

use super::TableId;
use super::epoch::Epoch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias(pub(super) u32);

impl Alias {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Two permutations, each the inverse of the other. Past their end, a table goes by its own number.
#[derive(Default)]
pub(super) struct Aliases {
    by_table: Vec<Alias>,
    tables: Vec<TableId>,
    /// `None` in a snapshot, which no query reads.
    pub epoch: Option<Epoch>,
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

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.by_table) + size_of_val(&*self.tables)
    }

    pub fn copy_from(&mut self, source: &Self) {
        let tables = (0..self.by_table.len().max(source.by_table.len()) as u32).map(TableId);
        self.raise_epoch(tables.filter(|&table| self.of(table) != source.of(table)));
        self.by_table.clone_from(&source.by_table);
        self.tables.clone_from(&source.tables);
    }

    pub fn swap(&mut self, a: TableId, b: TableId) {
        self.raise_epoch([a, b]);
        for unswapped in self.tables.len() as u32..a.0.max(b.0) + 1 {
            self.by_table.push(Alias(unswapped));
            self.tables.push(TableId(unswapped));
        }
        self.tables.swap(self.by_table[a.index()].0 as usize, self.by_table[b.index()].0 as usize);
        self.by_table.swap(a.index(), b.index());
    }

    fn raise_epoch(&self, renamed: impl IntoIterator<Item = TableId>) {
        if let Some(epoch) = &self.epoch {
            epoch.raise_for_each(renamed.into_iter().map(Some));
        }
    }
}
