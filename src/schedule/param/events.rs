//! Parameters that send and receive events.

use std::any::type_name;
use std::marker::PhantomData;
use std::mem::{replace, take};

use super::{Registrar, Res, ResMut, StateVisitor, SystemParam};
use crate::query::{SealedSink, Sink, SinkParts};
use crate::storage::{Entity, fail_system};
use crate::tasks::{ForkMut, Forks};
use crate::world::{Component, Event, EventQueue, Pace, ResourceId, World, WorldCell};

/// Receives the [`Event`]s of one type.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Score(u32);
/// #[derive(Event)]
/// struct Scored(u32);
///
/// fn tally(mut goals: EventReader<Scored>, mut score: ResMut<Score>) {
///     score.0 += goals.read().map(|goal| goal.0).sum::<u32>();
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Score(0)).add_systems(FixedUpdate, tally).tick();
/// app.world_mut().send_event(Scored(3));
/// app.tick();
/// app.tick(); // A reader sees each event once.
/// assert_eq!(app.world().resource::<Score>().0, 3);
/// ```
pub struct EventReader<'w, E: Event>(EventCursor<'w, E>);

opaque_debug!(EventReader<'_, E> where E: Event);

impl<'w, E: Event> EventReader<'w, E> {
    /// The events that this reader has not seen, oldest first. All of them now count as seen.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &'w E> + use<'w, E> {
        self.0.read()
    }

    /// Whether there is nothing to read.
    pub fn is_empty(&self) -> bool {
        self.0.queue.unread(*self.0.seen, self.0.pace).len() == 0
    }
}

// SAFETY: it declares and does what `Res` does.
unsafe impl<E: Event> SystemParam for EventReader<'_, E> {
    type Item<'w> = EventReader<'w, E>;
    type State = (ResourceId, u64);

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        registrar.world.event_queue::<E>().add_reader(registrar.pace);
        (registrar.declare_resource::<Self, EventQueue<E>>(false), 0)
    }

    fn visit_state((_, seen): &mut Self::State, visitor: &mut StateVisitor<'_>) {
        if !E::SNAPSHOT_INFO.transient {
            visitor.visit_cursor(seen, (false, type_name::<E>()), World::events_seen::<E>);
        }
    }

    #[inline]
    unsafe fn fetch<'w>((id, seen): &'w mut Self::State, cell: WorldCell<'w>) -> EventReader<'w, E> {
        // SAFETY: `register` got the id from this world and declared a read of the queue, as `Res` would have, so
        // nothing writes it during `'w`.
        let queue = unsafe { Res::<EventQueue<E>>::fetch(id, cell) }.value;
        EventReader(EventCursor { queue, seen, pace: cell.pace() })
    }
}

/// Sends [`Event`]s of one type. Two systems that send the same type do not run at the same time.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// #[derive(Event)]
/// struct Died(Entity);
///
/// fn find_dead(everyone: Query<(Entity, &Health)>, mut deaths: EventWriter<Died>) {
///     for (entity, health) in &everyone {
///         if health.0 == 0 {
///             deaths.send(Died(entity));
///         }
///     }
/// }
///
/// fn bury(mut deaths: EventReader<Died>, mut commands: Commands) {
///     deaths.read().for_each(|death| commands.despawn(death.0));
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn_batch([Health(0), Health(7)]);
/// app.add_systems(FixedUpdate, (find_dead, bury)).tick();
/// assert_eq!(app.world().len(), 1);
/// ```
pub struct EventWriter<'w, E: Event>(ResMut<'w, EventQueue<E>>);

opaque_debug!(EventWriter<'_, E> where E: Event);

impl<E: Event> EventWriter<'_, E> {
    /// Sends an event. Readers later in the same tick or frame see it at once.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.send(event);
    }
}

// SAFETY: it declares and does what `ResMut` does.
unsafe impl<E: Event> SystemParam for EventWriter<'_, E> {
    type Item<'w> = EventWriter<'w, E>;
    type State = ResourceId;

    fn register(registrar: &mut Registrar<'_>) -> ResourceId {
        registrar.world.event_queue::<E>();
        registrar.declare_resource::<Self, EventQueue<E>>(true)
    }

    #[inline]
    unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> EventWriter<'w, E> {
        // SAFETY: `register` got the id from this world and declared a write of the queue, as `ResMut` would have, so
        // nothing else uses it during `'w`.
        EventWriter(unsafe { ResMut::fetch(id, cell) })
    }
}

/// What [`EventWriter`] becomes inside [`Query::par_for_each_with`](crate::Query::par_for_each_with), and in a
/// [row system](crate::RowParam).
pub struct BlockEvents<'w, E>(pub(in crate::schedule) ForkMut<'w, Vec<E>>);

opaque_debug!(BlockEvents<'_, E> where E);

impl<E: Event> BlockEvents<'_, E> {
    /// Sends an event. Those of all blocks arrive in row order.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }
}

impl<E: Event> SealedSink for &mut EventWriter<'_, E> {}

impl<E: Event> Sink for &mut EventWriter<'_, E> {
    type Parts = Forks<Vec<E>>;

    fn fork(&mut self, tasks: usize, _: usize) -> Self::Parts {
        take(&mut self.0.forks).grown_to(tasks)
    }

    fn merge(&mut self, mut parts: Self::Parts) {
        parts.iter_mut().flat_map(|part| part.drain(..)).for_each(|event| self.send(event));
        self.0.forks = parts;
    }
}

impl<E: Event> SinkParts for Forks<Vec<E>> {
    type Part<'a> = BlockEvents<'a, E>;

    fn part(&self, task: usize, _: usize) -> BlockEvents<'_, E> {
        BlockEvents(ForkMut::Locked(self.lock(task)))
    }
}

/// Lists the entities that have lost a `T`, by removal or by despawn, for as long as an [`Event`] lasts.
///
/// Removals are logged only for components that some system watches, from the first step on.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Shield;
/// # #[derive(Resource)] struct Exposed(Vec<Entity>);
/// fn report(mut lost: RemovedComponents<Shield>, mut exposed: ResMut<Exposed>) {
///     exposed.0.extend(lost.read());
/// }
///
/// let mut app = App::new();
/// let knight = app.world_mut().spawn(Shield);
/// app.insert_resource(Exposed(Vec::new())).add_systems(FixedUpdate, report).tick();
/// app.world_mut().remove::<Shield>(knight)?;
/// app.tick();
/// assert_eq!(app.world().resource::<Exposed>().0, [knight]);
/// # Ok::<(), EntityError>(())
/// ```
pub struct RemovedComponents<'w, T: Component>(EventCursor<'w, Entity>, PhantomData<T>);

opaque_debug!(RemovedComponents<'_, T> where T: Component);

impl<'w, T: Component> RemovedComponents<'w, T> {
    /// The removals that this reader has not seen, oldest first. All of them now count as seen.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = Entity> + use<'w, T> {
        self.0.read().copied()
    }

    /// [`read`](Self::read), for only the simulation's entities. Use it in a fixed stage, whose result must not depend
    /// on [cosmetic](crate::Cosmetic) ones.
    pub fn read_without_cosmetic(&mut self) -> impl Iterator<Item = Entity> + use<'w, T> {
        self.read().filter(|entity| !entity.is_cosmetic())
    }
}

// SAFETY: it reads only a log of removals, which changes only with the world's structure, and so not during `'w`.
unsafe impl<T: Component> SystemParam for RemovedComponents<'_, T> {
    type Item<'w> = RemovedComponents<'w, T>;
    type State = (usize, u64);

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        // The log would be empty now, but not when the tick is played again.
        if registrar.world.simulation_is_storing_a_system() && !registrar.world.logs_removals::<T>() {
            fail_system(format!(
                "the removals of `{}` are not being logged, and a tick or a change of state cannot start that: \
                 register a system that reads them while the app is set up, or observe `Remove`",
                type_name::<T>()
            ));
        }
        (registrar.world.watch_removals::<T>(registrar.pace), 0)
    }

    fn visit_state((_, seen): &mut Self::State, visitor: &mut StateVisitor<'_>) {
        visitor.visit_cursor(seen, (true, type_name::<T>()), World::removals_seen::<T>);
    }

    #[inline]
    unsafe fn fetch<'w>((log, seen): &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
        RemovedComponents(EventCursor { queue: cell.removals(*log), seen, pace: cell.pace() }, PhantomData)
    }
}

/// One reader's position in a queue.
struct EventCursor<'w, E> {
    queue: &'w EventQueue<E>,
    seen: &'w mut u64,
    pace: Pace,
}

impl<'w, E> EventCursor<'w, E> {
    fn read(&mut self) -> impl ExactSizeIterator<Item = &'w E> + use<'w, E> {
        self.queue.unread(replace(self.seen, self.queue.end()), self.pace)
    }
}
