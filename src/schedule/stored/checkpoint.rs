//! Stored systems as a checkpoint sees them. It can hold their state, but not their functions.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::snapshot::{SavedSystem, SavedSystems};
use super::{StoredFn, StoredSystem, StoredSystems};
use crate::schedule::param::{SavedValue, StatePart, StateVisitor};
use crate::storage::{Entity, Tick};
use crate::world::{World, short_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StoredKind {
    Observer(Option<Entity>),
    Registered,
    Cached,
}

/// One live system that is not of a cosmetic entity.
pub(crate) struct StoredState<'a> {
    slot: usize,
    system: &'a mut StoredSystem,
}

impl StoredState<'_> {
    pub fn name(&self) -> &'static str {
        self.system.name
    }

    pub fn kind(&self) -> StoredKind {
        match self.system.function {
            StoredFn::Observer(_) => StoredKind::Observer(self.system.target()),
            StoredFn::OneShot { is_cached: false, .. } => StoredKind::Registered,
            StoredFn::OneShot { is_cached: true, .. } => StoredKind::Cached,
        }
    }

    /// Whether a tick or a change of state added it, so that a process which has only booted cannot have it.
    pub fn is_from_simulation(&self) -> bool {
        self.system.added_by_simulation && !self.system.is_cached()
    }

    pub fn last_run(&self) -> Tick {
        self.system.runs.last_run
    }

    /// Shows `each` the parts of its parameters' state, in the order of their saved values.
    pub fn inspect(&mut self, mut each: impl FnMut(StatePart<'_>)) {
        self.system.visit_state(&mut StateVisitor::inspecting(&mut each));
    }

    /// The type of each `Local`, and `None` for a cursor.
    pub fn part_types(&mut self) -> Vec<Option<TypeId>> {
        let mut types = Vec::new();
        self.inspect(|part| {
            types.push(if let StatePart::Local { value, .. } = part { Some(value.type_id()) } else { None })
        });
        types
    }

    /// The [name](crate::world::QueueName) of the queue that each cursor is in.
    pub fn queues(&mut self) -> Vec<(bool, String)> {
        let mut queues = Vec::new();
        self.inspect(|part| {
            if let StatePart::Cursor { queue: (of_removals, name), .. } = part {
                queues.push((of_removals, name.to_owned()));
            }
        });
        queues
    }

    /// Puts it in a snapshot. Each value must be of the type that the system shows in its place.
    pub fn keep_in(&mut self, saved: &mut SavedSystems, last_run: Tick, values: Vec<SavedValue>) {
        saved.slots.resize_with(saved.slots.len().max(self.slot + 1), || None);
        let saved = saved.slots[self.slot].insert(SavedSystem::of(self.system));
        (saved.last_run, saved.values) = (last_run, values);
    }

    /// Has a restore of the snapshot end it.
    pub fn end_in(&self, saved: &mut SavedSystems) {
        saved.ended.push(self.system.id);
    }
}

/// The state that a cached system had in the process that wrote a checkpoint. This one may not have run it yet.
pub(crate) struct InheritedState {
    /// Without module paths.
    pub name: String,
    pub last_run: Tick,
    pub part_types: Vec<Option<TypeId>>,
    pub values: Vec<SavedValue>,
    /// See [`StoredState::queues`].
    pub queues: Vec<(bool, String)>,
}

/// The lock only makes it `Sync`.
#[derive(Clone, Default)]
pub(super) struct Inheritance(Option<Arc<Mutex<Vec<InheritedState>>>>);

impl Inheritance {
    fn lock(&self) -> Option<MutexGuard<'_, Vec<InheritedState>>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Has events wait for the readers among them, as they did in the process that had run those.
    pub fn expect_readers(&self, world: &mut World) {
        let Some(all) = self.lock() else { return };
        let queues = all.iter().flat_map(|state| &state.queues);
        queues.for_each(|(of_removals, name)| world.expect_fixed_reader((*of_removals, name)));
    }

    /// Gives a cached system the state that waits for it, and returns whether there was one.
    pub fn pass_on(&self, system: &mut StoredSystem) -> bool {
        let Some(all) = self.lock().filter(|_| system.is_cached()) else { return false };
        let name = short_name(system.name);
        let Some(state) = all.iter().find(|state| state.name == name) else { return false };
        let fits = StoredState { slot: 0, system }.part_types().starts_with(&state.part_types);
        if fits {
            system.set_state(state.last_run, &state.values);
        } else {
            log::warn!("`{name}` starts afresh, because its `Local`s or readers are not those of the checkpoint");
        }
        fits
    }
}

impl SavedSystems {
    pub fn inherit(&mut self, states: Vec<InheritedState>) {
        self.inherited = Inheritance(Some(Arc::new(Mutex::new(states))));
    }
}

impl World {
    /// Shows `work` the systems in order of registration, the states of cached ones that a checkpoint has left, and the
    /// names of those that the program added and the simulation ended.
    pub(crate) fn with_stored_states<R>(
        &mut self,
        work: impl FnOnce(&Self, Vec<StoredState<'_>>, &[InheritedState], Vec<&'static str>) -> R,
    ) -> R {
        StoredSystems::with_or_new(self, |systems, world, _| {
            let slots = systems.slots.iter_mut().enumerate();
            let all = slots.filter_map(|(slot, system)| Some(StoredState { slot, system: system.as_mut()? }));
            let mut states = Vec::from_iter(all.filter(|state| state.system.is_saved()));
            states.sort_unstable_by_key(|state| state.system.order);
            let inherited = systems.inherited.lock();
            work(world, states, inherited.as_deref().map_or(&[], |all| all), systems.ended.iter().copied().collect())
        })
    }
}
