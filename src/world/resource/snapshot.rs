//! Saving and restoring resources.

use std::any::{Any, type_name};

use super::{ResourceSlot, ResourceValue, StoredResource};
use crate::storage::FirstPanic;
use crate::world::{Checksum, Digest, Resource, World};

type Value = dyn Any + Send + Sync;

/// What a snapshot needs to know of a resource's type.
#[derive(Clone, Copy)]
pub struct ResourceMethods {
    pub name: &'static str,
    pub coverage: &'static [(&'static str, bool)],
    pub transient: bool,
    /// Makes a place hold a clone of a resource, reusing its memory.
    pub(super) clone_to: Option<fn(&StoredResource, &mut Option<StoredResource>)>,
    name_in_checksum: &'static str,
    feed: fn(&Value, &mut Digest),
}

/// By id.
#[derive(Default)]
pub struct SavedResources(pub(super) Vec<SavedResource>);

pub(super) struct SavedResource {
    pub methods: ResourceMethods,
    pub content: Option<StoredResource>,
}

impl ResourceMethods {
    pub fn of<R: Resource>() -> Self {
        Self {
            name: type_name::<R>(),
            coverage: R::SNAPSHOT_INFO.coverage,
            transient: R::SNAPSHOT_INFO.transient,
            clone_to: R::SNAPSHOT_INFO.cloner.map(|_| clone_to::<R> as _),
            name_in_checksum: R::SNAPSHOT_INFO.name,
            feed: |value, digest| (R::SNAPSHOT_INFO.feed)(value.downcast_ref().expect(FILED), digest),
        }
    }

    /// Whether two equal runs must agree on it. If not, it belongs to the process.
    pub fn is_checked(&self) -> bool {
        !self.name_in_checksum.is_empty()
    }

    pub fn checksum(&self, value: &Value) -> Option<u64> {
        self.is_checked().then(|| {
            Digest::made_by(|digest| {
                self.name_in_checksum.feed(digest);
                (self.feed)(value, digest);
            })
        })
    }

    pub fn bytes(&self, value: &Value) -> usize {
        size_of_val(value) + Digest::heap_bytes_of(|digest| (self.feed)(value, digest))
    }

    pub(super) fn copy(&self, from: Option<&StoredResource>, to: &mut Option<StoredResource>) {
        match from {
            _ if self.transient => {}
            Some(from) => self.clone_to.expect("the resource is `Clone`")(from, to),
            None => drop(to.take()),
        }
    }
}

const FILED: &str = "a resource is filed under its type";

fn clone_to<R: Resource>(from: &StoredResource, to: &mut Option<StoredResource>) {
    let (cloner, original) =
        (R::SNAPSHOT_INFO.cloner.expect("it was checked"), from.value.downcast_ref().expect(FILED));
    match to {
        Some(to) => {
            (to.added, to.changed, to.insertion) = (from.added, from.changed, from.insertion);
            (cloner.clone_from)(to.value.downcast_mut().expect(FILED), original);
        }
        None => *to = Some(StoredResource { value: ResourceValue::new((cloner.clone)(original)), ..*from }),
    }
}

impl SavedResources {
    pub fn get<R: Resource>(&self) -> Option<&R> {
        self.iter().find_map(|(_, value)| value.downcast_ref())
    }

    pub(in crate::world) fn iter(&self) -> impl Iterator<Item = (&ResourceMethods, &Value)> {
        self.0.iter().filter_map(|saved| Some((&saved.methods, &*saved.content.as_ref()?.value)))
    }
}

impl World {
    /// The resources that are there and are not transient.
    pub(in crate::world) fn simulation_resources(&self) -> impl Iterator<Item = (&ResourceMethods, &Value)> {
        let slots = self.resources.slots().map(|(_, slot)| slot).filter(|slot| !slot.methods.transient);
        // SAFETY: systems write resources only while the scheduler has the world to itself.
        slots.filter_map(|slot| Some((&slot.methods, &*unsafe { &*slot.content.get() }.as_ref()?.value)))
    }

    pub(in crate::world) fn find_uncloneable_resource(&self) -> Option<&'static str> {
        self.simulation_resources().find(|(methods, _)| methods.clone_to.is_none()).map(|(methods, _)| methods.name)
    }

    pub(in crate::world) fn save_resources(&mut self, SavedResources(saved): &mut SavedResources) {
        let slots = self.resources.slots_mut();
        saved.extend(slots[saved.len()..].iter().map(|slot| SavedResource { methods: slot.methods, content: None }));
        for (ResourceSlot { methods, content, .. }, saved) in slots.iter_mut().zip(saved) {
            methods.copy(content.get_mut().as_ref(), &mut saved.content);
        }
    }

    pub(in crate::world) fn restore_resources(
        &mut self,
        SavedResources(saved): &SavedResources,
        panics: &mut FirstPanic,
    ) {
        for (position, ResourceSlot { methods, content, .. }) in self.resources.slots_mut().iter_mut().enumerate().rev()
        {
            let saved = saved.get(position).and_then(|saved| saved.content.as_ref());
            panics.catch(|| methods.copy(saved, content.get_mut()));
        }
    }
}
