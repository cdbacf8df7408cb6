//! What a query yields for a component.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Component, Layout, Tracking};

/// What `&T` yields: `&T` itself, or for a split component a copy that derefs to `T`.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Size { width: f32, height: f32 }
///
/// let mut world = World::new();
/// let door = world.spawn(Size { width: 1.0, height: 2.0 });
/// let size: stoa::Ref<Size> = world.get::<Size>(door).unwrap();
/// assert_eq!(size.width * size.height, 2.0);
/// ```
pub type Ref<'a, T> = <<T as Component>::Layout as Layout<T>>::Ref<'a>;

/// A run of rows of `T`: a slice, or for a split component a struct with a slice for each field.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Crate { mass: u32, price: u32 }
///
/// let mut world = World::new();
/// world.spawn_batch([2, 3].map(|mass| Crate { mass, price: 1 }));
/// let mut total = 0;
/// world.query::<&Crate>().for_each_lanes(|crates| total += crates.mass.iter().sum::<u32>());
/// assert_eq!(total, 5);
/// ```
pub type Lanes<'a, T> = <<T as Component>::Layout as Layout<T>>::Lanes<'a>;

/// [`Lanes`], with mutable slices.
pub type LanesMut<'a, T> = <<T as Component>::Layout as Layout<T>>::LanesMut<'a>;

/// Write access to a component. It is what `&mut T` yields in a query.
///
/// Dereferencing it mutably is what [`Changed`](crate::Changed) reports. For a split component it
/// holds a copy, which is written back when the `Mut` is dropped.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// fn heal(mut health: Mut<Health>) {
///     health.0 += 5;
/// }
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(1));
/// world.query::<&mut Health>().for_each(heal);
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 6);
/// ```
pub struct Mut<'a, T: Component> {
    pub(super) value: <T::Layout as Layout<T>>::Mut<'a>,
    pub(super) marker: <T::Tracking as Tracking>::ChangeMarker<'a>,
}

impl<'a, T: Component> Mut<'a, T> {
    /// A plain reference, which counts as a change and leaves nothing to drop.
    ///
    /// # Safety
    /// `this` must be an item of `for_each` or a loop like it, not of an iterator or a lookup, and be unchanged.
    #[inline(always)]
    pub(crate) unsafe fn into_plain(this: Self) -> &'a mut T {
        let Self { value, mut marker } = this;
        // SAFETY: such a loop makes its items with `Layout::buffer_mut`.
        let plain = unsafe { T::Layout::into_plain(value) };
        T::Tracking::mark(&mut marker);
        plain
    }

    /// Stores `value` unless it equals the current one, and returns whether it did.
    ///
    /// This is not a method, so that it cannot shadow one of `T`'s.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component, PartialEq)]
    /// #[component(track)]
    /// struct Score(u32);
    ///
    /// let mut world = World::new();
    /// let player = world.spawn(Score(7));
    /// let mut score = world.get_mut::<Score>(player).unwrap();
    /// assert!(!Mut::set_if_neq(&mut score, Score(7)));
    /// ```
    #[inline]
    pub fn set_if_neq(this: &mut Self, value: T) -> bool
    where
        T: PartialEq,
    {
        set_if_neq(this, value)
    }
}

/// Dereferences `place` mutably only if it has to.
#[inline]
pub fn set_if_neq<T: PartialEq>(place: &mut impl DerefMut<Target = T>, value: T) -> bool {
    let differs = **place != value;
    if differs {
        **place = value;
    }
    differs
}

impl<T: Component> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Component> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        T::Tracking::mark(&mut self.marker);
        &mut self.value
    }
}

impl<T: Component + fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
