//! Copying entities.

use crate::storage::{ComponentId, Entity, FirstPanic, LocalMap, Realm, clear_sparse};
use crate::world::component::StagedValues;
use crate::world::{Components, Cosmetic, EntityError, World};

impl World {
    /// Spawns a copy of one entity, without its children but with the edges that it is the source of. The copy is never [`Disabled`](crate::Disabled).
    ///
    /// # Errors
    /// If the entity is not alive, a component is not `Clone`, or the world is at its limit.
    pub fn clone_entity(&mut self, original: Entity) -> Result<Entity, EntityError> {
        self.clone_as(None, original, false)
    }

    /// Spawns a copy of an entity and its descendants, and returns the copy of `root`.
    ///
    /// Relations and edges within the subtree point at the copies, and so do fields that are marked
    /// [`#[entities]`](trait@crate::MapEntities). Other `Entity` fields are copied as they are.
    /// No copy is [`Disabled`](crate::Disabled), so a disabled subtree serves as a prefab.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component, Clone)]
    /// struct Gun;
    ///
    /// let mut world = World::new();
    /// let prefab = world.spawn(Disabled);
    /// world.spawn((Gun, ChildOf(prefab), Disabled));
    ///
    /// let tank = world.clone_tree(prefab)?;
    /// assert_eq!(world.query::<(&Gun, &ChildOf)>().single()?.1, &ChildOf(tank));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`clone_entity`](Self::clone_entity), for any entity of the subtree. Nothing is then spawned.
    /// But if only cosmetic descendants of a simulation entity are at fault, it is cloned without them.
    pub fn clone_tree(&mut self, root: Entity) -> Result<Entity, EntityError> {
        self.clone_as(None, root, true)
    }

    /// Clones under an id that is reserved already, or else a new one.
    pub(in crate::world) fn clone_as(
        &mut self,
        reserved: Option<Entity>,
        root: Entity,
        descendants: bool,
    ) -> Result<Entity, EntityError> {
        self.with_entity_list(|world, originals| {
            originals.extend(world.subtree(root).take(if descendants { usize::MAX } else { 1 }));
            if !root.is_cosmetic() && world.check_cloneable(originals).is_err() {
                // What is only for show must not decide whether the simulation's part is cloned.
                originals.retain(|entity| !entity.is_cosmetic());
            }
            world
                .check_cloneable(originals)
                .inspect_err(|_| reserved.into_iter().for_each(|id| world.release_id(id)))?;

            let mut copies = std::mem::take(&mut world.buffers.copies);
            let copy = world.holding_reactions(|world| world.copy_all(reserved, originals, &mut copies));
            clear_sparse(&mut copies, originals.iter().copied());
            world.buffers.copies = copies;
            copy
        })
    }

    fn check_cloneable(&self, originals: &[Entity]) -> Result<(), EntityError> {
        for &entity in originals {
            let location = self.locate(entity)?;
            let mut infos = self.tables[location.table].components_at(location.row()).map(|id| &self.components[id]);
            if let Some(info) = infos.find(|info| info.stage_clone.is_none()) {
                return Err(EntityError::NotClone(entity, info.column.name));
            }
        }
        let cosmetic = originals.iter().filter(|entity| entity.is_cosmetic()).count();
        self.check_limit(Realm::Cosmetic, cosmetic)?;
        self.check_limit(Realm::Simulation, originals.len() - cosmetic)
    }

    fn copy_all(
        &mut self,
        mut reserved: Option<Entity>,
        originals: &[Entity],
        copies: &mut LocalMap<Entity, Entity>,
    ) -> Result<Entity, EntityError> {
        // All start empty, so that a relation can point at a copy that has not been filled yet.
        for &original in originals {
            let copy = match original.realm() {
                Realm::Simulation => self.spawn_as(reserved.take(), ()),
                Realm::Cosmetic => self.spawn_as(reserved.take(), Cosmetic),
            };
            copies.insert(original, copy?);
        }

        let mut panics = FirstPanic::default();
        let filled = panics.attempt(|| {
            self.clone_edges(originals, copies);
            originals.iter().try_for_each(|&original| self.fill_copy(original, copies))
        });
        if filled != Some(Ok(())) {
            originals.iter().for_each(|original| self.discard_copy(copies[original], &mut panics));
        }
        panics.resume();
        filled.transpose().map(|_| copies[&originals[0]])
    }

    fn fill_copy(&mut self, original: Entity, copies: &LocalMap<Entity, Entity>) -> Result<(), EntityError> {
        let (copy, location) = (copies[&original], self.locate(original)?);
        self.edit(copy, self.locate(copy)?.table, |world, edit| {
            let components = world.tables[location.table].components_at(location.row());
            for component in components.filter(|&id| id != Components::DISABLED) {
                world.stage_copy(component, original, &mut edit.values, &|target| copies.get(&target).copied());
            }
        })
    }

    /// Stages a clone of a component that is `Clone`, pointing at whatever copy `copy_of` gives for its target or its `#[entities]`.
    pub(in crate::world) fn stage_copy(
        &self,
        component: ComponentId,
        original: Entity,
        values: &mut StagedValues,
        copy_of: &dyn Fn(Entity) -> Option<Entity>,
    ) {
        let (info, map) = (&self.components[component], &mut |entity| copy_of(entity).unwrap_or(entity));
        info.stage_clone.expect("every component was checked")(self, original, info.ty, map, values);
        if let Some(index) = info.hooks.index {
            (index.retarget)(self, values, copy_of);
        }
    }
}
