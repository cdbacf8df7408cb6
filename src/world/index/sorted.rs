//! The distinct keys of an ordered index, from least to greatest.
//!
//! They lie in short sorted chunks. Unlike the nodes of a `BTreeSet`, those are reused, so churn allocates nothing.

use std::ops::Bound;

const CHUNK_LEN: usize = 128;

/// Two neighbouring chunks that hold no more than this become one.
const MERGE_LEN: usize = CHUNK_LEN / 2;

pub struct SortedKeys<K> {
    /// None is empty.
    chunks: Vec<Vec<K>>,
    spare: Vec<Vec<K>>,
    len: usize,
    /// These two are pointers, so that code for any key can call them and only an ordered key compiles them.
    pub insert: fn(&mut Self, &K),
    pub remove: fn(&mut Self, &K),
}

impl<K: Ord + Clone> SortedKeys<K> {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), spare: Vec::new(), len: 0, insert: Self::add, remove: Self::discard }
    }

    pub fn range(&self, start: Bound<&K>, end: Bound<&K>) -> impl DoubleEndedIterator<Item = &K> + use<'_, K> {
        let start = self.partition_point(|key| match start {
            Bound::Included(start) => key < start,
            Bound::Excluded(start) => key <= start,
            Bound::Unbounded => false,
        });
        let end = start.max(self.partition_point(|key| match end {
            Bound::Included(end) => key <= end,
            Bound::Excluded(end) => key < end,
            Bound::Unbounded => true,
        }));
        (start.0..self.chunks.len().min(end.0 + 1)).flat_map(move |position| {
            let chunk = &self.chunks[position];
            &chunk[if position == start.0 { start.1 } else { 0 }..if position == end.0 { end.1 } else { chunk.len() }]
        })
    }

    /// The chunk and the place in it of the first key that is not `before`, or else the end of the last chunk.
    fn partition_point(&self, before: impl Fn(&K) -> bool) -> (usize, usize) {
        let Some((_, others)) = self.chunks.split_last() else { return (0, 0) };
        let position = others.partition_point(|chunk| chunk.last().is_some_and(&before));
        (position, self.chunks[position].partition_point(before))
    }

    fn add(&mut self, key: &K) {
        let (position, place) = self.partition_point(|other| other < key);
        if self.chunks.get(position).and_then(|chunk| chunk.get(place)) == Some(key) {
            return;
        }
        let key = key.clone();
        self.make_room(self.len + 1);
        self.len += 1;
        if self.chunks.is_empty() {
            self.chunks.extend(self.spare.pop());
        }
        self.chunks[position].insert(place, key);
        if self.chunks[position].len() == CHUNK_LEN {
            let mut upper = self.spare.pop().unwrap_or_default();
            upper.extend(self.chunks[position].drain(CHUNK_LEN / 2..));
            self.chunks.insert(position + 1, upper);
        }
    }

    fn discard(&mut self, key: &K) {
        let (position, place) = self.partition_point(|other| other < key);
        let Some(chunk) = self.chunks.get_mut(position).filter(|chunk| chunk.get(place) == Some(key)) else { return };
        // It is dropped last, in case that panics.
        let _removed = chunk.remove(place);
        self.len -= 1;
        if chunk.is_empty() {
            return self.spare.push(self.chunks.remove(position));
        }
        for lower in [position, position.wrapping_sub(1)] {
            if let Some([first, second, ..]) = self.chunks.get_mut(lower..)
                && first.len() + second.len() <= MERGE_LEN
            {
                first.append(second);
                self.spare.push(self.chunks.remove(lower + 1));
            }
        }
    }
}

impl<K: Clone> SortedKeys<K> {
    pub fn empty(&self) -> Self {
        Self { chunks: Vec::new(), spare: Vec::new(), len: 0, ..*self }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &K> {
        self.chunks.iter().flatten()
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.clear();
        self.make_room(source.len);
        for keys in &source.chunks {
            let mut chunk = self.spare.pop().unwrap_or_default();
            chunk.extend_from_slice(keys);
            self.chunks.push(chunk);
            self.len += keys.len();
        }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        for mut chunk in self.chunks.drain(..) {
            chunk.clear();
            self.spare.push(chunk);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.spare = Vec::new();
        self.chunks.shrink_to_fit();
    }

    /// Keeps as many chunks as so many keys could ever need, so that when one is needed does not matter.
    fn make_room(&mut self, len: usize) {
        let most = 2 * len / MERGE_LEN + 1;
        if self.chunks.len() + self.spare.len() < most {
            self.spare.reserve(most - self.spare.len());
            self.spare.resize_with(most - self.chunks.len(), || Vec::with_capacity(CHUNK_LEN));
            self.chunks.reserve(most - self.chunks.len());
        }
    }
}
