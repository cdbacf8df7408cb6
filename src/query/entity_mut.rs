//! A handle to one entity.

use super::terms::Resolve;
use super::{QueryData, QueryError};
use crate::storage::Entity;
use crate::world::{Bundle, Component, EntityError, World};

/// One entity, for reading and editing several of its components.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Potion(u32);
/// # #[derive(Component)] struct Healed;
/// let mut world = World::new();
/// let hero = world.spawn((Health(1), Potion(9)));
///
/// let mut hero = world.entity_mut(hero)?;
/// let (mut health, potion) = hero.get::<(&mut Health, &Potion)>()?;
/// health.0 += potion.0;
/// hero.insert(Healed)?.remove::<Potion>()?;
/// assert_eq!(hero.get::<&Health>()?.0, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EntityMut<'w> {
    world: &'w mut World,
    entity: Entity,
}

opaque_debug!(EntityMut<'_>);

impl World {
    /// A handle to one entity.
    ///
    /// # Errors
    /// If it is not alive.
    pub fn entity_mut(&mut self, entity: Entity) -> Result<EntityMut<'_>, EntityError> {
        self.locate(entity)?;
        Ok(EntityMut { world: self, entity })
    }
}

impl EntityMut<'_> {
    /// The entity.
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// What a query for `D` would yield for this entity, even if it is disabled.
    ///
    /// # Errors
    /// If it lacks a component, or a hook has despawned it.
    ///
    /// # Panics
    /// If `D` takes a component twice, once mutably.
    pub fn get<D: QueryData + 'static>(&mut self) -> Result<D::Item<'_>, QueryError> {
        let entity = self.entity;
        let query = self.world.query::<D>();
        let world = query.cell;
        let location = world.entities().locate(entity).ok_or(QueryError::Dead(entity))?;
        // The state has not resolved the tables of disabled entities.
        let table = &world.tables()[location.table];
        let columns = query.state.data.resolve(table).filter(|columns| {
            // SAFETY: the columns have just been resolved, the row is in use, and the world is borrowed exclusively.
            unsafe { D::Ids::yields_row(columns, table, location.row(), world.ancestry()) }
        });
        let columns = columns.ok_or(QueryError::Mismatch(entity))?;
        #[cfg(feature = "kernels")]
        if table.is_resident() {
            table.fetch_components(query.state.access().values(), location.row());
        }
        // SAFETY: the columns have just been resolved, the row has their values, and the world stays borrowed
        // exclusively.
        Ok(unsafe { D::item(&D::fetch(&columns, table, location.row(), world.now(), world.ancestry()), 0) })
    }

    /// See [`World::insert`].
    ///
    /// # Errors
    /// Those of [`World::insert`]. Only a hook can have despawned the entity.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn insert(&mut self, bundle: impl Bundle) -> Result<&mut Self, EntityError> {
        self.world.insert(self.entity, bundle).map(|()| self)
    }

    /// See [`World::remove`].
    ///
    /// # Errors
    /// If the entity has no `T`, or a hook has despawned it.
    pub fn remove<T: Component>(&mut self) -> Result<T, EntityError> {
        self.world.remove(self.entity)
    }

    /// Ends the entity and its descendants.
    pub fn despawn(self) {
        // It fails only if a hook got there first.
        _ = self.world.despawn(self.entity);
    }
}
