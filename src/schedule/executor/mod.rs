//! Runs one segment of a plan: on the calling thread, or on the pool ([`parallel`]) when the cost model says that pays.
//! Either way, a group of row systems with many rows makes one pass over them ([`fused`]). A debugger has them run one
//! by one instead ([`traced`]).
//!
//! Timing decides only which thread runs a system, never what it sees: each gets the tick of its place in the
//! serial order, and starts after all the earlier ones that it conflicts with.

#[cfg(feature = "kernels")]
mod downloads;
mod fused;
mod parallel;
mod traced;

use web_time::Instant;

pub use traced::{TickStep, Trace};

use super::graph::Node;
use super::plan::{FusionRole, Segment, Step};
use super::system::{Failure, Measure, SystemError, panic_in};
use crate::storage::FirstPanic;
use crate::tasks::{Cost, RunMode};
use crate::world::World;

/// Runs the steps, adds what they return to `errors` in serial order, and flushes if the plan says to.
///
/// # Safety
/// - The nodes must have been initialised for `world`.
/// - The segment must have been planned from these nodes.
pub unsafe fn run_segment(
    segment: &mut Segment,
    nodes: &mut [Node],
    world: &mut World,
    profiling: bool,
    errors: &mut Vec<SystemError>,
    trace: &mut Trace<'_>,
) {
    if !segment.queues.is_empty() {
        world.open_command_queues(&segment.queues);
    }
    // A system's own panic is caught further in. Whatever else unwinds, the queues must still be closed.
    let mut panics = FirstPanic::default();
    let measure = if profiling { Measure::DurationAndRows } else { Measure::Nothing };
    // SAFETY: the nodes are this world's and the segment is theirs. Its queues were opened above and are closed below.
    let all_succeeded = panics.attempt(|| unsafe {
        if trace.is_on() {
            traced::run(segment, nodes, world, trace)
        } else {
            run_steps(segment, nodes, world, measure)
        }
    });
    if !segment.queues.is_empty() {
        #[cfg(feature = "kernels")]
        if profiling {
            downloads::note_commands(&segment.steps, nodes, world);
        }
        world.close_command_queues(&segment.queues);
    }

    let mut panicked = None;
    for step in segment.steps.iter().take_while(|_| all_succeeded != Some(true)) {
        let node = &mut nodes[step.node];
        match node.system_mut().failure.take() {
            Some(Failure::Error(error)) => errors.push(error),
            Some(Failure::Panic(payload)) => panics.catch(|| _ = panicked.get_or_insert((node.name, payload))),
            None => {}
        }
    }

    if trace.is_stopped() {
        world.discard_commands(&mut panics);
    }
    // After a panic too, since systems may have stored the ids of what they spawned.
    if segment.ends_in_flush || panicked.is_some() || all_succeeded.is_none() {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("flush").entered();
        #[cfg(feature = "kernels")]
        let downloaded = profiling.then(|| world.downloaded_bytes());
        if world.flush(&mut panics) {
            panics.catch(|| trace.show(world, TickStep::Flush));
        }
        #[cfg(feature = "kernels")]
        if let Some(before) = downloaded {
            downloads::charge_flush(nodes, world.downloaded_bytes().saturating_sub(before));
        }
    }
    match panicked {
        Some((system, payload)) => panic_in(system, payload),
        None => panics.resume(),
    }
}

/// Runs the steps in the way that the cost model chooses. Returns whether every system succeeded.
///
/// # Safety
/// - The nodes must have been initialised for `world`, and the segment planned from them.
/// - The segment's command queues must be open, and be closed before the world next changes.
unsafe fn run_steps(segment: &mut Segment, nodes: &mut [Node], world: &mut World, measure: Measure) -> bool {
    let Segment { steps, is_exclusive, can_overlap, cost_model, .. } = segment;
    if *is_exclusive {
        return run_exclusive(&steps[0], nodes, world, measure);
    }
    let threads = if *can_overlap { world.workers().count() } else { 1 };
    let mode = if threads > 1 { cost_model.next_run(1, threads) } else { RunMode::Untimed };
    let times_parts = matches!(mode, RunMode::Parallel | RunMode::TimeParts);
    let measure = if times_parts { measure.max(Measure::Duration) } else { measure };
    let start = (mode == RunMode::TimeWhole).then(Instant::now);

    // SAFETY: these are all the steps of a segment of this world's nodes, and nothing has closed its queues.
    let all_succeeded = unsafe {
        match (mode, measure) {
            (RunMode::Parallel, _) => parallel::run(steps, nodes, world, measure),
            // The usual case gets a copy of the loop with no tests for timing or profiling.
            (_, Measure::Nothing) => run_serially(steps, nodes, world, Measure::Nothing),
            _ => run_serially(steps, nodes, world, measure),
        }
    };

    if let Some(start) = start {
        cost_model.record_total(1, start.elapsed());
    } else if times_parts {
        cost_model.record(mode, 1, estimate_cost(steps, nodes));
    }
    all_succeeded
}

/// Adds up the recent costs of the systems, both in all and along the longest chain of dependencies.
fn estimate_cost(steps: &mut [Step], nodes: &mut [Node]) -> Cost {
    let (mut work, mut span) = (0.0, 0.0_f32);
    for position in 0..steps.len() {
        let cost = nodes[steps[position].node].system_mut().cost.nanos();
        let predecessors = steps[position].predecessors.iter();
        let start = predecessors.map(|&(earlier, _)| steps[earlier].earliest_finish).fold(0.0, f32::max);
        steps[position].earliest_finish = start + cost;
        work += cost;
        span = span.max(start + cost);
    }
    Cost { work, span }
}

/// Returns whether the system succeeded.
fn run_exclusive(step: &Step, nodes: &mut [Node], world: &mut World, measure: Measure) -> bool {
    let is_due = step.conditions_hold(nodes);
    let node = &mut nodes[step.node];
    let mut succeeded = true;
    if is_due {
        let answer = node.system_mut().run_exclusive(world, measure);
        (*node.holds.get_mut(), succeeded) = (answer == Some(true), answer.is_some());
    } else {
        node.system_mut().skip(measure);
    }
    world.advance_tick(1);
    succeeded
}

/// Runs the steps one by one on this thread, up to the first panic. Returns whether every system succeeded.
///
/// # Safety
/// - The nodes must have been initialised for `world`, and `steps` be all those of a segment planned from them.
/// - The segment's command queues must be open, and be closed before the world next changes.
#[inline(always)]
unsafe fn run_serially(steps: &[Step], nodes: &mut [Node], world: &mut World, measure: Measure) -> bool {
    let mut all_succeeded = true;
    let cell = world.cell_mut();
    let (first_tick, entities, mut no_fuse) = (cell.now().tick, cell.entities().len(), None);
    let mut position = 0;
    while let Some(step) = steps.get(position) {
        let tick = first_tick.plus(position);
        // The members of a paused group take the same way as other systems, which needs no lock.
        if let FusionRole::Leader(group) = step.role.under(measure)
            && !group.pause.covers(group.due(&steps[position..], nodes), entities)
        {
            // SAFETY: the group's steps start here and their nodes are this world's. Nothing else can be using the
            // world, which is borrowed exclusively.
            let panicked = unsafe { fused::run(group, &steps[position..], nodes, cell, tick, measure, false) };
            if panicked.is_some() {
                all_succeeded = false;
                break;
            }
            position += group.len - 1;
        } else if step.conditions_hold(nodes) {
            let node = &mut nodes[step.node];
            // SAFETY: the cell is of the system's own world, with its queues open, and nothing else is running.
            let answer = unsafe { node.system_mut().run_shared(&cell, tick, measure, &mut no_fuse) };
            *node.holds.get_mut() = answer == Some(true);
            if answer.is_none() {
                all_succeeded = false;
                if matches!(node.system_mut().failure, Some(Failure::Panic(_))) {
                    break;
                }
            }
        } else {
            nodes[step.node].system_mut().skip(measure);
        }
        position += 1;
    }
    world.advance_tick(steps.len());
    all_succeeded
}
