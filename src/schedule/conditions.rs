//! Run conditions that most games need.

use super::{EventReader, Res};
use crate::world::{Event, Resource};

/// A run condition: the resource exists.
pub fn resource_exists<R: Resource>(resource: Option<Res<'_, R>>) -> bool {
    resource.is_some()
}

/// A run condition: the resource exists, and has changed since this condition last ran.
pub fn resource_changed<R: Resource>(resource: Option<Res<'_, R>>) -> bool {
    resource.is_some_and(|resource| resource.is_changed())
}

/// Makes a run condition: the resource exists and equals `value`.
pub fn resource_equals<R: Resource + PartialEq>(value: R) -> impl FnMut(Option<Res<'_, R>>) -> bool {
    move |resource| resource.is_some_and(|resource| *resource == value)
}

/// A run condition: an event has been sent since this condition last ran.
pub fn on_event<E: Event>(mut events: EventReader<'_, E>) -> bool {
    events.read().len() > 0
}
