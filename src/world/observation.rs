//! What the world knows of its observers and one-shot systems: who listens to which component, and little else.
//!
//! The systems themselves belong to `schedule`, so the world holds them with their type erased.

use std::any::Any;
use std::mem::{replace, take};

use super::busy::{BusyFlag, BusyGuard};
use super::component::Observed;
use super::{Bundle, World, bundle};
use crate::storage::{ComponentId, Entity, FirstPanic, Tick};

/// A moment in the life of a component on an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Add,
    Insert,
    Discard,
    Remove,
    Despawn,
}

/// The observers and one-shot systems of one world.
pub trait AnyStoredSystems: Any + Send + Sync {
    /// Runs the observers of any of these components. They add, move and remove no rows.
    ///
    /// # Safety
    /// `world` must be the one that these systems were taken from.
    unsafe fn report(
        &mut self,
        world: &mut World,
        moment: Moment,
        entity: Entity,
        components: &[ComponentId],
        panics: &mut FirstPanic,
    );

    fn end_observers_of(&mut self, world: &mut World, entity: Entity, panics: &mut FirstPanic);

    /// Whether the entity has an observer of its own that hears of an edit.
    fn observes_edits_of(&mut self, entity: Entity) -> bool;
}

#[derive(Default)]
pub struct Observation {
    /// `None` until there is one, and while they are at work.
    systems: Option<Box<dyn AnyStoredSystems>>,
    /// By component id, how many global observers and how many of single entities hear of its edits.
    counts: Vec<[usize; 2]>,
    /// The sum of those, and its share for each moment.
    of_edits: usize,
    of_moments: [usize; 4],
    /// How many observers hear of despawns, or end with one.
    of_despawns: usize,
    /// The observed components that the edit under way replaces.
    replaced: Vec<ComponentId>,
    scratch: Vec<ComponentId>,
    muted: BusyFlag,
    simulating: BusyFlag,
    in_app: BusyFlag,
}

impl Observation {
    #[inline]
    pub fn hears_edits(&self) -> bool {
        self.of_edits > 0
    }

    #[inline]
    pub fn hears_despawns(&self) -> bool {
        self.of_despawns > 0
    }

    pub fn observes_edits_of(&mut self, entity: Entity) -> bool {
        self.systems.as_mut().is_some_and(|systems| systems.observes_edits_of(entity))
    }
}

impl World {
    #[inline]
    pub(crate) fn take_stored_systems(&mut self) -> Option<Box<dyn AnyStoredSystems>> {
        self.observation.systems.take()
    }

    /// # Safety
    /// - It must be of the one type that `schedule` has for this.
    /// - Each of the systems must have been registered with this world.
    #[inline]
    pub(crate) unsafe fn put_stored_systems(&mut self, systems: Box<dyn AnyStoredSystems>) {
        // There is none to drop, and the compiler need not look.
        std::mem::forget(self.observation.systems.replace(systems));
    }

    /// Registers the components of `B`, and returns their ids without repeats.
    pub(crate) fn observable_components<B: Bundle>(&mut self) -> Vec<ComponentId> {
        let mut ids = Vec::new();
        bundle::register::<B>(&mut self.components, |id| ids.extend((!ids.contains(&id)).then_some(id)));
        ids
    }

    /// Notes that an observer of a component's edits has come or gone.
    ///
    /// The flag follows the observers exactly. It decides which commands are merged, and so the order of rows, which
    /// must be the same when a tick is played again.
    pub(crate) fn count_edit_observer(
        &mut self,
        moment: Moment,
        component: ComponentId,
        of_one_entity: bool,
        change: isize,
    ) {
        let (Observation { counts, of_edits, of_moments, .. }, index) = (&mut self.observation, component.0 as usize);
        counts.resize(counts.len().max(index + 1), [0; 2]);
        for count in [&mut counts[index][usize::from(of_one_entity)], of_edits, &mut of_moments[moment as usize]] {
            *count = count.strict_add_signed(change);
        }
        let observed = match counts[index] {
            [0, 0] => Observed::Nowhere,
            [0, _] => Observed::OnSomeEntities,
            _ => Observed::Everywhere,
        };
        if replace(self.components.observed_mut(component), observed) != observed {
            self.watch(component);
            self.table_edges = Default::default();
        }
    }

    /// Notes that an observer which hears of despawns, or ends with one, has come or gone.
    pub(crate) fn count_despawn_observer(&mut self, change: isize) {
        self.observation.of_despawns = self.observation.of_despawns.strict_add_signed(change);
    }

    #[cfg(feature = "serde")]
    pub(crate) fn has_edit_observers(&self) -> bool {
        self.observation.hears_edits()
    }

    /// Until the guard is dropped, no observer hears of components that come or go.
    pub(crate) fn mute_observers(&self) -> BusyGuard {
        self.observation.muted.hold()
    }

    /// Until the guard is dropped, what happens is the work of the simulation, which a rollback does again.
    pub(crate) fn start_simulating(&self) -> BusyGuard {
        self.observation.simulating.hold()
    }

    pub(crate) fn is_simulating(&self) -> bool {
        self.observation.simulating.is_held()
    }

    /// Until the guard is dropped, an app collects the errors of observers and one-shot systems.
    pub(crate) fn join_app(&self) -> BusyGuard {
        self.observation.in_app.hold()
    }

    pub(crate) fn is_in_app(&self) -> bool {
        self.observation.in_app.is_held()
    }

    /// Runs an exclusive system that last ran at `since`, perhaps inside another. `system` must not unwind.
    pub(crate) fn run_nested_exclusive<R>(&mut self, since: Tick, system: impl FnOnce(&mut Self) -> R) -> R {
        let (id, outer) = (self.id, (self.exclusive.since, self.exclusive.counts.take()));
        let (output, _) = self.run_exclusive(since, false, system);
        if self.id == id {
            (self.exclusive.since, self.exclusive.counts) = outer;
        }
        output
    }

    /// Tells observers of the components that an entity has just been given.
    #[inline(never)]
    pub(in crate::world) fn observe_arrivals(
        &mut self,
        entity: Entity,
        arrived: &[ComponentId],
        panics: &mut FirstPanic,
    ) {
        let mut components = take(&mut self.observation.scratch);
        let is_new = |id: &ComponentId| !self.observation.replaced.contains(id);
        components.extend(arrived.iter().copied().filter(|id| self.is_observed(*id) && is_new(id)));
        self.report_to_observers(Moment::Add, entity, &components, panics);
        components.append(&mut self.observation.replaced);
        self.report_to_observers(Moment::Insert, entity, &components, panics);
        components.clear();
        self.observation.scratch = components;
    }

    /// Tells observers of the values that are about to leave an entity, which `list` adds to a list.
    ///
    /// Those that are not `removed` are being replaced, and [`observe_arrivals`](Self::observe_arrivals) must follow.
    #[inline(never)]
    pub(in crate::world) fn observe_departure(
        &mut self,
        entity: Entity,
        despawns: bool,
        list: impl FnOnce(&Self, &mut Vec<ComponentId>),
        removed: impl Fn(ComponentId) -> bool,
        panics: &mut FirstPanic,
    ) {
        let mut components = take(&mut self.observation.scratch);
        list(self, &mut components);
        if despawns {
            self.report_to_observers(Moment::Despawn, entity, &components, panics);
        }
        components.retain(|&id| self.is_observed(id));
        self.report_to_observers(Moment::Discard, entity, &components, panics);
        self.observation.replaced.extend(components.extract_if(.., |id| !removed(*id)));
        self.report_to_observers(Moment::Remove, entity, &components, panics);
        components.clear();
        self.observation.scratch = components;

        if despawns && let Some(mut systems) = self.observation.systems.take() {
            systems.end_observers_of(self, entity, panics);
            self.observation.systems = Some(systems);
        }
    }

    fn is_observed(&self, component: ComponentId) -> bool {
        self.components[component].hooks.observed != Observed::Nowhere
    }

    #[inline]
    fn report_to_observers(&mut self, moment: Moment, entity: Entity, ids: &[ComponentId], panics: &mut FirstPanic) {
        let is_heard = match moment {
            Moment::Despawn => self.observation.hears_despawns(),
            _ => !ids.is_empty() && self.observation.of_moments[moment as usize] > 0,
        };
        if is_heard
            && !self.observation.muted.is_held()
            && let Some(mut systems) = self.observation.systems.take()
        {
            // SAFETY: they have just been taken from this world.
            unsafe { systems.report(self, moment, entity, ids, panics) };
            self.observation.systems = Some(systems);
        }
    }
}
