//! Where queued commands wait, and when they are applied.
//!
//! Systems' commands wait for a flush. *Reactions*, which hooks, observers and relations queue, wait only for
//! the end of the outermost operation.

use std::mem::take;

use super::linker::Linker;
use super::operations::Merging;
use super::shared::SharedQueues;
use super::{CommandQueue, Commands, IdSource};
use crate::storage::{Entity, FirstPanic, LeaseId};
use crate::world::busy::BusyFlag;
use crate::world::cell::SyncCell;
use crate::world::{EntityError, World};

/// The commands that could not be carried out, for example because their entity had died.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// let fly = app.world_mut().spawn(());
/// app.add_systems(FixedUpdate, move |mut commands: Commands| {
///     commands.despawn(fly);
///     commands.despawn(fly);
/// });
/// app.tick();
/// let skipped = app.world().skipped_commands();
/// assert_eq!((skipped.count, skipped.latest), (1, Some(EntityError::Dead(fly))));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedCommands {
    /// How many there have been.
    pub count: u64,
    /// What stopped the last of them.
    pub latest: Option<EntityError>,
}

impl SkippedCommands {
    #[inline]
    pub(in crate::world) fn record(&mut self, outcome: Result<(), EntityError>) {
        if let Err(error) = outcome {
            *self = Self { count: self.count + 1, latest: Some(error) };
        }
    }
}

/// The queue of one `Commands` parameter. Aligned so that two systems never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct SystemQueue(pub SyncCell<CommandQueue>);

#[derive(Default)]
pub struct Deferred {
    /// One for each lease.
    pub systems: Vec<SystemQueue>,
    pub(super) shared: SharedQueues,
    pending: CommandQueue,
    pub(super) reactions: CommandQueue,
    reacting: CommandQueue,
    /// How many operations have had reactions, and which round of those is being applied, or 0.
    reacted: u64,
    round: usize,
    /// Held while an operation further out will see to the reactions.
    outer: BusyFlag,
    /// Held while an operation further out has reserved ids that it is yet to spawn. A restore would free them.
    pub(in crate::world) unspawned_ids: BusyFlag,
    pub(super) linker: Linker,
    pub(in crate::world) skipped: SkippedCommands,
}

impl Deferred {
    pub fn shrink_to_fit(&mut self) {
        let systems = self.systems.iter_mut().map(|queue| queue.0.get_mut());
        let queues = systems.chain([&mut self.pending, &mut self.reactions, &mut self.reacting]);
        queues.filter(|queue| queue.is_empty()).for_each(|queue| *queue = CommandQueue::default());
        self.linker = Linker::default();
        self.shared.spares = Vec::new();
    }
}

impl World {
    /// The commands that have been skipped so far. Their payloads were dropped.
    pub fn skipped_commands(&self) -> SkippedCommands {
        self.deferred.skipped
    }

    /// A queue for the system that is being registered, with a lease on entity ids.
    pub(crate) fn add_command_queue(&mut self) -> LeaseId {
        match self.deferred.shared.asked {
            Some(position) => self.shared_queue(position),
            None => self.add_own_queue(),
        }
    }

    pub(super) fn add_own_queue(&mut self) -> LeaseId {
        self.deferred.systems.push(SystemQueue::default());
        self.entities.add_lease()
    }

    /// Gets these queues ready for their systems. They must be closed before anything else changes.
    pub(crate) fn open_command_queues(&mut self, queues: &[LeaseId]) {
        self.entities.grant_leases(queues);
    }

    #[cfg(feature = "kernels")]
    pub(crate) fn has_commands_in(&mut self, queue: LeaseId) -> bool {
        !self.deferred.systems[queue.0].0.get_mut().is_empty()
    }

    /// Queues the commands of these queues, in order, for the next flush.
    pub(crate) fn close_command_queues(&mut self, queues: &[LeaseId]) {
        self.entities.settle_leases(queues);
        let Deferred { systems, pending, .. } = &mut self.deferred;
        queues.iter().for_each(|queue| pending.append(systems[queue.0].0.get_mut()));
    }

    /// Adds the entities that the commands in these queues are known to edit and to despawn. Returns how many commands
    /// there are.
    pub(crate) fn list_commands(
        &mut self,
        queues: &[LeaseId],
        targets: &mut Vec<Entity>,
        despawns: &mut Vec<Entity>,
    ) -> usize {
        let mut count = 0;
        for queue in queues {
            for merging in self.deferred.systems[queue.0].0.get_mut().mergings() {
                count += 1;
                match merging {
                    Merging::Spawn(entity) | Merging::Edit(entity) => targets.push(entity),
                    Merging::Despawn(entity) => despawns.push(entity),
                    Merging::Barrier => {}
                }
            }
        }
        count
    }

    /// Returns whether there were any commands.
    pub(crate) fn flush(&mut self, panics: &mut FirstPanic) -> bool {
        if self.deferred.pending.is_empty() {
            return false;
        }
        let (mut pending, _hold) = (take(&mut self.deferred.pending), self.deferred.unspawned_ids.hold());
        pending.apply(self, panics);
        self.deferred.pending = pending;
        true
    }

    /// Whether this is inside an operation, which may have commands of its own still to apply.
    pub(in crate::world) fn is_inside_operation(&self) -> bool {
        self.deferred.outer.is_held()
    }

    /// Drops the commands of a tick that is cut short, or that were left behind when the world was swapped out. They
    /// may hold reserved ids, which must not be used once the free list has been put back.
    pub(crate) fn discard_commands(&mut self, panics: &mut FirstPanic) {
        self.deferred.pending.clear(panics);
        self.deferred.reactions.clear(panics);
    }

    pub(in crate::world) fn reaction_commands(&mut self) -> Commands<'_> {
        Commands { queue: &mut self.deferred.reactions, ids: IdSource::Direct(&mut self.entities) }
    }

    /// Ends an operation: applies the reactions to it, and lets a panic that it caught go on.
    #[inline]
    pub(crate) fn finish_operation(&mut self, mut panics: FirstPanic) {
        if !self.deferred.reactions.is_empty() && !self.is_inside_operation() {
            self.react(&mut panics);
        }
        panics.resume();
    }

    /// Runs several operations as one, so that no reaction moves rows between them.
    pub(crate) fn holding_reactions<R>(&mut self, operations: impl FnOnce(&mut Self) -> R) -> R {
        let hold = self.deferred.outer.hold();
        let mut panics = FirstPanic::default();
        let result = panics.attempt(|| operations(self));
        drop(hold);
        self.finish_operation(panics);
        result.expect("a panic has been resumed")
    }

    /// While reactions are being applied, a number for the operation that caused them, and their round, from 1.
    pub(crate) fn reaction_round(&self) -> Option<(u64, usize)> {
        (self.deferred.round > 0 && self.is_inside_operation()).then_some((self.deferred.reacted, self.deferred.round))
    }

    fn react(&mut self, panics: &mut FirstPanic) {
        let mut round = take(&mut self.deferred.reacting);
        let (id, _hold) = (self.id, self.deferred.outer.hold());
        (self.deferred.reacted, self.deferred.round) = (self.deferred.reacted + 1, 0);
        while self.id == id && !self.deferred.reactions.is_empty() {
            self.deferred.round += 1;
            round.append(&mut self.deferred.reactions);
            round.apply(self, panics);
        }
        (self.deferred.reacting, self.deferred.round) = (round, 0);
    }
}
