//! Runs a group of row systems together: each block of rows goes through all of them while it is in the cache.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use web_time::Instant;

use crate::query::RowLoop;
use crate::schedule::graph::Node;
use crate::schedule::plan::{FusedGroup, MAX_MEMBERS, Step};
use crate::schedule::system::Measure;
use crate::storage::Tick;
use crate::world::WorldCell;

/// Runs the members of `group` as if from `tick` on, fused unless it `is_paused`. Their time counts as the leader's. Returns the index of the
/// first that panicked.
///
/// # Safety
/// - `steps` must start with the members, and be of a segment that was planned from `nodes`.
/// - `cell` must come from an exclusive borrow of the world that the nodes were initialised for.
/// - Nothing that conflicts with the access of any member may run meanwhile.
pub unsafe fn run(
    group: &FusedGroup,
    steps: &[Step],
    nodes: &[Node],
    cell: WorldCell<'_>,
    tick: Tick,
    measure: Measure,
    is_paused: bool,
) -> Option<usize> {
    let (steps, start) = (&steps[..group.len], (measure > Measure::Nothing).then(Instant::now));
    let run = FusedRun { group, steps, nodes, cell, tick, first_panic: group.len.into(), payload: Mutex::default() };
    if is_paused {
        run.run_one_by_one();
    } else {
        run.start_members(0, [None; MAX_MEMBERS]);
    }
    if let Some(start) = start {
        nodes[steps[0].node].system().record(start.elapsed(), measure);
        steps[1..].iter().for_each(|step| nodes[step.node].system().skip(measure));
    }
    Some(run.first_panic.into_inner()).filter(|&member| member < group.len)
}

/// Only [`run`] makes one, so the conditions of that function hold for as long as this exists.
struct FusedRun<'a> {
    group: &'a FusedGroup,
    steps: &'a [Step],
    nodes: &'a [Node],
    cell: WorldCell<'a>,
    tick: Tick,
    /// The members before this one have not panicked, and go on to the last row.
    first_panic: AtomicUsize,
    /// What that member panicked with, until the panic is resumed inside its system.
    payload: Mutex<Option<Box<dyn Any + Send>>>,
}

type RowLoops<'a> = [Option<&'a RowLoop<'a>>; MAX_MEMBERS];

impl FusedRun<'_> {
    fn run_one_by_one(&self) {
        for (member, step) in self.steps.iter().enumerate().filter(|(_, step)| step.conditions_hold(self.nodes)) {
            let mut system = self.nodes[step.node].system();
            // SAFETY: the cell is of the system's own world, a row system has no command queue, nothing outside the
            // group conflicts with it, and no other member is running.
            if unsafe { system.run_shared(&self.cell, self.tick.plus(member), Measure::Nothing, &mut None) }.is_none() {
                return self.first_panic.store(member, Relaxed);
            }
        }
    }

    /// Starts `member` and those after it, each inside the one before, since a row loop lives on its system's stack.
    /// The innermost call runs the loops.
    fn start_members(&self, member: usize, loops: RowLoops<'_>) {
        let Some(step) = self.steps.get(member) else { return self.run_loops(&loops[..member]) };
        if !step.conditions_hold(self.nodes) {
            return self.start_members(member + 1, loops);
        }
        let mut has_loop = false;
        let mut fuse = |row_loop: &RowLoop<'_>| {
            has_loop = true;
            let mut loops: RowLoops<'_> = loops;
            loops[member] = Some(row_loop);
            self.start_members(member + 1, loops);
            if self.first_panic.load(Relaxed) == member {
                let payload = self.payload.lock().unwrap_or_else(PoisonError::into_inner).take();
                if let Some(payload) = payload {
                    resume_unwind(payload);
                }
            }
        };
        let mut system = self.nodes[step.node].system();
        // SAFETY: the cell is of the system's own world, a row system has no command queue, and nothing outside the
        // group conflicts with it. A member holds its query, which lends rows only during `run_loops` and to one
        // member at a time, and shared values, which `assign_roles` has found no other member to write.
        let answer =
            unsafe { system.run_shared(&self.cell, self.tick.plus(member), Measure::Nothing, &mut Some(&mut fuse)) };
        if answer.is_none() {
            self.first_panic.fetch_min(member, Relaxed);
        }
        if !has_loop {
            self.run_loops(&loops[..member]);
        }
    }

    fn run_loops(&self, loops: &[Option<&RowLoop<'_>>]) {
        let mut fused_loop = self.group.fused_loop.lock().unwrap_or_else(PoisonError::into_inner);
        let has_paid = fused_loop.run(self.cell, loops.iter().flatten().copied(), |block| {
            for (member, row_loop) in loops.iter().enumerate().take(self.first_panic.load(Relaxed)) {
                let Some(row_loop) = row_loop else { continue };
                // SAFETY: the row loop was made from this cell. Its system is waiting in `fuse`, so the loop runs only
                // on the blocks of this call.
                if let Err(payload) = catch_unwind(AssertUnwindSafe(|| unsafe { block.run(row_loop) })) {
                    return self.note_panic(member, payload);
                }
            }
        });
        if has_paid {
            self.group.pause.end();
        } else {
            self.group.pause.start(self.group.due(self.steps, self.nodes), self.cell.entities().len());
        }
    }

    #[cold]
    fn note_panic(&self, member: usize, payload: Box<dyn Any + Send>) {
        let mut first = self.payload.lock().unwrap_or_else(PoisonError::into_inner);
        if member < self.first_panic.fetch_min(member, Relaxed) {
            *first = Some(payload);
        }
    }
}
