//! Prefabs: entities that others are made from, and share components with.
//!
//! Instantiating makes a [`plan`] of the tree and checks it, and only then spawns. What an instance shares is looked up
//! along [`IsA`] when it is read, so nothing has to be kept up to date.

mod ancestry;
mod instantiate;
mod plan;

pub use ancestry::Ancestry;
pub(super) use plan::Plan;

use super::component::StagedValues;
use super::{ChildOf, Component, Hook, Prefab, Ref, World};
use crate::storage::Entity;

/// Points from an instance to its [`Prefab`], or from one prefab to another that it is a variant of.
///
/// [`Inherited`](crate::Inherited) and [`World::get_inherited`] follow it to find a component that the entity lacks.
/// Inserting it copies nothing: [`World::instantiate`] does that. When the prefab is despawned its instances stay, and
/// lose what they shared.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{IsA, Prefab};
/// let mut world = World::new();
/// let orc = world.spawn(Prefab);
/// let grunt = world.instantiate(orc, ())?;
/// assert!(world.related::<IsA>().sources(orc).eq([grunt]));
/// # Ok::<(), EntityError>(())
/// ```
#[derive(stoa_derive::Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(relation(acyclic))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct IsA(pub Entity);

impl World {
    /// The entity's `T`, or else that of the nearest of its prefabs along [`IsA`].
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::Prefab;
    /// #[derive(Component)]
    /// #[component(shared)]
    /// struct Speed(u32);
    ///
    /// let mut world = World::new();
    /// let orc = world.spawn((Prefab, Speed(3)));
    /// let grunt = world.instantiate(orc, ())?;
    /// assert!(!world.has::<Speed>(grunt));
    /// assert_eq!(world.get_inherited::<Speed>(grunt).unwrap().0, 3);
    /// # Ok::<(), EntityError>(())
    /// ```
    pub fn get_inherited<T: Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.get::<T>(self.holder::<T, IsA>(entity)?)
    }

    /// Whether these values would make their entity the child of a prefab.
    #[inline]
    pub(super) fn attaches_to_prefab(&self, values: &StagedValues) -> bool {
        values.peek().is_some_and(|ChildOf(parent)| self.has::<Prefab>(parent))
    }

    /// The hook of each child then sees to the next level.
    pub(super) fn mark_children_as_prefabs(mut hook: Hook<'_>) {
        let parent = hook.entity();
        if hook.world().children(parent).len() == 0 {
            return;
        }
        hook.commands().queue(move |world| {
            world.with_entity_list(|world, children| {
                children.extend(world.children(parent).filter(|&child| !world.has::<Prefab>(child)));
                children.iter().for_each(|&child| world.reaction_commands().insert(child, Prefab));
            });
        });
    }
}
