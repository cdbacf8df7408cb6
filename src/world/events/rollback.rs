//! Pending events in snapshots, and across a load.

use std::any::{Any, type_name};

use super::{Event, EventQueue};
use crate::storage::{Entity, FirstPanic};
use crate::world::World;

type AnyQueue = Box<dyn Any + Send + Sync>;

/// What a snapshot or a load needs to know of an event's type.
#[derive(Clone, Copy)]
pub struct QueueMethods {
    #[cfg(feature = "serde")]
    pub(super) describe: fn(&World) -> super::UnsavedEvents,
    #[cfg(feature = "serde")]
    pub(super) seen: fn(&World, u64) -> usize,
    #[cfg(feature = "serde")]
    pub(super) add_fixed_reader: fn(&mut World),
    find_uncloneable: fn(&World) -> Option<&'static str>,
    save: fn(&World, &mut Option<AnyQueue>),
    restore: fn(&mut World, Option<&AnyQueue>),
    #[cfg(feature = "serde")]
    hide_from_fixed_readers: fn(&mut World),
}

#[derive(Default)]
pub struct SavedEvents {
    pub(super) queues: Vec<Option<AnyQueue>>,
    pub(super) removals: Vec<EventQueue<Entity>>,
}

impl QueueMethods {
    /// `None` if the type is transient.
    pub fn of<E: Event>() -> Option<Self> {
        const FILED: &str = "queues are saved in the order that they were made in";
        fn clone<E: Event>(event: &E) -> E {
            (E::SNAPSHOT_INFO.cloner.expect("a pending event is `Clone`").clone)(event)
        }
        (!E::SNAPSHOT_INFO.transient).then_some(Self {
            #[cfg(feature = "serde")]
            describe: super::UnsavedEvents::of::<E>,
            #[cfg(feature = "serde")]
            seen: World::events_seen::<E>,
            #[cfg(feature = "serde")]
            add_fixed_reader: |world| world.resource_mut::<EventQueue<E>>().add_reader(super::Pace::Fixed),
            find_uncloneable: |world| {
                let pending = !world.resource::<EventQueue<E>>().events.is_empty();
                (pending && E::SNAPSHOT_INFO.cloner.is_none()).then(type_name::<E>)
            },
            save: |world, saved| {
                let saved = saved.get_or_insert_with(|| Box::new(EventQueue::<E>::default()));
                saved.downcast_mut::<EventQueue<E>>().expect(FILED).save_from(world.resource(), clone);
            },
            restore: |world, saved| {
                let saved = saved.map(|saved| saved.downcast_ref().expect(FILED));
                world.resource_mut::<EventQueue<E>>().copy_from(saved, clone);
            },
            #[cfg(feature = "serde")]
            hide_from_fixed_readers: |world| world.resource_mut::<EventQueue<E>>().hide_from_fixed_readers(),
        })
    }
}

impl<E> EventQueue<E> {
    /// Becomes a copy of `source` in a snapshot, and gives back the memory of a past burst.
    fn save_from(&mut self, source: &Self, clone: impl Fn(&E) -> E) {
        const SLACK_BYTES: usize = 64 << 10;
        self.copy_from(Some(source), clone);
        if (self.events.capacity() / 4).saturating_sub(self.events.len()).saturating_mul(size_of::<E>()) > SLACK_BYTES {
            self.events.shrink_to_fit();
        }
    }

    /// Becomes a copy of `source`, or without one, a queue that has never been used.
    fn copy_from(&mut self, source: Option<&Self>, clone: impl Fn(&E) -> E) {
        self.events.clear();
        // Should a clone panic, the queue is left empty but in order.
        (self.oldest, self.windows) = source.map_or(Default::default(), |source| (source.end(), source.windows));
        for event in source.iter().flat_map(|source| source.events.iter().rev()) {
            self.events.push_front(clone(event));
            self.oldest -= 1;
        }
    }
}

impl World {
    pub(in crate::world) fn find_uncloneable_event(&self) -> Option<&'static str> {
        self.events.saved_queues.iter().find_map(|methods| (methods.find_uncloneable)(self))
    }

    /// Keeps the events and removals so far from the fixed stages, transient events apart. Per-frame stages get them.
    #[cfg(feature = "serde")]
    pub(crate) fn hide_events_from_fixed_readers(&mut self) {
        for position in 0..self.events.saved_queues.len() {
            (self.events.saved_queues[position].hide_from_fixed_readers)(self);
        }
        self.events.removals.iter_mut().for_each(|(_, log)| log.hide_from_fixed_readers());
    }

    pub(in crate::world) fn save_events(&self, saved: &mut SavedEvents) {
        saved.queues.resize_with(self.events.saved_queues.len(), Option::default);
        self.events.saved_queues.iter().zip(&mut saved.queues).for_each(|(methods, saved)| (methods.save)(self, saved));
        saved.removals.resize_with(self.events.removals.len(), EventQueue::default);
        for ((_, log), saved) in self.events.removals.iter().zip(&mut saved.removals) {
            saved.save_from(log, Entity::clone);
        }
    }

    pub(in crate::world) fn restore_events(&mut self, saved: &SavedEvents, panics: &mut FirstPanic) {
        for position in 0..self.events.saved_queues.len() {
            let (methods, saved) = (self.events.saved_queues[position], saved.queues.get(position));
            panics.catch(|| (methods.restore)(self, saved.and_then(Option::as_ref)));
        }
        for (position, (_, log)) in self.events.removals.iter_mut().enumerate() {
            log.copy_from(saved.removals.get(position), Entity::clone);
        }
    }
}
