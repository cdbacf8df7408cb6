//! Makes systems of functions.

use std::any::{TypeId, type_name};
use std::error::Error;

use super::StateVisitor;
use super::param::{Registrar, SystemParam};
use crate::query::Fuse;
use crate::world::{World, WorldCell};

/// What a system returned: whether to go on, for a run condition, or an error.
pub type Outcome = Result<bool, Box<dyn Error + Send + Sync>>;

/// What a system may return: `()`, or a `Result<(), E>` whose error goes to [`App::on_error`](crate::App::on_error).
///
/// This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "return `()` or `Result<(), E>`; a function that returns `bool` goes in `run_if`"
)]
pub trait SystemOutput: Sealed + 'static {
    #[doc(hidden)]
    fn into_outcome(self) -> Outcome;
}

pub trait Sealed {}

impl Sealed for () {}
impl<E> Sealed for Result<(), E> {}
impl Sealed for <fn() -> ! as Returns>::Output {}

impl SystemOutput for () {
    #[inline]
    fn into_outcome(self) -> Outcome {
        Ok(true)
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>> + 'static> SystemOutput for Result<(), E> {
    #[inline]
    fn into_outcome(self) -> Outcome {
        self.map(|()| true).map_err(Into::into)
    }
}

/// Names `!`, which is what a closure that only panics returns.
pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

impl SystemOutput for <fn() -> ! as Returns>::Output {
    fn into_outcome(self) -> Outcome {
        self
    }
}

/// A function or closure that can be a system: one of up to 12 [`SystemParam`]s, one of
/// `&mut World` alone, or one of up to 12 [`RowParam`](crate::RowParam)s.
///
/// `Marker` only tells the kinds apart, and is always inferred. This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every argument must be a system parameter, such as `Query<&T>` or `Res<R>`, unless the only one is `&mut World`",
    note = "a function of one row starts with `&T` or `&mut T`, may also take filters, `Res` and `Single<&T>`, and returns nothing"
)]
pub trait IntoSystem<Output, Marker>: Send + Sized + 'static {
    #[doc(hidden)]
    fn into_system(self, interpret: impl Fn(Output) -> Outcome + Send + 'static) -> System;
}

pub struct System {
    pub(super) name: &'static str,
    /// What `before` and `after` know it by.
    pub(super) label: TypeId,
    pub(super) body: Body,
    /// Whether it is a row system. Its first parameter is then the query of its rows.
    pub(super) is_of_rows: bool,
}

pub(super) enum Body {
    Shared(Box<dyn SharedSystem>),
    Exclusive(Box<dyn FnMut(&mut World) -> Outcome + Send>),
}

pub(super) trait SharedSystem: Send {
    fn register(&mut self, registrar: &mut Registrar<'_>);

    fn warm_up(&mut self, world: &World);

    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>);

    /// Only a row system uses `fuse`.
    ///
    /// # Safety
    /// As for [`SystemParam::fetch`], for all that `register` claimed.
    unsafe fn run(&mut self, cell: WorldCell<'_>, fuse: Fuse<'_>) -> Outcome;
}

impl System {
    pub(super) fn new<Function: 'static>(body: Body) -> Self {
        Self { name: type_name::<Function>(), label: TypeId::of::<Function>(), body, is_of_rows: false }
    }
}

struct WithParams<P: SystemParam, Call> {
    call: Call,
    state: Option<P::State>,
}

impl<P: SystemParam, Call: FnMut(P::Item<'_>, Fuse<'_>) -> Outcome + Send> SharedSystem for WithParams<P, Call> {
    fn register(&mut self, registrar: &mut Registrar<'_>) {
        self.state = Some(P::register(registrar));
    }

    fn warm_up(&mut self, world: &World) {
        self.state.iter_mut().for_each(|state| P::warm_up(state, world));
    }

    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        self.state.iter_mut().for_each(|state| P::visit_state(state, visitor));
    }

    unsafe fn run(&mut self, cell: WorldCell<'_>, fuse: Fuse<'_>) -> Outcome {
        let state = self.state.as_mut().expect("a system is registered before it runs");
        // SAFETY: the caller's promise.
        (self.call)(unsafe { P::fetch(state, cell) }, fuse)
    }
}

pub(super) fn shared<P: SystemParam + 'static>(
    call: impl FnMut(P::Item<'_>, Fuse<'_>) -> Outcome + Send + 'static,
) -> Body {
    Body::Shared(Box::new(WithParams::<P, _> { call, state: None }))
}

macro_rules! function_system {
    ($($param:ident $i:tt),*) => {
        // The first bound lets the parameter types be inferred; the second makes the function
        // accept any lifetime, so that it cannot keep what it is lent.
        impl<Function: Send + 'static, Output, $($param: SystemParam + 'static),*> IntoSystem<Output, fn($($param),*)> for Function
        where
            for<'a> &'a mut Function: FnMut($($param),*) -> Output + FnMut($($param::Item<'_>),*) -> Output,
        {
            #[allow(unused_variables, reason = "no parameters")]
            fn into_system(mut self, interpret: impl Fn(Output) -> Outcome + Send + 'static) -> System {
                /// Picks the second of the two bounds.
                #[inline(always)]
                fn call<Output, $($param),*>(mut function: impl FnMut($($param),*) -> Output, params: ($($param,)*)) -> Output {
                    function($(params.$i),*)
                }
                System::new::<Self>(shared::<($($param,)*)>(move |params, _| interpret(call(&mut self, params))))
            }
        }
    };
}
for_each_tuple!(function_system);

pub struct Exclusive;

impl<Function: FnMut(&mut World) -> Output + Send + 'static, Output> IntoSystem<Output, Exclusive> for Function {
    fn into_system(mut self, interpret: impl Fn(Output) -> Outcome + Send + 'static) -> System {
        System::new::<Self>(Body::Exclusive(Box::new(move |world| interpret(self(world)))))
    }
}
