//! Runs one segment.
//!
//! Timing decides only who runs a system, never what it sees: each gets the tick of its place in the
//! serial order, and starts after all the earlier ones that it conflicts with.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use web_time::Instant;

use super::access::SystemAccess;
use super::fusion::Role;
use super::node::{Failure, Measure, Node, SystemError, panic_in};
use super::plan::{Segment, Step};
use crate::storage::FirstPanic;
use crate::tasks::{WORTH_SHARING, untimed_runs};
use crate::world::World;

/// A system that takes fewer nanoseconds than this is run by whoever finds it ready.
const WORTH_A_TASK: f32 = 5_000.0;

/// How long to keep timing each system after a segment has proved slow.
const WATCHFUL_RUNS: u32 = 64;

/// How to run a segment whose steps can overlap.
#[derive(Clone, Copy, Default)]
pub enum Strategy {
    /// On the pool. Nothing is known at first, so that is the safe guess.
    #[default]
    Shared,
    /// One by one, timing each system for so many more runs.
    Watchful(u32),
    /// One by one, timing only the whole, and that only after so many more runs.
    Inline(u8),
}

pub fn run_segment(
    segment: &mut Segment,
    nodes: &mut [Node],
    world: &mut World,
    profiling: bool,
    errors: &mut Vec<SystemError>,
) {
    if !segment.queues.is_empty() {
        world.open_command_queues(&segment.queues);
    }
    // A system's own panic is caught further in. Whatever else unwinds, the queues must still be closed.
    let mut panics = FirstPanic::default();
    let measure = if profiling { Measure::DurationAndRows } else { Measure::Nothing };
    let all_went_well = panics.attempt(|| run_steps(segment, nodes, world, measure));
    if !segment.queues.is_empty() {
        world.close_command_queues(&segment.queues);
    }

    let mut panicked = None;
    for step in segment.steps.iter().take_while(|_| all_went_well != Some(true)) {
        let node = &mut nodes[step.node];
        match node.runner_mut().failure.take() {
            Some(Failure::Error(error)) => errors.push(error),
            Some(Failure::Panic(payload)) => panics.catch(|| _ = panicked.get_or_insert((node.name, payload))),
            None => {}
        }
    }

    // After a panic too, since systems may have stored the ids of what they spawned.
    if segment.ends_in_flush || panicked.is_some() || all_went_well.is_none() {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("flush").entered();
        world.flush(&mut panics);
    }
    match panicked {
        Some((system, payload)) => panic_in(system, payload),
        None => panics.resume(),
    }
}

/// Returns whether every system succeeded.
fn run_steps(segment: &mut Segment, nodes: &mut [Node], world: &mut World, measure: Measure) -> bool {
    if !segment.can_overlap || world.workers().count() == 1 {
        return run_in_turn(&segment.steps, nodes, world, measure);
    }
    let timed = measure.max(Measure::Duration);
    let (all_went_well, watchful_runs) = match segment.strategy {
        Strategy::Shared => (run_on_pool(&segment.steps, nodes, world, timed), 0),
        Strategy::Watchful(runs) => (run_in_turn(&segment.steps, nodes, world, timed), runs.saturating_sub(1)),
        Strategy::Inline(0) => {
            let start = Instant::now();
            let all_went_well = run_in_turn(&segment.steps, nodes, world, measure);
            segment.strategy = match start.elapsed() {
                elapsed if elapsed >= WORTH_SHARING => Strategy::Watchful(WATCHFUL_RUNS),
                elapsed => Strategy::Inline(untimed_runs(elapsed)),
            };
            return all_went_well;
        }
        Strategy::Inline(runs) => {
            segment.strategy = Strategy::Inline(runs - 1);
            return run_in_turn(&segment.steps, nodes, world, measure);
        }
    };
    segment.strategy = if saving(&mut segment.steps, nodes, world.workers().count()) >= WORTH_SHARING.as_nanos() as f32
    {
        Strategy::Shared
    } else if watchful_runs > 0 {
        Strategy::Watchful(watchful_runs)
    } else {
        Strategy::Inline(0)
    };
    all_went_well
}

/// The nanoseconds that running the steps on so many threads would save at best.
fn saving(steps: &mut [Step], nodes: &mut [Node], threads: usize) -> f32 {
    let (mut total, mut longest_path) = (0.0, 0.0_f32);
    for position in 0..steps.len() {
        let cost = nodes[steps[position].node].runner_mut().cost.unwrap_or(0.0);
        let start = steps[position].predecessors.iter().map(|&(earlier, _)| steps[earlier].finish).fold(0.0, f32::max);
        steps[position].finish = start + cost;
        total += cost;
        longest_path = longest_path.max(start + cost);
    }
    total - longest_path.max(total / threads as f32)
}

fn run_in_turn(steps: &[Step], nodes: &mut [Node], world: &mut World, measure: Measure) -> bool {
    let mut all_went_well = true;
    let first_tick = world.now().tick;
    for (position, step) in steps.iter().enumerate() {
        let tick = first_tick.plus(position);
        match step.role.under(measure) {
            Role::Alone if step.conditions_hold(nodes) => {
                let node = &mut nodes[step.node];
                let answer = node.runner_mut().run_alone(world, tick, measure);
                *node.holds.get_mut() = answer == Some(true);
                all_went_well &= answer.is_some();
                if !all_went_well && matches!(node.runner_mut().failure, Some(Failure::Panic(_))) {
                    break;
                }
            }
            Role::Alone => nodes[step.node].runner_mut().skip(measure),
            Role::Leader(group) => {
                // SAFETY: nothing else can be using the world, and the schedule has checked which it is.
                if unsafe { group.run(&steps[position..], nodes, world, tick, measure) }.is_some() {
                    all_went_well = false;
                    break;
                }
            }
            Role::Follower => {}
        }
    }
    // An exclusive system may have moved the tick on itself.
    world.advance_tick(steps.len());
    all_went_well
}

fn run_on_pool(steps: &[Step], nodes: &[Node], world: &mut World, measure: Measure) -> bool {
    let run = PoolRun {
        steps,
        nodes,
        world,
        measure,
        first_panic: AtomicUsize::new(usize::MAX),
        failed: AtomicBool::new(false),
    };
    let mut roots = ReadyList::default();
    for (position, step) in steps.iter().enumerate().rev() {
        step.waiting.store(step.predecessors.len(), Relaxed);
        if step.predecessors.is_empty() {
            roots.push(steps, position);
        }
    }
    run.world.workers().enter(|| run.drive(roots));
    let all_went_well = !run.failed.into_inner();
    world.advance_tick(steps.len());
    all_went_well
}

struct PoolRun<'a> {
    steps: &'a [Step],
    nodes: &'a [Node],
    world: &'a World,
    measure: Measure,
    /// Steps after this one are not started.
    first_panic: AtomicUsize,
    failed: AtomicBool,
}

impl PoolRun<'_> {
    /// Runs the ready steps, and every step whose last predecessor is one that this call ran.
    /// No thread ever waits for a step, and `join` allocates nothing.
    fn drive(&self, mut ready: ReadyList) {
        let mut heavy = ReadyList::default();
        loop {
            while let Some(position) = ready.pop(self.steps) {
                let cost = self.nodes[self.steps[position].node].runner().cost;
                if cost.is_some_and(|cost| cost < WORTH_A_TASK) {
                    self.run(position, &mut ready);
                } else {
                    heavy.push(self.steps, position);
                }
            }
            if heavy.len > 1 {
                let half = heavy.split_off_half(self.steps);
                rayon::join(|| self.drive(heavy), || self.drive(half));
                return;
            }
            match heavy.pop(self.steps) {
                Some(position) => self.run(position, &mut ready),
                None => return,
            }
        }
    }

    fn run(&self, position: usize, ready: &mut ReadyList) {
        let step = &self.steps[position];
        let (node, tick) = (&self.nodes[step.node], self.world.now().tick.plus(position));
        let is_due = position < self.first_panic.load(Relaxed);
        match step.role.under(self.measure) {
            Role::Alone if is_due && step.conditions_hold(self.nodes) => {
                let mut runner = node.runner();
                // SAFETY: the steps that conflict with this one have finished or wait for it, the world
                // is otherwise borrowed exclusively, and the schedule has checked which world it is.
                let run = || unsafe { runner.run_shared(self.world, tick, self.measure, None) };
                node.holds.store(self.checked(node, node.access(), run) == Some(true), Relaxed);
                match runner.failure {
                    Some(Failure::Panic(_)) => self.note_panic(position),
                    Some(Failure::Error(_)) => self.failed.store(true, Relaxed),
                    None => {}
                }
            }
            Role::Leader(group) if is_due => {
                // SAFETY: as above. A leader waits for all that its followers conflict with.
                let run = || unsafe { group.run(&self.steps[position..], self.nodes, self.world, tick, self.measure) };
                if let Some(place) = self.checked(node, &group.access, run) {
                    self.note_panic(position + place);
                }
            }
            Role::Alone | Role::Leader(_) => node.runner().skip(self.measure),
            Role::Follower => {}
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
    fn checked<R>(&self, node: &Node, access: &SystemAccess, run: impl FnOnce() -> R) -> R {
        if !cfg!(debug_assertions) {
            return run();
        }
        access.for_each_flag(self.world, |flag, writes| {
            assert!(flag.acquire(writes), "`{}` was started beside a system that it conflicts with", node.name);
        });
        let result = run();
        access.for_each_flag(self.world, |flag, writes| flag.release(writes));
        result
    }
}

/// A stack of steps that is threaded through the steps themselves, and so needs no memory.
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
