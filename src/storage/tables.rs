use std::ops::{Index, IndexMut};

use super::epoch::Epoch;
use super::order::TableOrder;
use super::{ColumnType, ComponentId, HashMap, Table};

/// A table's place in the order of creation. That depends on what a restore has undone, so ids cannot be
/// sorted. See [`Tables::place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(pub(super) u32);

impl TableId {
    /// Where an entity is before it is spawned.
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every table of a world. A table is never removed, and keeps its id.
#[derive(Default)]
pub struct Tables {
    pub(super) tables: Vec<Table>,
    by_components: HashMap<Box<[ComponentId]>, TableId>,
    pub(super) order: TableOrder,
    pub(super) epoch: Epoch,
    #[cfg(feature = "kernels")]
    pub(super) residents: super::device::Residents,
}

impl Tables {
    #[inline]
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// Rises whenever the list changes, or a table moves its lanes or gets another alias.
    #[inline]
    pub fn epoch(&self) -> u64 {
        self.epoch.current()
    }

    /// Shows `each` every table that has been made, has moved its lanes or has got another alias since `epoch`, and
    /// perhaps others. One may come several times, but new ones first come in the order of their ids.
    pub fn for_each_changed_since(&self, epoch: u64, mut each: impl FnMut(TableId)) {
        let few = self.epoch() - epoch < self.len() as u64;
        if !(few && self.epoch.replay_since(epoch, &mut each)) {
            self.ids().for_each(each);
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = TableId> + use<> {
        (0..self.tables.len() as u32).map(TableId)
    }

    /// The table for a set of components, made if need be. The set is sorted in place.
    pub fn for_components(&mut self, set: &mut [ComponentId], kind: impl Fn(ComponentId) -> ColumnType) -> TableId {
        set.sort_unstable();
        if let Some(&id) = self.by_components.get(&*set) {
            return id;
        }
        assert!(set.is_sorted_by(|a, b| a < b), "a table has each component once");
        let id = TableId(self.tables.len() as u32);
        debug_assert!(set.iter().all(|&id| !kind(id).sparse), "a sparse component is no part of a table's set");
        let mut table = Table::new(set.iter().map(|&id| (id, kind(id))).collect());
        table.epoch = Some((self.epoch.clone(), id));
        #[cfg(feature = "kernels")]
        self.residents.admit(id, &mut table);
        self.tables.push(table);
        // A query that has missed a forgotten rise looks at every table, so that must be rare in proportion.
        self.epoch.remember_at_least(4 * self.tables.len());
        self.by_components.insert((*set).into(), id);
        self.order.add_table();
        self.epoch.raise(Some(id));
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

    /// The tables from the `first`th on, listed or not.
    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = (TableId, &Table)> {
        (first as u32..).map(TableId).zip(&self.tables[first..])
    }

    /// Marks the tables that have this component as watched. Those that are made later go by its type.
    pub fn watch(&mut self, component: ComponentId) {
        self.tables.iter_mut().for_each(|table| table.watch(component));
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
