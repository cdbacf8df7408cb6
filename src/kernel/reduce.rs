//! Sums, minima and maxima over the rows of a system, in one order on the CPU and the GPU.
//!
//! That is the order of [`Query::par_reduce`](crate::Query::par_reduce): a block's rows one after another, and then
//! the blocks by halves.

use std::mem::take;
use std::sync::MutexGuard;

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use super::fold::Fold;
use super::language::private::{Method, method_key};
use super::language::{Described, Shape};
use crate::query::{Grain, SealedSink, Sink, SinkParts};
use crate::schedule::{
    Argument, BeforeRows, FinishReduction, NoData, ResMut, RowData, RowParam, RowSink, Scratch, SealedRowParam,
    SystemParam,
};
use crate::tasks::Forks;
use crate::world::Resource;

/// An argument of a row system, by which its rows work out a count, a sum, a least or a greatest value.
///
/// When all rows have run, the resource `R` is given the result. Its bits are the same at any thread count, and on the
/// GPU. There the system waits for the result, which a web page cannot do, so a page runs all kernels on the CPU.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{Fold, Reduce, Reduction};
/// # #[derive(Component, Clone, Copy)] struct Heat(f32);
///
/// #[derive(Resource, Clone)]
/// struct Burning(u32);
///
/// impl Reduction for Burning {
///     type Value = u32;
///     const FOLD: Fold = Fold::Sum;
///
///     fn set(&mut self, count: u32) {
///         self.0 = count;
///     }
/// }
///
/// #[kernel]
/// fn count_fires(heat: &Heat, mut burning: Reduce<Burning>) {
///     if heat.0 > 230.0 {
///         burning.include(1);
///     }
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn_batch([Heat(20.0), Heat(400.0), Heat(900.0)]);
/// app.insert_resource(Burning(0)).add_systems(FixedUpdate, count_fires).tick();
/// assert_eq!(app.world().resource::<Burning>().0, 2);
/// ```
pub struct Reduce<'a, R: Reduction> {
    /// The rows of a GPU run together, so each folds its own values before its block does.
    row: R::Value,
    block: &'a mut R::Value,
}

opaque_debug!(Reduce<'_, R> where R: Reduction);

impl<R: Reduction> Reduce<'_, R> {
    /// Makes `value` count towards the result. A row may include any number of values.
    #[inline(always)]
    pub fn include(&mut self, value: R::Value) {
        self.row = self.row.fold(R::FOLD, value);
    }
}

impl<R: Reduction> Drop for Reduce<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.block = self.block.fold(R::FOLD, self.row);
    }
}

impl<R: Reduction> Described<()> for Reduce<'_, R> {
    fn shape() -> Shape {
        Shape::reduce::<Self>(R::FOLD, <R::Value as Sealed>::shape(), &<R::Value as Sealed>::identity(R::FOLD))
    }
}

impl<R: Reduction> Method<{ method_key("include") }, ()> for Reduce<'_, R> {}

/// A resource that takes the result of a [`Reduce`], which has an example.
pub trait Reduction: Resource {
    /// What the rows include.
    type Value: Reducible;

    /// How the values become one.
    const FOLD: Fold;

    /// Takes the result. It is called once in each run of the system, even if nothing was included.
    fn set(&mut self, result: Self::Value);
}

/// `f32`, `i32`, `u32`, `u64`, [`Vec2`] or [`Vec3`].
///
/// This trait cannot be implemented outside of Stoa.
pub trait Reducible: Sealed {}

pub trait Sealed: Pod + Default + Send + Sync {
    fn shape() -> Shape;

    /// The result for no values.
    fn identity(fold: Fold) -> Self;

    fn fold(self, fold: Fold, value: Self) -> Self;
}

macro_rules! reducible {
    ($($ty:ident: $least:ident..$greatest:ident, $add:expr, $min:expr, $max:expr;)*) => {$(
        impl Reducible for $ty {}

        impl Sealed for $ty {
            fn shape() -> Shape {
                <Self as Described<_>>::shape()
            }

            #[inline(always)]
            fn identity(fold: Fold) -> Self {
                match fold {
                    Fold::Sum => Self::default(),
                    Fold::Min => Self::$greatest,
                    Fold::Max => Self::$least,
                }
            }

            #[inline(always)]
            fn fold(self, fold: Fold, value: Self) -> Self {
                match fold {
                    Fold::Sum => $add(value, self),
                    Fold::Min => $min(value, self),
                    Fold::Max => $max(value, self),
                }
            }
        }
    )*};
}

// Each minimum and maximum keeps its second operand unless the first beats it, which settles NaNs and signed zeros.
reducible! {
    f32: NEG_INFINITY..INFINITY, |a, b| a + b, |a, b| if a < b { a } else { b }, |a, b| if a > b { a } else { b };
    i32: MIN..MAX, i32::wrapping_add, i32::min, i32::max;
    u32: MIN..MAX, u32::wrapping_add, u32::min, u32::max;
    u64: MIN..MAX, u64::wrapping_add, u64::min, u64::max;
    Vec2: NEG_INFINITY..INFINITY, |a, b| a + b, Vec2::min, Vec2::max;
    Vec3: NEG_INFINITY..INFINITY, |a, b| a + b, Vec3::min, Vec3::max;
}

/// Folds the next `count` totals by halves.
fn fold_blocks<R: Reduction>(count: usize, totals: &mut impl Iterator<Item = R::Value>) -> R::Value {
    match count {
        0 => Sealed::identity(R::FOLD),
        1 => totals.next().expect("each block has a total"),
        _ => fold_blocks::<R>(count / 2, totals).fold(R::FOLD, fold_blocks::<R>(count - count / 2, totals)),
    }
}

/// The total of each block.
pub struct Totals<R: Reduction> {
    values: Forks<R::Value>,
    blocks: usize,
}

impl<R: Reduction> Default for Totals<R> {
    fn default() -> Self {
        Self { values: Forks::default(), blocks: 0 }
    }
}

/// A block's total, which stays in a register until the block ends.
pub struct OpenTotal<'a, V: Copy> {
    value: V,
    home: MutexGuard<'a, V>,
}

impl<V: Copy> Drop for OpenTotal<'_, V> {
    fn drop(&mut self) {
        *self.home = self.value;
    }
}

impl<R: Reduction> SinkParts for Totals<R> {
    type Part<'a> = OpenTotal<'a, R::Value>;

    const GRAIN: Grain = Grain::Blocks;

    fn part(&self, _: usize, block: usize) -> Self::Part<'_> {
        OpenTotal { value: Sealed::identity(R::FOLD), home: self.values.lock(block) }
    }
}

/// What the system takes on behalf of its rows.
type Reducer<'w, R> = (ResMut<'w, R>, Scratch<'w, Totals<R>>);

impl<R: Reduction> SealedSink for &mut Reducer<'_, R> {}

impl<R: Reduction> Sink for &mut Reducer<'_, R> {
    type Parts = Totals<R>;

    fn fork(&mut self, _: usize, blocks: usize) -> Totals<R> {
        Totals { values: take(&mut self.1.values).grown_to(blocks), blocks }
    }

    fn merge(&mut self, mut totals: Totals<R>) {
        self.0.set(fold_blocks::<R>(totals.blocks, &mut totals.values.iter_mut().map(|total| *total)));
        *self.1 = totals;
    }
}

impl<R: Reduction> FinishReduction for Reducer<'_, R> {
    fn finish(&mut self, totals: &[u8]) {
        let mut totals = totals.chunks(size_of::<R::Value>()).map(bytemuck::pod_read_unaligned);
        self.0.set(fold_blocks::<R>(totals.len(), &mut totals));
    }
}

impl<R: Reduction> RowSink for Reducer<'static, R> {
    type Parts = Totals<R>;

    fn lend(reducer: &mut Self::Item<'_>) -> impl Sink<Parts = Totals<R>> {
        reducer
    }

    fn argument<'a>(reducer: &'a mut Self::Item<'_>) -> Option<Argument<'a>> {
        Some(Argument::Reduction(reducer))
    }
}

impl<R: Reduction> SealedRowParam for Reduce<'_, R> {}

impl<R: Reduction> RowParam for Reduce<'_, R> {
    type Item<'a, 'r> = Reduce<'a, R>;
    type Row = NoData;
    type Filter = ();
    type Shared = ();
    type Captured<'w> = ();
    type Sink = Reducer<'static, R>;

    fn capture<'w>((): <() as SystemParam>::Item<'w>, _: &BeforeRows) -> Self::Captured<'w> {}

    #[inline(always)]
    fn item<'a, 'r>(
        _: &'a mut <NoData as RowData>::Fetched<'r>,
        (): &'a (),
        total: Option<&'a mut OpenTotal<'_, R::Value>>,
    ) -> Self::Item<'a, 'r> {
        let block = &mut total.expect("a system with a sink gives each row its block's part").value;
        Reduce { row: Sealed::identity(R::FOLD), block }
    }
}
