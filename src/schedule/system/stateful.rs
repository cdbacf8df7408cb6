//! The state of a function's parameters, which scheduled systems, typed systems and observers all keep alike.

use std::marker::PhantomData;

use crate::schedule::param::{Registrar, StateVisitor, SystemParam};
use crate::world::World;

/// Has [`SystemParam`]s, and calls their functions of the same names.
pub trait Stateful: Send {
    fn register(&mut self, registrar: &mut Registrar<'_>);

    fn warm_up(&mut self, world: &World);

    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>);
}

/// A function together with the state of its parameters. An observer also has the `Pattern` that it hears of.
pub struct WithState<P: SystemParam, Call, Pattern = ()> {
    pub call: Call,
    /// `None` until it is registered.
    pub state: Option<P::State>,
    pattern: PhantomData<fn(Pattern)>,
}

impl<P: SystemParam, Call, Pattern> WithState<P, Call, Pattern> {
    pub fn new(call: Call) -> Self {
        Self { call, state: None, pattern: PhantomData }
    }
}

impl<P: SystemParam, Call: Send, Pattern> Stateful for WithState<P, Call, Pattern> {
    fn register(&mut self, registrar: &mut Registrar<'_>) {
        self.state = Some(P::register(registrar));
    }

    fn warm_up(&mut self, world: &World) {
        if let Some(state) = &mut self.state {
            P::warm_up(state, world);
        }
    }

    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        if let Some(state) = &mut self.state {
            P::visit_state(state, visitor);
        }
    }
}
