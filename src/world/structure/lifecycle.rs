//! The one place that reports the arrivals and departures of components: to hooks, observers, indexes and the logs
//! of removals.
//!
//! An operation asks whether anything listens by a flag, which the component's type, its tables and the edges from
//! them each hold, and takes a shorter path if not. [`World::watch`] raises them all.
//!
//! That is enough for a listener that only takes note of removals. One that runs the user's code, or must hear of
//! arrivals and replacements, must also make [`Hooks::any`] true, which keeps its component off the paths that move
//! many entities at once. Nothing that is told here can add, move or remove a row. It queues reactions for that, which
//! run once the operation is complete.

use crate::storage::{ComponentId, Entity, FirstPanic, Table, TableId};
use crate::world::{Edit, Hook, Hooks, World};

/// What is about to leave an entity.
#[derive(Clone, Copy)]
pub(super) enum Departure<'a> {
    /// All of its components, as it ends.
    Despawn,
    Removal(ComponentId),
    /// What the edit removes or replaces.
    Edit(&'a Edit),
}

impl Departure<'_> {
    /// Whether the entity's present value of a component goes, for good or to make room for another.
    fn takes(self, component: ComponentId) -> bool {
        match self {
            Self::Despawn => true,
            Self::Removal(removed) => removed == component,
            Self::Edit(edit) => edit.takes(component),
        }
    }

    /// How many removals of a component this stands for. An edit may merge several commands that each removed it.
    fn removals(self, component: ComponentId, has: impl FnOnce() -> bool) -> usize {
        match self {
            Self::Despawn => has().into(),
            Self::Removal(removed) => (removed == component).into(),
            Self::Edit(edit) => edit.removals_of(component),
        }
    }
}

impl World {
    /// Sees to it that every later removal of a component is reported, by despawn too.
    pub(in crate::world) fn watch(&mut self, component: ComponentId) {
        if self.components.watch(component) {
            self.tables.watch(component);
            self.table_edges = Default::default();
        }
    }

    /// Reports components that an entity has just been given.
    pub(super) fn report_arrivals(&mut self, entity: Entity, added: &[ComponentId], panics: &mut FirstPanic) {
        // Indexes go first, so that the user's hooks find them complete.
        for &component in added {
            if let Some(index) = self.components[component].hooks.index {
                panics.catch(|| (index.link)(self, entity));
            }
        }
        for &component in added {
            if let Some(on_add) = self.components[component].hooks.on_add {
                panics.catch(|| on_add(Hook::new(self, entity)));
            }
        }
        if self.observation.hears_edits() {
            self.observe_arrivals(entity, added, panics);
        }
    }

    /// Reports what is about to leave an entity of `table`, which is `NONE` if an edit is spawning it.
    pub(super) fn report_departure(
        &mut self,
        entity: Entity,
        table: TableId,
        departure: Departure<'_>,
        panics: &mut FirstPanic,
    ) {
        let despawns = matches!(departure, Departure::Despawn);
        if self.observation.hears_edits() || despawns && self.observation.hears_despawns() {
            let list = |world: &Self, leaving: &mut Vec<_>| match (departure, world.entities.locate(entity)) {
                (Departure::Removal(component), _) => leaving.push(component),
                (_, Some(at)) => {
                    leaving.extend(world.tables[table].components_at(at.row()).filter(|&id| departure.takes(id)))
                }
                (_, None) => {}
            };
            self.observe_departure(entity, despawns, list, |id| departure.removals(id, || true) > 0, panics);
        }
        if self.tables.get(table).is_some_and(Table::is_watched) {
            self.run_remove_hooks(entity, table, departure, panics);
        }
        let has =
            |component| self.entities.locate(entity).is_some_and(|at| self.tables[table].has_at(component, at.row()));
        self.events.log_removals(entity, |component| departure.removals(component, || has(component)));
        if let Departure::Despawn = departure {
            self.release_sources_of(entity);
            self.detach_edges(entity, panics);
            panics.catch(|| self.forget_in_resources(entity));
        }
    }

    /// Reports a despawn, by a short way if only resources listen.
    #[inline]
    pub(super) fn report_despawn(&mut self, entity: Entity, table: TableId, panics: &mut FirstPanic) {
        if self.more_than_resources_watch_despawns(table) {
            self.report_departure(entity, table, Departure::Despawn, panics);
        } else {
            panics.catch(|| self.forget_in_resources(entity));
        }
    }

    /// Whether the despawn of an entity of this table must be reported. Any entity may have a relation, an edge, a cell
    /// or an observer.
    #[inline]
    pub(super) fn despawns_are_watched(&self, table: TableId) -> bool {
        self.more_than_resources_watch_despawns(table) || self.resources.hear_despawns()
    }

    #[inline]
    fn more_than_resources_watch_despawns(&self, table: TableId) -> bool {
        self.tables[table].is_watched()
            || !self.relations.is_empty()
            || !self.graphs.is_empty()
            || self.observation.hears_despawns()
    }

    fn run_remove_hooks(&mut self, entity: Entity, table: TableId, departure: Departure<'_>, panics: &mut FirstPanic) {
        if let Departure::Removal(component) = departure
            && !self.components[component].hooks.any()
        {
            return;
        }
        let row = self.entities.locate(entity).expect("an entity that has a table is alive").row();
        let columns = 0..self.tables[table].column_count();
        let hooks_of = |world: &Self, position: usize| {
            let component = world.tables[table].component_at(position, row).filter(|&id| departure.takes(id));
            component.map_or(Hooks::NONE, |component| world.components[component].hooks)
        };
        for position in columns.clone() {
            if let Some(on_remove) = hooks_of(self, position).on_remove {
                panics.catch(|| on_remove(Hook::new(self, entity)));
            }
        }
        for position in columns {
            if let Some(index) = hooks_of(self, position).index {
                panics.catch(|| (index.unlink)(self, entity));
            }
        }
    }
}
