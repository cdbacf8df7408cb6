//! Checks a function's arguments one by one, so that the compiler names the one that is wrong.
//!
//! When several impls could apply and none does, it says only that. So `IntoSystem` has one impl, which learns the
//! signature first, then the kind of system from the first argument, and only then asks for [`EraseFunction`].

use super::function::{EraseFunction, IntoSystem, System};
use super::output::SystemOutcome;
use super::row::{FirstRowParam, RowParam};
use crate::schedule::param::SystemParam;
use crate::world::World;

impl<Function, Output, Signature, Kind, Marker> IntoSystem<Output, (Signature, Kind, Marker)> for Function
where
    Function: Takes<Signature, Output> + Send + 'static,
    Signature: Arguments<Function, Output, Kind, Marker>,
{
    fn into_system(self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System {
        Signature::erase(self, interpret)
    }
}

#[diagnostic::on_unimplemented(message = "`{Self}` is not a system", label = "not a function of up to 12 arguments")]
pub trait Takes<Signature, Output> {}

pub trait Arguments<Function, Output, Kind, Marker> {
    fn erase(function: Function, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System;
}

pub struct OfParameters;
pub struct OfOneRow;
pub struct OfTheWorld;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the first argument of a system",
    note = "use a system parameter such as `Query<&T>` or `Res<R>`, or `&mut World`, or for a function of one row `&T` or `&mut T`",
    note = "a component needs `#[derive(Component)]` and is never taken by value, and a resource needs `#[derive(Resource)]`",
    note = "for a struct `Foo` that derives `QueryData`, a function of one row takes `FooItem`"
)]
pub trait FirstArgument<Kind> {}

impl<P: SystemParam> FirstArgument<OfParameters> for P {}
impl<P: FirstRowParam> FirstArgument<OfOneRow> for P {}
impl FirstArgument<OfTheWorld> for &mut World {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of this system",
    note = "a function that starts with `&T` or `&mut T` is of one row, and may also take filters, `Res`, `Single<&T>`, `BlockCommands` and `BlockEvents`",
    note = "any other takes only system parameters such as `Query<&T>` or `Res<R>`, or else `&mut World` alone"
)]
pub trait Argument<Kind> {}

#[diagnostic::do_not_recommend]
impl<P: SystemParam> Argument<OfParameters> for P {}
#[diagnostic::do_not_recommend]
impl<P: RowParam> Argument<OfOneRow> for P {}

macro_rules! signature {
    () => { signature!(@impl [] []); };
    ($first:ident 0 $(, $other:ident $i:tt)*) => {
        signature!(@impl [$first $($other)*] [$first: FirstArgument<Kind>, $($other: Argument<Kind>,)*] Kind);
    };
    (@impl [$($param:ident)*] [$($checks:tt)*] $($kind:ident)?) => {
        impl<Function: FnMut($($param),*) -> Output, Output, $($param),*> Takes<fn($($param),*), Output> for Function {}

        impl<Function, Output, Marker, $($kind,)? $($param),*> Arguments<Function, Output, ($($kind,)?), Marker> for fn($($param),*)
        where
            Function: EraseFunction<Output, Marker>,
            $($checks)*
        {
            fn erase(function: Function, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System {
                function.erase(interpret)
            }
        }
    };
}
for_each_tuple!(signature);
