//! Carries out changes of state.
//!
//! They happen only before the ticks of a frame and after each tick. So for the simulation, a change
//! that it asks for always falls between the same two ticks, whichever frames those run in.

use std::any::TypeId;

use super::{App, DespawnOnExit, NextState, OnEnter, OnExit, Phase, RunError, Snapshot, State, States, Time};
use crate::query::Has;
use crate::schedule::{Stage, StageLabel, TickStep, Trace};
use crate::world::{Disabled, Pace};

/// Makes the pending transition of one type of state. Returns the name of the state that it entered.
pub(super) type TransitionFn = fn(&mut App, &mut Trace<'_>) -> Option<&'static str>;

/// Leaves the state of one type if a snapshot has another. Returns what enters that, once it has been restored.
pub(super) type LeaveFn = fn(&mut App, &Snapshot) -> Option<fn(&mut App)>;

/// Transitions that ask for further ones this many times in a row are taken to be an endless loop.
const MAX_CHAIN: u32 = 64;

impl App {
    /// Adds the [`State`] and [`NextState`] of a type. `first` is entered after [`Startup`](super::Startup).
    ///
    /// If the app is in a state of this type already, `first` becomes the next one. Types that change at
    /// the same time do so in the order that they were added in.
    ///
    /// # Panics
    /// If given a [`Phase`], which only the app sets.
    #[track_caller]
    pub fn insert_state<S: States>(&mut self, first: S) -> &mut Self {
        assert!(TypeId::of::<S>() != TypeId::of::<Phase>(), "every app has a `Phase`, and sets it by itself");
        match self.world.get_resource::<State<S>>().map(|state| state.entered) {
            Some(true) => self.world.resource_mut::<NextState<S>>().set(first),
            Some(false) => self.world.insert_resource(State::new(first)),
            None => {
                self.transition_fns.push(Self::apply_transition::<S>);
                self.leave_fns.push(Self::leave_unless_in::<S>);
                self.insert_resource(State::new(first)).insert_resource(NextState::<S>(None));
            }
        }
        self
    }

    /// Makes every pending transition, and those that they ask for in turn.
    pub(super) fn apply_transitions(&mut self, trace: &mut Trace<'_>) -> Result<(), RunError> {
        // No frame could show a state that is half entered.
        trace.commit();
        let mut chain = 0;
        loop {
            let mut entered = None;
            for position in 0..self.transition_fns.len() {
                if !self.is_cut_short && !trace.is_stopped() {
                    entered = self.transition_fns[position](self, trace).or(entered);
                }
                self.handle_errors()?;
            }
            entered = self.update_phase().or(entered);
            self.handle_errors()?;

            let Some(state) = entered else { return Ok(()) };
            chain += 1;
            if chain > MAX_CHAIN {
                return Err(RunError::EndlessTransitions(state));
            }
        }
    }

    /// A system's error does not stop this halfway. It waits in `self.errors`.
    pub(super) fn change_state<S: States>(&mut self, next: S, trace: &mut Trace<'_>) {
        let old = self.world.resource::<State<S>>().current;
        log::info!("{} -> {}", S::name_of(&old), S::name_of(&next));
        trace.show(&self.world, TickStep::Transition { to: S::name_of(&next), has_left: false });
        self.leave_traced(old, trace);
        self.world.insert_resource(State { current: next, previous: Some(old), entered: true });
        trace.show(&self.world, TickStep::Transition { to: S::name_of(&next), has_left: true });
        self.run_transition_stage(OnEnter(next), trace);
    }

    pub(crate) fn leave_state<S: States>(&mut self, old: S) {
        self.leave_traced(old, &mut Trace::default());
    }

    pub(crate) fn enter_state<S: States>(&mut self, new: S) {
        self.run_transition_stage(OnEnter(new), &mut Trace::default());
    }

    /// Restores a snapshot of this app as a checkpoint is resumed, so that the stages of the states that it changes take
    /// down and put up what is only for show.
    pub(super) fn restore_through_states(&mut self, snapshot: &Snapshot) {
        let (_simulating, errors) = (self.world.start_simulating(), self.errors.len());
        let entries = Vec::from_iter(self.leave_fns.clone().into_iter().filter_map(|leave| leave(self, snapshot)));
        self.restore_then(snapshot, |_| {});
        if !entries.is_empty() {
            entries.into_iter().for_each(|enter| enter(self));
            self.restore_then(snapshot, |_| {});
        }
        // Those stages were written for another moment of the state, and what they did to the simulation is undone.
        self.errors.drain(errors..).for_each(|error| crate::warning::warn(format_args!("during a jump, {error}")));
    }

    fn leave_unless_in<S: States>(&mut self, snapshot: &Snapshot) -> Option<fn(&mut Self)> {
        let old = self.world.get_resource::<State<S>>()?.get();
        if snapshot.world.resources.get::<State<S>>()?.get() == old {
            return None;
        }
        self.leave_state(old);
        Some(|app| app.enter_state(app.world.resource::<State<S>>().get()))
    }

    fn leave_traced<S: States>(&mut self, old: S, trace: &mut Trace<'_>) {
        self.run_transition_stage(OnExit(old), trace);
        self.world.despawn_where::<(&DespawnOnExit<S>, Has<Disabled>), ()>(|(scope, _)| scope.0 == old);
        self.world.clean_up_after(old);
    }

    fn apply_transition<S: States>(&mut self, trace: &mut Trace<'_>) -> Option<&'static str> {
        let &State { current, entered, .. } = self.world.get_resource::<State<S>>()?;
        if !entered {
            log::info!("starting in {}", S::name_of(&current));
            self.world.resource_mut::<State<S>>().entered = true;
            self.run_transition_stage(OnEnter(current), trace);
            return Some(S::name_of(&current));
        }
        let next = self.world.get_resource::<NextState<S>>()?.get()?;
        self.world.insert_resource(NextState::<S>(None));
        let _simulating = (self.boot == super::boot::Boot::Done).then(|| self.world.start_simulating());
        self.change_state(next, trace);
        Some(S::name_of(&next))
    }

    fn run_transition_stage(&mut self, stage: impl Stage, trace: &mut Trace<'_>) {
        let stage = StageLabel::of(stage);
        let Some(schedule) = self.transitions.iter_mut().find(|schedule| schedule.position_of(stage).is_some()) else {
            return;
        };
        // The clock and the events that these systems see must not depend on where frames fall.
        let before = self.world.pace();
        Time::set_pace(&mut self.world, Pace::Fixed);
        schedule.run(&mut self.world, false, &mut self.errors, trace);
        Time::set_pace(&mut self.world, before);
    }
}
