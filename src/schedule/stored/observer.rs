//! Makes observers of functions, and adds them to a world.

use std::any::{Any, type_name};
use std::error::Error;

use super::direct::DirectRuns;
use super::on::{EventPattern, On, Subject, Trigger};
use super::{StoredFn, StoredId, StoredSystems};
use crate::schedule::param::SystemParam;
use crate::schedule::system::{Stateful, SystemOutput, WithState};
use crate::storage::Entity;
use crate::world::{EntityError, World};

/// Names an observer, so that it can be [removed](World::remove_observer). It means nothing to another process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ObserverId(pub(super) StoredId);

opaque_debug!(ObserverId);

/// A function or closure that can be an observer: one of an [`On`] and then up to 12 [`SystemParam`]s, which returns a
/// [`SystemOutput`].
///
/// `Marker` is always inferred. This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an observer",
    note = "an `On<E>` comes first, and then system parameters such as `Query<&T>` or `Res<R>`",
    note = "an observer cannot take `&mut World`: queue a closure with `Commands` instead",
    note = "it returns `()` or `Result<(), E>`"
)]
pub trait IntoObserver<Marker>: Send + Sized + 'static {
    #[doc(hidden)]
    fn into_observer(self) -> NewObserver;
}

/// An observer that belongs to no world yet.
pub struct NewObserver {
    name: &'static str,
    event: &'static str,
    has_target: bool,
    subject: fn(&mut World) -> Subject,
    function: Box<dyn ObserverFn>,
}

pub struct Observer {
    pub function: Box<dyn ObserverFn>,
    pub subject: Subject,
    /// The name of what it hears of.
    pub event: &'static str,
    /// Its entity, unless it is global.
    pub target: Option<Entity>,
}

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

pub enum ObserverFailure {
    Error(Box<dyn Error + Send + Sync>),
    Panic(Box<dyn Any + Send>),
}

/// An observer's function, whose types are erased.
pub trait ObserverFn: Stateful {
    /// Leaves its commands in the shared queues, and does not unwind.
    ///
    /// The arguments and the result all fit in registers, and the rest is inlined, so a trigger makes just this one call.
    ///
    /// # Safety
    /// - `runs` must have come from registering the observer with `world`.
    /// - `payload` must be an exclusive borrow of its pattern's [`Payload`](EventPattern::Payload).
    unsafe fn run(
        &mut self,
        payload: *mut (),
        trigger: &mut Trigger,
        world: &mut World,
        runs: &mut DirectRuns,
    ) -> Option<Box<ObserverFailure>>;
}

impl<E: EventPattern, P: SystemParam, Call> ObserverFn for WithState<P, Call, E>
where
    Call: FnMut(On<'_, E>, P::Item<'_>) -> Outcome + Send,
{
    unsafe fn run(
        &mut self,
        payload: *mut (),
        trigger: &mut Trigger,
        world: &mut World,
        runs: &mut DirectRuns,
    ) -> Option<Box<ObserverFailure>> {
        // SAFETY: `payload` must be an exclusive borrow of an `E::Payload`, and the observer cannot keep it.
        let payload = unsafe { &mut *payload.cast::<E::Payload>() };
        let outcome = runs.run(world, |cell| {
            let state = self.state.as_mut().expect("an observer is registered before it runs");
            // SAFETY: `register` made the state for this world, which is borrowed exclusively, and `runs` has opened the
            // queues of `P`. `call` accepts any lifetime, so it cannot keep the item beyond this run.
            let params = unsafe { P::fetch(state, cell) };
            E::lend(payload, |event| (self.call)(On { event, trigger }, params))
        });
        match outcome {
            Ok(Ok(())) => None,
            Ok(Err(error)) => Some(Box::new(ObserverFailure::Error(error))),
            Err(payload) => Some(Box::new(ObserverFailure::Panic(payload))),
        }
    }
}

fn erase<Function, E: EventPattern, P: SystemParam + 'static>(
    call: impl FnMut(On<'_, E>, P::Item<'_>) -> Outcome + Send + 'static,
) -> NewObserver {
    NewObserver {
        name: type_name::<Function>(),
        event: type_name::<E>(),
        has_target: E::HAS_TARGET,
        subject: E::subject,
        function: Box::new(WithState::<P, _, E>::new(call)),
    }
}

macro_rules! observer_function {
    ($($param:ident $i:tt),*) => {
        // The first bound lets the types be inferred, and the second makes the function accept any lifetime.
        impl<Function: Send + 'static, Pattern: EventPattern, Output: SystemOutput, $($param: SystemParam + 'static),*>
            IntoObserver<fn(Pattern, $($param),*) -> Output> for Function
        where
            for<'a> &'a mut Function: FnMut(On<'_, Pattern>, $($param),*) -> Output
                + FnMut(On<'_, Pattern>, $($param::Item<'_>),*) -> Output,
        {
            #[allow(unused_variables, reason = "no parameters")]
            fn into_observer(mut self) -> NewObserver {
                /// Picks the second of the two bounds.
                #[inline(always)]
                fn call<First, Output, $($param),*>(
                    mut function: impl FnMut(First, $($param),*) -> Output,
                    on: First,
                    params: ($($param,)*),
                ) -> Output {
                    function(on, $(params.$i),*)
                }
                erase::<Self, Pattern, ($($param,)*)>(move |on, params| {
                    Output::into_outcome(call(&mut self, on, params)).map(drop)
                })
            }
        }
    };
}
for_each_tuple!(observer_function);

impl NewObserver {
    pub(super) fn add(self, world: &mut World, id: ObserverId, target: Option<Entity>) {
        let Self { name, event, has_target, subject, mut function } = self;
        let subject = subject(world);
        assert!(
            has_target || target.is_none(),
            "`{name}` cannot observe one entity, because `{event}` is aimed at none: derive `EntityEvent` for it"
        );
        assert!(
            !matches!(&subject, Subject::Lifecycle(_, components) if components.is_empty() && subject.is_an_edit()),
            "`{name}` would hear of nothing, because `{event}` names no component"
        );
        let runs = DirectRuns::register(world, name, |registrar| function.register(registrar));
        let function = StoredFn::Observer(Observer { function, subject, event, target });
        // SAFETY: the function has just been registered with this world, whose systems those are.
        StoredSystems::with_or_new(world, |systems, world, _| unsafe {
            systems.add(world, id.0, name, function, runs)
        });
    }

    pub(super) fn add_to_entity(self, world: &mut World, id: ObserverId, entity: Entity) -> Result<(), EntityError> {
        world.locate(entity).map(|_| self.add(world, id, Some(entity)))
    }
}

impl World {
    /// Adds a system that runs at once whenever what its [`On`] names happens: an event is [triggered](Self::trigger),
    /// or a component comes or goes.
    ///
    /// Observers run in the order that they were added in. Their commands are applied as soon as the operation that
    /// set them off is complete.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Score(u32);
    /// #[derive(Event)]
    /// struct Goal { points: u32 }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Score(0));
    /// let tally = world.add_observer(|goal: On<Goal>, mut score: ResMut<Score>| score.0 += goal.points);
    /// world.trigger(Goal { points: 3 });
    /// world.remove_observer(tally);
    /// world.trigger(Goal { points: 2 });
    /// assert_eq!(world.resource::<Score>().0, 3);
    /// ```
    ///
    /// # Panics
    /// If two of its parameters conflict, or it observes an empty bundle other than in a [`Despawn`](crate::Despawn).
    pub fn add_observer<M>(&mut self, observer: impl IntoObserver<M>) -> ObserverId {
        let id = ObserverId(StoredId::unique());
        observer.into_observer().add(self, id, None);
        id
    }

    /// Adds an observer that hears only of this entity, and ends with it.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(EntityEvent)]
    /// struct Touched(Entity);
    ///
    /// let mut world = World::new();
    /// let [bubble, rock] = [(); 2].map(|()| world.spawn(()));
    /// world.observe(bubble, |touched: On<Touched>, mut commands: Commands| commands.despawn(touched.0))?;
    /// world.trigger(Touched(rock));
    /// world.trigger(Touched(bubble));
    /// assert!(world.contains(rock) && !world.contains(bubble));
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    ///
    /// # Panics
    /// As [`add_observer`](Self::add_observer) does, and if the event is not an [`EntityEvent`](trait@crate::EntityEvent).
    pub fn observe<M>(&mut self, entity: Entity, observer: impl IntoObserver<M>) -> Result<ObserverId, EntityError> {
        let id = ObserverId(StoredId::unique());
        observer.into_observer().add_to_entity(self, id, entity).map(|()| id)
    }

    /// Ends an observer, and returns whether the world had it.
    pub fn remove_observer(&mut self, observer: ObserverId) -> bool {
        StoredSystems::remove(self, observer.0)
    }
}
