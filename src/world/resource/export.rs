//! Resources on their way to a checkpoint, and from one into a snapshot.

use std::any::{Any, type_name};

use super::snapshot::SavedResource;
use super::{Resource, ResourceId, ResourceValue, SavedResources, StoredResource};
use crate::storage::{Tick, cold_sort_by_key};
use crate::world::World;

/// When a resource came and last changed.
#[derive(Clone, Copy)]
pub struct ResourceAge {
    pub added: Tick,
    pub changed: Tick,
    /// Its place in the order that resources were inserted in.
    pub insertion: u64,
}

impl World {
    /// The name of a resource's type, unless it is transient.
    pub(crate) fn name_in_simulation(&self, id: ResourceId) -> Option<&'static str> {
        Some(self.resources.slot(id)).filter(|slot| !slot.methods.transient).map(|slot| slot.name)
    }

    /// The resources of the simulation, each with the name of its type, in the order of their insertion.
    pub(crate) fn exported_resources(&self) -> Vec<(&'static str, &dyn Any, ResourceAge)> {
        let slots = self.resources.slots.iter().filter(|slot| !slot.methods.transient && slot.methods.is_checked());
        let mut resources = Vec::from_iter(slots.filter_map(|slot| {
            // SAFETY: systems write resources only while the scheduler has the world to itself.
            let &StoredResource { ref value, added, changed, insertion } = unsafe { &*slot.content.get() }.as_ref()?;
            Some((slot.name, &**value as &dyn Any, ResourceAge { added, changed, insertion }))
        }));
        cold_sort_by_key(&mut resources, |(.., age)| age.insertion);
        resources
    }
}

impl SavedResources {
    /// Adds a resource, unless it is transient. These must be for `world`.
    pub(crate) fn insert<R: Resource>(&mut self, world: &mut World, value: R, age: ResourceAge) -> Result<(), String> {
        let (id, ResourceAge { added, changed, insertion }) = (world.resources.register::<R>(), age);
        self.catch_up(world);
        let saved = &mut self.0[id.0];
        if saved.methods.clone_to.is_none() {
            return Err(format!("`{}` is not `Clone`", type_name::<R>()));
        }
        world.resources.insertions = world.resources.insertions.max(insertion.saturating_add(1));
        saved.content = (!saved.methods.transient).then(|| StoredResource {
            value: ResourceValue::new(value),
            added,
            changed,
            insertion,
        });
        Ok(())
    }

    /// Adds the resources that snapshots hold but that belong to the process, as `world` has them now.
    pub(crate) fn keep_those_of_the_process(&mut self, world: &mut World) {
        self.catch_up(world);
        for (slot, saved) in
            world.resources.slots.iter_mut().zip(&mut self.0).filter(|(slot, _)| !slot.methods.is_checked())
        {
            slot.methods.copy(slot.content.get_mut().as_ref(), &mut saved.content);
        }
    }

    pub(crate) fn contains<R: Resource>(&self) -> bool {
        self.0.iter().flat_map(|saved| &saved.content).any(|stored| stored.value.is::<R>())
    }

    fn catch_up(&mut self, world: &World) {
        let new = &world.resources.slots[self.0.len()..];
        self.0.extend(new.iter().map(|slot| SavedResource { methods: slot.methods, content: None }));
    }
}
