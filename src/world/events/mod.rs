//! Events: messages between systems, and the logs of removed components.
//!
//! Each type has an [`EventQueue`], which is stored as a resource so that systems claim it as they do any other.

#[cfg(feature = "serde")]
mod export;
mod rollback;
mod target;

use std::collections::VecDeque;

#[cfg(feature = "serde")]
pub use export::{PendingEvents, UnsavedEvents};
pub use rollback::SavedEvents;
pub use target::{EntityEvent, EventTargeting};

use super::{Component, Hook, Resource, SnapshotInfo, World};
use crate::storage::{ComponentId, Entity};
use crate::tasks::Forks;

/// A message that systems send with an [`EventWriter`](crate::EventWriter) and receive with an
/// [`EventReader`](crate::EventReader). Derive it.
///
/// Events arrive in system order, and each reader sees each event once. A reader in a fixed stage
/// can see an event until the end of the first tick that starts after it was sent, however many
/// frames that takes. Any other reader has until the end of the first frame whose per-frame stages
/// start after it. So only a reader that a run condition holds back can miss events.
///
/// An event can also be [triggered](World::trigger), which runs its observers at once and reaches no reader.
///
/// Pending events are part of a snapshot, unless the type has `#[event(transient)]`.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Event)]
/// struct Scored(u32);
///
/// #[derive(Resource, Default)]
/// struct Total(u32);
///
/// fn play(mut goals: EventWriter<Scored>) {
///     goals.send(Scored(2));
/// }
///
/// fn tally(mut goals: EventReader<Scored>, mut total: ResMut<Total>) {
///     total.0 += goals.read().map(|goal| goal.0).sum::<u32>();
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Total(0)).add_event::<Scored>();
/// app.add_systems(FixedUpdate, play).add_systems(Update, tally);
/// app.step(std::time::Duration::from_millis(50));
/// assert_eq!(app.world().resource::<Total>().0, 6);
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not an event", note = "add `#[derive(Event)]` to `{Self}`")]
pub trait Event: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const SNAPSHOT_INFO: SnapshotInfo<Self>;

    #[doc(hidden)]
    const EVENT_TARGETING: Option<EventTargeting<Self>> = None;
}

/// Whether a queue is a log of removals, and the full name of its event or component.
pub type QueueName<'a> = (bool, &'a str);

/// How often a stage runs. [`App::on_pass`](crate::App::on_pass) tells it to its hooks.
///
/// Every pass is a tick or a frame, so there will be no other variant.
///
/// ```
/// # use stoa::{App, Pace};
/// App::new().on_pass(|_, pace| assert_eq!(pace, Pace::Fixed)).tick();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Once for each tick, as [`FixedUpdate`](crate::FixedUpdate) does.
    Fixed,
    /// Once for each frame, as [`Update`](crate::Update) does.
    Frame,
}

/// The events of one type, numbered from the first ever sent.
pub struct EventQueue<E> {
    events: VecDeque<E>,
    /// The number of the oldest one still stored.
    oldest: u64,
    /// What readers of each pace can see. Neither depends on how often the other advances.
    windows: [ReadWindow; 2],
    has_fixed_reader: bool,
    /// Where the tasks of a parallel loop put their events until they are merged.
    pub forks: Forks<Vec<E>>,
}

#[derive(Clone, Copy, Default)]
struct ReadWindow {
    /// The first event sent since the previous pass began.
    start: u64,
    /// The first event sent since the current pass began.
    next_start: u64,
}

impl<E: Event> Resource for EventQueue<E> {
    // Snapshots take it as a queue, which a restore never removes.
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::TRANSIENT;
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self {
            events: VecDeque::new(),
            oldest: 0,
            windows: Default::default(),
            has_fixed_reader: false,
            forks: Forks::default(),
        }
    }
}

impl<E> EventQueue<E> {
    #[inline]
    pub fn send(&mut self, event: E) {
        self.events.push_back(event);
    }

    pub fn add_reader(&mut self, pace: Pace) {
        self.has_fixed_reader |= pace == Pace::Fixed;
    }

    /// The events that a reader has not seen, if it has seen those numbered below `cursor`.
    pub fn unread(&self, cursor: u64, pace: Pace) -> impl ExactSizeIterator<Item = &E> {
        let first = cursor.max(self.windows[pace as usize].start).clamp(self.oldest, self.end());
        self.events.range((first - self.oldest) as usize..)
    }

    /// The number that the next event will get.
    pub fn end(&self) -> u64 {
        self.oldest + self.events.len() as u64
    }

    #[cfg(feature = "serde")]
    fn hide_from_fixed_readers(&mut self) {
        self.windows[Pace::Fixed as usize] = ReadWindow { start: self.end(), next_start: self.end() };
    }

    /// How many of the pending events that are `kept` come before the one with this number.
    fn count_before(&self, number: u64, kept: impl Fn(&E) -> bool) -> usize {
        let before = number.clamp(self.oldest, self.end()) - self.oldest;
        self.events.iter().take(before as usize).filter(|event| kept(event)).count()
    }

    fn begin_pass(&mut self, pace: Pace) {
        self.windows[pace as usize] =
            ReadWindow { start: self.windows[pace as usize].next_start, next_start: self.end() };
        let [fixed, frame] = self.windows.map(|window| window.start);
        let needed = if self.has_fixed_reader { fixed.min(frame) } else { frame };
        while self.oldest < needed {
            self.oldest += 1;
            self.events.pop_front();
        }
    }
}

#[derive(Default)]
pub struct Events {
    /// For each event type, a function that begins a pass on its queue.
    queues: Vec<fn(&mut World, Pace)>,
    saved_queues: Vec<rollback::QueueMethods>,
    /// Only components that some system watches are logged.
    removals: Vec<(ComponentId, EventQueue<Entity>)>,
}

impl Events {
    /// Adds the entity to each log, as many times as `removals` says for its component.
    #[inline]
    pub fn log_removals(&mut self, entity: Entity, removals: impl Fn(ComponentId) -> usize) {
        for (component, log) in &mut self.removals {
            (0..removals(*component)).for_each(|_| log.send(entity));
        }
    }

    /// Starts to log the removals of a component, and returns which log that is.
    pub fn watch_removals(&mut self, component: ComponentId, pace: Pace) -> usize {
        let position = self.removals.iter().position(|(id, _)| *id == component).unwrap_or_else(|| {
            self.removals.push((component, EventQueue::default()));
            self.removals.len() - 1
        });
        self.removals[position].1.add_reader(pace);
        position
    }

    pub fn removals(&self, log: usize) -> &EventQueue<Entity> {
        &self.removals[log].1
    }

    pub fn shrink_to_fit(&mut self) {
        self.removals.iter_mut().for_each(|(_, log)| log.events.shrink_to_fit());
    }
}

impl World {
    /// Sends an event from outside of a system.
    pub fn send_event<E: Event>(&mut self, event: E) {
        self.event_queue().send(event);
    }

    pub(crate) fn event_queue<E: Event>(&mut self) -> &mut EventQueue<E> {
        if self.get_resource::<EventQueue<E>>().is_none() {
            self.events.queues.push(|world, pace| world.resource_mut::<EventQueue<E>>().begin_pass(pace));
            self.events.saved_queues.extend(rollback::QueueMethods::of::<E>());
        }
        self.init_resource()
    }

    /// Starts to log the removals of `T` for a reader of this pace, and returns which log that is.
    pub(crate) fn watch_removals<T: Component>(&mut self, pace: Pace) -> usize {
        let component = self.components.register::<T>();
        self.watch(component);
        self.events.watch_removals(component, pace)
    }

    pub(crate) fn logs_removals<T: Component>(&self) -> bool {
        self.events.removals.iter().any(|(component, _)| Some(*component) == self.components.id::<T>())
    }

    /// How many of the pending events a reader has seen, if it has seen those numbered below `cursor`.
    pub(crate) fn events_seen<E: Event>(&self, cursor: u64) -> usize {
        self.resource::<EventQueue<E>>().count_before(cursor, |_| true)
    }

    /// The same for the pending removals from simulation entities.
    pub(crate) fn removals_seen<T: Component>(&self, cursor: u64) -> usize {
        let log = self.events.removals.iter().find(|(component, _)| Some(*component) == self.components.id::<T>());
        log.map_or(0, |(_, log)| log.count_before(cursor, is_simulated))
    }

    /// Starts a tick, or the per-frame part of a frame, and drops the events that nobody can read any more.
    pub(crate) fn begin_pass(&mut self, pace: Pace) {
        self.pace = pace;
        self.tables.unlist_empty();
        for position in 0..self.events.queues.len() {
            self.events.queues[position](self, pace);
        }
        self.events.removals.iter_mut().for_each(|(_, log)| log.begin_pass(pace));
    }

    /// Sees to it that the next frame's readers get none of the events so far.
    pub(crate) fn hide_events_from_frames(&mut self) {
        let pace = self.pace;
        self.begin_pass(Pace::Frame);
        self.pace = pace;
    }
}

impl Hook<'_> {
    /// See [`World::send_event`].
    pub fn send_event<E: Event>(&mut self, event: E) {
        self.world.send_event(event);
    }
}

fn is_simulated(entity: &Entity) -> bool {
    !entity.is_cosmetic()
}
