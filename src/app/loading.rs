//! What loading a saved game needs of an app.

use super::{App, NextState, State, States, Time, unhandled};
use crate::world::World;

impl App {
    /// Boots, so that `Startup` does not come after the load.
    #[track_caller]
    pub(crate) fn start_or_panic(&mut self) {
        if let Err(error) = self.start() {
            unhandled(&error);
        }
    }
}

impl World {
    /// Sets a state as if it had been entered.
    pub(crate) fn force_state<S: States>(&mut self, current: S, previous: Option<S>, next: Option<S>) {
        self.insert_resource_as_added(State { current, previous, entered: true });
        self.insert_resource_as_added(NextState(next));
    }

    pub(crate) fn force_tick(&mut self, tick: u64) {
        if let Some(time) = self.get_resource_mut::<Time>() {
            time.load_ticks(tick);
        }
    }
}
