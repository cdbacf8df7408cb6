//! Runs the observers of an event, or of a moment in the life of a component.

use std::any::TypeId;
use std::mem::take;

use super::failures::Failures;
use super::listeners::Listener;
use super::observer::ObserverFailure;
use super::on::{Subject, Trigger};
use super::{ObserverId, StoredFn, StoredId, StoredSystem, StoredSystems, occupant};
use crate::storage::{ComponentId, Entity, FirstPanic};
use crate::world::{Event, Moment, World};

impl World {
    /// Runs the [observers](Self::add_observer) of an event now, and then applies their commands.
    ///
    /// No [`EventReader`](crate::EventReader) sees it: [`send_event`](Self::send_event) is for those. An
    /// [`EntityEvent`](trait@crate::EntityEvent) whose target is dead reaches only the global observers.
    ///
    /// # Panics
    /// If an observer does, once the others have run. Outside of an app, also if one returns an error.
    #[inline]
    pub fn trigger<E: Event>(&mut self, mut event: E) {
        self.trigger_ref(&mut event);
    }

    /// [`trigger`](Self::trigger), for a caller that wants to see what the observers make of the event.
    ///
    /// # Panics
    /// As `trigger` does.
    #[inline]
    pub fn trigger_ref<E: Event>(&mut self, event: &mut E) {
        let mut panics = FirstPanic::default();
        // SAFETY: they are this world's own.
        StoredSystems::with(self, &mut panics, |systems, world, panics| unsafe {
            systems.trigger(world, event, panics)
        });
        self.finish_operation(panics);
    }
}

/// One triggering, with all that it takes to run an observer.
struct Dispatch<'a> {
    world: &'a mut World,
    slots: &'a mut [Option<StoredSystem>],
    failures: &'a mut Failures,
    panics: &'a mut FirstPanic,
    trigger: Trigger,
}

impl Trigger {
    #[inline]
    fn new() -> Self {
        Self { observer: ObserverId(StoredId(0)), original_target: None, propagates: false }
    }
}

impl StoredSystems {
    /// # Safety
    /// `world` must be the one that these systems were taken from.
    #[inline(always)]
    unsafe fn trigger<E: Event>(&mut self, world: &mut World, event: &mut E, panics: &mut FirstPanic) {
        let Self { slots, listeners, failures, .. } = self;
        let global = listeners.of_event(TypeId::of::<E>());
        let mut dispatch = Dispatch { world, slots, failures, panics, trigger: Trigger::new() };
        let Some(targeting) = E::EVENT_TARGETING else {
            for &listener in global {
                // SAFETY: the slots are the world's own, and the listener hears of `E`.
                unsafe { dispatch.run(listener, event) };
            }
            return;
        };

        let mut target = *(targeting.target)(event);
        dispatch.trigger.original_target = Some(target);
        dispatch.trigger.propagates = targeting.auto_propagates;
        let mut hops_left = targeting.is_acyclic.then_some(usize::MAX);
        loop {
            let mut lists = [global, listeners.of_entity(target)];
            while let Some(listener) = dispatch.next_of(&mut lists, TypeId::of::<E>()) {
                // SAFETY: the slots are the world's own, and `next_of` gives only listeners that hear of `E`.
                unsafe { dispatch.run(listener, event) };
            }

            // Observers cannot change a relation, so the way ahead is fixed.
            let Some(next) = targeting.next.filter(|_| dispatch.trigger.propagates) else { return };
            let next = |entity| next(dispatch.world, entity);
            let hops_left = hops_left.get_or_insert_with(|| hops_to_last(target, next));
            let Some(next) = next(target).filter(|_| *hops_left > 0) else { return };
            (*hops_left, target) = (*hops_left - 1, next);
            *(targeting.target)(event) = target;
        }
    }

    /// # Safety
    /// `world` must be the one that these systems were taken from.
    pub(super) unsafe fn report(
        &mut self,
        world: &mut World,
        moment: Moment,
        mut entity: Entity,
        components: &[ComponentId],
        panics: &mut FirstPanic,
    ) {
        let Self { slots, listeners, failures, .. } = self;
        let mut due = take(&mut listeners.scratch);
        listeners.of_moment(moment, components, &mut due);
        for &own in listeners.of_entity(entity) {
            if own.observer(slots).subject.covers(moment, components) {
                due.push(own);
            }
        }
        if due.len() > 1 {
            due.sort_unstable();
            due.dedup();
        }
        let mut dispatch = Dispatch { world, slots, failures, panics, trigger: Trigger::new() };
        // SAFETY: the slots are the world's own, and an observer of a moment is handed the entity.
        due.iter().for_each(|&listener| unsafe { dispatch.run(listener, &mut entity) });
        due.clear();
        listeners.scratch = due;
    }
}

impl Dispatch<'_> {
    /// Takes whichever was registered first: the next of an event's global listeners, or the next of an entity's own
    /// that hears of that event.
    #[inline(always)]
    fn next_of(&mut self, [global, own]: &mut [&[Listener]; 2], event: TypeId) -> Option<Listener> {
        while let Some(&listener) =
            own.first().filter(|own| global.first().is_none_or(|global| own.order < global.order))
        {
            *own = &own[1..];
            if matches!(listener.observer(self.slots).subject, Subject::Event(id) if id == event) {
                return Some(listener);
            }
        }
        global.split_off_first().copied()
    }

    /// Runs one observer, and makes reactions of its commands. This does not unwind.
    ///
    /// # Safety
    /// - The systems in `slots` must have been registered with `world`.
    /// - `Payload` must be that of the listener's pattern.
    #[inline(always)]
    unsafe fn run<Payload>(&mut self, listener: Listener, payload: &mut Payload) {
        let StoredSystem { id, name, function, runs, .. } = occupant(self.slots, listener.slot);
        let StoredFn::Observer(observer) = function else { unreachable!("only observers listen") };
        if self.failures.has_stopped_observers(self.world) {
            return;
        }
        self.trigger.observer = ObserverId(*id);
        // SAFETY: the observer and its `runs` are this world's, and the payload is of its type.
        let failure = unsafe { observer.function.run((&raw mut *payload).cast(), &mut self.trigger, self.world, runs) };
        if failure.is_some() || runs.queues > 0 {
            follow_up(self.world, self.failures, self.panics, [name, observer.event], runs.queues, failure);
        }
    }
}

/// Sees to the failure and the commands of an observer that has just run. `link` names it and its event.
#[inline(never)]
fn follow_up(
    world: &mut World,
    failures: &mut Failures,
    panics: &mut FirstPanic,
    link: [&'static str; 2],
    queues: usize,
    failure: Option<Box<ObserverFailure>>,
) {
    if let Some(failure) = failure {
        failures.observer_failed(world, link[0], *failure, panics);
    }
    let commands = world.react_with_shared_queues(queues);
    if commands > 0 {
        failures.observer_queued(world, link, commands, panics);
    }
}

/// How many steps from `start` lead to an entity that has not been visited. The way may end in a cycle.
fn hops_to_last(start: Entity, next: impl Fn(Entity) -> Option<Entity>) -> usize {
    let way = || std::iter::successors(Some(start), |&entity| next(entity));
    // Brent's method: a mark is moved up at each power of two, until the way ends or comes back to the mark.
    let mut mark = (0, start);
    for (hops, entity) in way().enumerate().skip(1) {
        if entity == mark.1 {
            let cycle = hops - mark.0;
            return way().zip(way().skip(cycle)).take_while(|(behind, ahead)| behind != ahead).count() + cycle - 1;
        }
        if hops.is_power_of_two() {
            mark = (hops, entity);
        }
    }
    usize::MAX
}
