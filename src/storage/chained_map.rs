//! The hash map of the indexes, whose keys are often ids or the cells of a grid.
//!
//! A bucket holds the first entry of its chain, so most searches end after one load. Numbers that are close get buckets
//! that are close, and a dense range of them shares few or none. A removal leaves no tombstone, so the map grows only
//! when it holds more than it ever has.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::{needs_drop, replace};

use foldhash::fast::FixedState;

use super::FirstPanic;
use super::maps::hash_bytes;

/// Ends a chain. No entry has this position.
const END: u32 = u32::MAX;

const LEAST_CAPACITY: usize = 8;

/// Its order must never reach anything that a system can observe.
pub struct ChainedMap<K, V> {
    /// The buckets, and then the entries that found theirs taken.
    entries: Vec<Option<(K, V)>>,
    /// For each, the next of its chain. The vacant ones that are no buckets make a chain too.
    next: Vec<u32>,
    first_vacant: u32,
    len: usize,
    size: Size,
}

/// A hash is a place on a circle of 2⁶⁴, which the buckets divide evenly.
#[derive(Clone, Copy, Default)]
struct Size {
    capacity: usize,
    buckets: usize,
    /// From a hash to its bucket.
    shift: u32,
    /// How far apart neighbouring columns are.
    column_step: u64,
}

impl Size {
    /// The golden ratio, whose multiples always leave the widest gaps for the columns.
    const ROW_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

    fn holding(entries: usize, entry_size: usize) -> Self {
        /// While the map is small, fewer collisions are worth more memory.
        const SMALL_BYTES: usize = 1 << 17;
        /// A column is √1.3 buckets wide. No whole number would do, or keys with a stride would crowd a few buckets.
        const HALF_COLUMN: u64 = 0x91F1_44B1_4079_1566;

        let capacity = entries.next_power_of_two().max(LEAST_CAPACITY);
        let buckets = capacity * if capacity * entry_size <= SMALL_BYTES { 4 } else { 2 };
        assert!(buckets + capacity <= END as usize, "an index holds at most 2^30 entities");
        let bits = buckets.ilog2();
        Self { capacity, buckets, shift: u64::BITS - bits, column_step: HALF_COLUMN >> (bits - 1) | 1 }
    }

    /// It is of no entry if there are no buckets.
    #[inline(always)]
    fn bucket_of(self, key: &impl Hash) -> usize {
        let mut point = PointHasher::default();
        key.hash(&mut point);
        let row_start = point.rest.wrapping_add(point.row.wrapping_mul(Self::ROW_STEP));
        (row_start.wrapping_add(point.column.wrapping_mul(self.column_step)) >> self.shift) as usize
    }
}

impl<K, V> ChainedMap<K, V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Option<(K, V)>>() + self.next.capacity() * size_of::<u32>()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.size.capacity
    }

    pub fn iter(&self) -> impl Iterator<Item = &(K, V)> {
        self.entries.iter().flatten()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.iter_mut().flatten().map(|(_, value)| value)
    }

    /// Keeps the memory.
    pub fn clear(&mut self, panics: &mut FirstPanic) {
        if self.len > 0 {
            self.drop_entries(panics);
            self.reset(self.size);
            self.fill_buckets();
        }
    }

    /// One by one, because dropping a slice aborts the process if two of its items panic.
    fn drop_entries(&mut self, panics: &mut FirstPanic) {
        if needs_drop::<(K, V)>() {
            self.entries.drain(..).flatten().for_each(|entry| panics.catch(|| drop(entry)));
        }
    }

    /// Leaves it with room for this size, but as yet without buckets.
    fn reset(&mut self, size: Size) {
        (self.size, self.first_vacant, self.len) = (size, END, 0);
        self.entries.clear();
        self.next.clear();
        self.entries.reserve_exact(size.buckets + size.capacity);
        self.next.reserve_exact(size.buckets + size.capacity);
    }

    fn fill_buckets(&mut self) {
        self.entries.resize_with(self.size.buckets, || None);
        self.next.resize(self.size.buckets, END);
    }

    #[inline(always)]
    fn add(&mut self, bucket: usize, entry: (K, V)) {
        let position = if self.entries[bucket].is_none() { bucket } else { self.extend_chain(bucket) };
        self.entries[position] = Some(entry);
        self.len += 1;
    }

    /// Links a vacant entry behind a bucket, and returns its position.
    #[inline(never)]
    fn extend_chain(&mut self, bucket: usize) -> usize {
        if self.first_vacant == END {
            self.first_vacant = self.entries.len() as u32;
            self.entries.push(None);
            self.next.push(END);
        }
        let position = self.first_vacant as usize;
        let rest = replace(&mut self.next[bucket], self.first_vacant);
        self.first_vacant = replace(&mut self.next[position], rest);
        position
    }
}

impl<K: Hash + Eq, V> ChainedMap<K, V> {
    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<&V> {
        let mut position = self.size.bucket_of(key);
        loop {
            let (other, value) = self.entries.get(position)?.as_ref()?;
            if other == key {
                return Some(value);
            }
            position = self.next[position] as usize;
        }
    }

    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let (_, position) = self.search(self.size.bucket_of(key), key)?;
        self.entries[position].as_mut().map(|(_, value)| value)
    }

    /// Adds an entry, unless the key has one. Then it gives that one's value, and `value` back.
    #[inline]
    pub fn try_insert(&mut self, key: K, value: V) -> Result<(), (&mut V, V)> {
        let mut bucket = self.size.bucket_of(&key);
        if let Some((_, position)) = self.search(bucket, &key) {
            return Err((&mut self.entries[position].as_mut().expect("it was found").1, value));
        }
        if self.len == self.capacity() {
            self.resize(self.len + 1);
            bucket = self.size.bucket_of(&key);
        }
        self.add(bucket, (key, value));
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        let bucket = self.size.bucket_of(key);
        let (mut previous, mut position) = self.search(bucket, key)?;
        if position == bucket && self.next[bucket] != END {
            // A chain must start in its bucket, so the second entry moves up.
            (previous, position) = (bucket, self.next[bucket] as usize);
            self.entries.swap(bucket, position);
        }
        if position != bucket {
            self.next[previous] = replace(&mut self.next[position], replace(&mut self.first_vacant, position as u32));
        }
        self.len -= 1;
        self.entries[position].take().map(|(_, value)| value)
    }

    pub fn shrink_to_fit(&mut self) {
        if self.len == 0 { *self = Self::default() } else { self.resize(self.len) }
    }

    /// Reuses the memory, and has at least as much room as `source`. If a key panics, it must be cleared.
    pub fn copy_from(&mut self, source: &Self)
    where
        (K, V): Clone,
    {
        let mut panics = FirstPanic::default();
        self.drop_entries(&mut panics);
        self.reset(source.size);
        (self.first_vacant, self.len) = (source.first_vacant, source.len);
        self.next.extend_from_slice(&source.next);
        panics.catch(|| self.entries.extend_from_slice(&source.entries));
        panics.resume();
    }

    /// The position before the key's in its chain, if there is one, and the key's own.
    #[inline(always)]
    fn search(&self, bucket: usize, key: &K) -> Option<(usize, usize)> {
        let (mut previous, mut position) = (bucket, bucket);
        while self.entries.get(position)?.as_ref()?.0 != *key {
            (previous, position) = (position, self.next[position] as usize);
        }
        Some((previous, position))
    }

    #[cold]
    fn resize(&mut self, entries: usize) {
        let (size, mut resized) = (Size::holding(entries, size_of::<(K, V)>()), Self::default());
        resized.reset(size);
        resized.fill_buckets();
        // A key's `Hash` may panic, so all are hashed before any moves.
        let buckets = Vec::from_iter(self.iter().map(|(key, _)| size.bucket_of(key)));
        self.entries.drain(..).flatten().zip(buckets).for_each(|(entry, bucket)| resized.add(bucket, entry));
        *self = resized;
    }
}

impl<K, V> Default for ChainedMap<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), next: Vec::new(), first_vacant: END, len: 0, size: Size::default() }
    }
}

impl<K, V> Drop for ChainedMap<K, V> {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.drop_entries(&mut panics);
        panics.resume_unless_unwinding();
    }
}

/// Takes the last two numbers of a key for a point. For a small key all of this is inlined and stays in registers.
#[derive(Default)]
struct PointHasher {
    row: u64,
    column: u64,
    numbers: usize,
    /// A hash of all else.
    rest: u64,
}

macro_rules! write_numbers {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $integer) {
            self.write_u64(number as u64);
        }
    )*};
}

impl Hasher for PointHasher {
    write_numbers!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize);

    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        if self.numbers >= 2 {
            self.rest = FixedState::with_seed(self.rest).hash_one(self.row);
        }
        (self.row, self.column, self.numbers) = (self.column, number, self.numbers + 1);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        // An array of two numbers comes this way.
        match bytes.as_chunks() {
            (&[row, column], []) => {
                self.write_u32(u32::from_ne_bytes(row));
                self.write_u32(u32::from_ne_bytes(column));
            }
            _ => self.rest = hash_bytes(self.rest, bytes),
        }
    }

    fn finish(&self) -> u64 {
        FixedState::with_seed(self.rest).hash_one((self.row, self.column))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::values::Random;

    #[test]
    fn it_and_its_copies_agree_with_an_ordered_map() {
        let (mut map, mut spare, mut model) = (ChainedMap::default(), ChainedMap::default(), BTreeMap::new());
        let mut rng = Random::new(1).rng();
        for step in 0..20_000 {
            let reach = 2 + step / 1000;
            let key = (rng.range(-reach..reach), rng.range(-reach..reach) << (step / 5000 * 4));
            match rng.range(0..2000) {
                0 => _ = (map.clear(&mut FirstPanic::default()), model.clear()),
                1..10 => map.shrink_to_fit(),
                10..20 => _ = (spare.copy_from(&map), std::mem::swap(&mut map, &mut spare)),
                20..800 => assert_eq!(map.remove(&key), model.remove(&key)),
                _ => {
                    let old = map.try_insert(key, step).err().map(|(old, new)| replace(old, new));
                    assert_eq!(old, model.insert(key, step));
                }
            }
            assert_eq!((map.get(&key), map.len()), (model.get(&key), model.len()));
            if step % 100 == 0 {
                assert_eq!(BTreeMap::from_iter(map.iter().copied()), model);
                assert!(model.iter_mut().all(|(key, value)| map.get_mut(key) == Some(value)));
            }
        }
    }

    /// How many entries a search for one of the keys looks at, on average.
    fn mean_search<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> f64 {
        let mut map = ChainedMap::default();
        keys.for_each(|key| assert!(map.try_insert(key, ()).is_ok()));
        let chain = |key| std::iter::successors(Some(map.size.bucket_of(key)), |&at| Some(*map.next.get(at)? as usize));
        let search = |key| chain(key).position(|at| map.entries[at].as_ref().unwrap().0 == *key).unwrap() + 1;
        map.iter().map(|(key, ())| search(key)).sum::<usize>() as f64 / map.len() as f64
    }

    #[test]
    fn dense_numbers_share_no_bucket_and_common_patterns_few() {
        let cells = || (0..64_i32).flat_map(|x| (0..64_i32).map(move |y| (x, y)));
        assert_eq!([mean_search(0..4096), mean_search(cells()), mean_search(cells().map(<[_; 2]>::from))], [1.0; 3]);
        for shift in 0..20 {
            let means = [
                mean_search((0..4096_u64).map(|id| id << (2 * shift))),
                mean_search(cells().map(|(x, y)| ((x - 32) << shift, (y - 32) << shift))),
                mean_search((0..4096).map(|along| (along << shift, along << shift))),
                mean_search((0..4096).map(|along| (along, shift))),
                mean_search(cells().map(|(x, y)| (x << shift, y / 8, y % 8))),
                mean_search((0..4096).map(|id| format!("{id:0width$}", width = shift as usize))),
            ];
            assert!(means.iter().all(|&mean| mean < 3.0), "{means:?} at a shift of {shift}");
        }
    }
}
