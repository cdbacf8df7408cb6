//! One-shot systems: those that run when they are asked to, with an input and an output.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use super::direct::DirectRuns;
use super::{RunSystemError, StoredFn, StoredId, StoredSystem, StoredSystems, catch, occupant};
use crate::schedule::param::StateVisitor;
use crate::schedule::system::{ExclusiveFn, In, SharedFn, SystemFunction, TypedFn, TypedSystem, panic_in};
use crate::storage::{FirstPanic, Tick};
use crate::world::World;

/// Names a [registered](World::register_system) system whose input is `I` and whose output is `O`.
///
/// It can be kept in a component or a resource, but means nothing to another process.
pub struct SystemId<I = (), O = ()>(pub(super) StoredId, pub(super) PhantomData<fn(I) -> O>);

copy_without_bounds!(SystemId<I, O> where I, O);
opaque_debug!(SystemId<I, O> where I, O);

impl<I, O> PartialEq for SystemId<I, O> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<I, O> Eq for SystemId<I, O> {}

impl<I, O> SystemId<I, O> {
    pub(super) fn unique() -> Self {
        Self(StoredId::unique(), PhantomData)
    }
}

pub trait AnyOneShot: Any + Send {
    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>);
}

enum OneShot<I, O> {
    Shared(Box<dyn SharedFn<I, O>>),
    /// It may unregister itself or swap the world, so its run holds a share of it. It is locked while it runs.
    Exclusive(Arc<Mutex<Box<ExclusiveFn<I, O>>>>),
}

impl<I: 'static, O: 'static> AnyOneShot for OneShot<I, O> {
    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        if let Self::Shared(function) = self {
            function.visit_state(visitor);
        }
    }
}

/// How far a run has come by the time that the stored systems are back in their world.
enum Started<I, O> {
    Ran { outcome: std::thread::Result<O>, queues: usize },
    Exclusive { function: Arc<Mutex<Box<ExclusiveFn<I, O>>>>, input: I, since: Tick },
}

impl World {
    /// Stores a system, to [run](Self::run_system) when it is asked for. It keeps its `Local`s from run to run.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// fn add_up(In(amount): In<u32>, mut total: Local<u32>) -> u32 {
    ///     *total += amount;
    ///     *total
    /// }
    ///
    /// let mut world = World::new();
    /// let till = world.register_system(add_up);
    /// assert_eq!(world.run_system_with(till, 5), Ok(5));
    /// assert_eq!(world.run_system_with(till, 7), Ok(12));
    /// ```
    ///
    /// # Panics
    /// If two of its parameters conflict.
    pub fn register_system<I: 'static, O: 'static, M>(
        &mut self,
        system: impl SystemFunction<I, O, M>,
    ) -> SystemId<I, O> {
        let id = SystemId::unique();
        self.store_system(id, system.into_typed(), false);
        id
    }

    /// Ends a registered system, and returns whether the world had it.
    pub fn unregister_system<I, O>(&mut self, system: SystemId<I, O>) -> bool {
        StoredSystems::remove(self, system.0)
    }

    /// Runs a registered system, applies its commands, and returns its output.
    ///
    /// # Errors
    /// If it is not registered, would run inside itself, or is part of a runaway chain.
    ///
    /// # Panics
    /// If the system or one of its commands does.
    pub fn run_system<O: 'static>(&mut self, system: SystemId<(), O>) -> Result<O, RunSystemError> {
        self.run_stored(system, ())
    }

    /// [`run_system`](Self::run_system), for one that takes an [`In`].
    ///
    /// # Errors
    /// As for `run_system`.
    pub fn run_system_with<T: 'static, O: 'static>(
        &mut self,
        system: SystemId<In<T>, O>,
        input: T,
    ) -> Result<O, RunSystemError> {
        self.run_stored(system, In(input))
    }

    /// Runs a function as a system, which the first call registers for good. It must capture nothing.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// fn next_ticket(mut last: Local<u32>) -> u32 {
    ///     *last += 1;
    ///     *last
    /// }
    ///
    /// let mut world = World::new();
    /// assert_eq!([(); 2].map(|()| world.run_system_cached(next_ticket)), [Ok(1), Ok(2)]);
    /// assert_eq!([(); 2].map(|()| world.run_system_once(next_ticket)), [Ok(1), Ok(1)]);
    /// ```
    ///
    /// # Errors
    /// As for [`run_system`](Self::run_system).
    pub fn run_system_cached<O: 'static, M>(
        &mut self,
        system: impl SystemFunction<(), O, M>,
    ) -> Result<O, RunSystemError> {
        self.run_cached(system, ())
    }

    /// [`run_system_cached`](Self::run_system_cached), for one that takes an [`In`].
    ///
    /// # Errors
    /// As for [`run_system`](Self::run_system).
    pub fn run_system_cached_with<T: 'static, O: 'static, M>(
        &mut self,
        system: impl SystemFunction<In<T>, O, M>,
        input: T,
    ) -> Result<O, RunSystemError> {
        self.run_cached(system, In(input))
    }

    /// Runs a system and keeps nothing of it. So its `Local`s are new, every change is news to it, and it allocates.
    ///
    /// # Errors
    /// If it is part of a runaway chain.
    pub fn run_system_once<O: 'static, M>(
        &mut self,
        system: impl SystemFunction<(), O, M>,
    ) -> Result<O, RunSystemError> {
        self.run_once(system, ())
    }

    /// [`run_system_once`](Self::run_system_once), for one that takes an [`In`].
    ///
    /// # Errors
    /// If it is part of a runaway chain.
    pub fn run_system_once_with<T: 'static, O: 'static, M>(
        &mut self,
        system: impl SystemFunction<In<T>, O, M>,
        input: T,
    ) -> Result<O, RunSystemError> {
        self.run_once(system, In(input))
    }

    pub(super) fn store_system<I: 'static, O: 'static>(
        &mut self,
        id: SystemId<I, O>,
        TypedSystem { name, function, .. }: TypedSystem<I, O>,
        is_cached: bool,
    ) {
        let (runs, function) = match function {
            TypedFn::Shared(mut function) => {
                (DirectRuns::register(self, name, |registrar| function.register(registrar)), OneShot::Shared(function))
            }
            TypedFn::Exclusive(function) => (DirectRuns::default(), OneShot::Exclusive(Arc::new(Mutex::new(function)))),
        };
        let function = StoredFn::OneShot { function: Box::new(function), is_cached };
        // SAFETY: the function has just been registered with this world, whose systems those are.
        StoredSystems::with_or_new(self, |systems, world, _| unsafe { systems.add(world, id.0, name, function, runs) });
    }

    pub(super) fn run_cached<I: 'static, O: 'static, M, S: SystemFunction<I, O, M>>(
        &mut self,
        system: S,
        input: I,
    ) -> Result<O, RunSystemError> {
        const {
            assert!(
                size_of::<S>() == 0,
                "a cached system is known by its type, so it cannot capture: use `register_system`"
            );
        }
        let known = StoredSystems::with_or_new(self, |systems, _, _| systems.cached.get(&TypeId::of::<S>()).copied());
        let id = SystemId(known.unwrap_or_else(StoredId::unique), PhantomData);
        if known.is_none() {
            self.store_system(id, system.into_typed(), true);
            StoredSystems::with_or_new(self, |systems, _, panics| {
                systems.cached.insert(TypeId::of::<S>(), id.0);
                panics.catch(|| systems.start_afresh(systems.live[&id.0]));
            });
        }
        self.run_stored(id, input)
    }

    pub(super) fn run_once<I: 'static, O: 'static, M>(
        &mut self,
        system: impl SystemFunction<I, O, M>,
        input: I,
    ) -> Result<O, RunSystemError> {
        let (id, mut panics) = (self.register_system(system), FirstPanic::default());
        let output = panics.attempt(|| self.run_stored(id, input));
        panics.catch(|| _ = self.unregister_system(id));
        panics.resume();
        output.expect("a panic has been resumed")
    }

    pub(super) fn run_stored<I: 'static, O: 'static>(
        &mut self,
        id: SystemId<I, O>,
        input: I,
    ) -> Result<O, RunSystemError> {
        let (name, _nested, started) = StoredSystems::with_or_new(self, |systems, world, _| {
            let slot = *systems.live.get(&id.0).ok_or(RunSystemError::NotRegistered)?;
            let StoredSystem { name, function, runs, .. } = occupant(&mut systems.slots, slot);
            let nested = systems.failures.enter(name)?;
            let StoredFn::OneShot { function, .. } = function else { unreachable!("an id names one kind of system") };
            let started = match (&mut **function as &mut dyn Any).downcast_mut().expect("an id has its system's types")
            {
                OneShot::<I, O>::Shared(function) => {
                    // SAFETY: the cell is from an exclusive borrow of the system's own world, so nothing else is using
                    // that, and its queues are open meanwhile.
                    let outcome = runs.run(world, |cell| unsafe { function.run(input, cell) });
                    Started::Ran { outcome, queues: runs.queues }
                }
                OneShot::Exclusive(function) => {
                    Started::Exclusive { function: Arc::clone(function), input, since: runs.last_run }
                }
            };
            Ok((*name, nested, started))
        })?;

        let mut panics = FirstPanic::default();
        let outcome = match started {
            Started::Ran { outcome, queues } => {
                if queues > 0 {
                    self.apply_shared_queues(queues, &mut panics);
                }
                outcome
            }
            Started::Exclusive { function, input, since } => {
                let mut function = function.try_lock().map_err(|_| RunSystemError::Recursive(name))?;
                let outcome = self.run_nested_exclusive(since, |world| catch(|| function(input, world)));
                StoredSystems::with(self, &mut panics, |systems, world, _| {
                    if let Some(&slot) = systems.live.get(&id.0) {
                        occupant(&mut systems.slots, slot).runs.last_run = world.now().tick;
                    }
                });
                self.advance_tick(1);
                outcome
            }
        };
        let output = outcome.unwrap_or_else(|payload| panic_in(name, payload));
        panics.resume();
        Ok(output)
    }
}
