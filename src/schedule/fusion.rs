//! Runs neighbouring row systems together, block by block.
//!
//! A row system touches only its own row and what nobody in its group writes, so it cannot tell
//! whether the others have got to the other rows yet.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use web_time::Instant;

use super::access::SystemAccess;
use super::node::{Measure, Node};
use super::plan::Step;
use crate::query::{FusedLoop, RowLoop};
use crate::storage::Tick;
use crate::world::World;

/// The most systems in a group. More would hardly keep a block in the cache.
const MAX_MEMBERS: usize = 16;

/// A step's part in fusion.
#[derive(Default)]
pub enum Role {
    #[default]
    Alone,
    /// It runs the followers after it too, and so waits for whatever they would wait for.
    Leader(Box<Group>),
    Follower,
}

impl Role {
    /// Each system runs by itself while it is being profiled, so that the time is its own.
    #[inline]
    pub fn under(&self, measure: Measure) -> &Self {
        if measure == Measure::DurationAndRows { const { &Self::Alone } } else { self }
    }
}

pub struct Group {
    /// With the leader.
    pub len: usize,
    /// Of all the members.
    pub access: SystemAccess,
    /// Only the thread that runs the leader wants this lock.
    fused: Mutex<FusedLoop>,
}

pub fn assign_roles(mut steps: &mut [Step], nodes: &[Node], world: &World) {
    while !steps.is_empty() {
        let mut access = SystemAccess::default();
        let mut len = 0;
        for node in steps.iter().take(MAX_MEMBERS).map(|step| &nodes[step.node]).take_while(|node| node.is_of_rows) {
            let mut members = steps[..len].iter().map(|step| nodes[step.node].access());
            if node.access().reads_beyond_row(&access, world)
                || members.any(|member| member.reads_beyond_row(node.access(), world))
            {
                break;
            }
            access.merge(node.access());
            len += 1;
        }
        let members;
        (members, steps) = steps.split_at_mut(len.max(1));
        if len > 1 {
            members[0].role = Role::Leader(Box::new(Group { len, access, fused: Mutex::default() }));
            members[1..].iter_mut().for_each(|step| step.role = Role::Follower);
        }
    }
}

impl Group {
    /// Runs the members, which `steps` starts with, as if from `tick` on. Their time counts as the
    /// leader's. Returns the place of the first that panicked.
    ///
    /// # Safety
    /// As for `Runner::run_shared`, for every member.
    pub unsafe fn run(
        &self,
        steps: &[Step],
        nodes: &[Node],
        world: &World,
        tick: Tick,
        measure: Measure,
    ) -> Option<usize> {
        let (steps, start) = (&steps[..self.len], (measure > Measure::Nothing).then(Instant::now));
        let run = Run { group: self, steps, nodes, world, tick, live: self.len.into(), panic: Mutex::default() };
        run.enlist(0, [None; MAX_MEMBERS]);
        if let Some(start) = start {
            nodes[steps[0].node].runner().record(start.elapsed(), measure);
            steps[1..].iter().for_each(|step| nodes[step.node].runner().skip(measure));
        }
        Some(run.live.into_inner()).filter(|&place| place < self.len)
    }
}

/// Only `Group::run` makes one, and so vouches for it.
struct Run<'a> {
    group: &'a Group,
    steps: &'a [Step],
    nodes: &'a [Node],
    world: &'a World,
    tick: Tick,
    /// The members before this place have not panicked, and go on to the end.
    live: AtomicUsize,
    /// What the member at `live` panicked with, until that member is told.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

type RowLoops<'a> = [Option<&'a RowLoop<'a>>; MAX_MEMBERS];

impl Run<'_> {
    /// Starts each member from `place` on inside the one before, since a row loop lives on its system's stack.
    fn enlist(&self, place: usize, loops: RowLoops<'_>) {
        let Some(step) = self.steps.get(place) else { return self.run_fused(&loops[..place]) };
        if !step.conditions_hold(self.nodes) {
            return self.enlist(place + 1, loops);
        }
        let mut has_loop = false;
        let mut fuse = |row_loop: &RowLoop<'_>| {
            has_loop = true;
            let mut loops: RowLoops<'_> = loops;
            loops[place] = Some(row_loop);
            self.enlist(place + 1, loops);
            if self.live.load(Relaxed) == place {
                let payload = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
                if let Some(payload) = payload {
                    resume_unwind(payload);
                }
            }
        };
        let mut runner = self.nodes[step.node].runner();
        // SAFETY: as promised to `Group::run`. Until the fused loop runs, a member holds only its query, which has
        // lent nothing, and what `assign_roles` has found no other member to write.
        let answer = unsafe { runner.run_shared(self.world, self.tick.plus(place), Measure::Nothing, Some(&mut fuse)) };
        if answer.is_none() {
            self.live.fetch_min(place, Relaxed);
        }
        if !has_loop {
            self.run_fused(&loops[..place]);
        }
    }

    fn run_fused(&self, loops: &[Option<&RowLoop<'_>>]) {
        let mut fused = self.group.fused.lock().unwrap_or_else(PoisonError::into_inner);
        fused.run(self.world.cell(), loops.iter().flatten().copied(), |block| {
            for (place, row_loop) in loops.iter().enumerate().take(self.live.load(Relaxed)) {
                let Some(row_loop) = row_loop else { continue };
                // SAFETY: the row loop is of this world, and its system has left the running of it to us.
                if let Err(payload) = catch_unwind(AssertUnwindSafe(|| unsafe { block.run(row_loop) })) {
                    return self.blame(place, payload);
                }
            }
        });
    }

    #[cold]
    fn blame(&self, place: usize, payload: Box<dyn Any + Send>) {
        let mut panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner);
        if place < self.live.fetch_min(place, Relaxed) {
            *panic = Some(payload);
        }
    }
}
