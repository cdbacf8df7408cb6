//! Makes systems of functions that take parameters or `&mut World`.

use std::any::{TypeId, type_name};

use super::output::SystemOutcome;
use super::pipe::Pipe;
use super::stateful::{Stateful, WithState};
use super::typed::{In, SystemFunction};
use crate::query::Fuse;
use crate::schedule::param::SystemParam;
use crate::storage::Tick;
use crate::world::{World, WorldCell};

/// A function or closure that can be a system: one of up to 12 [`SystemParam`]s, one of
/// `&mut World` alone, or one of up to 12 [`RowParam`](crate::RowParam)s.
///
/// `Marker` only tells the kinds apart, and is always inferred. This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a system")]
pub trait IntoSystem<Output, Marker>: Send + Sized + 'static {
    #[doc(hidden)]
    fn into_system(self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System;

    /// Runs `next` just after this, with what this returned as its [`In`].
    ///
    /// The result is a system, or a run condition if `next` returns a `bool`, and can be piped again. There is no flush
    /// between the two. `before` and `after` know the whole pipe by its first system.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Resource)] struct Target(Option<Entity>);
    /// fn find_weakest(everyone: Query<(Entity, &Health)>) -> Option<Entity> {
    ///     everyone.iter().min_by_key(|(_, health)| health.0).map(|(entity, _)| entity)
    /// }
    ///
    /// fn aim(In(prey): In<Option<Entity>>, mut target: ResMut<Target>) {
    ///     target.0 = prey;
    /// }
    ///
    /// let mut app = App::new();
    /// let [_, lamb] = [9, 2].map(|points| app.world_mut().spawn(Health(points)));
    /// app.insert_resource(Target(None)).add_systems(FixedUpdate, find_weakest.pipe(aim)).tick();
    /// assert_eq!(app.world().resource::<Target>().0, Some(lamb));
    /// ```
    fn pipe<Next: 'static, M>(self, next: impl SystemFunction<In<Output>, Next, M>) -> impl IntoSystem<Next, ()>
    where
        Output: Send + 'static,
    {
        Pipe::new(self, next.into_typed())
    }
}

/// A function of one of the three kinds that can be a system.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every argument must be a system parameter, such as `Query<&T>` or `Res<R>`, unless the only one is `&mut World`",
    note = "a function of one row starts with `&T` or `&mut T`, may also take filters, `Res` and `Single<&T>`, and returns nothing"
)]
pub trait EraseFunction<Output, Marker> {
    fn erase(self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System;
}

/// A system whose types are erased.
pub struct System {
    pub(in crate::schedule) name: &'static str,
    /// What `before` and `after` know it by.
    pub(in crate::schedule) label: TypeId,
    pub(in crate::schedule) function: SystemFn,
    /// Whether it is a row system. Its first parameter is then the query of its rows.
    pub(in crate::schedule) is_row_system: bool,
    #[cfg(feature = "kernels")]
    pub(in crate::schedule) offload_slot: Option<std::sync::Arc<super::OffloadSlot>>,
    /// The system that is piped into it.
    pub(in crate::schedule) source: Option<Box<Self>>,
}

pub(in crate::schedule) enum SystemFn {
    Shared(Box<dyn SharedSystem>),
    Exclusive(Box<dyn FnMut(&mut World) -> SystemOutcome + Send>),
}

/// A system that takes parameters, and so can share the world with others.
pub(in crate::schedule) trait SharedSystem: Stateful {
    /// Runs at `tick`, having last run at `since`. Only a row system uses `fuse`.
    ///
    /// The arguments all fit in registers. A cell that was written just before the call would stall its copy.
    ///
    /// # Safety
    /// - `cell` must come from an exclusive borrow of the world that the system was registered and warmed up with.
    /// - Meanwhile, nothing else may use what `register` declared in a way that conflicts.
    /// - The command queues that `register` added must be open, and be closed before the world next changes.
    unsafe fn run(&mut self, cell: &WorldCell<'_>, since: Tick, tick: Tick, fuse: &mut Fuse<'_>) -> SystemOutcome;
}

impl System {
    pub(super) fn new<Function: 'static>(function: SystemFn) -> Self {
        Self {
            name: type_name::<Function>(),
            label: TypeId::of::<Function>(),
            function,
            is_row_system: false,
            #[cfg(feature = "kernels")]
            offload_slot: None,
            source: None,
        }
    }
}

impl<P: SystemParam, Call: FnMut(P::Item<'_>, &mut Fuse<'_>) -> SystemOutcome + Send> SharedSystem
    for WithState<P, Call>
{
    unsafe fn run(&mut self, cell: &WorldCell<'_>, since: Tick, tick: Tick, fuse: &mut Fuse<'_>) -> SystemOutcome {
        let state = self.state.as_mut().expect("a system is registered before it runs");
        // SAFETY: `register` made the state for the cell's world, and the system's access and queues are those of `P`.
        // `call` accepts any lifetime, so it cannot keep the item beyond this run.
        (self.call)(unsafe { P::fetch(state, cell.with_ticks(since, tick)) }, fuse)
    }
}

pub(super) fn shared<P: SystemParam + 'static>(
    call: impl FnMut(P::Item<'_>, &mut Fuse<'_>) -> SystemOutcome + Send + 'static,
) -> SystemFn {
    SystemFn::Shared(Box::new(WithState::<P, _>::new(call)))
}

macro_rules! function_system {
    ($($param:ident $i:tt),*) => {
        // The first bound lets the parameter types be inferred; the second makes the function
        // accept any lifetime, so that it cannot keep what it is lent.
        impl<Function: Send + 'static, Output, $($param: SystemParam + 'static),*> EraseFunction<Output, fn($($param),*)> for Function
        where
            for<'a> &'a mut Function: FnMut($($param),*) -> Output + FnMut($($param::Item<'_>),*) -> Output,
        {
            #[allow(unused_variables, reason = "no parameters")]
            fn erase(mut self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System {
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

pub struct ExclusiveMarker;

impl<Function: FnMut(&mut World) -> Output + Send + 'static, Output> EraseFunction<Output, ExclusiveMarker>
    for Function
{
    fn erase(mut self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System {
        System::new::<Self>(SystemFn::Exclusive(Box::new(move |world| interpret(self(world)))))
    }
}
