//! A hash of values that is the same in every run and every build.

mod impls;

/// A value that can go into [`World::checksum`](crate::World::checksum).
///
/// The fields of a component or a resource are covered if their types implement this. Numbers, text,
/// glam's types, [`Entity`](crate::Entity), durations, tuples, arrays, std's collections and every
/// [`Field`](crate::Field) do. Derive it for any other type of your own that such a field holds.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Checksum, Clone)]
/// enum Order { Hold, MoveTo(Vec2) }
///
/// #[derive(Component, Clone)]
/// struct Unit { health: f32, orders: Vec<Order> }
///
/// let mut world = World::new();
/// let unit = world.spawn(Unit { health: 10.0, orders: vec![Order::Hold] });
/// let before = world.checksum();
/// world.get_mut::<Unit>(unit).unwrap().orders[0] = Order::MoveTo(Vec2::X);
/// assert_ne!(world.checksum(), before);
/// assert!(world.uncovered_by_checksum().is_empty());
/// ```
///
/// A component or a resource that implements it by hand decides for itself what counts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot go into a checksum",
    note = "add `#[derive(Checksum)]` to `{Self}`, or implement `Checksum` by hand"
)]
pub trait Checksum {
    /// Feeds all that matters about the value, and nothing that can differ between two equal runs.
    fn feed(&self, digest: &mut Digest);
}

/// A checksum in the making. It finds accidents, and is no defence against an adversary.
#[derive(Clone, Debug)]
pub struct Digest {
    hash: u64,
    /// What the values so far own on the heap. Feeding is the one walk that reaches into any type.
    heap_bytes: usize,
}

impl Digest {
    const START: Self = Self { hash: 0x243F_6A88_85A3_08D3, heap_bytes: 0 };

    /// The checksum of one value.
    pub fn of(value: &(impl Checksum + ?Sized)) -> u64 {
        Self::made_by(|digest| value.feed(digest))
    }

    #[inline]
    pub(crate) fn made_by(feed: impl FnOnce(&mut Self)) -> u64 {
        { Self::START }.part(feed)
    }

    /// A checksum of its own for a part of the value, which is yet to be fed.
    #[inline]
    pub(crate) fn part(&mut self, feed: impl FnOnce(&mut Self)) -> u64 {
        let mut part = Self::START;
        feed(&mut part);
        self.note_heap(part.heap_bytes);
        part.hash
    }

    /// What a clone of the values that are fed would take on the heap.
    pub(crate) fn heap_bytes_of(feed: impl FnOnce(&mut Self)) -> usize {
        let mut digest = Self::START;
        feed(&mut digest);
        digest.heap_bytes
    }

    #[inline]
    pub(crate) fn note_heap(&mut self, bytes: usize) {
        self.heap_bytes = self.heap_bytes.wrapping_add(bytes);
    }

    /// Combines checksums whose order must not count.
    pub(crate) fn unordered(checksums: impl IntoIterator<Item = u64>) -> u64 {
        checksums.into_iter().fold(0, u64::wrapping_add)
    }

    #[inline]
    fn word(&mut self, word: u64) {
        let product = u128::from(self.hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.hash = product as u64 ^ (product >> 64) as u64;
    }
}

/// A field of a packed struct. It has to be copied to be looked at, so only a `Copy` one is covered:
/// another could be changed through its copy, say by freeing what both point to.
#[doc(hidden)]
#[repr(C, packed)]
pub struct Unaligned<T>(T);

impl<T> Unaligned<T> {
    /// # Safety
    /// `field` must point to a `T` that may be shared for `'a`.
    #[inline(always)]
    pub unsafe fn at<'a>(field: *const T) -> &'a Self {
        // SAFETY: there is a `T` to share for `'a`, and `Self` is a `T` that needs no alignment.
        unsafe { &*field.cast() }
    }
}

impl<T: Checksum + Copy> Checksum for Unaligned<T> {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        T::feed(&{ self.0 }, digest);
    }
}
