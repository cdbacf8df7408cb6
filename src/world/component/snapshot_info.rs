//! What a derive finds out about copying and hashing its type.
//!
//! A derive cannot see which traits a type has, so it asks a [`Probe`]. Of two items with one name,
//! Rust prefers the inherent one, but only if its bounds hold.

use std::marker::PhantomData;

use crate::world::{Checksum, CopyProof, Digest};

/// How snapshots and checksums treat a component, a resource or an event.
#[doc(hidden)]
pub struct SnapshotInfo<T> {
    /// What checksums know it by, because `type_name` may differ between builds. If empty, they leave it out.
    pub name: &'static str,
    pub cloner: Option<Cloner<T>>,
    pub copy: Option<CopyProof<T>>,
    pub transient: bool,
    /// Makes the value of a transient component for an entity that a restore brings back.
    pub fresh: Option<fn() -> T>,
    pub feed: fn(&T, &mut Digest),
    /// The name of each field, and whether `feed` covers it.
    pub coverage: &'static [(&'static str, bool)],
}

impl<T> SnapshotInfo<T> {
    pub(crate) const TRANSIENT: Self =
        Self { name: "", cloner: None, copy: None, transient: true, fresh: None, feed: |_, _| {}, coverage: &[] };
}

impl<T: Clone> SnapshotInfo<T> {
    /// For a resource of our own that snapshots hold, but on which two equal runs need not agree.
    pub(crate) const UNCHECKED: Self = Self::cloned("", false, |_, _| {});

    /// For a type of our own for which this depends on its parameters.
    pub(crate) const fn cloned(name: &'static str, transient: bool, feed: fn(&T, &mut Digest)) -> Self {
        Self { name, cloner: Probe::<T>::CLONER, transient, feed, ..Self::TRANSIENT }
    }
}

#[doc(hidden)]
pub struct Cloner<T> {
    pub(crate) clone: fn(&T) -> T,
    pub(crate) clone_from: fn(&mut T, &T),
}

#[doc(hidden)]
pub struct Probe<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Clone> Probe<T> {
    pub const CLONER: Option<Cloner<T>> = Some(Cloner { clone: T::clone, clone_from: T::clone_from });
}

#[doc(hidden)]
impl<T: Copy> Probe<T> {
    pub const COPY: Option<CopyProof<T>> = Some(CopyProof::new());
}

#[doc(hidden)]
impl<T: Checksum> Probe<T> {
    pub const COVERED: bool = true;

    #[inline(always)]
    pub fn feed(value: &T, digest: &mut Digest) {
        value.feed(digest);
    }
}

/// The answers for a type that lacks the trait.
#[doc(hidden)]
pub trait Lacking<T> {
    const CLONER: Option<Cloner<T>> = None;
    const COPY: Option<CopyProof<T>> = None;
    const COVERED: bool = size_of::<T>() == 0;

    #[inline(always)]
    fn feed(_: &T, _: &mut Digest) {}
}

impl<T> Lacking<T> for Probe<T> {}
