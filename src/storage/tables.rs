use std::ops::{Index, IndexMut};

use super::HashMap;

use super::{ColumnType, ComponentId, Table};

/// A table's place in the order of creation, which is the order that queries visit tables in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(u32);

impl TableId {
    /// Where an entity is before it is spawned.
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every table of a world. A table is never removed.
#[derive(Default)]
pub struct Tables {
    tables: Vec<Table>,
    by_components: HashMap<Box<[ComponentId]>, TableId>,
}

impl Tables {
    #[inline]
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// The table for a set of components, made if need be. The set is sorted in place.
    pub fn for_components(&mut self, set: &mut [ComponentId], kind: impl Fn(ComponentId) -> ColumnType) -> TableId {
        set.sort_unstable();
        if let Some(&id) = self.by_components.get(&*set) {
            return id;
        }
        assert!(set.is_sorted_by(|a, b| a < b), "a table has each component once");
        let id = TableId(self.tables.len() as u32);
        self.tables.push(Table::new(set.iter().map(|&id| (id, kind(id))).collect()));
        self.by_components.insert((*set).into(), id);
        id
    }

    /// The table, unless `id` is [`TableId::NONE`].
    #[inline]
    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(id.index())
    }

    #[inline]
    pub fn pair_mut(&mut self, a: TableId, b: TableId) -> [&mut Table; 2] {
        self.tables.get_disjoint_mut([a.index(), b.index()]).expect("two different tables")
    }

    /// The tables from the `first`th on.
    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = (TableId, &Table)> {
        (first as u32..).map(TableId).zip(&self.tables[first..])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Table> {
        self.tables.iter_mut()
    }
}

impl Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, id: TableId) -> &Table {
        &self.tables[id.index()]
    }
}

impl IndexMut<TableId> for Tables {
    #[inline]
    fn index_mut(&mut self, id: TableId) -> &mut Table {
        &mut self.tables[id.index()]
    }
}
