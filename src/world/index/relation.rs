use std::any::{TypeId, type_name};
use std::iter::successors;
use std::marker::PhantomData;

use super::groups::Groups;
use super::{AnyIndex, Members};
use crate::storage::{Entity, FirstPanic};
use crate::world::component::StagedValues;
use crate::world::{Component, EntityError, IndexHooks, World};

/// A component that points from its entity, the source, to a target that can have many sources.
///
/// Put `#[component(relation)]` on a `Copy` tuple struct of one [`Entity`]. When the target is
/// despawned its sources lose the component, so a relation never dangles. With `relation(cascade)`
/// they are despawned instead, and cycles are refused. [`ChildOf`](crate::ChildOf) is of that kind.
/// `relation(acyclic)` only refuses cycles.
///
/// A relation cannot be changed in place; insert a new one. [`Related`] follows it backwards.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(relation)]
/// struct Owner(Entity);
///
/// let mut world = World::new();
/// let hero = world.spawn(());
/// let sword = world.spawn(Owner(hero));
/// assert!(world.related::<Owner>().sources(hero).eq([sword]));
///
/// world.despawn(hero)?;
/// assert!(world.contains(sword) && !world.has::<Owner>(sword));
/// # Ok::<(), EntityError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "add `#[component(relation)]` to `{Self}`"
)]
pub trait Relation: Component + Copy {
    #[doc(hidden)]
    const CASCADES: bool;

    #[doc(hidden)]
    const ACYCLIC: bool = Self::CASCADES;

    #[doc(hidden)]
    fn pointing_at(target: Entity) -> Self;

    #[doc(hidden)]
    fn pointee(self) -> Entity;
}

/// Follows the [`Relation`] `R` in both directions. As a system parameter it conflicts with nothing.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Related;
/// # #[derive(Component)] struct Mass(f32);
/// # #[derive(Component)] struct Ship;
/// fn weigh(ships: Query<Entity, With<Ship>>, tree: Related<ChildOf>, masses: Query<&Mass>) {
///     for ship in &ships {
///         let parts = tree.descendants(ship).filter_map(|part| masses.get(part).ok());
///         println!("{ship} weighs {}", parts.map(|mass| mass.0).sum::<f32>());
///     }
/// }
/// # App::new().add_systems(Update, weigh).step(std::time::Duration::ZERO);
/// ```
pub struct Related<'w, R>(Option<&'w Groups<Entity>>, PhantomData<R>);

opaque_debug!(Related<'_, R> where R);

impl<'w, R: Relation> Related<'w, R> {
    /// What `source` points at: for [`ChildOf`](crate::ChildOf), its parent.
    pub fn target(&self, source: Entity) -> Option<Entity> {
        self.0?.key_of(source).copied()
    }

    /// What points at `target`: for [`ChildOf`](crate::ChildOf), its children.
    pub fn sources(&self, target: Entity) -> Members<'w> {
        Members::of(self.0, &target)
    }

    /// The target of `source`, then that one's target, and so on.
    ///
    /// A relation without `cascade` or `acyclic` may form a cycle, and then this goes round for ever.
    pub fn ancestors(&self, source: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        let this = Self(self.0, PhantomData);
        successors(self.target(source), move |&entity| this.target(entity))
    }

    /// The sources of `root` and all of theirs, each before its own, depth first. It allocates nothing.
    pub fn descendants(&self, root: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        let groups = self.0;
        successors(Some(root), move |&entity| next_descendant(groups?, root, entity)).skip(1)
    }

    /// Whether `entity` is `root` or one of its descendants.
    fn subtree_contains(&self, root: Entity, entity: Entity) -> bool {
        // The way up to `root` is no longer than its subtree is large. Stopping at the lesser of
        // the two keeps a long chain linear to build, from either end.
        entity == root || self.descendants(root).zip(self.ancestors(entity)).any(|(_, ancestor)| ancestor == root)
    }
}

fn next_descendant(groups: &Groups<Entity>, root: Entity, mut entity: Entity) -> Option<Entity> {
    let mut next = groups.first(&entity);
    loop {
        match next {
            // A cycle leads back to the root, whose sources are being visited already.
            Some(found) if found == root => next = groups.next_after(root),
            Some(found) => return Some(found),
            None if entity == root => return None,
            None => (next, entity) = (groups.next_after(entity), *groups.key_of(entity)?),
        }
    }
}

/// The index of every relation in use, sorted by name so that their order is the same in every run.
#[derive(Default)]
pub struct Relations(Vec<RelationIndex>);

struct RelationIndex {
    name: &'static str,
    type_id: TypeId,
    cascades: bool,
    groups: Groups<Entity>,
    release_sources: fn(&mut World, Entity),
    stored_target: fn(&World, Entity) -> Option<Entity>,
}

impl Relations {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entities that end when `target` does, one level down.
    pub fn dependents(&self, target: Entity) -> impl Iterator<Item = Entity> {
        self.0.iter().filter(|index| index.cascades).flat_map(move |index| Members::of(Some(&index.groups), &target))
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.iter_mut().for_each(|index| index.groups.shrink_to_fit());
    }

    pub fn check_invariants(&self, world: &World) {
        for index in &self.0 {
            for (source, &target) in index.groups.check_invariants() {
                assert_eq!((index.stored_target)(world, source), Some(target), "`{}` is misfiled", index.name);
                assert!(world.contains(target), "`{}` of {source} dangles", index.name);
            }
        }
    }

    /// What `source` points at, by any relation.
    pub(super) fn targets(&self, source: Entity) -> impl Iterator<Item = Entity> {
        self.0.iter().filter_map(move |index| index.groups.key_of(source).copied())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &dyn AnyIndex> {
        self.0.iter().map(|index| &index.groups as _)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (TypeId, &mut dyn AnyIndex)> {
        self.0.iter_mut().map(|index| (index.type_id, &mut index.groups as _))
    }

    fn position<R: Relation>(&self) -> Option<usize> {
        self.0.iter().position(|index| index.type_id == TypeId::of::<R>())
    }

    fn of<R: Relation>(&mut self) -> &mut Groups<Entity> {
        let position = self.position::<R>().unwrap_or_else(|| {
            let position = self.0.partition_point(|index| index.name <= type_name::<R>());
            let index = RelationIndex {
                name: type_name::<R>(),
                type_id: TypeId::of::<R>(),
                cascades: R::CASCADES,
                groups: Groups::default(),
                release_sources: release_sources::<R>,
                stored_target: stored_target::<R>,
            };
            self.0.insert(position, index);
            position
        });
        &mut self.0[position].groups
    }
}

impl World {
    /// The index of the relation `R`.
    pub fn related<R: Relation>(&self) -> Related<'_, R> {
        Related(self.relations.position::<R>().map(|position| &self.relations.0[position].groups), PhantomData)
    }

    /// Queues the end of every relation to an entity that is being despawned. Queueing, rather than
    /// calling, is what keeps a deep tree off the stack.
    pub(in crate::world) fn release_sources_of(&mut self, target: Entity) {
        for position in 0..self.relations.0.len() {
            let RelationIndex { ref groups, release_sources, .. } = self.relations.0[position];
            if groups.first(&target).is_some() {
                self.reaction_commands().queue(move |world| release_sources(world, target));
            }
        }
    }
}

fn stored_target<R: Relation>(world: &World, source: Entity) -> Option<Entity> {
    world.get::<R>(source).map(|relation| R::pointee(*relation))
}

fn release_sources<R: Relation>(world: &mut World, dead: Entity) {
    let mut panics = FirstPanic::default();
    while let Some(source) = world.relations.of::<R>().first(&dead) {
        // Neither can fail, since the index lists only living sources.
        panics.catch(|| _ = if R::CASCADES { world.despawn(source) } else { world.remove::<R>(source).map(drop) });
        world.relations.of::<R>().leave(source);
    }
    panics.resume();
}

fn validate<R: Relation>(world: &World, source: Entity, values: &StagedValues) -> Result<(), EntityError> {
    let Some(target) = values.peek().map(R::pointee) else { return Ok(()) };
    world.locate(target)?;
    let related = world.related::<R>();
    if target.is_cosmetic() && !source.is_cosmetic() {
        Err(EntityError::CosmeticTarget(target))
    } else if R::ACYCLIC && related.target(source) != Some(target) && related.subtree_contains(source, target) {
        Err(EntityError::Cycle(source, target))
    } else {
        Ok(())
    }
}

#[doc(hidden)]
impl IndexHooks {
    pub const fn relation<R: Relation>() -> Self {
        Self {
            is_key: false,
            validate: validate::<R>,
            link: |world, source| {
                if let Some(target) = stored_target::<R>(world, source) {
                    world.relations.of::<R>().join(source, target);
                }
            },
            unlink: |world, source| world.relations.of::<R>().leave(source),
            retarget: |world, values, copy_of| {
                if let Some(copy) = values.peek().map(R::pointee).and_then(copy_of) {
                    values.stage(&world.components, R::pointing_at(copy));
                }
            },
            #[cfg(feature = "serde")]
            next_after: |world, source| world.related::<R>().0?.next_after(source),
            #[cfg(feature = "serde")]
            target: |value| Some((value.downcast_ref::<R>()?.pointee(), R::ACYCLIC)),
        }
    }
}
