use crate::storage::Entity;

/// Why an operation on an entity was refused. The world is as it was before.
///
/// ```
/// # use stoa::prelude::*;
/// let mut world = World::new();
/// let ghost = world.spawn(());
/// world.despawn(ghost)?;
/// assert_eq!(world.despawn(ghost), Err(EntityError::Dead(ghost)));
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EntityError {
    /// The entity has been despawned, or is not spawned yet. An id does not say which world it is of.
    #[error("entity {0} is not alive")]
    Dead(Entity),

    /// The entity lacks the named component.
    #[error("entity {0} has no `{1}`")]
    Missing(Entity, &'static str),

    /// The entity has the named component, which is not `Clone`.
    #[error("entity {0} cannot be cloned, because `{1}` is not `Clone`")]
    NotClone(Entity, &'static str),

    /// The first entity would become its own ancestor by way of the second.
    #[error("entity {0} cannot be attached to {1}, which is itself or one of its descendants")]
    Cycle(Entity, Entity),

    /// [`Cosmetic`](crate::Cosmetic) would be added or removed after the spawn.
    #[error("`Cosmetic` must be in the bundle that spawns entity {0}, and cannot be removed")]
    ChangesRealm(Entity),

    /// A simulation entity would be related to this cosmetic one.
    #[error("a simulation entity cannot be related to the cosmetic entity {0}")]
    CosmeticTarget(Entity),

    /// The world is at the limit given to [`World::set_entity_limit`](crate::World::set_entity_limit).
    #[error("the world has reached its limit of {0} entities")]
    Limit(usize),
}
