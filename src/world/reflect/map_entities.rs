use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use smallvec::SmallVec;

use super::Value;
use crate::storage::Entity;

/// A value that holds entity ids, which [`World::clone_tree`](crate::World::clone_tree) can point at the copies.
///
/// Mark such a field of a component with `#[entities]`. [`Entity`] implements this, as do options, boxes, arrays, lists
/// and sets of what does, and maps by their keys. Derive it for a type of your own that such a field holds, and mark that
/// type's fields in the same way.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone)]
/// struct Tank { #[entities] turret: Option<Entity>, #[entities] enemy: Entity }
///
/// let mut world = World::new();
/// let (enemy, tank) = (world.spawn(()), world.spawn(()));
/// let turret = world.spawn(ChildOf(tank));
/// world.insert(tank, Tank { turret: Some(turret), enemy })?;
///
/// let copy = world.clone_tree(tank)?;
/// let copied = world.get::<Tank>(copy).unwrap();
/// assert_eq!(copied.turret, world.children(copy).next());
/// assert_eq!(copied.enemy, enemy); // It is outside the tree.
/// # Ok::<(), EntityError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an `#[entities]` field",
    note = "add `#[derive(MapEntities)]` to `{Self}`, or implement `MapEntities` by hand"
)]
pub trait MapEntities {
    /// Replaces each id with what `map` gives for it.
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity);
}

impl MapEntities for Entity {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        *self = map(*self);
    }
}

impl<T: MapEntities + ?Sized> MapEntities for Box<T> {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        T::map_entities(self, map);
    }
}

impl MapEntities for Value {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        match self {
            Self::Entity(entity) => entity.map_entities(map),
            Self::List(items) => items.map_entities(map),
            Self::Struct(fields) | Self::Variant(_, fields) => {
                fields.iter_mut().for_each(|(_, field)| field.map_entities(map));
            }
            _ => {}
        }
    }
}

macro_rules! in_place {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<T: MapEntities, $($generics)*> MapEntities for $ty {
            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                self.iter_mut().for_each(|item| item.map_entities(map));
            }
        }
    )*};
}
in_place!([] Option<T>, [] [T], [] Vec<T>, [] VecDeque<T>, [const N: usize] [T; N], [const N: usize] SmallVec<[T; N]>);

/// A key cannot be changed where it is, so the collection is built again.
macro_rules! by_key {
    ($([$($generics:tt)*] $ty:ty => |$item:ident| $key:expr;)*) => {$(
        impl<$($generics)*> MapEntities for $ty {
            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                let items = std::mem::take(self).into_iter().map(|mut $item| {
                    $key.map_entities(map);
                    $item
                });
                *self = items.collect();
            }
        }
    )*};
}

by_key! {
    [K: MapEntities + Ord] BTreeSet<K> => |key| key;
    [K: MapEntities + Ord, V] BTreeMap<K, V> => |entry| entry.0;
    [K: MapEntities + Hash + Eq, S: BuildHasher + Default] HashSet<K, S> => |key| key;
    [K: MapEntities + Hash + Eq, V, S: BuildHasher + Default] HashMap<K, V, S> => |entry| entry.0;
}
