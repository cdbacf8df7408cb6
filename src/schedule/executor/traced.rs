//! Runs a segment one system at a time, and shows the world to a debugger after each.

use std::ops::ControlFlow;

use crate::schedule::graph::{Node, NodeKind};
use crate::schedule::plan::Segment;
use crate::schedule::system::{Failure, Measure};
use crate::storage::Entity;
use crate::world::World;

/// What has just happened in a [traced tick](crate::App::trace_tick).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickStep<'a> {
    /// The clock has moved on and the input is set. No system has run.
    Begin,
    /// A system has run, or a run condition that can write. Its commands wait for the next flush.
    #[non_exhaustive]
    System {
        /// Its full name.
        name: &'static str,
        /// How many commands it has queued.
        commands: usize,
        /// The entities that those are known to spawn, or to insert or remove components of.
        targets: &'a [Entity],
        /// The entities that those are known to despawn.
        despawns: &'a [Entity],
    },
    /// The commands since the last flush have been applied, and their hooks and observers have run.
    Flush,
    /// The app has done its own part of a change of state. This comes before the `OnExit` systems, and again before the
    /// `OnEnter` systems.
    #[non_exhaustive]
    Transition {
        /// The name of the new state, such as `Scene::Title`.
        to: &'static str,
        /// Whether the old state is over, and its entities are gone.
        has_left: bool,
    },
    /// The tick is over.
    End,
}

type Visitor<'a> = &'a mut dyn FnMut(&World, TickStep<'_>) -> ControlFlow<()>;

/// Who is shown the steps of a run. By default nobody is.
#[derive(Default)]
pub struct Trace<'a> {
    visitor: Option<Visitor<'a>>,
    /// Whether the run ends when the visitor breaks, and not only the visits.
    can_stop: bool,
}

impl<'a> Trace<'a> {
    pub fn new(visitor: Visitor<'a>) -> Self {
        Self { visitor: Some(visitor), can_stop: true }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.visitor.is_some()
    }

    /// Whether nothing more is to be run.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.can_stop && self.visitor.is_none()
    }

    /// Has the rest of the run go ahead whatever the visitor says, unless it is stopped already.
    pub fn commit(&mut self) {
        self.can_stop &= self.visitor.is_none();
    }

    #[inline]
    pub fn show(&mut self, world: &World, step: TickStep<'_>) {
        if let Some(visit) = self.visitor.take() {
            // A panic is no break: the commands are flushed, as after a system's.
            let can_stop = std::mem::take(&mut self.can_stop);
            self.visitor = visit(world, step).is_continue().then_some(visit);
            self.can_stop = can_stop;
        }
    }
}

/// Under this a row system is fused with no other, and still has a parallel loop.
const MEASURE: Measure = Measure::DurationAndRows;

/// Runs the steps up to the first panic, or until the trace is stopped. Returns whether every system succeeded.
///
/// # Safety
/// - The nodes must have been initialised for `world`, and the segment planned from them.
/// - The segment's command queues must be open, and be closed before the world next changes.
#[cold]
pub unsafe fn run(segment: &Segment, nodes: &mut [Node], world: &mut World, trace: &mut Trace<'_>) -> bool {
    let mut all_succeeded = true;
    for step in &segment.steps {
        let is_due = step.conditions_hold(nodes);
        if segment.is_exclusive {
            all_succeeded = super::run_exclusive(step, nodes, world, MEASURE);
        } else {
            if is_due {
                let (node, cell) = (&mut nodes[step.node], world.cell_mut());
                // SAFETY: the cell is of the system's own world, with its queues open, and nothing else is running.
                let answer = unsafe { node.system_mut().run_shared(&cell, cell.now().tick, MEASURE, &mut None) };
                *node.holds.get_mut() = answer == Some(true);
                all_succeeded &= answer.is_some();
            }
            // Before the visitor can panic, since no write may be stamped with a later tick than the world's.
            world.advance_tick(1);
        }

        let node = &mut nodes[step.node];
        if matches!(node.system_mut().failure, Some(Failure::Panic(_))) {
            break;
        }
        if is_due && (node.kind == NodeKind::System || node.access().can_write()) {
            let (mut targets, mut despawns) = (Vec::new(), Vec::new());
            let commands = world.list_commands(&node.access().queues, &mut targets, &mut despawns);
            trace.show(world, TickStep::System { name: node.name, commands, targets: &targets, despawns: &despawns });
        }
        if trace.is_stopped() {
            break;
        }
    }
    all_succeeded
}
