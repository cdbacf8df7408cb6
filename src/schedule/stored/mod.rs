//! Systems that a world stores, and runs outside any schedule: [observers](observer) and [one-shot systems](one_shot).
//!
//! Each has a slot in [`StoredSystems`], and [`listeners`] lists the observers by what they hear of. The whole is taken
//! out of the world while one of them runs. That system has only its parameters, so nothing can miss it meanwhile.

#[cfg(feature = "serde")]
mod checkpoint;
mod commands;
mod direct;
mod dispatch;
mod failures;
mod listeners;
mod observer;
mod on;
mod one_shot;
mod snapshot;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

#[cfg(feature = "serde")]
pub(crate) use checkpoint::{InheritedState, StoredKind, StoredState};
pub use failures::RunSystemError;
pub use observer::{IntoObserver, ObserverId};
pub use on::{Add, Despawn, Discard, EventPattern, Insert, On, Remove};
pub use one_shot::SystemId;
pub(crate) use snapshot::SavedSystems;

use super::param::StateVisitor;
use crate::storage::{ComponentId, Entity, FirstPanic, HashMap, TypeMap};
use crate::unique::unique_number;
use crate::world::{AnyStoredSystems, Moment, World};
use direct::DirectRuns;
use listeners::{Listener, Listeners};
use observer::Observer;
use one_shot::AnyOneShot;

/// Tells a stored system from every other in the process, so that commands can have one from any thread, and a restore
/// never hands one out again. It depends on timing, so the user may only compare it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StoredId(u64);

impl StoredId {
    fn unique() -> Self {
        Self(unique_number())
    }
}

#[derive(Default)]
struct StoredSystems {
    slots: Vec<Option<StoredSystem>>,
    free: Vec<usize>,
    /// The slots of those that are live.
    live: HashMap<StoredId, usize>,
    /// By the type of the function.
    cached: TypeMap<TypeId, StoredId>,
    listeners: Listeners,
    registrations: u64,
    failures: failures::Failures,
    /// The names of those that the program added and the simulation ended, for checkpoints.
    ended: BTreeSet<&'static str>,
    #[cfg(feature = "serde")]
    inherited: checkpoint::Inheritance,
}

struct StoredSystem {
    id: StoredId,
    name: &'static str,
    /// How many were registered before it.
    order: u64,
    function: StoredFn,
    runs: DirectRuns,
    owner: Owner,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only checkpoints ask"))]
    added_by_simulation: bool,
    /// One that has ended keeps its slot for as long as a snapshot could bring it back.
    is_live: bool,
    /// Shared with each snapshot that has it.
    token: Option<Arc<()>>,
}

enum StoredFn {
    Observer(Observer),
    OneShot { function: Box<dyn AnyOneShot>, is_cached: bool },
}

/// Decides what a restore does to a stored system.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// It stays, and its state is put back.
    Program,
    /// It exists only if it did when the snapshot was taken.
    Simulation,
    /// It is left alone, as its entity is.
    CosmeticEntity,
}

impl StoredSystem {
    fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        match &mut self.function {
            StoredFn::Observer(observer) => observer.function.visit_state(visitor),
            StoredFn::OneShot { function, .. } => function.visit_state(visitor),
        }
    }

    fn target(&self) -> Option<Entity> {
        if let StoredFn::Observer(observer) = &self.function { observer.target } else { None }
    }

    fn is_cached(&self) -> bool {
        matches!(self.function, StoredFn::OneShot { is_cached: true, .. })
    }

    fn is_in_a_snapshot(&self) -> bool {
        self.token.as_ref().is_some_and(|token| Arc::strong_count(token) > 1)
    }
}

impl StoredSystems {
    /// Lends out those of a world, if it has any. `work` must not replace the world. Returns `None` if it panics.
    #[inline(always)]
    fn with<R>(
        world: &mut World,
        panics: &mut FirstPanic,
        work: impl FnOnce(&mut Self, &mut World, &mut FirstPanic) -> R,
    ) -> Option<R> {
        let mut erased = world.take_stored_systems()?;
        debug_assert!((&*erased as &dyn Any).is::<Mutex<Self>>());
        // SAFETY: a world is given no other type to hold. A checked cast would add an indirect call to each trigger.
        let this = unlocked(unsafe { &mut *(&raw mut *erased).cast::<Mutex<Self>>() });
        let result = catch(|| work(this, world, panics));
        // SAFETY: they came from this world. No caller replaces it, or gives the user's code a `&mut World` to do so,
        // and `add` requires that a new system was registered with it.
        unsafe { world.put_stored_systems(erased) };
        result.map_err(|payload| panics.catch(|| std::panic::resume_unwind(payload))).ok()
    }

    /// The same for a world that may have none yet. It passes on a panic.
    fn with_or_new<R>(world: &mut World, work: impl FnOnce(&mut Self, &mut World, &mut FirstPanic) -> R) -> R {
        let erased = world.take_stored_systems().unwrap_or_else(|| Box::new(Mutex::<Self>::default()));
        // SAFETY: they have just been taken from this world, or else are of the right type and hold no system.
        unsafe { world.put_stored_systems(erased) };
        let mut panics = FirstPanic::default();
        let result = Self::with(world, &mut panics, work);
        panics.resume();
        result.expect("a panic has been resumed")
    }

    /// # Safety
    /// `runs` must have come from registering the function with `world`, whose systems these must be.
    unsafe fn add(
        &mut self,
        world: &mut World,
        id: StoredId,
        name: &'static str,
        function: StoredFn,
        runs: DirectRuns,
    ) {
        let (order, added_by_simulation) = (self.registrations, world.is_simulating());
        let mut system = StoredSystem {
            id,
            name,
            order,
            function,
            runs,
            owner: Owner::Program,
            added_by_simulation,
            is_live: false,
            token: None,
        };
        system.owner = match system.target() {
            Some(entity) if entity.is_cosmetic() => Owner::CosmeticEntity,
            Some(_) => Owner::Simulation,
            // A cached one is registered by whichever run comes first, so playing a tick again adds no second.
            None if added_by_simulation && !system.is_cached() => Owner::Simulation,
            None => Owner::Program,
        };
        self.registrations += 1;
        let slot = self.free.pop().unwrap_or(self.slots.len());
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.slots[slot] = Some(system);
        self.set_live(world, slot, true);
    }

    /// Returns whether it was live.
    fn remove(world: &mut World, id: StoredId) -> bool {
        let mut panics = FirstPanic::default();
        let removed = Self::with(world, &mut panics, |this, world, panics| {
            let slot = *this.live.get(&id)?;
            if world.is_simulating() {
                this.hand_to_simulation(slot);
            }
            this.end(world, slot, panics);
            Some(())
        });
        panics.resume();
        removed.flatten().is_some()
    }

    /// Lets restores decide from now on whether the system exists.
    fn hand_to_simulation(&mut self, slot: usize) {
        let system = occupant(&mut self.slots, slot);
        if system.owner == Owner::Program {
            system.owner = Owner::Simulation;
            self.ended.insert(system.name);
        }
    }

    fn end(&mut self, world: &mut World, slot: usize, panics: &mut FirstPanic) {
        self.set_live(world, slot, false);
        self.free_if_unwanted(slot, panics);
    }

    fn set_live(&mut self, world: &mut World, slot: usize, is_live: bool) {
        let system = occupant(&mut self.slots, slot);
        if std::mem::replace(&mut system.is_live, is_live) == is_live {
            return;
        }
        _ = if is_live { self.live.insert(system.id, slot) } else { self.live.remove(&system.id) };
        if let StoredFn::Observer(observer) = &system.function {
            self.listeners.set(world, observer, Listener { order: system.order, slot }, is_live);
        }
    }

    fn free_if_unwanted(&mut self, slot: usize, panics: &mut FirstPanic) {
        let may_return = |system: &StoredSystem| system.owner == Owner::Simulation && system.is_in_a_snapshot();
        if let Some(system) = self.slots[slot].take_if(|system| !system.is_live && !may_return(system)) {
            self.free.push(slot);
            panics.catch(|| drop(system));
        }
    }
}

impl Drop for StoredSystems {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.slots.drain(..).for_each(|system| panics.catch(|| drop(system)));
        panics.resume_unless_unwinding();
    }
}

// The lock only makes them `Sync`, which a `Local` need not be.
impl AnyStoredSystems for Mutex<StoredSystems> {
    unsafe fn report(
        &mut self,
        world: &mut World,
        moment: Moment,
        entity: Entity,
        components: &[ComponentId],
        panics: &mut FirstPanic,
    ) {
        // SAFETY: `world` is the one that these systems were taken from.
        unsafe { unlocked(self).report(world, moment, entity, components, panics) };
    }

    fn end_observers_of(&mut self, world: &mut World, entity: Entity, panics: &mut FirstPanic) {
        let this = unlocked(self);
        while let Some(&Listener { slot, .. }) = this.listeners.of_entity(entity).first() {
            this.end(world, slot, panics);
        }
    }

    fn observes_edits_of(&mut self, entity: Entity) -> bool {
        let StoredSystems { listeners, slots, .. } = unlocked(self);
        listeners.of_entity(entity).iter().any(|listener| listener.observer(slots).subject.is_an_edit())
    }
}

#[inline]
fn occupant(slots: &mut [Option<StoredSystem>], slot: usize) -> &mut StoredSystem {
    slots[slot].as_mut().expect("only slots in use are listed")
}

#[inline]
fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

#[inline(always)]
fn catch<R>(user_code: impl FnOnce() -> R) -> std::thread::Result<R> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(user_code))
}
