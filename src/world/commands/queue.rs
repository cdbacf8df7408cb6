//! A list of commands of any type, in memory that is reused.

use smallvec::SmallVec;

use super::operations::{Merging, Operation};
use crate::storage::{DropPayload, Entity, FirstPanic, MAX_RUN, Payloads, TableId, drop_payload};
use crate::tasks::Forks;
use crate::world::{Components, Edit, EntityError, World};

/// A world of fewer entities stays in the cache.
const LEAST_TO_PREFETCH: usize = 1 << 14;

/// For how many commands at a time memory is asked.
const PREFETCHED: usize = 32;

#[derive(Default)]
pub struct CommandQueue {
    commands: Vec<Command>,
    payloads: Payloads,
    /// Whether any command is an edit. If none is, nothing can be chained.
    has_edits: bool,
    /// Where the tasks of a parallel loop put their commands until they are merged.
    pub forks: Forks<Self>,
}

#[derive(Clone, Copy)]
pub(super) struct Command {
    /// `None` once the payload has been moved out.
    methods: Option<&'static Methods>,
    offset: usize,
    pub merging: Merging,
    /// The next command that shares this one's move, or 0.
    pub next: usize,
}

impl Command {
    /// The entity, if this is an edit with these methods that no later one joins.
    #[inline]
    fn lone_edit(&self, methods: &Methods) -> Option<Entity> {
        let is_lone = self.methods.is_some_and(|ours| std::ptr::eq(ours, methods)) && self.next == 0;
        if is_lone && let Merging::Edit(entity) = self.merging { Some(entity) } else { None }
    }
}

/// The methods of [`Operation`], each of which takes over the payload that it is pointed at.
struct Methods {
    apply: unsafe fn(*mut u8, &mut World) -> Result<(), EntityError>,
    /// Is pointed at the first of several payloads, and takes over as many as it returns.
    apply_run: unsafe fn(*mut u8, &mut World, &[Entity]) -> usize,
    stage: unsafe fn(*mut u8, &mut World, &mut Edit),
    drop: DropPayload,
    is_observed: fn(&Components) -> bool,
}

impl Methods {
    const fn of<O: Operation>() -> Self {
        Self {
            // SAFETY: the caller hands over an `O`.
            apply: |payload, world| unsafe { payload.cast::<O>().read_unaligned() }.apply(world),
            // SAFETY: the caller offers an `O` for each entity, end to end.
            apply_run: |first, world, entities| unsafe {
                O::apply_run(world, entities, |position| first.cast::<O>().add(position).read_unaligned())
            },
            // SAFETY: the caller hands over an `O`.
            stage: |payload, world, edit| unsafe { payload.cast::<O>().read_unaligned() }.stage(world, edit),
            drop: drop_payload::<O>,
            is_observed: O::is_observed,
        }
    }
}

impl CommandQueue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.commands.len()
    }

    pub(super) fn mergings(&self) -> impl Iterator<Item = Merging> {
        self.commands.iter().map(|command| command.merging)
    }

    #[inline]
    pub(super) fn push<O: Operation>(&mut self, operation: O) {
        let (methods, merging) = (Some(const { &Methods::of::<O>() }), operation.merging());
        self.has_edits |= matches!(merging, Merging::Edit(_));
        if self.commands.len() == self.commands.capacity() {
            self.grow();
        }
        self.commands.push(Command { methods, merging, offset: self.payloads.push(operation), next: 0 });
    }

    /// Skips the first few doublings, which would be much of a short run's time.
    #[cold]
    fn grow(&mut self) {
        const FIRST_ROOM: usize = 32;
        self.commands.reserve(FIRST_ROOM);
        self.payloads.reserve(FIRST_ROOM * 32);
    }

    /// Moves all of `other`'s commands to the end of this queue.
    pub fn append(&mut self, other: &mut Self) {
        if other.is_empty() {
            return;
        }
        self.has_edits |= std::mem::take(&mut other.has_edits);
        self.commands.reserve(other.commands.len());
        let shift = self.payloads.append(&mut other.payloads);
        self.commands
            .extend(other.commands.iter().map(|&command| Command { offset: command.offset + shift, ..command }));
        other.commands.clear();
    }

    /// Carries out every command, even after one has panicked, and leaves the queue empty.
    pub(super) fn apply(&mut self, world: &mut World, panics: &mut FirstPanic) {
        if self.has_edits {
            self.apply_merged(world, panics)
        } else {
            self.apply_singly(world, panics)
        }
        self.clear(panics);
    }

    /// With no edit among them, no command joins another or starts a run.
    fn apply_singly(&mut self, world: &mut World, panics: &mut FirstPanic) {
        let (id, is_large, mut next) = (world.id, world.len() >= LEAST_TO_PREFETCH, 0);
        // A command may replace the world, and then the rest are not meant for it.
        while next < self.commands.len() && world.id == id {
            panics.catch(|| {
                while next < self.commands.len() && world.id == id {
                    if is_large && next % PREFETCHED == 0 {
                        prefetch_despawns(&self.commands[next..], world);
                    }
                    next += 1;
                    let outcome = self.apply_alone(next - 1, world);
                    world.deferred.skipped.record(outcome);
                }
            });
        }
        self.commands.drain(..next);
    }

    fn apply_merged(&mut self, world: &mut World, panics: &mut FirstPanic) {
        world.deferred.linker.link(&mut self.commands);
        let id = world.id;
        let (mut next, mut next_run, mut unchecked) = (0, 0, 0);
        while next < self.commands.len() && world.id == id {
            panics.catch(|| {
                while next < self.commands.len() && world.id == id {
                    let first = next;
                    next += 1;
                    if world.observation.hears_edits() && first >= unchecked {
                        unchecked = self.stop_at_observed(first, world) + 1;
                    }
                    match self.apply_run(first, &mut next_run, world) {
                        0 => {
                            let outcome = self.apply_one(first, world);
                            world.deferred.skipped.record(outcome);
                        }
                        count => next = first + count,
                    }
                }
            });
        }
    }

    /// Finds the next barrier from `first` on, where a command that an observer hears of counts as one. Cuts the chains
    /// that reach it or beyond, and returns its position.
    ///
    /// It looks no further, since a barrier may add or remove observers.
    #[inline(never)]
    fn stop_at_observed(&mut self, first: usize, world: &mut World) -> usize {
        let is_barrier = |command: &mut Command| {
            let Some(entity) = command.merging.entity() else { return true };
            let has_own = world.observation.observes_edits_of(entity);
            if has_own {
                command.next = 0;
            }
            // That of a cosmetic entity cuts only its chain, or it would decide the order of the simulation's rows.
            has_own && !entity.is_cosmetic()
                || command.methods.is_some_and(|methods| (methods.is_observed)(&world.components))
        };
        let Some(offset) = self.commands[first..].iter_mut().position(is_barrier) else { return self.commands.len() };
        let barrier = first + offset;
        self.commands[first..=barrier]
            .iter_mut()
            .filter(|command| command.next >= barrier)
            .for_each(|cut| cut.next = 0);
        barrier
    }

    /// Applies the edits from `first` on that are alike and can move together, and returns how many that was.
    ///
    /// It makes no attempt before `next_run`, and puts that off after one that did not pay.
    #[inline]
    fn apply_run(&mut self, first: usize, next_run: &mut usize, world: &mut World) -> usize {
        const WORTHWHILE: usize = 8;
        let Some(methods) = self.commands[first].methods.filter(|_| first >= *next_run) else { return 0 };
        if self.commands[first].lone_edit(methods).is_none() {
            return 0;
        }
        let mut entities = SmallVec::<[Entity; MAX_RUN]>::new();
        entities.extend(self.commands[first..].iter().take(MAX_RUN).map_while(|command| command.lone_edit(methods)));
        *next_run = first + entities.len();
        if entities.len() < WORTHWHILE {
            return 0;
        }
        // SAFETY: these commands have the same methods, and so their payloads have one type and lie end to end.
        let count = unsafe { (methods.apply_run)(self.payloads.at(self.commands[first].offset), world, &entities) };
        self.commands[first..][..count].iter_mut().for_each(|command| command.methods = None);
        if count >= WORTHWHILE {
            *next_run = first + count;
        }
        count
    }

    #[inline]
    fn apply_one(&mut self, position: usize, world: &mut World) -> Result<(), EntityError> {
        let Command { methods, merging, next, .. } = self.commands[position];
        if methods.is_some() && next != 0 {
            let start = match merging {
                Merging::Spawn(entity) => world.check_room_for(entity).map(|()| (entity, TableId::NONE)),
                Merging::Edit(entity) => world.locate(entity).map(|location| (entity, location.table)),
                Merging::Barrier | Merging::Despawn(_) => unreachable!("nothing is chained to a barrier"),
            };
            // If this fails, the rest of the chain fail in their turn.
            let (entity, source) = start?;
            let mut panics = FirstPanic::default();
            let outcome =
                world.edit(entity, source, |world, edit| self.stage_chain(position, world, edit, &mut panics));
            panics.resume();
            return outcome;
        }
        self.apply_alone(position, world)
    }

    #[inline(always)]
    fn apply_alone(&mut self, position: usize, world: &mut World) -> Result<(), EntityError> {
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
        self.has_edits = false;
    }
}

/// Asks for the slots and then the rows that the next few commands will vacate, so that their cache misses overlap.
#[inline(never)]
fn prefetch_despawns(commands: &[Command], world: &World) {
    let (mut doomed, mut count) = ([Entity::LAST; PREFETCHED], 0);
    for command in commands.iter().take(PREFETCHED) {
        // Births and deaths alternate at random, so this has no branch.
        let entity = if let Merging::Despawn(entity) = command.merging { Some(entity) } else { None };
        doomed[count] = entity.unwrap_or(Entity::LAST);
        count += usize::from(entity.is_some());
    }
    doomed[..count].iter().for_each(|&entity| world.entities.flat_slots().prefetch(entity));
    for at in doomed[..count].iter().filter_map(|&entity| world.entities.locate(entity)) {
        world.tables[at.table].prefetch_row(at.row());
    }
}

impl Drop for CommandQueue {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.clear(&mut panics);
        panics.resume_unless_unwinding();
    }
}
