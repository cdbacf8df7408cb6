use std::sync::{Mutex, PoisonError};

use stoa_derive::Resource;

use super::{InputEvent, InputPlugin, dispatch};
use crate::app::{App, Time};
use crate::world::World;

/// A source of input of any kind: hardware, a script or a recording. Closures of the same shape are providers.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// let mut app = App::new();
/// app.add_input_provider(|time: &Time, events: &mut Vec<InputEvent>| {
///     if time.fixed().steps() == 2 {
///         events.push(InputEvent::KeyPressed(KeyCode::Space));
///     }
/// });
/// app.tick();
/// app.tick();
/// assert!(app.world().resource::<Keyboard>().just_pressed(KeyCode::Space));
/// ```
pub trait InputProvider: Send + 'static {
    /// Adds what has happened since the last call. It is called as each tick and each frame's own stages begin.
    fn poll(&mut self, time: &Time, events: &mut Vec<InputEvent>);
}

impl<F: FnMut(&Time, &mut Vec<InputEvent>) + Send + 'static> InputProvider for F {
    fn poll(&mut self, time: &Time, events: &mut Vec<InputEvent>) {
        self(time, events);
    }
}

impl App {
    /// Adds a source of input. Providers are polled in the order that they were added.
    pub fn add_input_provider(&mut self, provider: impl InputProvider) -> &mut Self {
        let providers = self.add_plugin(InputPlugin).world_mut().resource_mut::<Providers>();
        providers.sources.push(Mutex::new(Box::new(provider)));
        self
    }

    /// Feeds in one event without waiting to be polled, as a window does. The next tick and the next frame see it.
    pub fn send_input(&mut self, event: InputEvent) -> &mut Self {
        dispatch::apply(self.add_plugin(InputPlugin).world_mut(), event);
        self
    }
}

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Providers {
    /// The mutex is never locked. It makes this resource `Sync` without requiring that of a provider.
    sources: Vec<Mutex<Box<dyn InputProvider>>>,
    events: Vec<InputEvent>,
}

pub fn poll(world: &mut World) {
    poll_for(world, |_| true);
}

/// Nothing is polled while the app hibernates, and what was pressed then was meant for another program.
pub fn discard_backlog(world: &mut World) {
    poll_for(world, |event| event.source().is_none());
}

fn poll_for(world: &mut World, wanted: fn(&InputEvent) -> bool) {
    world.resource_scope(|world, Providers { sources, events }| {
        for source in sources {
            source.get_mut().unwrap_or_else(PoisonError::into_inner).poll(world.resource(), events);
        }
        events.drain(..).filter(wanted).for_each(|event| dispatch::apply(world, event));
    });
}
