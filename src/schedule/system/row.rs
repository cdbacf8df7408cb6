//! The parameters of a system that is written as a function of one row.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use super::inline_copy::InlineCopy;
#[cfg(feature = "kernels")]
use super::offload::Argument;
use super::row_sink::{PartOf, RowSink};
use crate::query::{Added, Changed, InView, Inherited, Or, OutOfView, QueryData, QueryFilter, Up, With, Without};
use crate::schedule::param::{BeforeRows, BlockEvents, EventWriter, Res, Single, SystemParam};
use crate::storage::Entity;
use crate::tasks::ForkMut;
use crate::world::{BlockCommands, Commands, Component, Event, Layout, Mut, Ref, Relation, Resource};

/// An argument of a **row system**: a function of one entity, which is called for each that matches.
///
/// | Argument | Gives |
/// |---|---|
/// | `&T`, `&mut T`, and `Option`s of them | a component. A tracked one that is lent as `&mut T` counts as changed |
/// | [`Mut<T>`] | a component that counts as changed only if it is written |
/// | [`Up<T>`], [`Inherited<T>`], and `Option`s of them | the component of an ancestor or a prefab |
/// | [`Entity`] | the entity |
/// | the item of a struct that derives [`QueryData`](trait@QueryData) | its fields |
/// | [`With<T>`], [`Changed<T>`] or another [filter](QueryFilter) | nothing; it narrows the rows |
/// | [`Res<R>`], [`Single<&T>`] | something that all rows share. It cannot come first |
/// | `Neighbors<P>`, with the `kernels` feature | the entities near a point. It cannot come first |
/// | `Reduce<R>`, with the `kernels` feature | a sum, a minimum or a maximum over the rows. It cannot come first |
/// | [`BlockCommands`], [`BlockEvents<E>`] | somewhere to put commands or events, which are merged in row order. It cannot come first |
///
/// With enough rows, the scheduler spreads a row system over its threads. It then also *fuses* row systems that are
/// neighbours in the serial order: each block of rows goes through all of them while it is in the cache. The results
/// are the same bits either way. Mark a long one `#[inline]`, so that its loop stays on SIMD. One that takes commands
/// or events is spread over the threads too, but not fused.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component, Clone, Copy)] #[component(soa)] struct Body { y: f32 }
/// # #[derive(Component, Clone, Copy)] #[component(soa)] struct Move { vy: f32 }
/// # #[derive(Component)] struct Gravity;
/// fn fall(motion: &mut Move, _: With<Gravity>) {
///     motion.vy += 10.0;
/// }
///
/// fn advance(body: &mut Body, motion: &Move, time: Res<Time>) {
///     body.y += motion.vy * time.delta_secs();
/// }
///
/// let mut app = App::new();
/// let stone = app.world_mut().spawn((Body { y: 0.0 }, Move { vy: 0.0 }, Gravity));
/// app.add_systems(FixedUpdate, (fall, advance).chain()).tick();
/// assert!(app.world().get::<Body>(stone).unwrap().y > 0.0);
/// ```
///
/// This trait cannot be implemented outside of Stoa.
pub trait RowParam: Sealed {
    /// The same type, borrowing from a row that is lent for `'r`.
    #[doc(hidden)]
    type Item<'a, 'r>;
    /// What the loop fetches of each row.
    #[doc(hidden)]
    type Row: RowData;
    #[doc(hidden)]
    type Filter: QueryFilter + 'static;
    #[doc(hidden)]
    type Shared: SystemParam + 'static;
    /// How the loop's closure captures what all rows share.
    #[doc(hidden)]
    type Captured<'w>: Sync;
    /// Where the rows put what they produce.
    #[doc(hidden)]
    type Sink: RowSink;

    #[doc(hidden)]
    fn capture<'w>(shared: <Self::Shared as SystemParam>::Item<'w>, proof: &BeforeRows) -> Self::Captured<'w>;

    /// What all rows share, for a loop that runs off the CPU.
    #[cfg(feature = "kernels")]
    #[doc(hidden)]
    fn argument<'a>(_: &'a mut <Self::Shared as SystemParam>::Item<'_>, _: &'a BeforeRows) -> Argument<'a> {
        Argument::Nothing
    }

    /// Makes the argument. It is called once for each row, with the block's `part` of the sink if the system has any.
    #[doc(hidden)]
    fn item<'a, 'r>(
        fetched: &'a mut Fetched<'r, Self>,
        captured: &'a Self::Captured<'_>,
        part: Option<&'a mut PartOf<'_, Self::Sink>>,
    ) -> Self::Item<'a, 'r>;
}

/// A [`RowParam`] that is made of its own row alone. Anyone may implement this, since it reaches nothing but the item
/// of a query.
#[doc(hidden)]
pub trait RowData {
    type Item<'a, 'r>;
    type Data: QueryData + 'static;
    /// Owns what the loop fetched of the row, so that the argument can borrow from it.
    type Fetched<'r>;

    /// # Safety
    /// A `Mut` in `row` must have been lent by a loop such as `for_each`, not by a lookup or an iterator, and must not
    /// have been written through.
    unsafe fn from_row<'r>(row: <Self::Data as QueryData>::Item<'r>) -> Self::Fetched<'r>;

    fn item<'a, 'r>(fetched: &'a mut Self::Fetched<'r>) -> Self::Item<'a, 'r>;
}

pub trait Sealed {}

/// What may come first, so that no function is both a row system and an ordinary one.
pub trait FirstRowParam: RowParam {}

type Fetched<'r, P> = <<P as RowParam>::Row as RowData>::Fetched<'r>;

/// The row of a parameter that fetches nothing.
pub struct NoData;

macro_rules! shares_nothing {
    () => {
        type Shared = ();
        type Captured<'w> = ();

        fn capture<'w>((): <Self::Shared as SystemParam>::Item<'w>, _: &BeforeRows) -> Self::Captured<'w> {}
    };
}

impl<P: RowData> Sealed for P {}
impl<P: RowData> FirstRowParam for P {}

impl<P: RowData> RowParam for P {
    type Item<'a, 'r> = <P as RowData>::Item<'a, 'r>;
    type Row = P;
    type Filter = ();
    type Sink = ();
    shares_nothing!();

    #[inline(always)]
    fn item<'a, 'r>(
        fetched: &'a mut Fetched<'r, Self>,
        (): &'a (),
        _: Option<&'a mut ()>,
    ) -> <Self as RowParam>::Item<'a, 'r> {
        <P as RowData>::item(fetched)
    }
}

/// No `Fetched` has drop glue, which would keep the loop off SIMD wherever it was not inlined.
macro_rules! data_param {
    ([$($generics:tt)*] $param:ty => $item:ty, $data:ty, $fetched:ty, |$row:ident| $put:expr, $get:expr) => {
        impl<$($generics)*> RowData for $param {
            type Item<'a, 'r> = $item;
            type Data = $data;
            type Fetched<'r> = $fetched;

            #[inline(always)]
            unsafe fn from_row<'r>($row: <Self::Data as QueryData>::Item<'r>) -> Self::Fetched<'r> {
                $put
            }

            #[inline(always)]
            fn item<'a, 'r>($row: &'a mut Self::Fetched<'r>) -> Self::Item<'a, 'r> {
                $get
            }
        }
    };
}
data_param!([] NoData => (), (), (), |row| row, *row);
data_param!([] Entity => Entity, Entity, Entity, |row| row, *row);
data_param!([T: Component] &T => &'a T, &'static T, Ref<'r, T>, |row| row, &**row);
data_param!([T: Component] Option<&T> => Option<&'a T>, Option<&'static T>, Option<Ref<'r, T>>, |row| row, row.as_deref());
data_param!(
    [T: Component] &mut T => &'a mut T, &'static mut T, &'r mut T,
    |row| {
        // SAFETY: `from_row` is given only a `Mut` that a loop lent and that nothing has written through.
        unsafe { Mut::into_plain(row) }
    },
    row
);
data_param!(
    [T: Component] Option<&mut T> => Option<&'a mut T>, Option<&'static mut T>, Option<&'r mut T>,
    |row| row.map(|row| {
        // SAFETY: `from_row` is given only a `Mut` that a loop lent and that nothing has written through.
        unsafe { Mut::into_plain(row) }
    }),
    row.as_deref_mut()
);
data_param!(
    [T: Component] Mut<'_, T> => Mut<'r, T>, &'static mut T, ManuallyDrop<Option<Mut<'r, T>>>,
    |row| ManuallyDrop::new(Some(row)), row.take().expect("`item` is called once for each row")
);

macro_rules! ancestor_param {
    ($($term:ident),*) => {$(
        data_param!(
            [T: Component, R: Relation] $term<'_, T, R> => $term<'r, T, R>, $term<'static, T, R>, Option<$term<'r, T, R>>,
            |row| Some(row), row.take().expect("`item` is called once for each row")
        );
        data_param!(
            [T: Component, R: Relation] Option<$term<'_, T, R>> => Option<$term<'r, T, R>>, Option<$term<'static, T, R>>,
            Option<$term<'r, T, R>>, |row| row, row.take()
        );
    )*};
}
ancestor_param!(Up, Inherited);

macro_rules! filter_param {
    ($($filter:ident $(<$subject:ident>)?),*) => {$(
        impl$(<$subject>)? Sealed for $filter$(<$subject>)? {}
        impl$(<$subject: 'static>)? FirstRowParam for $filter$(<$subject>)? where Self: QueryFilter {}

        impl$(<$subject: 'static>)? RowParam for $filter$(<$subject>)? where Self: QueryFilter {
            type Item<'a, 'r> = Self;
            type Row = NoData;
            type Filter = Self;
            type Sink = ();
            shares_nothing!();

            #[inline(always)]
            fn item<'a, 'r>(_: &'a mut Fetched<'r, Self>, (): &'a (), _: Option<&'a mut ()>) -> Self::Item<'a, 'r> {
                Self$((PhantomData::<$subject>))?
            }
        }
    )*};
}
filter_param!(With<T>, Without<T>, Added<T>, Changed<T>, Or<T>, InView, OutOfView);

impl<R: Resource> Sealed for Res<'_, R> {}

impl<R: Resource> RowParam for Res<'_, R> {
    type Item<'a, 'r> = Res<'a, R>;
    type Row = NoData;
    type Filter = ();
    type Shared = Res<'static, R>;
    type Captured<'w> = (Res<'w, R>, InlineCopy<R>);
    type Sink = ();

    fn capture<'w>(resource: <Self::Shared as SystemParam>::Item<'w>, _: &BeforeRows) -> Self::Captured<'w> {
        let copy = InlineCopy::new(&*resource, R::SNAPSHOT_INFO.copy);
        (resource, copy)
    }

    #[cfg(feature = "kernels")]
    fn argument<'a>(resource: &'a mut <Self::Shared as SystemParam>::Item<'_>, _: &'a BeforeRows) -> Argument<'a> {
        Argument::Value::<'a>(&**resource as &R)
    }

    #[inline(always)]
    fn item<'a, 'r>(
        _: &'a mut Fetched<'r, Self>,
        (resource, copy): &'a Self::Captured<'_>,
        _: Option<&'a mut ()>,
    ) -> Self::Item<'a, 'r> {
        Res::with_value(resource, copy.or(resource, R::SNAPSHOT_INFO.copy))
    }
}

impl<T: Component, F: QueryFilter> Sealed for Single<'_, &T, F> {}

impl<T: Component, F: QueryFilter + 'static> RowParam for Single<'_, &T, F> {
    type Item<'a, 'r> = Single<'a, &'static T, F>;
    type Row = NoData;
    type Filter = ();
    type Shared = Single<'static, &'static T, F>;
    type Captured<'w> = (Single<'w, &'static T, F>, InlineCopy<T>);
    type Sink = ();

    fn capture<'w>(single: <Self::Shared as SystemParam>::Item<'w>, _: &BeforeRows) -> Self::Captured<'w> {
        let copy = InlineCopy::new(&**single, T::SNAPSHOT_INFO.copy);
        (single, copy)
    }

    #[cfg(feature = "kernels")]
    fn argument<'a>(single: &'a mut <Self::Shared as SystemParam>::Item<'_>, _: &'a BeforeRows) -> Argument<'a> {
        Argument::Value::<'a>(&***single as &T)
    }

    #[inline(always)]
    fn item<'a, 'r>(
        _: &'a mut Fetched<'r, Self>,
        (single, copy): &'a Self::Captured<'_>,
        _: Option<&'a mut ()>,
    ) -> Self::Item<'a, 'r> {
        Single::new(T::Layout::show(copy.or(single, T::SNAPSHOT_INFO.copy)))
    }
}

const HAS_PART: &str = "a system with a sink gives each row its block's part";

impl Sealed for BlockCommands<'_> {}

impl RowParam for BlockCommands<'_> {
    type Item<'a, 'r> = BlockCommands<'a>;
    type Row = NoData;
    type Filter = ();
    type Sink = Commands<'static>;
    shares_nothing!();

    #[inline(always)]
    fn item<'a, 'r>(
        _: &'a mut Fetched<'r, Self>,
        (): &'a (),
        part: Option<&'a mut BlockCommands<'_>>,
    ) -> Self::Item<'a, 'r> {
        BlockCommands { queue: ForkMut::Lent(&mut part.expect(HAS_PART).queue) }
    }
}

impl<E: Event> Sealed for BlockEvents<'_, E> {}

impl<E: Event> RowParam for BlockEvents<'_, E> {
    type Item<'a, 'r> = BlockEvents<'a, E>;
    type Row = NoData;
    type Filter = ();
    type Sink = EventWriter<'static, E>;
    shares_nothing!();

    #[inline(always)]
    fn item<'a, 'r>(
        _: &'a mut Fetched<'r, Self>,
        (): &'a (),
        part: Option<&'a mut BlockEvents<'_, E>>,
    ) -> Self::Item<'a, 'r> {
        BlockEvents(ForkMut::Lent(&mut part.expect(HAS_PART).0))
    }
}
