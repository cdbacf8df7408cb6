//! What a snapshot needs to know of a component's type.

use std::ops::Range;

use crate::storage::{
    Column, ColumnType, ComponentId, Entities, FirstPanic, ReassignedRows, Table, TableId, Tables, Transfer,
};
use crate::world::{Checksum, Component, Components, Digest, Reader};

#[derive(Clone, Copy)]
pub struct ColumnMethods {
    way: Way,
    pub(super) name: &'static str,
    pub(super) coverage: &'static [(&'static str, bool)],
    feed: unsafe fn(&Table, ComponentId, Range<usize>, &mut Digest),
}

/// How values get into a snapshot and out of it.
#[derive(Clone, Copy)]
enum Way {
    Bytes,
    Cloned(Fill),
    /// They stay out. An entity keeps the one that it has, or else gets a fresh one.
    Transient(Fill),
    Impossible,
}

/// [`fill`], for some type.
type Fill = unsafe fn(&Table, &mut Table, ComponentId, &mut usize);

impl ColumnMethods {
    pub fn of<T: Component>() -> Self {
        let snapshot_info = T::SNAPSHOT_INFO;
        let way = match (snapshot_info.fresh, snapshot_info.copy, snapshot_info.cloner) {
            (Some(_), ..) => Way::Transient(fill::<T>),
            (None, Some(_), _) => Way::Bytes,
            (None, None, Some(_)) => Way::Cloned(fill::<T>),
            (None, None, None) => Way::Impossible,
        };
        Self { way, name: snapshot_info.name, coverage: snapshot_info.coverage, feed: feed::<T> }
    }

    pub(super) fn can_be_saved(&self) -> bool {
        !matches!(self.way, Way::Impossible)
    }

    pub(crate) fn is_transient(&self) -> bool {
        matches!(self.way, Way::Transient(_))
    }

    /// The checksum of some rows of a column.
    ///
    /// # Safety
    /// These must be the methods of the column's type, which is not transient. Nothing may be writing the table.
    pub(super) unsafe fn checksum(&self, table: &Table, column: &Column, rows: Range<usize>) -> u64 {
        assert!(rows.end <= table.len());
        // SAFETY: the caller's promise, and the rows are in use.
        Digest::made_by(|digest| unsafe { (self.feed)(table, column.component, rows, digest) })
    }
}

/// # Safety
/// As for [`ColumnMethods::checksum`], and the rows must be in use.
unsafe fn feed<T: Component>(table: &Table, component: ComponentId, rows: Range<usize>, digest: &mut Digest) {
    // SAFETY: the caller's promise.
    let reader = unsafe { Reader::<T>::new(table, table.find(component).expect("the table has it"), 0) };
    for row in rows {
        // Each row is hashed by itself, so that the processor can work on several at once.
        // SAFETY: the caller's promise.
        Digest::made_by(|digest| (T::SNAPSHOT_INFO.feed)(&*unsafe { reader.get(row) }, digest)).feed(digest);
    }
}

/// Parks in `bench` a value for each row of `source`, and keeps count of them in `filled`.
///
/// # Safety
/// `component` must be `T`. `bench` must have that column and room for the rows. Nothing may be writing `source`.
unsafe fn fill<T: Component>(source: &Table, bench: &mut Table, component: ComponentId, filled: &mut usize) {
    let [from, to] = [source, bench].map(|table| table.find(component).expect("twins have the same columns"));
    for row in 0..source.len() {
        let value = match (T::SNAPSHOT_INFO.fresh, T::SNAPSHOT_INFO.cloner) {
            (Some(fresh), _) => fresh(),
            // SAFETY: the caller's promise, and only a transient column has no lanes in a twin.
            (None, Some(cloner)) => (cloner.clone)(&*unsafe { Reader::<T>::new(source, from, row).get(0) }),
            (None, None) => unreachable!("the type has no way into a snapshot"),
        };
        // SAFETY: the caller's promise.
        unsafe { Reader::<T>::new(bench, to, row).put(0, value) };
        *filled = row + 1;
    }
}

/// An empty table for a snapshot to keep the rows of `table` in.
pub(super) fn twin_for_snapshot(table: &Table, components: &Components) -> Table {
    table.twin(|column| match components[column.component].methods.way {
        Way::Transient(_) => Some(ColumnType { fields: &[], drop: None, ..column.kind }),
        _ => Some(column.kind),
    })
}

/// Where the values of one table that are not plain bytes wait: the new ones to go in, and then the old to be dropped.
pub(super) struct Bench {
    parked: Table,
    /// For each column of `parked`, its way and how many values it holds.
    columns: Vec<(Way, usize)>,
}

impl Bench {
    pub fn new(table: &Table, components: &Components) -> Self {
        let way = |column: &Column| components[column.component].methods.way;
        let parked = table.twin(|column| {
            (!matches!(way(column), Way::Bytes)).then_some(ColumnType { tracked: false, ..column.kind })
        });
        let columns = parked.columns().iter().map(|column| (way(column), 0)).collect();
        Self { parked, columns }
    }

    /// Makes the values that `target` needs to become a copy of `source`. This is all that runs the user's code.
    ///
    /// # Safety
    /// One of the two must be this bench's table, and the other its twin. Nothing may be writing `source`.
    pub unsafe fn stage(&mut self, source: &Table, target: &Table, restores: bool) {
        assert!(source.len() <= target.capacity());
        if !self.columns.is_empty() {
            self.parked.match_capacity(target);
        }
        for (position, (way, filled)) in self.columns.iter_mut().enumerate() {
            let component = self.parked.columns()[position].component;
            match *way {
                Way::Transient(_) if !restores => {}
                // SAFETY: the caller's promise, and there is room.
                Way::Cloned(fill) | Way::Transient(fill) => unsafe {
                    fill(source, &mut self.parked, component, filled)
                },
                Way::Bytes | Way::Impossible => assert!(source.is_empty(), "a component is not `Clone`"),
            }
        }
    }

    /// Trades the fresh transient values that were staged for `source` for those that its entities have now.
    pub fn keep_transients(&mut self, source: &Table, entities: &Entities, tables: &mut Tables) {
        for (position, &(way, filled)) in self.columns.iter().enumerate() {
            let (Way::Transient(_), component) = (way, self.parked.columns()[position].component) else { continue };
            for (row, &entity) in source.entities()[..filled].iter().enumerate() {
                if let Some(location) = entities.locate(entity)
                    && let Some(column) = tables[location.table].find(component)
                {
                    // SAFETY: the one row is in use, and the other has been filled.
                    unsafe { tables[location.table].swap_value(column, location.row(), &mut self.parked, row) };
                }
            }
        }
    }

    /// Makes `target` a copy of `source`, without unwinding.
    ///
    /// # Safety
    /// The same two must have been [staged](Self::stage) in full, and no row have come or gone since.
    pub unsafe fn commit(
        &mut self,
        source: &Table,
        target: &mut Table,
        transfer: Transfer,
        id: TableId,
        reassigned: &mut ReassignedRows,
    ) {
        for (way, filled) in &mut self.columns {
            if transfer.restores || !matches!(way, Way::Transient(_)) {
                *filled = target.len();
            }
        }
        // SAFETY: the caller's promise, and the bench has every column that is not `Copy`.
        unsafe { target.copy_from(source, &mut self.parked, transfer, id, reassigned) };
    }

    pub fn clear(&mut self, panics: &mut FirstPanic) {
        for (position, (_, filled)) in self.columns.iter_mut().enumerate().filter(|(_, (_, filled))| *filled > 0) {
            let component = self.parked.columns()[position].component;
            // SAFETY: the column holds so many values, which nothing else owns.
            unsafe { self.parked.drop_spare(std::mem::take(filled), |id| id == component, panics) };
        }
    }
}
