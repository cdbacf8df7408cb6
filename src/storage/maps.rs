//! Hash maps, for look-ups only: their order must never reach anything that a system can observe.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

use foldhash::fast::FixedState;

use super::{Entity, TableId};

pub type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;

pub type HashSet<T> = std::collections::HashSet<T, FixedState>;

/// The usual map for keys that start with a `TypeId`. That is a hash already, and known to the compiler.
///
/// A [`TypeTable`] is for the look-ups that every access to a component, a resource or a key makes.
pub type TypeMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<TypeHasher>>;

/// For keys that tend to be looked up in numerical order, such as entities.
pub type LocalMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<LocalHasher>>;

/// Empties a map that holds no other keys than these. `clear` alone costs as much as the most that it ever held.
pub fn clear_sparse<V>(map: &mut LocalMap<Entity, V>, keys: impl Iterator<Item = Entity>) {
    let are_few = keys.size_hint().1.is_some_and(|count| count < map.capacity() / 64);
    if are_few { keys.for_each(|key| _ = map.remove(&key)) } else { map.clear() }
}

/// Removals leave tombstones. A map that is at most half full clears them in place, but a fuller
/// one grows, in whichever steady frame they happen to use up its room.
pub fn keep_half_empty<K: Hash + Eq, V>(map: &mut LocalMap<K, V>, room: &mut usize) {
    if 2 * (map.len() + 1) > *room {
        map.reserve(map.len() + 2);
        *room = map.capacity();
    }
}

/// Puts each short run of numbers in neighbouring buckets, so that walking a large map seldom misses the cache.
///
/// Its state is two words, so that the hash of a small key is inlined and stays in registers.
#[derive(Default)]
pub struct LocalHasher {
    run: u64,
    /// The place in its run of the last number.
    place: u64,
}

impl LocalHasher {
    /// Longer runs collide in larger heaps.
    const RUN: u64 = 8;

    #[inline]
    fn mix(&mut self, word: u64) {
        self.run = FixedState::default().hash_one(self.run ^ word);
    }
}

#[inline(never)]
pub(super) fn hash_bytes(seed: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::with_seed(seed).build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

impl Hasher for LocalHasher {
    #[inline]
    fn write_u64(&mut self, number: u64) {
        let earlier_place = std::mem::replace(&mut self.place, number % Self::RUN);
        self.mix(number - self.place + earlier_place);
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.mix(number.into());
    }

    #[inline]
    fn write_u16(&mut self, number: u16) {
        self.mix(number.into());
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // An array of two numbers comes this way.
        match bytes.try_into() {
            Ok(word) => self.mix(u64::from_ne_bytes(word)),
            Err(_) => self.run = hash_bytes(self.run, bytes),
        }
    }

    /// The low bits pick the bucket, and the top seven tell the keys of neighbouring buckets apart.
    #[inline]
    fn finish(&self) -> u64 {
        self.run.wrapping_add(self.place | self.place << (usize::BITS - 7))
    }
}

#[derive(Default)]
pub struct TypeHasher(u64);

impl Hasher for TypeHasher {
    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 ^= hash;
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.0 ^= u64::from(number).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(7);
            self.write_u32(byte.into());
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// A map from types, for a hot path. The type is a constant there, so most look-ups are a mask and a comparison.
///
/// It pays for that with four slots or more for each entry. Unlike a [`TypeMap`], it takes no key but a bare `TypeId`,
/// and cannot remove one.
pub struct TypeTable<V> {
    /// A power of two, at most a quarter full. A type is in the first slot from its hash on that was free.
    ///
    /// A slot without a value has the id of [`Vacant`], which no caller can name.
    slots: Box<[(TypeId, Option<V>)]>,
    /// One less than the number of slots.
    mask: usize,
    len: usize,
}

enum Vacant {}

impl<V> TypeTable<V> {
    fn with_slots(count: usize) -> Self {
        Self { slots: (0..count).map(|_| (TypeId::of::<Vacant>(), None)).collect(), mask: count - 1, len: 0 }
    }

    #[inline(always)]
    pub fn get(&self, id: TypeId) -> Option<&V> {
        // SAFETY: a home is at most the mask, which is less than the number of slots.
        let (first, value) = unsafe { self.slots.get_unchecked(self.home(id)) };
        if *first != id {
            return self.search(id);
        }
        // SAFETY: `id` is not that of `Vacant`, so a slot that has it has a value.
        Some(unsafe { value.as_ref().unwrap_unchecked() })
    }

    #[inline(always)]
    pub fn get_or_insert_with(&mut self, id: TypeId, make: impl FnOnce() -> V) -> &mut V {
        let mut position = self.home(id);
        if self.slots[position].0 != id {
            position = self.position_or_room(id);
        }
        let (filed, value) = &mut self.slots[position];
        // The value comes first, since `make` may panic.
        let value = value.get_or_insert_with(make);
        *filed = id;
        value
    }

    /// In no particular order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.slots.iter().filter_map(|(_, value)| value.as_ref())
    }

    /// In no particular order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (TypeId, &mut V)> {
        self.slots.iter_mut().filter_map(|(id, value)| Some((*id, value.as_mut()?)))
    }

    /// The first slot that a type may be in.
    #[inline(always)]
    fn home(&self, id: TypeId) -> usize {
        BuildHasherDefault::<TypeHasher>::new().hash_one(id) as usize & self.mask
    }

    /// The type's slot, or the free one that it would get.
    fn position(&self, id: TypeId) -> usize {
        let mut position = self.home(id);
        while self.slots[position].0 != id && self.slots[position].1.is_some() {
            position = (position + 1) & self.mask;
        }
        position
    }

    #[cold]
    fn search(&self, id: TypeId) -> Option<&V> {
        self.slots[self.position(id)].1.as_ref()
    }

    #[cold]
    fn position_or_room(&mut self, id: TypeId) -> usize {
        self.len += usize::from(self.search(id).is_none());
        if 4 * self.len > self.slots.len() {
            let doubled = Self { len: self.len, ..Self::with_slots(2 * self.slots.len()) };
            for (id, value) in std::mem::replace(self, doubled).slots.into_iter().filter(|slot| slot.1.is_some()) {
                self.slots[self.position(id)] = (id, value);
            }
        }
        self.position(id)
    }
}

impl<V> Default for TypeTable<V> {
    fn default() -> Self {
        Self::with_slots(4)
    }
}

/// A map from a type and a table, which answers the last question about each type without a search.
pub struct EdgeMap<V> {
    recent: [Option<(EdgeKey, V)>; 16],
    all: TypeMap<EdgeKey, V>,
}

type EdgeKey = (TypeId, TableId);

impl<V: Copy> EdgeMap<V> {
    #[inline(always)]
    pub fn get_or_insert_with<T: 'static>(&mut self, table: TableId, make: impl FnOnce() -> V) -> V {
        let key = (TypeId::of::<T>(), table);
        let place = self.all.hasher().hash_one(key.0) as usize % self.recent.len();
        match self.recent[place] {
            Some((recent, value)) if recent == key => value,
            _ => self.search::<T>(table, place, make),
        }
    }

    #[inline(never)]
    fn search<T: 'static>(&mut self, table: TableId, place: usize, make: impl FnOnce() -> V) -> V {
        let key = (TypeId::of::<T>(), table);
        let value = *self.all.entry(key).or_insert_with(make);
        self.recent[place] = Some((key, value));
        value
    }
}

impl<V: Copy> Default for EdgeMap<V> {
    fn default() -> Self {
        Self { recent: [None; _], all: TypeMap::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_table_keeps_its_types_as_it_grows() {
        macro_rules! ids {
            ($($n:literal)*) => { [$(TypeId::of::<[u8; $n]>(), TypeId::of::<[u16; $n]>(), TypeId::of::<[u32; $n]>()),*] };
        }
        let (ids, mut table) = (ids!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20), TypeTable::default());
        for (count, &id) in ids.iter().enumerate() {
            assert_eq!((table.get(id), table.values().count()), (None, count));
            table.get_or_insert_with(id, || count);
            assert_eq!(*table.get_or_insert_with(id, || usize::MAX), count);
            assert!((0..=count).all(|earlier| table.get(ids[earlier]) == Some(&earlier)));
        }
    }
}
