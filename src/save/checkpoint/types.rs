//! The names of the types in a checkpoint: those of saved games, and those that only checkpoints need.

use std::any::type_name;
use std::time::Duration;

use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::resources::{EventCodec, ResourceCodec, SavedAs, StateCodec};
use super::systems::LocalCodec;
use super::tables::ColumnCodec;
use crate::app::{NextState, SavedTime, State, States, Time};
use crate::save::SavedTypes;
use crate::save::types::{Registry, intern, unreserved};
use crate::storage::Entity;
use crate::values::Timer;
use crate::world::{Component, ComponentType, Edge, Event, Graph, Resource};

#[derive(Clone)]
pub struct CheckpointTypes {
    pub(super) components: Registry<ColumnCodec>,
    pub(super) resources: Registry<ResourceCodec>,
    /// Those of `resources` that are in saved games but not in snapshots.
    pub(super) transient_resources: Vec<&'static str>,
    pub(super) states: Registry<StateCodec>,
    pub(super) events: Registry<EventCodec>,
    pub(super) locals: Registry<LocalCodec>,
}

impl SavedTypes {
    /// Names an event, for [checkpoints](crate::Checkpoint), which hold those that are pending.
    ///
    /// # Panics
    /// If the name is reserved or another event has it, or this one has another name.
    #[track_caller]
    pub fn event<E: Event + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.add_event::<E>(unreserved(name))
    }

    #[track_caller]
    pub(crate) fn add_event<E: Event + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.checkpoint.events.add::<E>(name, EventCodec::of::<E>());
        self
    }

    /// Names the type of a [`Local`](crate::Local), for [checkpoints](crate::Checkpoint).
    ///
    /// Numbers, `bool`, `String`, `Duration`, `Vec2`, `Option<Timer>`, `Option<Entity>` and `Vec<Entity>` need no name.
    /// Giving them one does nothing.
    ///
    /// # Panics
    /// If the name is empty or reserved or another type has it, or this one has another name.
    #[track_caller]
    pub fn local<T: Serialize + DeserializeOwned + Send + 'static>(&mut self, name: &'static str) -> &mut Self {
        assert!(!name.is_empty(), "the name of a `Local`'s type cannot be empty");
        let locals = &mut self.checkpoint.locals;
        if locals.of_type(std::any::TypeId::of::<T>()).is_none_or(|old| !old.name.starts_with("stoa::")) {
            locals.add::<T>(unreserved(name), LocalCodec::of::<T>());
        }
        self
    }

    /// Names a `#[component(transient)]` type, for [checkpoints](crate::Checkpoint). They hold which simulation
    /// entities have one, though not its value.
    ///
    /// # Panics
    /// If the type is not transient, the name is reserved or another component has it, or this one has another name.
    #[track_caller]
    pub fn transient<T: Component>(&mut self, name: &'static str) -> &mut Self {
        assert!(T::SNAPSHOT_INFO.fresh.is_some(), "`{}` is not transient: name it with `component`", type_name::<T>());
        self.checkpoint.components.add::<T>(unreserved(name), ColumnCodec::without_values::<T>());
        self
    }
}

impl CheckpointTypes {
    #[track_caller]
    pub fn add_component<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.components.add::<T>(name, ColumnCodec::of::<T>());
    }

    pub fn add_defined(&mut self, name: &'static str, ty: ComponentType) {
        self.components.add_defined(name, ColumnCodec::of_defined(ty));
    }

    #[track_caller]
    pub fn add_resource<R: Resource + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.resources.add::<R>(name, ResourceCodec::of::<R>());
        self.transient_resources.extend(R::SNAPSHOT_INFO.transient.then_some(name));
    }

    /// They go as one resource.
    #[track_caller]
    pub fn add_edge<E: Edge + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.resources.add::<Graph<E>>(intern(format!("stoa::Edges<{name}>")), ResourceCodec::of_edges::<E>());
    }

    #[track_caller]
    pub fn add_state<S: States + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        let [current, next] = ["State", "NextState"].map(|resource| intern(format!("stoa::{resource}<{name}>")));
        self.resources.add::<State<S>>(current, ResourceCodec::by_way_of::<State<S>, (S, Option<S>)>());
        self.resources.add::<NextState<S>>(next, ResourceCodec::by_way_of::<NextState<S>, Option<S>>());
        self.states.add::<S>(name, StateCodec::of::<S>());
    }
}

impl Default for CheckpointTypes {
    fn default() -> Self {
        let mut types = Self {
            components: Registry::new("component"),
            resources: Registry::new("resource"),
            transient_resources: Vec::new(),
            states: Registry::new("state"),
            events: Registry::new("event"),
            locals: Registry::new("`Local`"),
        };
        types.resources.add::<Time>("stoa::Time", ResourceCodec::by_way_of::<Time, SavedTime>());
        macro_rules! locals {
            ($($type:ty: $name:literal),*) => {
                $(types.locals.add::<$type>(concat!("stoa::", $name), LocalCodec::of::<$type>());)*
            };
        }
        locals!(u8: "u8", u16: "u16", u32: "u32", u64: "u64", u128: "u128", usize: "usize", f32: "f32", f64: "f64");
        locals!(i8: "i8", i16: "i16", i32: "i32", i64: "i64", i128: "i128", isize: "isize", bool: "bool");
        locals!(String: "String", Duration: "Duration", Vec2: "Vec2", Option<Timer>: "Option<Timer>");
        locals!(Option<Entity>: "Option<Entity>", Vec<Entity>: "Vec<Entity>");
        types
    }
}

impl SavedAs<Time> for SavedTime {
    fn of(time: &Time) -> Self {
        Self::new(time)
    }

    fn into_resource(self) -> Result<Time, String> {
        self.into_time()
    }
}

/// The current state and the previous. The app has booted, and so entered it.
impl<S: States + Serialize + DeserializeOwned> SavedAs<State<S>> for (S, Option<S>) {
    fn of(state: &State<S>) -> Self {
        (state.get(), state.previous())
    }

    fn into_resource(self) -> Result<State<S>, String> {
        Ok(State::entered(self.0, self.1))
    }
}

impl<S: States + Serialize + DeserializeOwned> SavedAs<NextState<S>> for Option<S> {
    fn of(next: &NextState<S>) -> Self {
        next.get()
    }

    fn into_resource(self) -> Result<NextState<S>, String> {
        Ok(NextState::of(self))
    }
}
