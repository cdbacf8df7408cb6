//! What saved games and checkpoints need of an app.

use super::error::unhandled;
use super::{App, NextState, State, States, Time};
use crate::schedule::Schedule;
use crate::world::World;

impl App {
    /// Boots, so that `Startup` does not come after the load.
    #[track_caller]
    pub(crate) fn start_or_panic(&mut self) {
        if let Err(error) = self.start() {
            unhandled(&error);
        }
    }

    pub(crate) fn ticks_without_frame(&self) -> u32 {
        self.ticks_without_frame
    }

    /// The schedules that a snapshot covers, in its order. The fixed one is first.
    pub(crate) fn world_and_schedules(&mut self) -> (&World, impl Iterator<Item = &mut Schedule>) {
        self.prepare_schedules();
        (&self.world, [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions))
    }
}

impl<S: States> State<S> {
    pub(crate) fn entered(current: S, previous: Option<S>) -> Self {
        Self { current, previous, entered: true }
    }
}

impl<S: States> NextState<S> {
    pub(crate) fn of(next: Option<S>) -> Self {
        Self(next)
    }
}

impl World {
    /// Sets a state as if it had been entered.
    pub(crate) fn force_state<S: States>(&mut self, current: S, previous: Option<S>, next: Option<S>) {
        self.insert_resource_as_added(State::entered(current, previous));
        self.insert_resource_as_added(NextState(next));
    }

    pub(crate) fn force_tick(&mut self, tick: u64) {
        if let Some(time) = self.get_resource_mut::<Time>() {
            time.load_ticks(tick);
        }
    }
}
