//! Pending events on their way to a checkpoint, and from one into a snapshot.
//!
//! There they are numbered from the oldest that is pending, so a queue that is empty needs no mention. Removals from
//! cosmetic entities are left out, since those entities are.

use std::any::{TypeId, type_name};

use super::rollback::QueueMethods;
use super::{Event, EventQueue, Pace, QueueName, ReadWindow, SavedEvents, is_simulated};
use crate::storage::{ComponentId, Entity};
use crate::world::World;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct PendingEvents<E> {
    /// For fixed and for per-frame readers, the first that they can see, and the first that they can in their next pass.
    windows: [[usize; 2]; 2],
    events: Vec<E>,
}

/// What is known of a queue without its type.
pub struct UnsavedEvents {
    pub type_id: TypeId,
    pub type_name: &'static str,
    pub is_empty: bool,
}

impl UnsavedEvents {
    pub(super) fn of<E: Event>(world: &World) -> Self {
        let is_empty = world.resource::<EventQueue<E>>().events.is_empty();
        Self { type_id: TypeId::of::<E>(), type_name: type_name::<E>(), is_empty }
    }
}

impl<E> EventQueue<E> {
    fn export(&self, kept: impl Fn(&E) -> bool) -> PendingEvents<&E> {
        let windows =
            self.windows.map(|window| [window.start, window.next_start].map(|start| self.count_before(start, &kept)));
        PendingEvents { windows, events: self.events.iter().filter(|event| kept(event)).collect() }
    }

    fn import(PendingEvents { windows, events }: PendingEvents<E>) -> Self {
        let within = |position: usize| position.min(events.len()) as u64;
        let windows =
            windows.map(|[start, next_start]| ReadWindow { start: within(start), next_start: within(next_start) });
        Self { events: events.into(), windows, ..Self::default() }
    }
}

impl World {
    /// The queues that snapshots hold.
    pub(crate) fn event_queues(&self) -> impl Iterator<Item = UnsavedEvents> {
        self.events.saved_queues.iter().map(|methods| (methods.describe)(self))
    }

    pub(crate) fn pending_events<E: Event>(&self) -> PendingEvents<&E> {
        self.resource::<EventQueue<E>>().export(|_| true)
    }

    /// [`events_seen`](Self::events_seen) or [`removals_seen`](Self::removals_seen), for a reader that is yet to be registered.
    pub(crate) fn seen_in(&self, (of_removals, name): QueueName<'_>, cursor: u64) -> usize {
        match of_removals {
            true => self.log_named(name).map_or(0, |log| self.events.removals(log).count_before(cursor, is_simulated)),
            false => self.queue_named(name).map_or(0, |methods| (methods.seen)(self, cursor)),
        }
    }

    /// Keeps events for such a reader as long as for one in a fixed stage.
    pub(crate) fn expect_fixed_reader(&mut self, (of_removals, name): QueueName<'_>) {
        match of_removals {
            true => {
                self.log_named(name).into_iter().for_each(|log| self.events.removals[log].1.add_reader(Pace::Fixed))
            }
            false => self.queue_named(name).into_iter().for_each(|methods| (methods.add_fixed_reader)(self)),
        }
    }

    fn queue_named(&self, name: &str) -> Option<QueueMethods> {
        self.events.saved_queues.iter().copied().find(|methods| (methods.describe)(self).type_name == name)
    }

    fn log_named(&self, name: &str) -> Option<usize> {
        self.events.removals.iter().position(|&(component, _)| self.components[component].column.name == name)
    }

    /// The logs that hold a removal from a simulation entity.
    pub(crate) fn pending_removals(&self) -> impl Iterator<Item = (ComponentId, PendingEvents<&Entity>)> {
        let logs = self.events.removals.iter().map(|(component, log)| (*component, log.export(is_simulated)));
        logs.filter(|(_, pending)| !pending.events.is_empty())
    }
}

impl SavedEvents {
    /// Sets the pending events of a type, unless it is transient. These must be for `world`.
    pub(crate) fn insert<E: Event>(&mut self, world: &mut World, pending: PendingEvents<E>) -> Result<(), String> {
        if E::SNAPSHOT_INFO.cloner.is_none() {
            return Err(format!("`{}` is not `Clone`", type_name::<E>()));
        }
        world.event_queue::<E>();
        if let Some(position) = world.event_queues().position(|queue| queue.type_id == TypeId::of::<E>()) {
            self.queues.resize_with(self.queues.len().max(position + 1), Option::default);
            self.queues[position] = Some(Box::new(EventQueue::import(pending)));
        }
        Ok(())
    }

    /// Sets the pending removals of a component, if a system of `world` watches those.
    pub(crate) fn insert_removals(&mut self, world: &World, component: ComponentId, pending: PendingEvents<Entity>) {
        if let Some(position) = world.events.removals.iter().position(|(watched, _)| *watched == component) {
            self.removals.resize_with(self.removals.len().max(position + 1), EventQueue::default);
            self.removals[position] = EventQueue::import(pending);
        }
    }
}
