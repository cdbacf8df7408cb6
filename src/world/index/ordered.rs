//! Keys that can also be searched by range, and for the least or the greatest.

use std::ops::RangeBounds;

use super::sorted::SortedKeys;
use super::{Key, Lookup, Members};
use crate::storage::Entity;
use crate::world::IndexHooks;

/// A [`Key`] whose values are kept in order. `#[component(key(ordered))]` implements it.
///
/// Its [`Lookup`] has [`range`](Lookup::range), [`least`](Lookup::least) and [`greatest`](Lookup::greatest), which take
/// logarithmic time. Entities with equal keys come in the order that they got them.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
/// #[component(key(ordered))]
/// struct Price(u32);
///
/// let mut world = World::new();
/// let [cake, bun, pie, tart] = [9, 2, 5, 5].map(|price| world.spawn(Price(price)));
/// let prices = world.lookup::<Price>();
/// assert_eq!((prices.least(), prices.greatest()), (Some((bun, &Price(2))), Some((cake, &Price(9)))));
/// assert!(prices.range(Price(3)..Price(9)).map(|(item, _)| item).eq([pie, tart]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an ordered key",
    note = "add `#[component(key(ordered))]` to `{Self}`"
)]
pub trait OrderedKey: Key + Ord {
    /// Only the derive sets up the order, so an empty impl by hand would compile and find nothing.
    #[doc(hidden)]
    const DERIVED_ORDER: ();
}

impl<'w, K: OrderedKey> Lookup<'w, K> {
    /// The entities whose keys are in a range, with those keys, from the least up. `rev` goes from the greatest down.
    ///
    /// It includes [cosmetic](crate::Cosmetic) entities, which a fixed stage should pass over.
    pub fn range<R: RangeBounds<K>>(
        &self,
        range: R,
    ) -> impl DoubleEndedIterator<Item = (Entity, &'w K)> + use<'w, K, R> {
        let groups = self.0;
        let keys = self.sorted().map(|sorted| sorted.range(range.start_bound(), range.end_bound()));
        keys.into_iter().flatten().flat_map(move |key| Members::of(groups, key).map(move |entity| (entity, key)))
    }

    /// The least key, and the entity that has had it for longest. A cosmetic one is found only if there is no other.
    pub fn least(&self) -> Option<(Entity, &'w K)> {
        self.first_among(self.sorted()?.iter())
    }

    /// The greatest key, with its entity as for [`least`](Self::least).
    pub fn greatest(&self) -> Option<(Entity, &'w K)> {
        self.first_among(self.sorted()?.iter().rev())
    }

    fn first_among(&self, keys: impl Iterator<Item = &'w K>) -> Option<(Entity, &'w K)> {
        let mut firsts = keys.filter_map(|key| Some((self.find(key)?, key))).peekable();
        let first = firsts.peek().copied();
        firsts.find(|(entity, _)| !entity.is_cosmetic()).or(first)
    }

    fn sorted(&self) -> Option<&'w SortedKeys<K>> {
        self.0?.sorted.as_ref()
    }
}

#[doc(hidden)]
impl IndexHooks {
    pub const fn ordered_key<K: OrderedKey>() -> Self {
        Self {
            link: |world, entity| {
                world.keys.of::<K>().sorted.get_or_insert_with(SortedKeys::new);
                (const { Self::key::<K>() }.link)(world, entity);
            },
            ..Self::key::<K>()
        }
    }
}
