//! Builds a snapshot from values that come from elsewhere, so that a restore can put them into the world.
//!
//! Nothing that a system could observe changes meanwhile: the world only gets to know types and tables.

use std::any::type_name;

use super::staged::{kind_in_snapshot, twin_for_snapshot};
use super::tables::SavedTables;
use super::{Scalars, WorldSnapshot};
use crate::storage::{
    ComponentId, Entity, FirstPanic, HashMap, LeaseId, Realm, SavedIds, Table, TableId, Tick, UnusedIds, Version,
};
use crate::world::component::StagedValues;
use crate::world::{ColumnReader, Component, ComponentType, Components, Layout, Value, World};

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
    /// The rows that each sparse component is to be filled in.
    sparse_rows: HashMap<ComponentId, Vec<usize>>,
}

impl<'w> TablesBuilder<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, twins: Vec::new(), seen: HashMap::default(), order: Vec::new() }
    }

    pub fn register(&mut self, ty: ComponentType) -> ComponentId {
        self.world.register_component_type(ty)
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
        if let Some(&sparse) = set.iter().find(|&&id| components[id].column.sparse) {
            return Err(E::from(sparse_in_only_one(components[sparse].column.name)));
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
        let mut builder =
            TableBuilder { components, twin, len: entities.len(), filled: Vec::new(), sparse_rows: HashMap::default() };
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

    /// Says which rows have a sparse component. They must rise. Unless it is transient, it is yet to be filled.
    pub fn add_sparse(&mut self, component: ComponentId, rows: Vec<usize>) -> Result<(), String> {
        let info = &self.components[component];
        if !info.column.sparse {
            return Err(sparse_in_only_one(info.column.name));
        }
        if self.twin.find_sparse(component).is_some() || rows.last().is_some_and(|&row| row >= self.len) {
            return Err(format!("a table has `{}` twice, or in a row past its last", info.column.name));
        }
        assert!(rows.is_sorted_by(|a, b| a < b));
        let kind = kind_in_snapshot(info.column, &info.methods);
        let index = self.twin.sparse_or_insert(component, &kind, Version::default());
        if info.methods.is_transient() {
            // SAFETY: the column has no lanes to write. The rows are below `len`, and so within the capacity, which
            // stays as it is until they are counted or dropped.
            rows.into_iter().for_each(|row| _ = unsafe { self.twin.occupy(index, row, Version::default()) });
        } else {
            self.sparse_rows.insert(component, rows);
        }
        Ok(())
    }

    /// Takes the `T` of each row that has one from `next`.
    #[inline]
    pub fn fill<T: Component, E: From<String>>(&mut self, mut next: impl FnMut() -> Result<T, E>) -> Result<(), E> {
        let component = self.components.id::<T>().expect("the table has the component");
        let methods = self.components[component].methods;
        if !methods.can_be_saved() {
            return Err(E::from(format!("`{}` is not `Clone`", type_name::<T>())));
        }
        assert!(!methods.is_transient() && self.filled.iter().all(|&(other, _)| other != component));
        let index = self.twin.find_any(component).expect("the table has the component");
        debug_assert_eq!(self.twin.holder(index).column(index).kind.fields.len(), T::Layout::FIELDS.len());
        // SAFETY: the column is `T`'s, and has its lanes since `T` is not transient.
        let column = unsafe { ColumnReader::<T>::for_writing(&self.twin, index, 0) };
        if const { T::SPARSE } {
            for row in self.sparse_rows.remove(&component).expect("each column is filled once") {
                let value = next()?;
                // SAFETY: `add_sparse` took only rows below `len`, and the twin is this builder's alone. Its capacity
                // stays as it is until they are counted or dropped.
                unsafe {
                    column.put(row, value);
                    self.twin.occupy(index, row, Version::default());
                }
            }
            return Ok(());
        }
        let (_, filled) = self.filled.push_mut((component, 0));
        for row in 0..self.len {
            let value = next()?;
            // SAFETY: there is room for `len` rows, and the twin is this builder's alone.
            unsafe { column.put(row, value) };
            *filled = row + 1;
        }
        Ok(())
    }

    /// [`fill`](Self::fill), for a component that was defined at run time.
    pub fn fill_defined<E: From<String>>(
        &mut self,
        ty: ComponentType,
        mut next: impl FnMut() -> Result<Value, E>,
    ) -> Result<(), E> {
        let component = self.components.find(ty).expect("the table has the component");
        assert!(ty.is_defined() && self.filled.iter().all(|&(other, _)| other != component));
        let (index, is_sparse) =
            (self.twin.find_any(component).expect("the table has the component"), !self.twin.has(component));
        let rows = if is_sparse {
            self.sparse_rows.remove(&component).expect("each column is filled once")
        } else {
            self.filled.push((component, 0));
            Vec::from_iter(0..self.len)
        };
        let mut staged = StagedValues::default();
        for row in rows {
            let value = next()?;
            ty.check(&value).map_err(|error| error.to_string())?;
            ty.stage(&value, self.components, &mut staged);
            // SAFETY: the one staged value is of the column's type, which has its lanes since it is not transient. The row
            // is below `len`, and so within the capacity, which stays as it is until the rows are counted or dropped. It
            // held no value, so none is left in return.
            unsafe {
                staged.move_out(|_, value| {
                    self.twin.holder_mut(index).exchange(index, row, value);
                    false
                });
                match self.filled.last_mut().filter(|_| !is_sparse) {
                    Some((_, filled)) => *filled = row + 1,
                    None => _ = self.twin.occupy(index, row, Version::default()),
                }
            }
            let mut panics = FirstPanic::default();
            staged.clear(&mut panics);
            panics.resume();
        }
        Ok(())
    }

    /// Sets when a component of these rows was added and changed, if it is tracked.
    pub fn set_ticks(&mut self, component: ComponentId, rows: std::ops::Range<usize>, [added, changed]: [Tick; 2]) {
        let index = self.twin.find_any(component).expect("the table has the component");
        assert!(rows.end <= self.len);
        let holder = self.twin.holder_mut(index);
        holder.set_ticks(index, rows.clone(), added, true);
        holder.set_ticks(index, rows, changed, false);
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

fn sparse_in_only_one(name: &str) -> String {
    format!("`{name}` is sparse in only one of the checkpoint and the program")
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
        let row =
            self.ids.locate(entity).and_then(|location| Some((self.tables.twin(location.table)?, location.row())));
        row.is_some_and(|(table, row)| component.is_none_or(|component| table.has_at(component, row)))
    }

    pub fn count_with(&self, component: ComponentId) -> usize {
        self.tables.occupied().map(|table| table.entities_with(component).count()).sum()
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

    /// Shows `each` the `T` of every row that has one, in a table that has the column.
    #[inline]
    pub(crate) fn try_for_each_in<T: Component, E>(
        &self,
        table: TableId,
        mut each: impl FnMut(&T) -> Result<(), E>,
    ) -> Result<(), E> {
        let table = &self.tables[table];
        let index = self.components.id::<T>().and_then(|id| table.find_any(id)).expect("the table has the component");
        // SAFETY: the column is `T`'s.
        let column = unsafe { ColumnReader::<T>::of_all_rows(table, index) };
        // SAFETY: it is given only rows that have a value, and columns are written only through `&mut World`.
        let show = |row| each(&*unsafe { column.get(row) });
        if T::SPARSE {
            table.rows_with(index, 0..table.len()).try_for_each(show)
        } else {
            (0..table.len()).try_for_each(show)
        }
    }

    /// When a tracked component of each row was added and changed. A row that lacks a sparse one repeats the row before.
    pub(crate) fn ticks_in(&self, table: TableId, component: ComponentId) -> impl Iterator<Item = [Tick; 2]> {
        let table = &self.tables[table];
        let index = table.find_any(component).expect("the table has the component");
        let (ticks, is_sparse, mut last) = (table.holder(index).ticks(index), !table.has(component), [Tick(1); 2]);
        (0..table.len()).map(move |row| {
            if !is_sparse || table.presence(index, row) & 1 != 0 {
                // SAFETY: the row is in use, and ticks are written only through `&mut World`.
                last = [&ticks.added, &ticks.changed].map(|lane| unsafe { lane.rows_from(row).read() });
            }
            last
        })
    }
}
