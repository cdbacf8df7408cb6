//! The general way to change an entity's components: stage any number of insertions and removals,
//! then commit them with one move.
//!
//! The user's code (defaults, hooks, destructors) runs before or after the move, never during it.

use super::lifecycle::Departure;
use crate::storage::{ComponentId, Entity, FirstPanic, Location, Route, Table, TableId};
use crate::world::bundle::{self, ValueVisitor};
use crate::world::component::StagedValues;
use crate::world::{Bundle, Component, Components, EntityError, Prefab, World};

pub struct Edit {
    /// The entity's table, or `NONE` if this edit spawns it.
    source: TableId,
    /// Its row there.
    row: usize,
    pub values: StagedValues,
    /// Every removal of something that the entity had at that point.
    removals: Vec<ComponentId>,
    /// Whether a component with hooks has been staged because another requires it.
    pub requires_hooked: bool,
    /// Scratch space, for the search for a default and then for the final set of components.
    set: Vec<ComponentId>,
}

impl Default for Edit {
    fn default() -> Self {
        Self {
            source: TableId::NONE,
            row: 0,
            values: StagedValues::default(),
            removals: Vec::new(),
            requires_hooked: false,
            set: Vec::new(),
        }
    }
}

impl Edit {
    /// Stages a bundle, and then whatever it requires. If a default panics, none of it stays staged.
    pub fn insert<B: Bundle>(&mut self, world: &mut World, bundle: B) {
        struct Stager<'a>(&'a Components, &'a mut StagedValues);
        impl ValueVisitor for Stager<'_> {
            fn visit<T: Component>(&mut self, value: T) {
                self.1.stage(self.0, value);
            }
        }
        let mut count = 0;
        bundle::register::<B>(&mut world.components, |_| count += 1);
        let superseded = self.values.superseded();
        bundle::visit_values(bundle, &mut Stager(&world.components, &mut self.values));

        let (first, mut panics) = (self.values.len() - count, FirstPanic::default());
        if panics.attempt(|| self.stage_requirements(world, first)).is_none() {
            self.values.undo(first, superseded);
        }
        panics.resume();
    }

    pub fn remove(&mut self, world: &World, component: ComponentId) {
        if self.has(world, component) {
            self.values.discard(component);
            self.removals.push(component);
        }
    }

    /// Whether the value that the entity has now is removed or replaced.
    pub fn takes(&self, component: ComponentId) -> bool {
        self.removals.contains(&component) || self.values.contains(component)
    }

    pub fn removals_of(&self, component: ComponentId) -> usize {
        self.removals.iter().filter(|&&removed| removed == component).count()
    }

    /// Stages what the values from `first` on require, breadth first, which is the order that hooks run in.
    ///
    /// Each default comes from the first of those values that requires it at any depth, as in Bevy.
    pub(super) fn stage_requirements(&mut self, world: &World, first: usize) {
        let (given, mut next) = (first..self.values.len(), first);
        while let Some(component) = self.values.component_at(next) {
            for required in &world.components[component].required {
                if !self.has(world, required.component) {
                    self.set.clear();
                    let supplier = (given.clone().filter_map(|position| self.values.component_at(position)))
                        .find_map(|root| world.components.find_requirement(root, required.component, &mut self.set))
                        .expect("a given value led to this requirement");
                    (supplier.stage_default)(&world.components, &mut self.values);
                    self.requires_hooked |= world.components[required.component].hooks.any_for_all();
                }
            }
            next += 1;
        }
    }

    fn has(&self, world: &World, component: ComponentId) -> bool {
        self.values.contains(component) || self.had(world, component) && !self.removals.contains(&component)
    }

    fn had(&self, world: &World, component: ComponentId) -> bool {
        world.tables.get(self.source).is_some_and(|table| table.has_at(component, self.row))
    }

    fn clear(&mut self, panics: &mut FirstPanic) {
        self.values.clear(panics);
        self.removals.clear();
        self.requires_hooked = false;
    }
}

impl World {
    /// Changes a living entity of `source`, or with `TableId::NONE` spawns a reserved one.
    ///
    /// `stage` may only stage. If the edit is refused or `stage` panics, the entity stays as it was.
    pub(in crate::world) fn edit(
        &mut self,
        entity: Entity,
        source: TableId,
        stage: impl FnOnce(&mut Self, &mut Edit),
    ) -> Result<(), EntityError> {
        // SAFETY: nothing is taken.
        unsafe { self.edit_taking(entity, source, stage, |_| false) }
    }

    /// [`edit`](Self::edit), in which `take` runs just before the move, and returns whether it took what is removed.
    ///
    /// # Safety
    /// `take` must not unwind or move a row. Unless it does nothing, it must return true, having become the owner of each
    /// value that the edit removes.
    pub(super) unsafe fn edit_taking(
        &mut self,
        entity: Entity,
        source: TableId,
        stage: impl FnOnce(&mut Self, &mut Edit),
        take: impl FnOnce(&mut Self) -> bool,
    ) -> Result<(), EntityError> {
        let mut edit = self.buffers.edit.take().unwrap_or_default();
        (edit.source, edit.row) = (source, self.entities.locate(entity).map_or(0, Location::row));
        let mut panics = FirstPanic::default();
        let outcome = panics.attempt(|| {
            stage(self, &mut edit);
            if self.attaches_to_prefab(&edit.values) && !edit.has(self, Components::PREFAB) {
                edit.values.stage(&self.components, Prefab);
            }
            self.validate(entity, &edit)?;
            let target = self.target_of(&mut edit);
            self.fetch_edited(&edit, target);
            Ok(target)
        });
        if let Some(Ok(target)) = outcome {
            self.report_departure(entity, source, Departure::Edit(&edit), &mut panics);
            let is_taken = take(self);
            self.move_in(entity, &mut edit, target, is_taken, &mut panics);
        } else if source == TableId::NONE {
            panics.catch(|| self.release_id(entity));
        }
        edit.clear(&mut panics);
        self.buffers.edit = Some(edit);
        self.finish_operation(panics);
        outcome.expect("a panic has been resumed").map(drop)
    }

    fn validate(&self, entity: Entity, edit: &Edit) -> Result<(), EntityError> {
        if edit.has(self, Components::COSMETIC) != entity.is_cosmetic() {
            return Err(EntityError::ChangesRealm(entity));
        }
        let mut indexes = edit.values.components().filter_map(|component| self.components[component].hooks.index);
        indexes.try_for_each(|index| (index.validate)(self, entity, &edit.values))
    }

    fn target_of(&mut self, edit: &mut Edit) -> TableId {
        let old = self.tables.get(edit.source).into_iter().flat_map(Table::components);
        let mut set = std::mem::take(&mut edit.set);
        set.clear();
        set.extend(old.filter(|&id| !edit.takes(id)));
        set.extend(edit.values.components().filter(|&id| !self.components[id].column.sparse));
        let target = self.tables.for_components(&mut set, |id| self.components[id].column);
        edit.set = set;
        if target != edit.source {
            self.tables.receiving(target).reserve(1);
        }
        target
    }

    /// Fetches what the edit will move or replace, while a failure still leaves the entity as it was.
    fn fetch_edited(&mut self, edit: &Edit, target: TableId) {
        if self.tables.get(edit.source).is_some_and(Table::is_resident) {
            let table = &mut self.tables[edit.source];
            if target == edit.source {
                let replaced = edit.values.components().filter_map(|component| table.find(component));
                replaced.for_each(|column| table.fetch_value(column, edit.row));
            } else {
                table.reclaim_for_removal(edit.row);
            }
        }
    }

    fn move_in(&mut self, entity: Entity, edit: &mut Edit, target: TableId, is_taken: bool, panics: &mut FirstPanic) {
        let (source, now) = (edit.source, self.now);
        // SAFETY: `target_of` reserved a row. Each column that only `target` has has a staged value, and
        // is written below before anything can unwind.
        let row = unsafe {
            match self.entities.locate(entity) {
                Some(location) if source == target => location.row(),
                Some(_) => self.tables.move_entity(&mut self.entities, entity, Route { source, target }, now.version),
                None => {
                    let row = self.tables[target].push(entity, now.version);
                    self.entities.activate(entity, Location::new(target, row));
                    row
                }
            }
        };

        let Edit { values, removals, set, .. } = edit;
        set.clear();
        set.extend(values.components());
        let write = |component, value| {
            let replaces = self.tables.get(source).is_some_and(|table| table.has(component));
            let table = &mut self.tables[target];
            let Some(column) = table.find(component) else {
                let kind = &self.components[component].column;
                let column = table.sparse_or_insert(component, kind, now.version);
                // SAFETY: `value` is of this component and lies outside the table, and the row is in use.
                let replaces = unsafe { table.exchange_sparse(column, row, value, now, removals.contains(&component)) };
                return replaces && kind.drop.is_some();
            };
            // SAFETY: `value` is of this component and lies outside the table, and the row is in use.
            unsafe { table.exchange(column, row, value) };
            table.stamp(column, row, now.version);
            table.set_ticks(column, row..row + 1, now.tick, !replaces || removals.contains(&component));
            replaces && table.column(column).kind.drop.is_some()
        };
        // SAFETY: `exchange` takes each value, and leaves the old one in its place if the entity had one with a
        // destructor. Nothing in `write` unwinds.
        unsafe { values.move_out(write) };

        if source != TableId::NONE && source != target && !is_taken {
            let [source, target] = self.tables.pair_mut(source, target);
            // SAFETY: the move left exactly these in the first spare row.
            unsafe { source.drop_spare(1, |id| !target.has(id), panics) };
        }
        for &component in edit.removals.iter().filter(|id| !edit.set.contains(id)) {
            if let Some(column) = self.tables[target].find_sparse(component) {
                self.tables[target].drop_sparse(column, row, now.version, panics);
            }
        }
        self.report_arrivals(entity, &edit.set, panics);
    }
}
