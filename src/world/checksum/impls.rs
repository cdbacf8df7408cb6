use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::{Checksum, Digest};
use crate::storage::Entity;

impl Checksum for u64 {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        digest.word(*self);
    }
}

impl Checksum for str {
    fn feed(&self, digest: &mut Digest) {
        self.len().feed(digest);
        for bytes in self.as_bytes().chunks(8) {
            digest.word(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
}

impl<T: Checksum, const N: usize> Checksum for [T; N] {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        self.iter().for_each(|item| item.feed(digest));
    }
}

impl<T: Checksum> Checksum for Option<T> {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        self.as_slice().feed(digest);
    }
}

impl<T: ?Sized> Checksum for PhantomData<T> {
    fn feed(&self, _: &mut Digest) {}
}

impl<T: Checksum + ?Sized> Checksum for &T {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        T::feed(self, digest);
    }
}

impl<T: Checksum + ?Sized> Checksum for Arc<T> {
    fn feed(&self, digest: &mut Digest) {
        // A clone shares the value.
        let heap_bytes = digest.heap_bytes;
        T::feed(self, digest);
        digest.heap_bytes = heap_bytes;
    }
}

/// Implements `Checksum` by way of another value that tells the same ones apart.
macro_rules! by_proxy {
    ($generics:tt |$value:ident| $proxy:expr => $($ty:ty),*) => {
        by_proxy!($generics |$value, digest| $proxy => $($ty),*);
    };
    ($generics:tt |$value:ident, $digest:ident| $proxy:expr => $($ty:ty),*) => {
        $(by_proxy!(@one $generics $value $digest $proxy, $ty);)*
    };
    (@one [$($generics:tt)*] $value:ident $digest:ident $proxy:expr, $ty:ty) => {
        impl<$($generics)*> Checksum for $ty {
            #[inline]
            fn feed(&self, $digest: &mut Digest) {
                let $value = self;
                Checksum::feed(&$proxy, $digest);
            }
        }
    };
}

by_proxy!([] |n| *n as u64 => bool, char, u8, u16, u32, usize, i8, i16, i32, i64, isize);
by_proxy!([] |n| [*n as u64, (*n >> 64) as u64] => u128, i128);
by_proxy!([] |n| n.get() => NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>);
by_proxy!([] |n| n.get() => NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<isize>);
// Rust leaves open the bits of a NaN, and the sign of a zero from `min` or `max`.
by_proxy!([] |n| if n.is_nan() { !0 } else { (n + 0.0).to_bits() } => f32, f64);
// Which ids cosmetic entities get depends on the frame rate.
by_proxy!([] |entity| if entity.is_cosmetic() { 0 } else { entity.to_bits() } => Entity);
by_proxy!([] |duration| duration.as_nanos() => Duration);
by_proxy!([] |text, digest| boxed(text.as_str(), digest) => String);
by_proxy!([] |path| path.to_string_lossy() => Path, PathBuf);

by_proxy!([] |v| v.to_array() => glam::Vec2, glam::Vec3, glam::Vec3A, glam::Vec4, glam::Quat);
by_proxy!([] |v| v.to_array() => glam::DVec2, glam::DVec3, glam::DVec4, glam::DQuat);
by_proxy!([] |v| v.to_array() => glam::IVec2, glam::IVec3, glam::IVec4, glam::UVec2, glam::UVec3, glam::UVec4);
by_proxy!([] |v| v.bitmask() => glam::BVec2, glam::BVec3, glam::BVec4);
by_proxy!([] |m| m.to_cols_array() => glam::Mat2, glam::Mat3, glam::Mat3A, glam::Mat4, glam::Affine2, glam::Affine3A);
by_proxy!([] |m| m.to_cols_array() => glam::DMat2, glam::DMat3, glam::DMat4, glam::DAffine2, glam::DAffine3);

by_proxy!([T: Checksum] |wrapper| wrapper.0 => Wrapping<T>, Saturating<T>, Reverse<T>);
by_proxy!([T: Checksum] |range| (&range.start, &range.end) => Range<T>);
by_proxy!([T: Checksum] |range| (range.start(), range.end()) => RangeInclusive<T>);
by_proxy!([T: Checksum, E: Checksum] |result| (result.as_ref().ok(), result.as_ref().err()) => Result<T, E>);
by_proxy!([T: Checksum + ?Sized] |pointer, digest| boxed(&**pointer, digest) => Box<T>);
by_proxy!([T: Checksum + ToOwned + ?Sized] |cow| &**cow => Cow<'_, T>);
by_proxy!([A: smallvec::Array<Item: Checksum>] |items| items.as_slice() => SmallVec<A>);

by_proxy!([T: Checksum] |items, digest| in_order(items.iter(), 0, digest) => [T]);
by_proxy!([T: Checksum] |items, digest| in_order(items.iter(), size_of::<T>(), digest) => Vec<T>, VecDeque<T>);
by_proxy!([T: Checksum] |items, digest| in_order(items.iter(), in_node::<T>(), digest) => LinkedList<T>, BTreeSet<T>);
by_proxy!([K: Checksum, V: Checksum] |map, digest| in_order(map.iter(), in_node::<(K, V)>(), digest) => BTreeMap<K, V>);
by_proxy!([T: Checksum] |heap, digest| in_any_order(heap.iter(), size_of::<T>(), digest) => BinaryHeap<T>);
by_proxy!([T: Checksum, S] |set, digest| in_any_order(set.iter(), in_node::<T>(), digest) => HashSet<T, S>);
by_proxy!([K: Checksum, V: Checksum, S] |map, digest| in_any_order(map.iter(), in_node::<(K, V)>(), digest) => HashMap<K, V, S>);

fn boxed<'a, T: ?Sized>(value: &'a T, digest: &mut Digest) -> &'a T {
    digest.note_heap(size_of_val(value));
    value
}

/// About what an item takes in a tree or a hash table, which are seldom full.
const fn in_node<T>() -> usize {
    2 * size_of::<T>()
}

fn in_order(items: impl ExactSizeIterator<Item: Checksum>, item_bytes: usize, digest: &mut Digest) -> u64 {
    digest.note_heap(items.len() * item_bytes);
    digest.part(|digest| items.for_each(|item| item.feed(digest)))
}

fn in_any_order(items: impl ExactSizeIterator<Item: Checksum>, item_bytes: usize, digest: &mut Digest) -> u64 {
    digest.note_heap(items.len() * item_bytes);
    Digest::unordered(items.map(|item| digest.part(|digest| item.feed(digest))))
}

macro_rules! tuple_checksum {
    ($($member:ident $i:tt),*) => {
        impl<$($member: Checksum),*> Checksum for ($($member,)*) {
            #[inline]
            #[allow(unused_variables, reason = "the empty tuple")]
            fn feed(&self, digest: &mut Digest) {
                $(self.$i.feed(digest);)*
            }
        }
    };
}
for_each_tuple!(tuple_checksum);
