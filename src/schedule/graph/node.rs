//! One system or run condition of a schedule.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::schedule::StageLabel;
use crate::schedule::param::SystemAccess;
use crate::schedule::system::{System, SystemInstance, SystemStats};
use crate::world::{Pace, World};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    System,
    Condition,
    /// It does nothing but stand between two large groups, so that ordering them takes no edge for each pair.
    Dummy,
}

/// A system with what any thread may read of it while it runs.
pub struct Node {
    pub name: &'static str,
    pub stage: StageLabel,
    pub kind: NodeKind,
    /// Whether it is a row system that runs on the CPU.
    pub can_fuse: bool,
    #[cfg(feature = "kernels")]
    pub offload_slot: Option<std::sync::Arc<crate::schedule::system::OffloadSlot>>,
    /// The node that is piped into it.
    pub source: Option<usize>,
    access: Option<SystemAccess>,
    /// What a run condition last returned.
    pub holds: AtomicBool,
    /// Only the thread that runs the node takes this lock.
    system: Mutex<SystemInstance>,
}

impl Node {
    pub fn new(system: System, stage: StageLabel, kind: NodeKind, source: Option<usize>) -> Self {
        Self {
            name: system.name,
            stage,
            kind,
            can_fuse: system.is_row_system,
            #[cfg(feature = "kernels")]
            offload_slot: system.offload_slot.clone(),
            source,
            access: None,
            holds: AtomicBool::new(false),
            system: Mutex::new(SystemInstance::new(system)),
        }
    }

    /// Ties the node to `world`, unless that has been done.
    pub fn initialise(&mut self, world: &mut World, pace: Pace) {
        if self.access.is_none() {
            self.access = Some(self.system_mut().register(world, pace));
        }
    }

    pub fn access(&self) -> &SystemAccess {
        self.access.as_ref().expect("the node is initialised")
    }

    pub fn system(&self) -> MutexGuard<'_, SystemInstance> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn system_mut(&mut self) -> &mut SystemInstance {
        self.system.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stats(&self) -> SystemStats {
        self.system().stats(self.stage.name)
    }
}
