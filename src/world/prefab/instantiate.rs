//! Spawning the instances of prefabs.

use super::IsA;
use super::plan::{Layer, Plan};
use crate::storage::{ComponentId, Entity, FirstPanic, Realm};
use crate::world::bundle::{assert_no_repeats, realm_of};
use crate::world::graph::CopiedSource;
use crate::world::{Bundle, ChildOf, Commands, Components, Cosmetic, EntityError, Name, World};

impl World {
    /// Spawns an instance of a [`Prefab`](crate::Prefab) and of each of its descendants, and returns that of the root.
    ///
    /// Each instance gets an [`IsA`], and a copy of its prefab's components and edges, and of those of the prefabs that
    /// that is a variant of. The nearest wins, and for the root `overrides` wins over all. Relations and edges within the
    /// prefab point at the instances.
    ///
    /// Components with `#[component(shared)]` are not copied, nor are `Prefab`, [`Disabled`](crate::Disabled), and the
    /// root's [`Name`] and [`ChildOf`].
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::Prefab;
    /// #[derive(Component, Clone)]
    /// struct Health(u32);
    ///
    /// let mut world = World::new();
    /// let orc = world.spawn((Prefab, Health(10)));
    /// world.instantiate(orc, ())?;
    /// world.instantiate(orc, Health(25))?;
    /// assert!(world.query::<&Health>().iter().map(|health| health.0).eq([10, 25]));
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// If the prefab is not alive or holds an instance of itself, a component to be copied is not `Clone`, the world is
    /// at its limit, or `overrides` is refused. Nothing is then spawned. But if only cosmetic descendants of a simulation
    /// entity are at fault, it is spawned without them.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn instantiate(&mut self, prefab: Entity, overrides: impl Bundle) -> Result<Entity, EntityError> {
        self.instantiate_as(None, prefab, overrides)
    }

    /// Spawns the root under an id that is reserved already, or else a new one.
    fn instantiate_as<B: Bundle>(
        &mut self,
        reserved: Option<Entity>,
        prefab: Entity,
        overrides: B,
    ) -> Result<Entity, EntityError> {
        assert_no_repeats::<B>();
        let mut plan = std::mem::take(&mut self.buffers.prefab);
        let planned = self.plan_instance(&mut plan, prefab, instance_realm::<B>(prefab));
        let root = planned
            .inspect_err(|_| reserved.into_iter().for_each(|id| self.release_id(id)))
            .and_then(|()| self.holding_reactions(|world| world.spawn_parts(&mut plan, reserved, overrides)));
        self.buffers.prefab = plan;
        root
    }

    fn plan_instance(&self, plan: &mut Plan, prefab: Entity, realm: Realm) -> Result<(), EntityError> {
        self.locate(prefab)?;
        let mut attempt = |only_simulation| {
            plan.make(self, prefab, realm, only_simulation)?;
            self.check_plan(plan)
        };
        // What is only for show must not decide whether the simulation's part is spawned.
        attempt(false).or_else(|error| if realm == Realm::Simulation { attempt(true) } else { Err(error) })
    }

    fn check_plan(&self, plan: &Plan) -> Result<(), EntityError> {
        for part in 0..plan.parts.len() {
            for &layer in plan.layers_of(part) {
                let mut infos = self.copied_components(part, layer).map(|id| &self.components[id]);
                if let Some(info) = infos.find(|info| info.stage_clone.is_none()) {
                    return Err(EntityError::NotClone(layer.prefab, info.column.name));
                }
            }
        }
        let cosmetic = plan.parts.iter().filter(|part| part.realm == Realm::Cosmetic).count();
        self.check_limit(Realm::Cosmetic, cosmetic)?;
        self.check_limit(Realm::Simulation, plan.parts.len() - cosmetic)
    }

    fn copied_components(&self, part: usize, layer: Layer) -> impl Iterator<Item = ComponentId> {
        // The name of a tree's root is that of the prefab. Those below it name parts.
        let name = self.components.id::<Name>().filter(|_| layer.scope == part);
        let own = [Components::COSMETIC, Components::DISABLED, Components::PREFAB];
        let links = [self.components.id::<IsA>(), self.components.id::<ChildOf>(), name];
        let location = self.locate(layer.prefab).expect("no entity ends while reactions are held");
        let all = self.tables[location.table].components_at(location.row());
        all.filter(move |&id| !own.contains(&id) && !links.contains(&Some(id)) && !self.components[id].shared)
    }

    fn spawn_parts(
        &mut self,
        plan: &mut Plan,
        mut reserved: Option<Entity>,
        overrides: impl Bundle,
    ) -> Result<Entity, EntityError> {
        // All start empty, so that a relation can point at one that has not been filled yet.
        for part in &plan.parts {
            plan.entities.push(match part.realm {
                Realm::Simulation => self.spawn_as(reserved.take(), ())?,
                Realm::Cosmetic => self.spawn_as(reserved.take(), Cosmetic)?,
            });
        }

        let (plan, mut panics) = (&*plan, FirstPanic::default());
        let filled = panics.attempt(|| {
            self.copy_edges_of(plan);
            self.fill_part(plan, 0, overrides)?;
            let mut children = plan.parts.iter().enumerate().filter_map(|(number, part)| Some((number, part.parent?)));
            children.try_for_each(|(part, parent)| self.fill_part(plan, part, ChildOf(plan.entities[parent])))
        });
        if filled != Some(Ok(())) {
            plan.entities.iter().for_each(|&entity| self.discard_copy(entity, &mut panics));
        }
        panics.resume();
        filled.transpose().map(|_| plan.entities[0])
    }

    fn fill_part(&mut self, plan: &Plan, part: usize, last: impl Bundle) -> Result<(), EntityError> {
        let (entity, layers) = (plan.entities[part], plan.layers_of(part));
        self.edit(entity, self.locate(entity)?.table, |world, edit| {
            for &layer in layers {
                for component in world.copied_components(part, layer) {
                    if !edit.values.contains(component) {
                        let instance_of = |prefab| plan.instance_of(layer.scope, prefab);
                        world.stage_copy(component, layer.prefab, &mut edit.values, &instance_of);
                    }
                }
            }
            edit.insert(world, IsA(layers[0].prefab));
            edit.insert(world, last);
        })
    }

    fn copy_edges_of(&mut self, plan: &Plan) {
        let sources = plan.entities.iter().enumerate().flat_map(|(part, &copy)| {
            let layers = plan.layers_of(part).iter().rev().enumerate();
            layers.map(move |(rank, layer)| CopiedSource { original: layer.prefab, copy, scope: layer.scope, rank })
        });
        self.copy_edges(sources, &|scope, prefab| plan.instance_of(scope, prefab));
    }
}

impl Commands<'_> {
    /// Queues [`World::instantiate`], and returns the id that the root will have.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn instantiate<B: Bundle>(&mut self, prefab: Entity, overrides: B) -> Entity {
        assert_no_repeats::<B>();
        let root = self.reserve_id(instance_realm::<B>(prefab));
        self.queue(move |world| {
            let outcome = world.instantiate_as(Some(root), prefab, overrides);
            world.deferred.skipped.record(outcome.map(drop));
        });
        root
    }
}

fn instance_realm<B: Bundle>(prefab: Entity) -> Realm {
    if prefab.is_cosmetic() { Realm::Cosmetic } else { realm_of::<B>() }
}
