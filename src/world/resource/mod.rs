//! Resources: the values of which a world has at most one of each type.

mod despawns;
#[cfg(feature = "serde")]
mod export;
mod snapshot;
mod value;

use std::any::{Any, TypeId, type_name};

use crate::world::cell::SyncCell;
use despawns::DespawnListener;
#[cfg(feature = "serde")]
pub(crate) use export::ResourceAge;
pub(super) use snapshot::{ResourceMethods, SavedResources};
use value::ResourceValue;

use crate::storage::{BorrowFlag, Entity, FirstPanic, Tick, TypeTable, cold_sort_by_key};
use crate::world::{Hook, Shape, SnapshotInfo, World};

/// A value of which a world has at most one. Derive it.
///
/// Systems take it as [`Res`](crate::Res) or [`ResMut`](crate::ResMut). When the world is dropped,
/// its resources are dropped in the reverse of the order that they were inserted in.
///
/// With `#[resource(transient)]` it stays out of snapshots and checksums, and a restore leaves it alone.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Resource, Default)]
/// struct Score(u32);
///
/// let mut world = World::new();
/// world.insert_resource(Score(1));
/// world.resource_mut::<Score>().0 += 2;
/// assert_eq!(world.resource::<Score>().0, 3);
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a resource", note = "add `#[derive(Resource)]` to `{Self}`")]
pub trait Resource: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const SNAPSHOT_INFO: SnapshotInfo<Self>;

    #[doc(hidden)]
    const REFLECTED_SHAPE: &'static Shape = &Shape::opaque::<Self>();

    /// Is told of each entity that ends, and returns whether that changed the resource.
    #[doc(hidden)]
    const ON_DESPAWN: Option<fn(&mut Self, Entity) -> bool> = None;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(usize);

#[derive(Default)]
pub struct Resources {
    slots: Vec<ResourceSlot>,
    ids: TypeTable<ResourceId>,
    insertions: u64,
    listeners: Vec<DespawnListener>,
}

/// The place for one type of resource, which may be empty.
pub struct ResourceSlot {
    pub name: &'static str,
    pub shape: &'static Shape,
    pub content: SyncCell<Option<StoredResource>>,
    pub borrow: BorrowFlag,
    pub methods: ResourceMethods,
}

pub struct StoredResource {
    pub value: ResourceValue,
    pub added: Tick,
    pub changed: Tick,
    pub(in crate::world) insertion: u64,
}

impl Resources {
    pub fn register<R: Resource>(&mut self) -> ResourceId {
        *self.ids.get_or_insert_with(TypeId::of::<R>(), || {
            let (name, content) = (type_name::<R>(), SyncCell::new(None));
            self.slots.push(ResourceSlot {
                name,
                shape: R::REFLECTED_SHAPE,
                content,
                borrow: BorrowFlag::default(),
                methods: ResourceMethods::of::<R>(),
            });
            let id = ResourceId(self.slots.len() - 1);
            self.listeners.extend(DespawnListener::of::<R>(id));
            id
        })
    }

    #[inline]
    pub fn slot(&self, id: ResourceId) -> &ResourceSlot {
        &self.slots[id.0]
    }

    pub fn slots(&self) -> impl Iterator<Item = (ResourceId, &ResourceSlot)> {
        (0..).map(ResourceId).zip(&self.slots)
    }

    pub fn slots_mut(&mut self) -> &mut [ResourceSlot] {
        &mut self.slots
    }

    /// How many resources have ever been inserted, replacements aside.
    pub fn insertions(&self) -> u64 {
        self.insertions
    }

    fn drop_since(&mut self, insertions: u64, panics: &mut FirstPanic) {
        let contents = self.slots.iter_mut().map(|slot| slot.content.get_mut());
        let mut late: Vec<_> =
            contents.filter_map(|slot| slot.take_if(|stored| stored.insertion >= insertions)).collect();
        cold_sort_by_key(&mut late, |resource| resource.insertion);
        late.into_iter().rev().for_each(|resource| panics.catch(|| drop(resource)));
    }

    #[inline]
    fn content<R: Resource>(&mut self) -> Option<&mut Option<StoredResource>> {
        Some(self.slots[self.ids.get(TypeId::of::<R>())?.0].content.get_mut())
    }
}

impl Drop for Resources {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.drop_since(0, &mut panics);
        panics.resume_unless_unwinding();
    }
}

impl World {
    /// Stores a resource, replacing the one of its type.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        match self.get_resource_mut() {
            Some(old) => *old = resource,
            None => {
                let (now, insertion) = (self.now.tick, self.resources.insertions);
                self.resources.insertions += 1;
                self.store::<R>(StoredResource {
                    value: ResourceValue::new(resource),
                    added: now,
                    changed: now,
                    insertion,
                });
            }
        }
    }

    /// Stores `R::default()` unless there is an `R`, and returns the one that is there.
    pub fn init_resource<R: Resource + Default>(&mut self) -> &mut R {
        if self.get_resource::<R>().is_none() {
            self.insert_resource(R::default());
        }
        self.resource_mut()
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        self.resources.content::<R>()?.take()?.value.downcast()
    }

    /// The resource of this type, if there is one.
    #[inline]
    pub fn get_resource<R: Resource>(&self) -> Option<&R> {
        let slot = self.resources.slot(*self.resources.ids.get(TypeId::of::<R>())?);
        // SAFETY: systems write resources only while the scheduler has the world to itself.
        unsafe { &*slot.content.get() }.as_ref()?.value.downcast_ref()
    }

    /// The resource of this type, if there is one. It counts as changed.
    #[inline]
    pub fn get_resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let stored = self.resources.content::<R>()?.as_mut()?;
        stored.changed = self.now.tick;
        stored.value.downcast_mut()
    }

    /// The resource of this type.
    ///
    /// # Panics
    /// If there is none.
    #[inline]
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        let Some(resource) = self.get_resource() else { absent(type_name::<R>()) };
        resource
    }

    /// The resource of this type. It counts as changed.
    ///
    /// # Panics
    /// If there is none.
    #[inline]
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        let Some(resource) = self.get_resource_mut() else { absent(type_name::<R>()) };
        resource
    }

    /// Lends out a resource together with the rest of the world. It counts as changed.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Health(u32);
    /// #[derive(Resource)]
    /// struct Roster(Vec<Entity>);
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Roster(Vec::new()));
    /// world.resource_scope(|world, roster: &mut Roster| roster.0.push(world.spawn(Health(5))));
    /// assert!(world.has::<Health>(world.resource::<Roster>().0[0]));
    /// ```
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource_scope<R: Resource, T>(&mut self, scope: impl FnOnce(&mut Self, &mut R) -> T) -> T {
        let Some(mut stored) = self.resources.content::<R>().and_then(Option::take) else { absent(type_name::<R>()) };
        let resource = stored.value.downcast_mut().expect("a resource is filed under its type");
        let mut panics = FirstPanic::default();
        self.resources.begin_loan::<R>();
        let result = panics.attempt(|| scope(self, resource));
        panics.catch(|| self.resources.end_loan(resource));
        self.store::<R>(StoredResource { changed: self.now.tick, ..stored });
        panics.resume();
        result.expect("a panic has been resumed")
    }

    pub(crate) fn register_resource<R: Resource>(&mut self) -> ResourceId {
        self.resources.register::<R>()
    }

    /// It counts as changed.
    pub(in crate::world) fn resource_mut_by_id(&mut self, id: ResourceId) -> Option<&mut dyn Any> {
        let stored = self.resources.slots[id.0].content.get_mut().as_mut()?;
        stored.changed = self.now.tick;
        Some(&mut *stored.value)
    }

    pub(crate) fn remove_resource_by_id(&mut self, id: ResourceId) {
        drop(self.resources.slots[id.0].content.get_mut().take());
    }

    /// Drops the resources that came after so many [`insertions`](Resources::insertions), last first.
    pub(crate) fn drop_resources_since(&mut self, insertions: u64, panics: &mut FirstPanic) {
        self.resources.drop_since(insertions, panics);
    }

    fn store<R: Resource>(&mut self, stored: StoredResource) {
        let id = self.resources.register::<R>();
        *self.resources.slots[id.0].content.get_mut() = Some(stored);
    }
}

impl Hook<'_> {
    /// See [`World::resource_mut`].
    ///
    /// # Panics
    /// If the resource is absent.
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        self.world.resource_mut()
    }
}

#[cold]
#[track_caller]
fn absent(resource: &str) -> ! {
    panic!("{}", absent_resource(resource));
}

#[cold]
pub(crate) fn absent_resource(name: &str) -> String {
    format!("the resource `{name}` does not exist: add it with `insert_resource`, or ask for it as an `Option`")
}
