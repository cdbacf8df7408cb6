//! Spawning entities whose ids had to be known before the world could be touched, and whose components are
//! known only at run time, and giving them the order that they were saved in.

use std::mem::replace;

use crate::storage::{ComponentId, Entity, FirstPanic, LocalMap, Realm, TableId};
use crate::world::busy::BusyGuard;
use crate::world::{Component, ComponentType, Edit, EntityError, Hooks, Resource, Value, World, WorldId};

/// The components that an entity is about to get or lose, in one move.
pub(crate) struct StagedEntity<'a>(&'a mut World, &'a mut Edit);

impl StagedEntity<'_> {
    pub fn add<T: Component>(&mut self, value: T) {
        self.1.values.stage(&self.0.components, value);
    }

    /// The value must have been checked.
    pub fn add_value(&mut self, ty: ComponentType, value: &Value) {
        ty.stage(value, &self.0.components, &mut self.1.values);
    }

    /// Adds whatever the components so far require.
    pub fn add_required(&mut self) {
        self.1.stage_requirements(self.0, 0);
    }

    /// Takes back a component that has been added.
    pub fn discard(&mut self, component: ComponentId) {
        self.1.values.discard(component);
    }

    pub fn remove(&mut self, component: ComponentId) {
        self.1.remove(self.0, component);
    }
}

/// Ids that have been reserved in one world, and are yet to be spawned. Meanwhile that world refuses a restore.
pub(crate) struct ReservedIds {
    world: WorldId,
    ids: Vec<Entity>,
    _hold: BusyGuard,
}

impl ReservedIds {
    /// Panics unless they were reserved in this world. In another, two rows could come to share an id.
    pub fn assert_world(&self, world: &World) {
        assert!(world.id == self.world, "the `World` was replaced while a game was being loaded into it");
    }
}

impl World {
    /// The number of entities that are not cosmetic.
    pub(crate) fn simulation_len(&self) -> usize {
        self.entities.len_of(Realm::Simulation)
    }

    /// The ids of the next `count` simulation entities, if there is room for them beside `staying` others.
    pub(crate) fn next_ids(&self, count: usize, staying: usize) -> Result<Vec<Entity>, EntityError> {
        if count > self.entity_limit.saturating_sub(staying) {
            return Err(EntityError::Limit(self.entity_limit));
        }
        Ok(self.entities.upcoming(Realm::Simulation).take(count).collect())
    }

    pub(crate) fn reserve_ids(&mut self, ids: &[Entity]) -> ReservedIds {
        for &expected in ids {
            assert_eq!(self.entities.reserve_id(Realm::Simulation), expected, "ids were taken meanwhile");
        }
        ReservedIds { world: self.id, ids: ids.to_vec(), _hold: self.deferred.unspawned_ids.hold() }
    }

    pub(crate) fn spawn_reserved(&mut self, reserved: &mut ReservedIds) {
        reserved.assert_world(self);
        for id in reserved.ids.drain(..) {
            self.spawn_as(Some(id), ()).expect("an empty bundle cannot be refused");
        }
    }

    /// A refusal, which only a required component or a hook can cause, counts as a skipped command.
    pub(crate) fn fill(&mut self, entity: Entity, components: impl FnOnce(&mut StagedEntity<'_>)) {
        let stage = |world: &mut Self, edit: &mut Edit| components(&mut StagedEntity(world, edit));
        let outcome = self.locate(entity).and_then(|location| self.edit(entity, location.table, stage));
        self.deferred.skipped.record(outcome);
    }

    /// Runs `work` with no `on_add` or `on_remove` hooks. Indexes are still kept up to date.
    pub(crate) fn without_hooks(&mut self, work: impl FnOnce(&mut Self)) {
        let mute = |hooks: &mut Hooks| replace(hooks, Hooks { index: hooks.index, ..Hooks::NONE });
        let (muted, mut panics) = (Vec::from_iter(self.components.hooks_mut().map(mute)), FirstPanic::default());
        panics.catch(|| work(self));
        self.components.hooks_mut().zip(muted).for_each(|(hooks, own)| *hooks = own);
        // An edge that was cached meanwhile would go on skipping them.
        self.table_edges = Default::default();
        panics.resume();
    }

    /// Puts the rows of these entities in this order, in each table. Other rows stay in front if they are in front of
    /// them all, and otherwise go behind.
    pub(crate) fn order_rows(&mut self, entities: &[Entity]) {
        let mut rows_by_table = LocalMap::<TableId, Vec<usize>>::default();
        for location in entities.iter().filter_map(|&entity| self.entities.locate(entity)) {
            rows_by_table.entry(location.table).or_default().push(location.row());
        }
        for (table, rows) in rows_by_table.into_iter().filter(|(_, rows)| !rows.is_sorted()) {
            let mut ranks = vec![0; rows.iter().copied().min().unwrap_or(0)];
            ranks.resize(self.tables[table].len(), usize::MAX);
            rows.into_iter().zip(1..).for_each(|(row, rank)| ranks[row] = rank);
            self.sort_table(table, |_, a, b| ranks[a].cmp(&ranks[b]));
        }
    }

    /// Orders the simulation's tables by the first of these entities that each holds. Those that hold only others
    /// follow, and the empty ones are as if they had never been used.
    pub(crate) fn order_tables(&mut self, entities: &[Entity]) {
        let first = entities.iter().filter_map(|&entity| Some(self.entities.locate(entity)?.table));
        let all = self.tables.listed().filter(|(_, table)| !table.is_empty() && table.realm() == Realm::Simulation);
        let mut seen = vec![false; self.tables.len()];
        let order = first.chain(all.map(|(id, _)| id)).filter(|id| !replace(&mut seen[id.index()], true));
        self.tables.reorder(&Vec::from_iter(order));
    }

    /// Stores a resource that counts as added, even if it takes the place of another.
    pub(crate) fn insert_resource_as_added<R: Resource>(&mut self, resource: R) {
        self.insert_resource(resource);
        let all = self.resources.slots_mut().iter_mut().filter_map(|slot| slot.content.get_mut().as_mut());
        all.filter(|stored| stored.value.is::<R>()).for_each(|stored| stored.added = self.now.tick);
    }
}
