//! Hash maps, for look-ups only: their order must never reach anything that a system can observe.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

use foldhash::fast::FixedState;

use super::{Entity, TableId};

pub type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;

pub type HashSet<T> = std::collections::HashSet<T, FixedState>;

/// The usual map for keys that start with a `TypeId`. That is a hash already, and known to the compiler.
///
/// A [`TypeTable`](super::TypeTable) is for the look-ups that every access to a component, a resource or a key makes.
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
