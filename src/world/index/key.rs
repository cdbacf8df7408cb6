use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;

use super::groups::Groups;
use super::{AnyIndex, Members};
use crate::storage::{Entity, TypeTable};
use crate::world::{Component, IndexHooks, World};

/// A component that entities can be looked up by. `#[component(key)]` implements it.
///
/// A key cannot be changed in place; insert a new one. An [`OrderedKey`](crate::OrderedKey) can also be searched by range.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, PartialEq, Eq, Hash)]
/// #[component(key)]
/// struct NetId(u32);
///
/// let mut world = World::new();
/// let ship = world.spawn((NetId(7), Name::new("flagship")));
/// assert_eq!(world.find(&NetId(7)), Some(ship));
/// assert_eq!(world.find(&Name::new("flagship")), Some(ship));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a key", note = "add `#[component(key)]` to `{Self}`")]
pub trait Key: Component + Hash + Eq + Clone {
    /// Only the derive sets up the index, so an empty impl by hand would compile and find nothing.
    #[doc(hidden)]
    const DERIVED: ();
}

/// A [`Key`] of text.
///
/// ```
/// # use stoa::prelude::*;
/// let mut world = World::new();
/// let door = world.spawn(Name::new("door"));
/// assert_eq!(world.find(&Name::new("door")), Some(door));
/// assert_eq!(world.get::<Name>(door).unwrap().as_str(), "door");
/// ```
#[derive(stoa_derive::Checksum, stoa_derive::Component, stoa_derive::Reflect, Clone, Debug, PartialEq, Eq, Hash)]
#[component(key)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Name(Cow<'static, str>);

impl Name {
    /// A name. A string literal is not copied.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Finds entities by their [`Key`], disabled ones too. As a system parameter it conflicts with nothing.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Lookup;
/// fn open_door(names: Lookup<Name>, mut commands: Commands) {
///     if let Some(door) = names.find(&Name::new("door")) {
///         commands.despawn(door);
///     }
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn(Name::new("door"));
/// app.add_systems(FixedUpdate, open_door).tick();
/// assert!(app.world().is_empty());
/// ```
pub struct Lookup<'w, K>(pub(super) Option<&'w Groups<K>>);

opaque_debug!(Lookup<'_, K> where K);

impl<'w, K: Key> Lookup<'w, K> {
    /// The entity that has had this key for longest. A cosmetic one is found only if no other has it.
    #[inline(always)]
    pub fn find(&self, key: &K) -> Option<Entity> {
        self.0?.first_preferring_simulation(key)
    }

    /// Every entity that has this key.
    #[inline]
    pub fn find_all(&self, key: &K) -> Members<'w, K> {
        Members::of(self.0, key)
    }
}

impl World {
    /// The entity that has had this [`Key`] for longest. A cosmetic one is found only if no other has it.
    #[inline(always)]
    pub fn find<K: Key>(&self, key: &K) -> Option<Entity> {
        self.lookup().find(key)
    }

    /// The index of the key `K`.
    #[inline]
    pub fn lookup<K: Key>(&self) -> Lookup<'_, K> {
        Lookup(self.keys.get())
    }
}

/// The index under the id of `K` is a `Groups<K>`. To check that would cost each search a virtual call.
#[derive(Default)]
pub struct KeyIndexes(TypeTable<Box<dyn KeyIndex>, 64>);

impl KeyIndexes {
    pub fn shrink_to_fit(&mut self) {
        self.0.iter_mut().for_each(|(_, index)| index.shrink_to_fit());
    }

    pub fn check_invariants(&self, world: &World) {
        self.0.values().for_each(|index| index.check_invariants(world));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &dyn AnyIndex> {
        self.0.values().map(|index| &**index as _)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (TypeId, &mut dyn AnyIndex)> {
        self.0.iter_mut().map(|(type_id, index)| (type_id, &mut **index as _))
    }

    #[inline(always)]
    fn get<K: Key>(&self) -> Option<&Groups<K>> {
        let index: &dyn KeyIndex = &**self.0.get(TypeId::of::<K>())?;
        // SAFETY: only `of` files an index, as a `Groups<K>` under the id of `K`, and no box is ever replaced.
        Some(unsafe { &*std::ptr::from_ref(index).cast() })
    }

    #[inline]
    pub(super) fn of<K: Key>(&mut self) -> &mut Groups<K> {
        let index = self.0.get_or_insert_with(TypeId::of::<K>(), || Box::new(Groups::<K>::default()));
        // SAFETY: only the line above files an index, as a `Groups<K>` under the id of `K`, and no box is ever replaced.
        unsafe { &mut *std::ptr::from_mut::<dyn KeyIndex>(&mut **index).cast() }
    }
}

trait KeyIndex: AnyIndex {
    fn shrink_to_fit(&mut self);

    fn check_invariants(&self, world: &World);
}

impl<K: Key> KeyIndex for Groups<K> {
    fn shrink_to_fit(&mut self) {
        Groups::shrink_to_fit(self);
    }

    fn check_invariants(&self, world: &World) {
        for (entity, key) in Groups::check_invariants(self) {
            assert!(world.get::<K>(entity).as_deref() == Some(key), "{entity} is filed under a key that it lacks");
        }
    }
}

#[doc(hidden)]
impl IndexHooks {
    pub const fn key<K: Key>() -> Self {
        Self {
            is_key: true,
            validate: |_, _, _| Ok(()),
            link: |world, entity| {
                if let Some(key) = world.get::<K>(entity).map(|key| K::clone(&key)) {
                    world.keys.of().join(entity, key);
                }
            },
            unlink: |world, entity| world.keys.of::<K>().leave(entity),
            retarget: |_, _, _| {},
            #[cfg(feature = "serde")]
            next_after: |world, entity| world.lookup::<K>().0?.next_after(entity),
            #[cfg(feature = "serde")]
            target: |_| None,
        }
    }
}
