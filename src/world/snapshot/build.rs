//! Builds a snapshot from values that come from elsewhere, so that a restore can put them into the world.
//!
//! Nothing that a system could observe changes meanwhile: the world only gets to know types and tables.

use std::any::type_name;

use super::staged::twin_for_snapshot;
use super::tables::SavedTables;
use super::{Scalars, WorldSnapshot};
use crate::storage::{
    ComponentId, Entity, FirstPanic, HashMap, LeaseId, Realm, SavedIds, Table, TableId, Tick, UnusedIds,
};
use crate::world::{ColumnReader, Component, Components, Layout, World};

/// The tables of a snapshot, in the order that queries are to visit them.
pub struct TablesBuilder<'w> {
    world: &'w mut World,
    twins: Vec<(TableId, Table)>,
    seen: HashMap<TableId, ()>,
    order: Vec<TableId>,
}

/// One table, whose rows count only once every column has been filled.
pub struct TableBuilder<'w> {
    components: &'w Components,
    twin: Table,
    len: usize,
    /// How many of the spare rows hold a value, for each component that has been begun.
    filled: Vec<(ComponentId, usize)>,
}

impl<'w> TablesBuilder<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, twins: Vec::new(), seen: HashMap::default(), order: Vec::new() }
    }

    pub fn register(&mut self, register: fn(&mut World) -> ComponentId) -> ComponentId {
        let id = self.world.id;
        let component = register(self.world);
        assert!(self.world.id == id);
        component
    }

    /// Adds the next table. `fill` must fill each of its columns that is not transient, if it has rows.
    pub fn add<E: From<String>>(
        &mut self,
        mut set: Vec<ComponentId>,
        entities: Vec<Entity>,
        fill: impl FnOnce(&mut TableBuilder<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let World { tables, components, .. } = &mut *self.world;
        set.sort_unstable();
        if !set.is_sorted_by(|a, b| a < b) || set.contains(&Components::COSMETIC) {
            return Err(E::from("a table has a component twice, or is cosmetic".into()));
        }
        let id = tables.for_components(&mut set, |id| components[id].column);
        if self.seen.insert(id, ()).is_some() {
            return Err(E::from("two tables have the same components".into()));
        }
        self.order.push(id);
        if entities.is_empty() {
            return Ok(());
        }

        let twin = twin_for_snapshot(&tables[id], components);
        let mut builder = TableBuilder { components, twin, len: entities.len(), filled: Vec::new() };
        builder.twin.reserve(builder.len);
        fill(&mut builder)?;
        self.twins.push((id, builder.finish(entities)?));
        Ok(())
    }

    /// A snapshot with these rows, and no resource, event or index. No tick in it may be later than `now`.
    pub fn finish(self, unused: UnusedIds, now: Tick) -> Result<WorldSnapshot, String> {
        let Self { world, twins, order, .. } = self;
        let ids = SavedIds::new(unused, twins.iter().map(|(id, twin)| (*id, twin)))?;
        // A restore turns no clock back, so the clock must be past all that it brings. Moving it on changes no order.
        world.now.tick = world.now.tick.max(now);
        Ok(WorldSnapshot {
            world: Some(world.id),
            ids,
            tables: SavedTables::new(twins, order.into_iter().collect()),
            columns: world.components.infos().iter().map(|info| info.methods).collect(),
            scalars: Some(world.scalars()),
            ..WorldSnapshot::default()
        })
    }
}

impl TableBuilder<'_> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes the `T` of each row from `next`.
    #[inline]
    pub fn fill<T: Component, E: From<String>>(&mut self, mut next: impl FnMut() -> Result<T, E>) -> Result<(), E> {
        let component = self.components.id::<T>().expect("the table has the component");
        let methods = self.components[component].methods;
        if !methods.can_be_saved() {
            return Err(E::from(format!("`{}` is not `Clone`", type_name::<T>())));
        }
        assert!(!methods.is_transient() && self.filled.iter().all(|&(other, _)| other != component));
        let index = self.twin.find(component).expect("the table has the component");
        debug_assert_eq!(self.twin.column(index).kind.fields.len(), T::Layout::FIELDS.len());
        // SAFETY: the column is `T`'s, and has its lanes since `T` is not transient.
        let column = unsafe { ColumnReader::<T>::new(&self.twin, index, 0) };
        let (_, filled) = self.filled.push_mut((component, 0));
        for row in 0..self.len {
            let value = next()?;
            // SAFETY: there is room for `len` rows, and the twin is this builder's alone.
            unsafe { column.put(row, value) };
            *filled = row + 1;
        }
        Ok(())
    }

    /// Sets when a component of these rows was added and changed, if it is tracked.
    pub fn set_ticks(&mut self, component: ComponentId, rows: std::ops::Range<usize>, [added, changed]: [Tick; 2]) {
        let index = self.twin.find(component).expect("the table has the component");
        assert!(rows.end <= self.len);
        self.twin.set_ticks(index, rows.clone(), added, true);
        self.twin.set_ticks(index, rows, changed, false);
    }

    fn finish(mut self, entities: Vec<Entity>) -> Result<Table, String> {
        let is_whole =
            |id: ComponentId| self.components[id].methods.is_transient() || self.filled.contains(&(id, self.len));
        if let Some(column) = self.twin.columns().iter().find(|column| !is_whole(column.component)) {
            return Err(format!("the values of `{}` are missing", column.kind.name));
        }
        let empty = self.twin.twin(|_| None);
        let mut twin = std::mem::replace(&mut self.twin, empty);
        self.filled.clear();
        // SAFETY: there are `len` entities, and each column that has lanes has been filled for as many rows.
        unsafe { twin.adopt(entities) };
        Ok(twin)
    }
}

impl Drop for TableBuilder<'_> {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        for (component, filled) in self.filled.drain(..) {
            // SAFETY: the column holds so many values in its spare rows, which nothing else owns.
            unsafe { self.twin.drop_spare(filled, |id| id == component, &mut panics) };
        }
        panics.resume_unless_unwinding();
    }
}

impl WorldSnapshot {
    pub fn set_scalars(&mut self, scalars: Scalars) {
        self.scalars = Some(scalars);
    }

    pub fn set_lease_peak(&mut self, lease: LeaseId, peak: usize) {
        self.ids.set_lease_peak(lease, peak);
    }

    /// Whether the entity is alive in a snapshot that has just been built, and has `component` if that is given.
    pub fn has(&self, entity: Entity, component: Option<ComponentId>) -> bool {
        let table = self.ids.table_of(entity).and_then(|id| self.tables.twin(id));
        table.is_some_and(|table| component.is_none_or(|component| table.has(component)))
    }

    pub fn count_with(&self, component: ComponentId) -> usize {
        self.tables.occupied().filter(|table| table.has(component)).map(Table::len).sum()
    }
}

impl World {
    /// The simulation's tables that have a place, empty or not, in the order that queries visit them.
    pub(crate) fn placed_simulation_tables(&self) -> impl Iterator<Item = TableId> {
        self.tables.placed_ids().iter().copied().filter(|&id| self.tables[id].realm() == Realm::Simulation)
    }

    pub(crate) fn unused_ids(&self) -> UnusedIds {
        self.entities.unused_ids()
    }

    pub(crate) fn lease_peak(&self, lease: LeaseId) -> usize {
        self.entities.lease_peak(lease)
    }

    /// Shows `each` the `T` of every row of a table that has it.
    #[inline]
    pub(crate) fn try_for_each_in<T: Component, E>(
        &self,
        table: TableId,
        mut each: impl FnMut(&T) -> Result<(), E>,
    ) -> Result<(), E> {
        let table = &self.tables[table];
        let index = self.components.id::<T>().and_then(|id| table.find(id)).expect("the table has the component");
        // SAFETY: the column is `T`'s.
        let column = unsafe { ColumnReader::<T>::new(table, index, 0) };
        // SAFETY: the row is in use, and columns are written only through `&mut World`.
        (0..table.len()).try_for_each(|row| each(&*unsafe { column.get(row) }))
    }

    /// When a tracked component of each row was added and changed.
    pub(crate) fn ticks_in(&self, table: TableId, component: ComponentId) -> impl Iterator<Item = [Tick; 2]> {
        let table = &self.tables[table];
        let ticks = table.ticks(table.find(component).expect("the table has the component"));
        // SAFETY: the row is in use, and ticks are written only through `&mut World`.
        (0..table.len()).map(|row| [&ticks.added, &ticks.changed].map(|lane| unsafe { lane.rows_from(row).read() }))
    }
}
