//! Passes the output of one system to the next.
//!
//! The two stay systems of their own, with a slot between them. The plan puts one just before the other.

use std::sync::{Arc, Mutex, PoisonError};

use super::function::{IntoSystem, SharedSystem, System, SystemFn};
use super::output::SystemOutcome;
use super::stateful::Stateful;
use super::typed::{In, SharedFn, TypedFn, TypedSystem};
use crate::query::Fuse;
use crate::schedule::param::{Registrar, StateVisitor};
use crate::storage::Tick;
use crate::world::{World, WorldCell};

/// Holds a value from the end of one system to the start of the next.
struct Slot<T>(Mutex<Option<T>>);

impl<T> Slot<T> {
    fn replace(&self, value: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), value)
    }

    fn take(&self) -> In<T> {
        In(self.replace(None).expect("the two parts of a pipe have the same conditions"))
    }
}

pub(super) struct Pipe<T, Output> {
    source: System,
    slot: Arc<Slot<T>>,
    next: TypedSystem<In<T>, Output>,
}

impl<T: Send + 'static, Output> Pipe<T, Output> {
    pub fn new<M>(source: impl IntoSystem<T, M>, next: TypedSystem<In<T>, Output>) -> Self {
        let slot = Arc::new(Slot(Mutex::new(None)));
        let entrance = Arc::clone(&slot);
        let source = source.into_system(move |output| {
            // A value is still there only if another system panicked between the two.
            entrance.replace(Some(output));
            Ok(true)
        });
        Self { source, slot, next }
    }
}

impl<T: Send + 'static, Output: 'static> IntoSystem<Output, ()> for Pipe<T, Output> {
    fn into_system(self, interpret: impl Fn(Output) -> SystemOutcome + Send + 'static) -> System {
        let Self { source, slot, next: TypedSystem { name, function } } = self;
        let function = match function {
            TypedFn::Shared(function) => SystemFn::Shared(Box::new(Fed { slot, function, interpret })),
            TypedFn::Exclusive(mut function) => {
                SystemFn::Exclusive(Box::new(move |world| interpret(function(slot.take(), world))))
            }
        };
        System { name, label: source.label, source: Some(Box::new(source)), ..System::new::<()>(function) }
    }
}

/// A system that takes its input from a slot.
struct Fed<T, Output, Interpret> {
    slot: Arc<Slot<T>>,
    function: Box<dyn SharedFn<In<T>, Output>>,
    interpret: Interpret,
}

impl<T: Send, Output, Interpret: Send> Stateful for Fed<T, Output, Interpret> {
    fn register(&mut self, registrar: &mut Registrar<'_>) {
        self.function.register(registrar);
    }

    fn warm_up(&mut self, world: &World) {
        self.function.warm_up(world);
    }

    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        self.function.visit_state(visitor);
    }
}

impl<T: Send, Output, Interpret: Fn(Output) -> SystemOutcome + Send> SharedSystem for Fed<T, Output, Interpret> {
    unsafe fn run(&mut self, cell: &WorldCell<'_>, since: Tick, tick: Tick, _: &mut Fuse<'_>) -> SystemOutcome {
        // SAFETY: the function was registered with this system, so the cell is of its world, nothing that runs
        // conflicts with it, and its queues are open.
        (self.interpret)(unsafe { self.function.run(self.slot.take(), cell.with_ticks(since, tick)) })
    }
}
