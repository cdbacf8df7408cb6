//! Stored systems in snapshots: which of them there were, when each last ran, its `Local`s and the events it has read.
//!
//! The functions stay with the world. A snapshot holds a token of each, which keeps it in its slot after it has ended.

use std::sync::Arc;

use super::{Owner, StoredId, StoredSystem, StoredSystems, occupant};
use crate::schedule::param::{SavedValue, StateVisitor};
use crate::storage::{FirstPanic, Tick};
use crate::world::World;

#[derive(Default)]
pub(crate) struct SavedSystems {
    pub(super) slots: Vec<Option<SavedSystem>>,
    /// Those that this program has added, but that the simulation of a checkpoint had ended.
    pub(super) ended: Vec<StoredId>,
    #[cfg(feature = "serde")]
    pub(super) inherited: super::checkpoint::Inheritance,
}

pub(super) struct SavedSystem {
    id: StoredId,
    _token: Arc<()>,
    pub last_run: Tick,
    pub values: Vec<SavedValue>,
}

impl SavedSystem {
    pub fn of(system: &mut StoredSystem) -> Self {
        let token = Arc::clone(system.token.get_or_insert_default());
        Self { id: system.id, _token: token, last_run: Tick::NEVER, values: Vec::new() }
    }
}

impl StoredSystem {
    /// Whether it belongs in a snapshot that is taken now.
    pub(super) fn is_saved(&self) -> bool {
        self.is_live && self.owner != Owner::CosmeticEntity
    }

    pub(super) fn set_state(&mut self, last_run: Tick, values: &[SavedValue]) {
        self.runs.last_run = last_run;
        self.visit_state(&mut StateVisitor::restoring(values));
    }
}

impl StoredSystems {
    /// Makes a system as it is before its first run.
    pub(super) fn start_afresh(&mut self, slot: usize) {
        let system = occupant(&mut self.slots, slot);
        #[cfg(feature = "serde")]
        if self.inherited.pass_on(system) {
            return;
        }
        system.set_state(Tick::NEVER, &[]);
    }

    fn save(&mut self, saved: &mut SavedSystems, panics: &mut FirstPanic) {
        saved.slots.resize_with(self.slots.len(), || None);
        #[cfg(feature = "serde")]
        saved.inherited.clone_from(&self.inherited);
        for (slot, saved) in saved.slots.iter_mut().enumerate() {
            let system = self.slots[slot].as_mut().filter(|system| system.is_saved());
            saved.take_if(|saved| system.as_ref().is_none_or(|system| system.id != saved.id));
            if let Some(system) = system {
                let saved = saved.get_or_insert_with(|| SavedSystem::of(system));
                saved.last_run = system.runs.last_run;
                system.visit_state(&mut StateVisitor::saving(&mut saved.values));
            }
            self.free_if_unwanted(slot, panics);
        }
    }

    fn restore(&mut self, world: &mut World, saved: &SavedSystems, panics: &mut FirstPanic) {
        #[cfg(feature = "serde")]
        {
            self.inherited.clone_from(&saved.inherited);
            self.inherited.expect_readers(world);
        }
        for slot in saved.ended.iter().filter_map(|id| self.live.get(id).copied()).collect::<Vec<_>>() {
            self.hand_to_simulation(slot);
        }
        for slot in 0..self.slots.len() {
            let Some(system) = &mut self.slots[slot] else { continue };
            let saved = saved.slots.get(slot).and_then(Option::as_ref).filter(|saved| saved.id == system.id);
            match (saved, system.owner) {
                (Some(saved), _) => {
                    panics.catch(|| system.set_state(saved.last_run, &saved.values));
                    self.set_live(world, slot, true);
                }
                (None, Owner::Program) => panics.catch(|| self.start_afresh(slot)),
                (None, Owner::Simulation) => self.end(world, slot, panics),
                (None, Owner::CosmeticEntity) => {}
            }
        }
    }
}

impl World {
    /// Overwrites `saved`, and reuses its memory.
    pub(crate) fn save_stored_systems(&mut self, saved: &mut SavedSystems) {
        let mut panics = FirstPanic::default();
        if StoredSystems::with(self, &mut panics, |systems, _, panics| systems.save(saved, panics)).is_none() {
            *saved = SavedSystems::default();
        }
        panics.resume();
    }

    /// The entities must have been restored already.
    pub(crate) fn restore_stored_systems(&mut self, saved: &SavedSystems, panics: &mut FirstPanic) {
        StoredSystems::with(self, panics, |systems, world, panics| systems.restore(world, saved, panics));
    }
}
