//! Hash maps, for look-ups only: their order must never reach anything that a system can observe.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use super::TableId;

pub type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;

/// For keys that start with a `TypeId`. That is a hash already, and known to the compiler.
pub type TypeMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<TypeHasher>>;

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
            _ => self.search(key, place, make),
        }
    }

    #[inline(never)]
    fn search(&mut self, key: EdgeKey, place: usize, make: impl FnOnce() -> V) -> V {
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
