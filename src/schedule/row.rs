//! Systems that are written as a function of one row.

use std::marker::PhantomData;

use super::param::{Res, Single, SystemParam};
use super::system::{IntoSystem, Outcome, System, shared};
use crate::query::{Added, Changed, InView, Or, OutOfView, Query, QueryData, QueryFilter, With, Without};
use crate::storage::Entity;
use crate::world::{Component, Layout, Mut, Resource};

/// An argument of a **row system**: a function of one entity, which is called for each that matches.
///
/// | Argument | Gives |
/// |---|---|
/// | `&T`, `&mut T`, and `Option`s of them | a component. A tracked one that is lent as `&mut T` counts as changed |
/// | [`Mut<T>`] | a component that counts as changed only if it is written |
/// | [`Entity`] | the entity |
/// | [`With<T>`], [`Changed<T>`] or another [filter](QueryFilter) | nothing; it narrows the rows |
/// | [`Res<R>`], [`Single<&T>`] | something that all rows share. It cannot come first |
///
/// The scheduler spreads a row system over its threads. It also *fuses* row systems that are neighbours
/// in the serial order: each block of rows goes through all of them while it is in the cache. The
/// results are the same bits either way. Mark a long one `#[inline]`, so that its loop stays on SIMD.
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
pub trait RowParam: Sealed {
    /// The same type, borrowing from a row that is lent for `'r` and from the world for `'w`.
    #[doc(hidden)]
    type Item<'a, 'r, 'w>;
    #[doc(hidden)]
    type Data: QueryData + 'static;
    #[doc(hidden)]
    type Filter: QueryFilter + 'static;
    #[doc(hidden)]
    type Shared: for<'w> SystemParam<Item<'w>: Sync> + 'static;

    /// `row` is `Some`, and may be taken.
    #[doc(hidden)]
    fn item<'a, 'r, 'w>(row: &'a mut Option<Row<'r, Self>>, shared: &Shared<'w, Self>) -> Self::Item<'a, 'r, 'w>;
}

pub trait Sealed {}

/// What may come first, so that no function is both a row system and an ordinary one.
pub trait OfTheRow: RowParam {}

type Row<'r, P> = <<P as RowParam>::Data as QueryData>::Item<'r>;
type Shared<'w, P> = <<P as RowParam>::Shared as SystemParam>::Item<'w>;

macro_rules! row_param {
    ([$($generics:tt)*] $param:ty => $item:ty, $data:ty, $filter:ty, $shared:ty, |$row:pat_param, $from:pat_param| $get:expr) => {
        impl<$($generics)*> Sealed for $param {}

        impl<$($generics)*> RowParam for $param {
            type Item<'a, 'r, 'w> = $item;
            type Data = $data;
            type Filter = $filter;
            type Shared = $shared;

            #[inline(always)]
            fn item<'a, 'r, 'w>($row: &'a mut Option<Row<'r, Self>>, $from: &Shared<'w, Self>) -> Self::Item<'a, 'r, 'w> {
                $get
            }
        }
    };
}

macro_rules! data_param {
    ([$($generics:tt)*] $param:ty => $item:ty, $data:ty, |$row:ident| $get:expr) => {
        row_param!([$($generics)*] $param => $item, $data, (), (), |$row, ()| $get.expect("the row is there"));
        impl<$($generics)*> OfTheRow for $param {}
    };
}
data_param!([] Entity => Entity, Entity, |row| row.take());
data_param!([T: Component] &T => &'a T, &'static T, |row| row.as_deref());
data_param!([T: Component] &mut T => &'a mut T, &'static mut T, |row| row.as_deref_mut());
data_param!([T: Component] Mut<'_, T> => Mut<'r, T>, &'static mut T, |row| row.take());
data_param!([T: Component] Option<&T> => Option<&'a T>, Option<&'static T>, |row| row.as_ref().map(Option::as_deref));
data_param!([T: Component] Option<&mut T> => Option<&'a mut T>, Option<&'static mut T>, |row| row.as_mut().map(Option::as_deref_mut));

macro_rules! filter_param {
    ($($filter:ident $(<$subject:ident>)?),*) => {$(
        impl$(<$subject>)? Sealed for $filter$(<$subject>)? {}

        impl$(<$subject: 'static>)? RowParam for $filter$(<$subject>)? where Self: QueryFilter {
            type Item<'a, 'r, 'w> = Self;
            type Data = ();
            type Filter = Self;
            type Shared = ();

            #[inline(always)]
            fn item<'a, 'r, 'w>(_: &'a mut Option<Row<'r, Self>>, (): &Shared<'w, Self>) -> Self::Item<'a, 'r, 'w> {
                Self$((PhantomData::<$subject>))?
            }
        }

        impl$(<$subject: 'static>)? OfTheRow for $filter$(<$subject>)? where Self: QueryFilter {}
    )*};
}
filter_param!(With<T>, Without<T>, Added<T>, Changed<T>, Or<T>, InView, OutOfView);

row_param!([R: Resource] Res<'_, R> => Res<'w, R>, (), (), Res<'static, R>, |_, resource| Res::share(resource));
row_param!(
    [T: Component, F: QueryFilter + 'static] Single<'_, &T, F> => Single<'w, &'static T, F>, (), (), Single<'static, &'static T, F>,
    |_, single| Single::new(T::Layout::share(single))
);

pub struct OfRows<Params>(PhantomData<Params>);

macro_rules! row_system {
    () => {};
    (A 0 $(, $param:ident $i:tt)*) => { row_system!(@all A 0 $(, $param $i)*); };
    (@all $($param:ident $i:tt),*) => {
        // The two bounds on the function are as for ordinary systems.
        impl<Function: Send + Sync + 'static, $($param: RowParam),*> IntoSystem<(), OfRows<fn($($param),*)>> for Function
        where
            A: OfTheRow,
            Function: Fn($($param),*) + for<'a, 'r, 'w> Fn($($param::Item<'a, 'r, 'w>),*),
        {
            fn into_system(self, _: impl Fn(()) -> Outcome + Send + 'static) -> System {
                /// Picks the second of the two bounds.
                #[inline(always)]
                fn call<$($param),*>(function: &impl Fn($($param),*), params: ($($param,)*)) {
                    function($(params.$i),*);
                }
                let body = shared::<(Query<'static, ($($param::Data,)*), ($($param::Filter,)*)>, ($($param::Shared,)*))>(
                    move |(mut rows, shared), fuse| {
                        let function = &self;
                        rows.run_as_pass(fuse, move |row| {
                            let mut row = ($(Some(row.$i),)*);
                            call(function, ($($param::item(&mut row.$i, &shared.$i),)*));
                        });
                        Ok(true)
                    },
                );
                System { is_of_rows: true, ..System::new::<Self>(body) }
            }
        }
    };
}
for_each_tuple!(row_system);
