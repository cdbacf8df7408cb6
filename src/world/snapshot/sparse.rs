//! Staging the values of sparse components that are not plain bytes, as [`staged`](super::staged) does for the others.
//!
//! They wait in the sparse columns of the same table, whose bits say which rows hold one.

use super::staged::kind_in_snapshot;
use crate::storage::{ColumnType, Entities, Table, Tables, Transfer};
use crate::world::Components;
use crate::world::component::CopyMethod;

/// Gives `target` the sparse columns that it needs to become a copy of `source`, and `staged` the values for them.
///
/// # Safety
/// - One of `source` and `target` must be the other's twin, in the direction of `transfer`, with these components.
/// - Nothing may be writing `source`. `staged` must have no rows, and hold no sparse value.
pub(super) unsafe fn stage(
    source: &Table,
    target: &mut Table,
    staged: &mut Table,
    components: &Components,
    Transfer { restores, now, .. }: Transfer,
) {
    for column in source.occupied_columns().skip(source.columns().len()) {
        let info = &components[column.component];
        assert!(info.methods.can_be_saved(), "a component is not `Clone`");
        let kind = if restores { info.column } else { kind_in_snapshot(info.column, &info.methods) };
        target.sparse_or_insert(column.component, &kind, now.version);
    }

    let is_staged = |component| !matches!(components[component].methods.copy, CopyMethod::Bytes);
    let columns = || target.sparse_columns().map(|column| column.component).filter(|&id| is_staged(id));
    if columns().next().is_some() {
        staged.make_room(source.len().max(target.len()), target);
    }
    for component in columns() {
        let info = &components[component];
        staged.sparse_or_insert(component, &ColumnType { tracked: false, ..info.column }, now.version);
        match info.methods.copy {
            CopyMethod::Transient(_) if !restores => {}
            // SAFETY: `fill` is for this component, `staged` has its column and room for the rows of `source`, and that
            // has no writer.
            CopyMethod::Cloned(fill) | CopyMethod::Transient(fill) => unsafe {
                fill(source, staged, component, &mut 0)
            },
            CopyMethod::Bytes | CopyMethod::Impossible => {}
        }
    }
}

/// Swaps the fresh transient values that were staged for `source` for those that its entities have now.
///
/// # Safety
/// A restore from `source` must have been staged and not yet committed, for the world of `entities` and `tables`.
pub(super) unsafe fn keep_transients(
    source: &Table,
    staged: &mut Table,
    components: &Components,
    entities: &Entities,
    tables: &mut Tables,
) {
    let transients = source.sparse_columns().map(|column| column.component);
    for component in transients.filter(|&id| components[id].methods.is_transient()) {
        let Some((saved, fresh)) = source.find_sparse(component).zip(staged.find_sparse(component)) else { continue };
        for row in source.rows_with(saved, 0..source.len()) {
            if let Some(location) = entities.locate(source.entities()[row])
                && let Some((_, column)) = tables[location.table].find_at(component, location.row())
            {
                let (live, fresh) = (tables[location.table].holder_mut(column), staged.holder_mut(fresh));
                // SAFETY: the one row has a value, and the other has been filled since that of `source` has one.
                unsafe { live.swap_value(column, location.row(), fresh, row) };
            }
        }
    }
}
