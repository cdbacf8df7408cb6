//! Resources that hold entities, and let go of each as it ends.

use super::{Resource, ResourceId, ResourceValue, Resources};
use crate::storage::Entity;
use crate::world::World;

pub(super) struct DespawnListener {
    id: ResourceId,
    /// Returns whether that changed the resource.
    forget: fn(&mut ResourceValue, Entity) -> bool,
    /// While `resource_scope` has the resource, the entities that end wait in `missed`.
    is_lent: bool,
    missed: Vec<Entity>,
}

impl DespawnListener {
    pub fn of<R: Resource>(id: ResourceId) -> Option<Self> {
        R::ON_DESPAWN.map(|_| Self {
            id,
            forget: |resource, entity| {
                R::ON_DESPAWN.zip(resource.downcast_mut()).is_some_and(|(forget, resource)| forget(resource, entity))
            },
            is_lent: false,
            missed: Vec::new(),
        })
    }
}

impl Resources {
    #[inline]
    pub(in crate::world) fn hear_despawns(&self) -> bool {
        !self.listeners.is_empty()
    }

    /// Notes that a resource has been taken out for a while.
    pub(super) fn begin_loan<R: Resource>(&mut self) {
        if let Some(listener) = self.listener::<R>() {
            listener.is_lent = true;
        }
    }

    /// Tells a resource what it has missed, before it is put back.
    pub(super) fn end_loan<R: Resource>(&mut self, resource: &mut R) {
        if let Some((DespawnListener { is_lent, missed, .. }, forget)) = self.listener::<R>().zip(R::ON_DESPAWN) {
            *is_lent = false;
            missed.drain(..).for_each(|entity| _ = forget(resource, entity));
        }
    }

    fn listener<R: Resource>(&mut self) -> Option<&mut DespawnListener> {
        let id = R::ON_DESPAWN.map(|_| self.register::<R>())?;
        self.listeners.iter_mut().find(|listener| listener.id == id)
    }
}

impl World {
    /// Tells the resources that listen that an entity ends, or will never be spawned.
    #[inline]
    pub(in crate::world) fn forget_in_resources(&mut self, entity: Entity) {
        let Resources { listeners, slots, .. } = &mut self.resources;
        for listener in listeners {
            if listener.is_lent {
                listener.missed.push(entity);
            } else if let Some(stored) = slots[listener.id.0].content.get_mut()
                && (listener.forget)(&mut stored.value, entity)
            {
                stored.changed = self.now.tick;
            }
        }
    }

    /// Gives back a reserved id whose spawn has been refused.
    #[cold]
    pub(in crate::world) fn release_id(&mut self, reserved: Entity) {
        self.entities.release(reserved);
        self.forget_in_resources(reserved);
    }
}
