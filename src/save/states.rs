use serde::{Deserialize, Serialize};

use crate::app::{App, NextState, State, States};
use crate::world::World;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedState<S> {
    current: S,
    previous: Option<S>,
    next: Option<S>,
}

impl<S: States> SavedState<S> {
    pub fn of(world: &World) -> Option<Self> {
        let (state, next) = (world.get_resource::<State<S>>()?, world.get_resource().and_then(NextState::get));
        Some(Self { current: state.get(), previous: state.previous(), next })
    }
}

/// A [`SavedState`] of any type.
pub trait LoadedState {
    /// Ends whichever state the app is in.
    fn leave(&self, app: &mut App);

    /// Sets the state, and runs nothing.
    fn insert_into(&self, world: &mut World);

    fn enter(&self, app: &mut App);
}

impl<S: States> LoadedState for SavedState<S> {
    fn leave(&self, app: &mut App) {
        match app.world().get_resource::<State<S>>().map(State::get) {
            Some(old) => app.leave_state(old),
            None => _ = app.insert_state(self.current),
        }
    }

    fn insert_into(&self, world: &mut World) {
        world.force_state(self.current, self.previous, self.next);
    }

    fn enter(&self, app: &mut App) {
        app.enter_state(self.current);
    }
}
