//! Parameters that hold a value of the system's own.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Registrar, StateVisitor, SystemParam};
use crate::world::WorldCell;

/// A value that belongs to one system and lasts from run to run. It starts as `T::default()`, and is
/// part of the simulation's state, which a [restore](crate::App::restore) puts back.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Wave(u32);
/// fn next_wave(mut runs: Local<u32>, mut wave: ResMut<Wave>) {
///     *runs += 1;
///     wave.0 = *runs / 3;
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Wave(0)).add_systems(FixedUpdate, next_wave);
/// (0..6).for_each(|_| app.tick());
/// assert_eq!(app.world().resource::<Wave>().0, 2);
/// ```
pub struct Local<'w, T: Default + Clone>(&'w mut T);

/// Like [`Local`], for buffers and caches that do not affect the result. It stays out of snapshots,
/// so `T` need not be `Clone`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Score(u32);
/// # #[derive(Resource)] struct Median(u32);
/// fn find_median(scores: Query<&Score>, mut sorted: Scratch<Vec<u32>>, mut median: ResMut<Median>) {
///     sorted.clear(); // Keeps the memory of the last run.
///     sorted.extend(scores.iter().map(|score| score.0));
///     sorted.sort_unstable();
///     median.0 = sorted[sorted.len() / 2];
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn_batch([9, 1, 4].map(Score));
/// app.insert_resource(Median(0)).add_systems(FixedUpdate, find_median).tick();
/// assert_eq!(app.world().resource::<Median>().0, 4);
/// ```
pub struct Scratch<'w, T: Default>(&'w mut T);

#[cfg(feature = "kernels")]
impl<'w, T: Default> Scratch<'w, T> {
    pub(crate) fn into_inner(self) -> &'w mut T {
        self.0
    }
}

macro_rules! own_value {
    ($parameter:ident: [$($bound:tt)*] $($visitor:item)?) => {
        // SAFETY: it touches nothing of the world.
        unsafe impl<T: $($bound)* + Send + 'static> SystemParam for $parameter<'_, T> {
            type Item<'w> = $parameter<'w, T>;
            type State = T;

            fn register(_: &mut Registrar<'_>) -> T {
                T::default()
            }

            $($visitor)?

            #[inline]
            unsafe fn fetch<'w>(value: &'w mut T, _: WorldCell<'w>) -> $parameter<'w, T> {
                $parameter(value)
            }
        }

        impl<T: $($bound)* + fmt::Debug> fmt::Debug for $parameter<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<T: $($bound)*> Deref for $parameter<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: $($bound)*> DerefMut for $parameter<'_, T> {
            #[inline]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }
    };
}
own_value!(Local: [Default + Clone] fn visit_state(value: &mut T, visitor: &mut StateVisitor<'_>) {
    visitor.visit(value);
});
own_value!(Scratch: [Default]);
