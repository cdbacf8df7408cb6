//! The command queues of observers and one-shot systems.
//!
//! Only one of those runs at a time, so they all share a few queues and leases: as many as one of them has `Commands`.

use super::{CommandQueue, Commands};
use crate::storage::{FirstPanic, LeaseId};
use crate::world::{EntityError, World};

#[derive(Default)]
pub struct SharedQueues {
    ids: Vec<LeaseId>,
    /// How many the system that is being registered has asked for, if it is to share them.
    pub(super) asked: Option<usize>,
    /// To apply commands from, since a command may run another system.
    pub(super) spares: Vec<CommandQueue>,
}

impl World {
    /// Gives shared queues to the `Commands` that `register` registers, and returns how many those are. It must not unwind.
    pub(crate) fn sharing_queues(&mut self, register: impl FnOnce(&mut Self)) -> usize {
        self.deferred.shared.asked = Some(0);
        register(self);
        self.deferred.shared.asked.take().unwrap_or(0)
    }

    /// Whether an observer or a one-shot system is being registered by a tick or a change of state.
    pub(crate) fn simulation_is_storing_a_system(&self) -> bool {
        self.deferred.shared.asked.is_some() && self.is_simulating()
    }

    pub(super) fn shared_queue(&mut self, position: usize) -> LeaseId {
        if position == self.deferred.shared.ids.len() {
            let queue = self.add_own_queue();
            self.deferred.shared.ids.push(queue);
        }
        self.deferred.shared.asked = Some(position + 1);
        self.deferred.shared.ids[position]
    }

    /// Gets so many ready for a system. They must be closed before anything else changes.
    pub(crate) fn open_shared_queues(&mut self, count: usize) {
        self.entities.grant_shared_leases(&self.deferred.shared.ids[..count]);
    }

    pub(crate) fn close_shared_queues(&mut self, count: usize) {
        self.entities.settle_shared_leases(&self.deferred.shared.ids[..count]);
    }

    /// Makes reactions of the commands in so many closed queues, and returns how many commands that was.
    #[inline]
    pub(crate) fn react_with_shared_queues(&mut self, count: usize) -> usize {
        let deferred = &mut self.deferred;
        let before = deferred.reactions.len();
        for id in &deferred.shared.ids[..count] {
            let queue = deferred.systems[id.0].0.get_mut();
            if !queue.is_empty() {
                deferred.reactions.append(queue);
            }
        }
        deferred.reactions.len() - before
    }

    /// Applies the commands in so many closed queues.
    pub(crate) fn apply_shared_queues(&mut self, count: usize, panics: &mut FirstPanic) {
        let deferred = &mut self.deferred;
        let (mut queue, _hold) = (deferred.shared.spares.pop().unwrap_or_default(), deferred.unspawned_ids.hold());
        deferred.shared.ids[..count].iter().for_each(|id| queue.append(deferred.systems[id.0].0.get_mut()));
        queue.apply(self, panics);
        self.deferred.shared.spares.push(queue);
    }
}

impl Commands<'_> {
    /// Queues a command whose error counts as a skip.
    pub(crate) fn queue_skippable(
        &mut self,
        command: impl FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static,
    ) {
        self.queue.attempt(command);
    }
}
