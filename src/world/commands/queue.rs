//! A list of commands of any type, in memory that is reused.

use super::operations::{Operation, Role};
use crate::storage::{DropPayload, Entity, FirstPanic, HashMap, Payloads, TableId, drop_payload};
use crate::world::{Edit, EntityError, Forks, World};

#[derive(Default)]
pub struct Queue {
    commands: Vec<Command>,
    payloads: Payloads,
    /// Where the tasks of a parallel loop put their commands until they are merged.
    pub forks: Forks<Self>,
}

struct Command {
    /// `None` once the payload has been moved out.
    methods: Option<&'static Methods>,
    offset: usize,
    role: Role,
    /// The next command that shares this one's move, or 0.
    next: usize,
}

/// The methods of [`Operation`], each of which takes over the payload that it is pointed at.
struct Methods {
    apply: unsafe fn(*mut u8, &mut World) -> Result<(), EntityError>,
    stage: unsafe fn(*mut u8, &mut World, &mut Edit),
    drop: DropPayload,
}

impl Methods {
    const fn of<O: Operation>() -> Self {
        Self {
            // SAFETY: the caller hands over an `O`.
            apply: |payload, world| unsafe { payload.cast::<O>().read_unaligned() }.apply(world),
            // SAFETY: the caller hands over an `O`.
            stage: |payload, world, edit| unsafe { payload.cast::<O>().read_unaligned() }.stage(world, edit),
            drop: drop_payload::<O>,
        }
    }
}

impl Queue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    #[inline]
    pub(super) fn push<O: Operation>(&mut self, operation: O) {
        let (methods, role) = (Some(const { &Methods::of::<O>() }), operation.role());
        self.commands.push(Command { methods, role, offset: self.payloads.push(operation), next: 0 });
    }

    /// Moves all of `other`'s commands to the end of this queue.
    pub fn append(&mut self, other: &mut Self) {
        self.commands.reserve(other.commands.len());
        let shift = self.payloads.append(&mut other.payloads);
        self.commands
            .extend(other.commands.drain(..).map(|command| Command { offset: command.offset + shift, ..command }));
    }

    /// Carries out every command, even after one has panicked, and leaves the queue empty.
    pub(super) fn apply(&mut self, world: &mut World, panics: &mut FirstPanic) {
        self.link_edits(&mut world.deferred.last_edits);
        let id = world.id;
        let mut next = 0;
        // A command may replace the world, and then the rest are not meant for it.
        while next < self.commands.len() && world.id == id {
            panics.catch(|| {
                while next < self.commands.len() && world.id == id {
                    next += 1;
                    let outcome = self.apply_one(next - 1, world);
                    world.deferred.skipped.record(outcome);
                }
            });
        }
        self.clear(panics);
    }

    /// Chains each edit to the one before it on the same entity, unless a barrier stands between.
    fn link_edits(&mut self, last_edits: &mut HashMap<Entity, usize>) {
        let may_join = |pair: &[Command]| pair[0].role != Role::Barrier && matches!(pair[1].role, Role::Edit(_));
        if !self.commands.windows(2).any(may_join) {
            return;
        }
        let mut after_barrier = 0;
        for position in 0..self.commands.len() {
            match self.commands[position].role {
                Role::Barrier => after_barrier = position + 1,
                Role::Spawn(entity) => _ = last_edits.insert(entity, position),
                Role::Edit(entity) => {
                    if let Some(last) = last_edits.insert(entity, position).filter(|&last| last >= after_barrier) {
                        self.commands[last].next = position;
                    }
                }
            }
        }
        last_edits.clear();
    }

    #[inline]
    fn apply_one(&mut self, position: usize, world: &mut World) -> Result<(), EntityError> {
        let Command { methods, role, next, .. } = self.commands[position];
        if methods.is_some() && next != 0 {
            let start = match role {
                Role::Spawn(entity) => world.claim(entity).map(|()| (entity, TableId::NONE)),
                Role::Edit(entity) => world.locate(entity).map(|location| (entity, location.table)),
                Role::Barrier => unreachable!("nothing is chained to a barrier"),
            };
            // If this fails, the rest of the chain fail in their turn.
            let (entity, source) = start?;
            let mut panics = FirstPanic::default();
            let outcome =
                world.edit(entity, source, |world, edit| self.stage_chain(position, world, edit, &mut panics));
            panics.resume();
            return outcome;
        }
        // SAFETY: `take` hands over the payload that goes with the methods.
        self.take(position).map_or(Ok(()), |(methods, payload)| unsafe { (methods.apply)(payload, world) })
    }

    fn stage_chain(&mut self, first: usize, world: &mut World, edit: &mut Edit, panics: &mut FirstPanic) {
        let mut position = first;
        while let Some((methods, payload)) = self.take(position) {
            // SAFETY: `take` hands over the payload that goes with the methods.
            let mut stage = || unsafe { (methods.stage)(payload, world, edit) };
            // A command that panics stages nothing. If it is the first, the entity may never come to be.
            if position == first {
                stage()
            } else {
                panics.catch(stage)
            }
            position = self.commands[position].next;
            // What a hook queues must come before the rest of the chain, which then starts afresh.
            if position == 0 || edit.requires_hooked {
                break;
            }
        }
    }

    #[inline]
    fn take(&mut self, position: usize) -> Option<(&'static Methods, *mut u8)> {
        let command = &mut self.commands[position];
        Some((command.methods.take()?, self.payloads.at(command.offset)))
    }

    pub(super) fn clear(&mut self, panics: &mut FirstPanic) {
        for position in 0..self.commands.len() {
            if let Some((methods, payload)) = self.take(position) {
                // SAFETY: `take` hands over the payload that goes with the methods.
                panics.catch(|| unsafe { (methods.drop)(payload) });
            }
        }
        self.commands.clear();
        self.payloads.clear();
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.clear(&mut panics);
        panics.resume_unless_unwinding();
    }
}
