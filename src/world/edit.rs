//! The general way to change an entity's components: stage any number of insertions and removals,
//! then commit them with one move.
//!
//! The user's code (defaults, hooks, destructors) runs before or after the move, never during it.

use super::bundle::{self, ValueVisitor};
use super::lifecycle::Departure;
use super::{Bundle, Component, Components, EntityError, World};
use crate::storage::{
    ComponentId, DropPayload, Entity, FirstPanic, Location, Payloads, Route, Table, TableId, drop_payload,
};

/// A value in an edit's payloads.
struct Staged {
    component: ComponentId,
    offset: usize,
    drop: DropPayload,
}

pub struct Edit {
    /// The entity's table, or `NONE` if this edit spawns it.
    source: TableId,
    values: Payloads,
    arrivals: Vec<Staged>,
    /// Values that were superseded, and wait to be dropped.
    discards: Vec<Staged>,
    /// Every removal of something that the entity had at that point.
    removals: Vec<ComponentId>,
    /// Whether a component with hooks has been staged because another requires it.
    pub(super) requires_hooked: bool,
    /// Scratch space for the final set of components.
    set: Vec<ComponentId>,
}

impl Default for Edit {
    fn default() -> Self {
        Self {
            source: TableId::NONE,
            values: Payloads::default(),
            arrivals: Vec::new(),
            discards: Vec::new(),
            removals: Vec::new(),
            requires_hooked: false,
            set: Vec::new(),
        }
    }
}

impl Edit {
    /// Stages a bundle, and then whatever it requires. If a default panics, none of it stays staged.
    pub(super) fn insert<B: Bundle>(&mut self, world: &mut World, bundle: B) {
        struct Stage<'a>(&'a Components, &'a mut Edit);
        impl ValueVisitor for Stage<'_> {
            fn visit<T: Component>(&mut self, value: T) {
                self.1.stage(self.0, value);
            }
        }
        let mut count = 0;
        bundle::register::<B>(&mut world.components, |_| count += 1);
        let first_superseded = self.discards.len();
        bundle::visit_values(bundle, &mut Stage(&world.components, self));

        let (first, mut panics) = (self.arrivals.len() - count, FirstPanic::default());
        if panics.attempt(|| self.stage_requirements(world, first)).is_none() {
            let superseded = self.discards.split_off(first_superseded);
            self.discards.extend(self.arrivals.splice(first.., superseded));
        }
        panics.resume();
    }

    /// Stages one value of a registered type.
    pub(super) fn stage<T: Component>(&mut self, components: &Components, value: T) {
        let component = components.id::<T>().expect("the component is registered");
        self.discard(component);
        self.arrivals.push(Staged { component, offset: self.values.push(value), drop: drop_payload::<T> });
    }

    pub(super) fn remove(&mut self, world: &World, component: ComponentId) {
        if self.has(world, component) {
            self.discard(component);
            self.removals.push(component);
        }
    }

    /// A copy of the staged `T`, if there is one.
    pub(super) fn peek<T: Component + Copy>(&mut self, components: &Components) -> Option<T> {
        let offset = self.arrivals[self.arrival(components.id::<T>()?)?].offset;
        // SAFETY: `stage` put a `T` there, and `T` is `Copy`.
        Some(unsafe { self.values.at(offset).cast::<T>().read_unaligned() })
    }

    /// Whether the value that the entity has now is removed or replaced.
    pub(super) fn takes(&self, component: ComponentId) -> bool {
        self.removals.contains(&component) || self.arrival(component).is_some()
    }

    pub(super) fn removals_of(&self, component: ComponentId) -> usize {
        self.removals.iter().filter(|&&removed| removed == component).count()
    }

    /// Breadth first, so that the nearest requirement of a component supplies its default.
    fn stage_requirements(&mut self, world: &World, mut next: usize) {
        while let Some(arrival) = self.arrivals.get(next) {
            for required in &world.components[arrival.component].required {
                if !self.has(world, required.component) {
                    (required.stage_default)(&world.components, self);
                    self.requires_hooked |= world.components[required.component].hooks.any();
                }
            }
            next += 1;
        }
    }

    fn has(&self, world: &World, component: ComponentId) -> bool {
        self.arrival(component).is_some() || self.had(world, component) && !self.removals.contains(&component)
    }

    fn had(&self, world: &World, component: ComponentId) -> bool {
        world.tables.get(self.source).is_some_and(|table| table.has(component))
    }

    fn arrival(&self, component: ComponentId) -> Option<usize> {
        self.arrivals.iter().position(|staged| staged.component == component)
    }

    fn discard(&mut self, component: ComponentId) {
        if let Some(position) = self.arrival(component) {
            self.discards.push(self.arrivals.remove(position));
        }
    }

    fn clear(&mut self, panics: &mut FirstPanic) {
        for staged in self.discards.drain(..).chain(self.arrivals.drain(..)) {
            let value = self.values.at(staged.offset);
            // SAFETY: the entry owned the value, and is gone.
            panics.catch(|| unsafe { (staged.drop)(value) });
        }
        self.values.clear();
        self.removals.clear();
        self.requires_hooked = false;
    }
}

impl Drop for Edit {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.clear(&mut panics);
        panics.resume_unless_unwinding();
    }
}

impl World {
    /// Changes a living entity of `source`, or with `TableId::NONE` spawns a reserved one.
    ///
    /// `stage` may only stage. If the edit is refused or `stage` panics, the entity stays as it was.
    pub(super) fn edit(
        &mut self,
        entity: Entity,
        source: TableId,
        stage: impl FnOnce(&mut Self, &mut Edit),
    ) -> Result<(), EntityError> {
        let mut edit = self.scratch.edit.take().unwrap_or_default();
        edit.source = source;
        let mut panics = FirstPanic::default();
        let verdict = panics.attempt(|| {
            stage(self, &mut edit);
            self.admit(entity, &mut edit)
        });
        if verdict == Some(Ok(())) {
            let target = self.target_of(&mut edit);
            self.report_departure(entity, source, Departure::Edit(&edit), &mut panics);
            self.move_in(entity, &mut edit, target, &mut panics);
        } else if source == TableId::NONE {
            self.entities.release(entity);
        }
        edit.clear(&mut panics);
        self.scratch.edit = Some(edit);
        self.conclude(panics);
        verdict.expect("a panic has been resumed")
    }

    fn admit(&self, entity: Entity, edit: &mut Edit) -> Result<(), EntityError> {
        if edit.has(self, Components::COSMETIC) != entity.is_cosmetic() {
            return Err(EntityError::ChangesRealm(entity));
        }
        for position in 0..edit.arrivals.len() {
            if let Some(index) = self.components[edit.arrivals[position].component].hooks.index {
                (index.admit)(self, entity, edit)?;
            }
        }
        Ok(())
    }

    fn target_of(&mut self, edit: &mut Edit) -> TableId {
        let old = self.tables.get(edit.source).into_iter().flat_map(Table::components);
        let mut set = std::mem::take(&mut edit.set);
        set.clear();
        set.extend(old.filter(|&id| !edit.takes(id)));
        set.extend(edit.arrivals.iter().map(|staged| staged.component));
        let target = self.tables.for_components(&mut set, |id| self.components[id].column);
        edit.set = set;
        if target != edit.source {
            self.tables[target].reserve(1);
        }
        target
    }

    fn move_in(&mut self, entity: Entity, edit: &mut Edit, target: TableId, panics: &mut FirstPanic) {
        let (source, now) = (edit.source, self.now);
        // SAFETY: `target_of` reserved a row. Each column that only `target` has is an arrival, and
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

        edit.set.clear();
        for position in 0..edit.arrivals.len() {
            let Staged { component, offset, drop } = edit.arrivals[position];
            let replaces = edit.had(self, component);
            let table = &mut self.tables[target];
            let column = table.find(component).expect("the table was made with it");
            // SAFETY: `stage` put a value of this component there.
            unsafe { table.exchange(column, row, edit.values.at(offset)) };
            table.stamp(column, row, now.version);
            table.set_ticks(column, row..row + 1, now.tick, !replaces || edit.removals.contains(&component));
            if replaces && table.column(column).kind.drop.is_some() {
                edit.discards.push(Staged { component, offset, drop });
            }
            edit.set.push(component);
        }
        edit.arrivals.clear();

        if source != TableId::NONE && source != target {
            let [source, target] = self.tables.pair_mut(source, target);
            // SAFETY: the move parked exactly these.
            unsafe { source.drop_spare(1, |id| !target.has(id), panics) };
        }
        self.report_arrivals(entity, &edit.set, panics);
    }
}
