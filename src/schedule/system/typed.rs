//! Systems that take an input and return an output, both of types that the caller knows.

use std::any::type_name;
use std::ops::{Deref, DerefMut};

use super::stateful::{Stateful, WithState};
use crate::schedule::param::SystemParam;
use crate::world::{World, WorldCell};

/// The input of a system, which is its first argument. Whoever runs the system supplies it.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// fn count_below(In(limit): In<u32>, everyone: Query<&Health>) -> usize {
///     everyone.iter().filter(|health| health.0 < limit).count()
/// }
///
/// let mut world = World::new();
/// world.spawn_batch([Health(1), Health(5), Health(9)]);
/// assert_eq!(world.run_system_once_with(count_below, 6), Ok(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct In<T>(pub T);

impl<T> Deref for In<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for In<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A function or closure that returns an `Output`, and takes up to 12 [`SystemParam`]s or else `&mut World`.
///
/// `Input` is [`In<T>`] if that comes before them, and otherwise `()`. `Marker` is always inferred. This trait cannot
/// be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system with the input `{Input}`",
    note = "an `In<T>` comes first, and then system parameters such as `Query<&T>` or `Res<R>`, or else `&mut World` alone"
)]
pub trait SystemFunction<Input, Output, Marker>: Send + Sized + 'static {
    #[doc(hidden)]
    fn into_typed(self) -> TypedSystem<Input, Output>;
}

/// A system of which only the input and the output are still known.
pub struct TypedSystem<I, O> {
    pub(in crate::schedule) name: &'static str,
    pub(in crate::schedule) function: TypedFn<I, O>,
}

pub(in crate::schedule) enum TypedFn<I, O> {
    Shared(Box<dyn SharedFn<I, O>>),
    Exclusive(Box<ExclusiveFn<I, O>>),
}

pub(in crate::schedule) type ExclusiveFn<I, O> = dyn FnMut(I, &mut World) -> O + Send;

/// A typed system that takes parameters.
pub(in crate::schedule) trait SharedFn<I, O>: Stateful {
    /// Runs at the ticks that `cell` has.
    ///
    /// # Safety
    /// - `cell` must come from an exclusive borrow of the world that the system was registered and warmed up with.
    /// - Meanwhile, nothing else may use what `register` declared in a way that conflicts.
    /// - The command queues that `register` added must be open, and be closed before the world next changes.
    unsafe fn run(&mut self, input: I, cell: WorldCell<'_>) -> O;
}

impl<I, O, P: SystemParam, Call: FnMut(I, P::Item<'_>) -> O + Send> SharedFn<I, O> for WithState<P, Call> {
    unsafe fn run(&mut self, input: I, cell: WorldCell<'_>) -> O {
        let state = self.state.as_mut().expect("a system is registered before it runs");
        // SAFETY: `register` made the state for the cell's world, and the system's access and queues are those of `P`.
        // `call` accepts any lifetime, so it cannot keep the item beyond this run.
        (self.call)(input, unsafe { P::fetch(state, cell) })
    }
}

fn shared<Function, I, O, P: SystemParam + 'static>(
    call: impl FnMut(I, P::Item<'_>) -> O + Send + 'static,
) -> TypedSystem<I, O> {
    let function = TypedFn::Shared(Box::new(WithState::<P, _>::new(call)));
    TypedSystem { name: type_name::<Function>(), function }
}

macro_rules! typed_system {
    ($($param:ident $i:tt),*) => {
        // In each, the first bound lets the parameter types be inferred, and the second makes the function accept any
        // lifetime. `call` picks the second.
        impl<Function: Send + 'static, Output, $($param: SystemParam + 'static),*>
            SystemFunction<(), Output, fn($($param),*)> for Function
        where
            for<'a> &'a mut Function: FnMut($($param),*) -> Output + FnMut($($param::Item<'_>),*) -> Output,
        {
            #[allow(unused_variables, reason = "no parameters")]
            fn into_typed(mut self) -> TypedSystem<(), Output> {
                #[inline(always)]
                fn call<Output, $($param),*>(mut function: impl FnMut($($param),*) -> Output, params: ($($param,)*)) -> Output {
                    function($(params.$i),*)
                }
                shared::<Self, (), Output, ($($param,)*)>(move |(), params| call(&mut self, params))
            }
        }

        impl<Function: Send + 'static, T, Output, $($param: SystemParam + 'static),*>
            SystemFunction<In<T>, Output, fn($($param),*)> for Function
        where
            for<'a> &'a mut Function: FnMut(In<T>, $($param),*) -> Output + FnMut(In<T>, $($param::Item<'_>),*) -> Output,
        {
            #[allow(unused_variables, reason = "no parameters")]
            fn into_typed(mut self) -> TypedSystem<In<T>, Output> {
                #[inline(always)]
                fn call<T, Output, $($param),*>(
                    mut function: impl FnMut(In<T>, $($param),*) -> Output,
                    input: In<T>,
                    params: ($($param,)*),
                ) -> Output {
                    function(input, $(params.$i),*)
                }
                shared::<Self, In<T>, Output, ($($param,)*)>(move |input, params| call(&mut self, input, params))
            }
        }
    };
}
for_each_tuple!(typed_system);

pub struct WorldMarker;

impl<Function: FnMut(&mut World) -> O + Send + 'static, O> SystemFunction<(), O, WorldMarker> for Function {
    fn into_typed(mut self) -> TypedSystem<(), O> {
        TypedSystem { name: type_name::<Self>(), function: TypedFn::Exclusive(Box::new(move |(), world| self(world))) }
    }
}

impl<Function: FnMut(In<T>, &mut World) -> O + Send + 'static, T, O> SystemFunction<In<T>, O, WorldMarker>
    for Function
{
    fn into_typed(self) -> TypedSystem<In<T>, O> {
        TypedSystem { name: type_name::<Self>(), function: TypedFn::Exclusive(Box::new(self)) }
    }
}
