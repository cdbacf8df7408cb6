//! Runs a segment on the pool. Each step counts its unfinished predecessors, and is started by the thread that
//! finishes the last of them.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::fused;
use crate::schedule::graph::Node;
use crate::schedule::param::SystemAccess;
use crate::schedule::plan::{FusionRole, Step};
use crate::schedule::system::{Failure, Measure};
use crate::world::{World, WorldCell};

/// Returns whether every system succeeded.
///
/// # Safety
/// - The nodes must have been initialised for `world`, and `steps` be all those of a segment planned from them.
/// - The segment's command queues must be open, and be closed before the world next changes.
pub unsafe fn run(steps: &[Step], nodes: &[Node], world: &mut World, measure: Measure) -> bool {
    let mut roots = ReadyList::default();
    for (position, step) in steps.iter().enumerate().rev() {
        step.waiting.store(step.predecessors.len(), Relaxed);
        if step.predecessors.is_empty() {
            roots.push(steps, position);
        }
    }
    let (first_panic, failed) = (AtomicUsize::new(usize::MAX), AtomicBool::new(false));
    let run = ParallelRun { steps, nodes, cell: world.cell_mut(), measure, first_panic, failed };
    // SAFETY: the roots have no predecessors, and each is listed once.
    run.cell.workers().enter(|| unsafe { run.run_ready(roots) });
    let all_succeeded = !run.failed.into_inner();
    world.advance_tick(steps.len());
    all_succeeded
}

/// Only [`run`] makes one, so the conditions of that function hold for as long as this exists.
struct ParallelRun<'a> {
    steps: &'a [Step],
    nodes: &'a [Node],
    /// Made from the `&mut World`, so only the steps can reach the world.
    cell: WorldCell<'a>,
    measure: Measure,
    /// Steps after this one are not started.
    first_panic: AtomicUsize,
    failed: AtomicBool,
}

impl ParallelRun<'_> {
    /// Runs the ready steps, and every step whose last predecessor is one that this call ran.
    /// No thread ever waits for a step, and `join` allocates nothing.
    ///
    /// # Safety
    /// The predecessors of each step in `ready` must have finished, and no other list may hold that step.
    unsafe fn run_ready(&self, mut ready: ReadyList) {
        let mut heavy = ReadyList::default();
        loop {
            while let Some(position) = ready.pop(self.steps) {
                let cost = self.nodes[self.steps[position].node].system().cost;
                if cost.is_worth_a_task() {
                    heavy.push(self.steps, position);
                } else {
                    // SAFETY: `ready` holds only steps whose predecessors have finished, and this one has left it.
                    unsafe { self.run_step(position, &mut ready) };
                }
            }
            if heavy.len > 1 {
                let half = heavy.split_off_half(self.steps);
                // SAFETY: every step in `heavy` came from `ready`, and the two halves have none in common.
                unsafe { rayon_core::join(|| self.run_ready(heavy), || self.run_ready(half)) };
                return;
            }
            match heavy.pop(self.steps) {
                // SAFETY: it came from `ready`, and is now in no list.
                Some(position) => unsafe { self.run_step(position, &mut ready) },
                None => return,
            }
        }
    }

    /// Runs or skips one step, and adds to `ready` the successors that waited only for it.
    ///
    /// # Safety
    /// The step's predecessors must have finished, and this must be the only call for it.
    unsafe fn run_step(&self, position: usize, ready: &mut ReadyList) {
        let step = &self.steps[position];
        let (node, tick) = (&self.nodes[step.node], self.cell.now().tick.plus(position));
        let is_due = position < self.first_panic.load(Relaxed);
        match step.role.under(self.measure) {
            FusionRole::Alone if is_due && step.conditions_hold(self.nodes) => {
                let mut system = node.system();
                // SAFETY: the cell is of the system's own world, with its queues open. The plan links every two steps
                // that conflict, so each such step has finished or is waiting for this one.
                let run = || unsafe { system.run_shared(&self.cell, tick, self.measure, &mut None) };
                node.holds.store(self.with_borrow_flags(node, node.access(), run) == Some(true), Relaxed);
                match system.failure {
                    Some(Failure::Panic(_)) => self.note_panic(position),
                    Some(Failure::Error(_)) => self.failed.store(true, Relaxed),
                    None => {}
                }
            }
            FusionRole::Leader(group) if is_due => {
                let steps = &self.steps[position..];
                let is_paused = group.pause.covers(group.due(steps, self.nodes), self.cell.entities().len());
                // SAFETY: the group's steps start here, and the cell is of their world. The leader has waited for each
                // earlier step that any member conflicts with, and each later one waits for that member's step.
                let run = || unsafe { fused::run(group, steps, self.nodes, self.cell, tick, self.measure, is_paused) };
                if let Some(member) = self.with_borrow_flags(node, &group.access, run) {
                    self.note_panic(position + member);
                }
            }
            FusionRole::Alone | FusionRole::Leader(_) => node.system().skip(self.measure),
            FusionRole::Follower => {}
        }

        for &successor in &step.successors {
            if self.steps[successor].waiting.fetch_sub(1, AcqRel) == 1 {
                ready.push(self.steps, successor);
            }
        }
    }

    fn note_panic(&self, position: usize) {
        self.failed.store(true, Relaxed);
        self.first_panic.fetch_min(position, Relaxed);
    }

    /// With debug assertions, checks that nothing that conflicts with `access` runs beside `run`.
    fn with_borrow_flags<R>(&self, node: &Node, access: &SystemAccess, run: impl FnOnce() -> R) -> R {
        if !cfg!(debug_assertions) {
            return run();
        }
        access.for_each_flag(self.cell, |flag, writes| {
            assert!(flag.acquire(writes), "`{}` was started beside a system that it conflicts with", node.name);
        });
        let result = run();
        access.for_each_flag(self.cell, |flag, writes| flag.release(writes));
        result
    }
}

/// A stack of steps that is linked through the steps themselves, and so allocates nothing.
#[derive(Default)]
struct ReadyList {
    top: usize,
    len: usize,
}

impl ReadyList {
    fn push(&mut self, steps: &[Step], position: usize) {
        steps[position].next_ready.store(self.top, Relaxed);
        *self = Self { top: position, len: self.len + 1 };
    }

    fn pop(&mut self, steps: &[Step]) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        let next = steps[self.top].next_ready.load(Relaxed);
        Some(std::mem::replace(&mut self.top, next))
    }

    fn split_off_half(&mut self, steps: &[Step]) -> Self {
        let half = Self { top: self.top, len: self.len / 2 };
        (0..half.len).for_each(|_| _ = self.pop(steps));
        half
    }
}
