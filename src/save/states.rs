use serde::{Deserialize, Serialize};

use super::SavedTypes;
use super::contents::ResourceKey;
use crate::app::{App, NextState, State, States};
use crate::world::World;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedState<S> {
    current: S,
    previous: Option<S>,
    next: Option<S>,
    /// The resources that go when a state ends, by name and oldest first.
    #[serde(default = "Vec::new")]
    scoped: Vec<(String, S)>,
}

impl<S: States> SavedState<S> {
    pub fn of(world: &World) -> Option<Self> {
        let (state, next) = (world.get_resource::<State<S>>()?, world.get_resource().and_then(NextState::get));
        let types = SavedTypes::of(world);
        let scoped = world.scoped_resources().filter_map(|(type_id, scope)| {
            Some((types.resources.entries.iter().find(|entry| entry.type_id == type_id)?.name.to_owned(), scope))
        });
        Some(Self { current: state.get(), previous: state.previous(), next, scoped: scoped.collect() })
    }
}

/// A [`SavedState`] of any type.
pub trait LoadedState {
    /// Ends whichever state the app is in.
    fn leave(&self, app: &mut App);

    /// Sets the state, and runs nothing.
    fn insert_into(&self, world: &mut World);

    fn enter(&self, app: &mut App);

    /// Scopes these resources to states of this type as they were when saved, or to none of them.
    fn scope(&self, world: &mut World, resources: &[ResourceKey]);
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

    fn scope(&self, world: &mut World, resources: &[ResourceKey]) {
        let find = |name: &str| resources.iter().find(|resource| resource.name == name);
        let saved = self.scoped.iter().filter_map(|(name, state)| find(name).map(|key| (key.id, key.type_id, *state)));
        let saved = Vec::from_iter(saved);
        for (type_id, _) in Vec::from_iter(world.scoped_resources::<S>()) {
            let is_in_file = resources.iter().any(|resource| resource.type_id == type_id);
            if is_in_file && saved.iter().all(|&(_, scoped, _)| scoped != type_id) {
                world.clear_scope(type_id);
            }
        }
        world.set_scopes(&saved);
    }
}
