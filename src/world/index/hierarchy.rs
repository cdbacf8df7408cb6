use super::Members;
use crate::storage::Entity;
use crate::world::{Commands, Disabled, EntityError, World};

/// Makes its entity a child of another. Despawning the parent despawns the child.
///
/// Spawn or insert it, or call [`World::set_parent`]; remove it to detach the child.
/// Systems walk the tree with [`Related<ChildOf>`](crate::Related).
///
/// ```
/// # use stoa::prelude::*;
/// let mut world = World::new();
/// let tank = world.spawn(());
/// let turret = world.spawn(ChildOf(tank));
/// assert_eq!(world.set_parent(tank, turret), Err(EntityError::Cycle(tank, turret)));
///
/// world.despawn(tank)?;
/// assert!(!world.contains(turret));
/// # Ok::<(), EntityError>(())
/// ```
#[derive(stoa_derive::Component, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(relation(cascade))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ChildOf(pub Entity);

impl World {
    /// Makes `child` the last child of `parent`.
    ///
    /// Looking for a cycle takes as long as the depth of a new parent or the size of the child's subtree, whichever is less.
    ///
    /// # Errors
    /// If either is not alive, `parent` is `child` or one of its descendants, or only `parent` is
    /// cosmetic. The tree is then unchanged.
    pub fn set_parent(&mut self, child: Entity, parent: Entity) -> Result<(), EntityError> {
        self.insert(child, ChildOf(parent))
    }

    /// The entity's parent, if it has one.
    pub fn parent(&self, child: Entity) -> Option<Entity> {
        self.related::<ChildOf>().target(child)
    }

    /// The entity's children, in the order that they were attached.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut world = World::new();
    /// let cart = world.spawn(());
    /// let wheels = [(); 2].map(|()| world.spawn(ChildOf(cart)));
    /// assert!(world.children(cart).eq(wheels));
    /// assert_eq!(world.parent(wheels[0]), Some(cart));
    /// ```
    pub fn children(&self, parent: Entity) -> Members<'_> {
        self.related::<ChildOf>().sources(parent)
    }

    /// Removes [`Disabled`] from an entity and its descendants, or adds it to them.
    ///
    /// # Errors
    /// If the entity is not alive.
    pub fn set_enabled(&mut self, root: Entity, enabled: bool) -> Result<(), EntityError> {
        self.locate(root)?;
        self.with_entity_list(|world, subtree| {
            subtree.extend(world.subtree(root));
            subtree.iter().try_for_each(|&entity| match (world.has::<Disabled>(entity), enabled) {
                (true, true) => world.remove::<Disabled>(entity).map(drop),
                (false, false) => world.insert(entity, Disabled),
                _ => Ok(()),
            })
        })
    }

    /// An entity and its descendants, parents first.
    pub(in crate::world) fn subtree(&self, root: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(root).chain(self.related::<ChildOf>().descendants(root))
    }
}

impl Commands<'_> {
    /// Queues [`World::set_parent`].
    pub fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.insert(child, ChildOf(parent));
    }
}
