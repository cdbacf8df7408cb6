//! Remembers which table an entity goes to when it gains a bundle or loses a component.

use std::any::TypeId;

use super::bundle::{self, ValueVisitor};
use super::component::{Reader, Tracking};
use super::{Bundle, Component, Components};
use crate::storage::{ColumnIndex, ComponentId, HashMap, Now, Table, TableId, Tables};

#[derive(Default)]
pub struct Edges {
    inserts: Vec<Option<InsertEdge>>,
    insert_indices: HashMap<(TableId, TypeId), usize>,
    removes: HashMap<(TableId, ComponentId), TableId>,
}

/// An insertion that runs none of the user's code, so that the bundle can go straight to its row.
pub struct InsertEdge {
    pub target: TableId,
    /// One for each component of the bundle, in order.
    placements: Box<[Placement]>,
}

struct Placement {
    component: ComponentId,
    column: ColumnIndex,
    replaces: bool,
}

impl Edges {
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
        let index = match self.insert_indices.get(&(source, TypeId::of::<B>())) {
            Some(&index) => index,
            None => self.add_insert::<B>(source, components, tables),
        };
        self.inserts[index].as_ref()
    }

    /// Where an entity of `source` goes without `component`.
    #[inline]
    pub fn remove(
        &mut self,
        source: TableId,
        component: ComponentId,
        components: &Components,
        tables: &mut Tables,
    ) -> TableId {
        *self.removes.entry((source, component)).or_insert_with(|| {
            let mut set: Vec<_> = tables[source].components().filter(|&id| id != component).collect();
            tables.for_components(&mut set, |id| components[id].column)
        })
    }

    #[cold]
    fn add_insert<B: Bundle>(&mut self, source: TableId, components: &mut Components, tables: &mut Tables) -> usize {
        let bundle = register::<B>(components);
        self.inserts.push(InsertEdge::new(source, &bundle, components, tables));
        self.insert_indices.insert((source, TypeId::of::<B>()), self.inserts.len() - 1);
        self.inserts.len() - 1
    }
}

/// The table that an entity spawned from `B` lives in.
pub fn table_for<B: Bundle>(components: &mut Components, tables: &mut Tables) -> TableId {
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
    tables.for_components(&mut set, |id| components[id].column)
}

fn register<B: Bundle>(components: &mut Components) -> Vec<ComponentId> {
    bundle::assert_no_repeats::<B>();
    let mut ids = Vec::new();
    bundle::register::<B>(components, |id| ids.push(id));
    ids
}

impl InsertEdge {
    fn new(source: TableId, bundle: &[ComponentId], components: &Components, tables: &mut Tables) -> Option<Self> {
        let old: Vec<_> = tables.get(source).into_iter().flat_map(Table::components).collect();
        let mut set: Vec<_> = old.iter().chain(bundle.iter().filter(|id| !old.contains(id))).copied().collect();

        let is_plain = |id: &ComponentId| {
            let info = &components[*id];
            let drops_old = old.contains(id) && info.column.drop.is_some();
            let changes_realm = *id == Components::COSMETIC && source != TableId::NONE;
            let complete = info.required.iter().all(|required| set.contains(&required.component));
            complete && !info.column.hooked && !drops_old && !changes_realm
        };
        if !bundle.iter().all(is_plain) {
            return None;
        }

        let target = tables.for_components(&mut set, |id| components[id].column);
        let placements = bundle.iter().map(|&component| Placement {
            component,
            column: tables[target].find(component).expect("the table was made with it"),
            replaces: old.contains(&component),
        });
        Some(Self { target, placements: placements.collect() })
    }

    pub fn replaces_any(&self) -> bool {
        self.placements.iter().any(|placement| placement.replaces)
    }

    pub fn brings(&self, component: ComponentId) -> bool {
        self.placements.iter().any(|placement| placement.component == component)
    }

    /// Moves a bundle into a row, without unwinding.
    ///
    /// # Safety
    /// This must be an edge for `B`, `table` its target, and `row` within the capacity.
    #[inline(always)]
    pub unsafe fn write<B: Bundle>(&self, bundle: B, table: &mut Table, row: usize, now: Now) {
        struct Write<'a> {
            placements: std::slice::Iter<'a, Placement>,
            table: &'a mut Table,
            row: usize,
            now: Now,
        }
        impl ValueVisitor for Write<'_> {
            #[inline(always)]
            fn visit<T: Component>(&mut self, value: T) {
                let &Placement { column, replaces, .. } = self.placements.next().expect("one for each component");
                // SAFETY: as promised to `write`. A value that is replaced needs no dropping.
                unsafe { Reader::new(self.table, column, self.row).put(value) };
                if replaces {
                    self.table.stamp(column, self.row, self.now.version);
                }
                if T::Tracking::ON {
                    self.table.date(column, self.row, self.now.tick, !replaces);
                }
            }
        }
        bundle::visit_values(bundle, &mut Write { placements: self.placements.iter(), table, row, now });
    }
}
