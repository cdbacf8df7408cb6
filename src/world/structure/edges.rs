//! Remembers which table an entity goes to when it gains a bundle or loses a component.

use crate::storage::{ColumnIndex, ComponentId, EdgeMap, FirstPanic, Now, Table, TableId, Tables, Tick, Version};
use crate::world::bundle::BundleWriter;
use crate::world::{Bundle, Component, Components, bundle};

#[derive(Default)]
pub struct TableEdges {
    inserts: Vec<Option<InsertEdge>>,
    insert_indices: EdgeMap<usize>,
    unhooked_indices: EdgeMap<usize>,
    removes: EdgeMap<Option<RemoveEdge>>,
    sparse: EdgeMap<SparseEdge>,
}

/// What it takes to add or remove a sparse component, which is the same in every table.
#[derive(Clone, Copy)]
pub struct SparseEdge {
    pub component: ComponentId,
    /// Whether an insertion has nothing to do but write the value.
    pub is_plain: bool,
    /// Whether its departure must be reported.
    pub watched: bool,
}

#[derive(Clone, Copy)]
pub struct RemoveEdge {
    pub target: TableId,
    pub component: ComponentId,
    /// Where the component is in the source.
    pub column: ColumnIndex,
    /// Whether its departure must be reported.
    pub watched: bool,
}

/// An insertion that runs none of the user's code, so that the bundle can go straight to its row.
pub struct InsertEdge {
    pub target: TableId,
    pub replaces_any: bool,
    /// Where each component of the bundle goes, in order.
    columns: Box<[ColumnIndex]>,
    /// For each, whether the source has it too.
    replaced: Box<[bool]>,
}

impl TableEdges {
    /// How to add `B` to an entity of `source`, or `None` if that takes an [`Edit`](super::Edit).
    ///
    /// # Panics
    /// If `B` repeats a component.
    #[inline]
    pub fn insert<B: Bundle>(
        &mut self,
        source: TableId,
        components: &mut Components,
        tables: &mut Tables,
    ) -> Option<&InsertEdge> {
        let index = self.insert_indices.get_or_insert_with::<B>(source, || {
            let bundle = register::<B>(components);
            self.inserts.push(InsertEdge::new(source, &bundle, true, components, tables));
            self.inserts.len() - 1
        });
        self.inserts[index].as_ref()
    }

    /// [`insert`](Self::insert), as if no component had hooks.
    #[inline]
    pub fn insert_unhooked<B: Bundle>(
        &mut self,
        source: TableId,
        components: &mut Components,
        tables: &mut Tables,
    ) -> Option<&InsertEdge> {
        let index = self.unhooked_indices.get_or_insert_with::<B>(source, || {
            let bundle = register::<B>(components);
            self.inserts.push(InsertEdge::new(source, &bundle, false, components, tables));
            self.inserts.len() - 1
        });
        self.inserts[index].as_ref()
    }

    #[inline(always)]
    pub fn sparse<T: Component>(&mut self, components: &mut Components) -> SparseEdge {
        self.sparse.get_or_insert_with::<T>(TableId::NONE, || {
            let component = components.register::<T>();
            let info = &components[component];
            let is_plain = !info.hooks.any() && info.required.is_empty();
            SparseEdge { component, is_plain, watched: info.column.watched }
        })
    }

    /// How to take `T` from an entity of `source`, or `None` if it has none or `T` is sparse.
    #[inline]
    pub fn remove<T: Component>(
        &mut self,
        source: TableId,
        components: &Components,
        tables: &mut Tables,
    ) -> Option<RemoveEdge> {
        let make = || RemoveEdge::new(source, components.id::<T>()?, components, tables);
        self.removes.get_or_insert_with::<T>(source, make)
    }
}

/// The table that an entity spawned from `B` lives in, with the sparse columns that it needs.
pub fn table_for<B: Bundle>(components: &mut Components, tables: &mut Tables, version: Version) -> TableId {
    let mut set = register::<B>(components);
    let mut next = 0;
    while let Some(&component) = set.get(next) {
        for required in &components[component].required {
            if !set.contains(&required.component) {
                set.push(required.component);
            }
        }
        next += 1;
    }
    let sparse = Vec::from_iter(set.extract_if(.., |id| components[*id].column.sparse));
    let table = tables.for_components(&mut set, |id| components[id].column);
    sparse.into_iter().for_each(|id| _ = tables[table].sparse_or_insert(id, &components[id].column, version));
    table
}

fn register<B: Bundle>(components: &mut Components) -> Vec<ComponentId> {
    bundle::assert_no_repeats::<B>();
    let mut ids = Vec::new();
    bundle::register::<B>(components, |id| ids.push(id));
    ids
}

impl RemoveEdge {
    fn new(source: TableId, component: ComponentId, components: &Components, tables: &mut Tables) -> Option<Self> {
        let column = tables[source].find(component)?;
        let mut set: Vec<_> = tables[source].components().filter(|&id| id != component).collect();
        let target = tables.for_components(&mut set, |id| components[id].column);
        Some(Self { target, component, column, watched: components[component].column.watched })
    }
}

impl InsertEdge {
    fn new(
        source: TableId,
        bundle: &[ComponentId],
        heeds_hooks: bool,
        components: &Components,
        tables: &mut Tables,
    ) -> Option<Self> {
        let old: Vec<_> = tables.get(source).into_iter().flat_map(Table::components).collect();
        let mut set: Vec<_> = old.iter().chain(bundle.iter().filter(|id| !old.contains(id))).copied().collect();

        let is_plain = |id: &ComponentId| {
            let info = &components[*id];
            let drops_old = old.contains(id) && info.column.drop.is_some();
            let changes_realm = *id == Components::COSMETIC && source != TableId::NONE;
            let complete = info.required.iter().all(|required| set.contains(&required.component));
            // An entity that is being spawned has no observer of its own yet.
            let is_hooked = if source == TableId::NONE { info.hooks.any_for_all() } else { info.hooks.any() };
            let runs_hooks = heeds_hooks && is_hooked;
            complete && !runs_hooks && !drops_old && !changes_realm && !info.column.sparse
        };
        if !bundle.iter().all(is_plain) {
            return None;
        }

        let target = tables.for_components(&mut set, |id| components[id].column);
        let columns = bundle.iter().map(|&id| tables[target].find(id).expect("the table was made with it")).collect();
        let replaced: Box<[_]> = bundle.iter().map(|id| old.contains(id)).collect();
        Some(Self { target, replaces_any: replaced.contains(&true), columns, replaced })
    }

    /// Comes before a bundle is written to a row that stays where it is, since the rest of its block stays too.
    #[inline(always)]
    pub fn fetch_replaced(&self, table: &Table, row: usize) {
        if table.is_resident() {
            self.columns.iter().for_each(|&column| table.fetch_value(column, row));
        }
    }

    /// Moves a bundle into a row, without unwinding.
    ///
    /// # Safety
    /// This must be an edge for `B`, `table` its target, and `row` within the capacity.
    #[inline(always)]
    pub unsafe fn write<B: Bundle>(&self, bundle: B, table: &mut Table, row: usize, now: Now) {
        // SAFETY: `columns` are those of `B` in the target, and the row is within its capacity. A value that is replaced
        // needs no dropping, or there would be no edge.
        unsafe { BundleWriter::new(table, &self.columns).put(row, bundle) };
        if self.replaces_any || B::TRAITS.is_tracked {
            self.record(table, row, now);
        }
    }

    /// Moves bundles into the spare rows of a table until they run out or panic, and returns how many that was.
    ///
    /// # Safety
    /// This must be an edge for `B` that replaces nothing, and `table` its target, with room for them all.
    #[inline]
    pub unsafe fn write_spare<B: Bundle>(
        &self,
        bundles: impl Iterator<Item = B>,
        table: &mut Table,
        now: Tick,
        panics: &mut FirstPanic,
    ) -> usize {
        let (first, mut count) = (table.len(), 0);
        panics.catch(|| {
            // SAFETY: `columns` are those of `B` in the target.
            let writer = unsafe { BundleWriter::new(table, &self.columns) };
            for bundle in bundles {
                // SAFETY: the table has a spare row for each bundle.
                unsafe { writer.put(first + count, bundle) };
                count += 1;
            }
        });
        self.columns.iter().for_each(|&column| table.set_ticks(column, first..first + count, now, true));
        count
    }

    #[inline]
    fn record(&self, table: &mut Table, row: usize, now: Now) {
        for (&column, &replaced) in self.columns.iter().zip(&self.replaced) {
            if replaced {
                table.stamp(column, row, now.version);
            }
            table.set_ticks(column, row..row + 1, now.tick, !replaced);
        }
    }
}
