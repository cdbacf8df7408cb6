//! Turns functions into systems, puts them in order, and runs them.
//!
//! The result is always that of running the systems one by one in their serial order ([`order`]).
//! The [`plan`] cuts that order into segments, within which a system waits only for the earlier ones
//! that it conflicts with. The [`executor`] runs each segment inline or on the pool, whichever is faster.
//! Neighbouring [`row`] systems share one pass over the rows ([`fusion`]).

mod access;
mod conditions;
mod config;
mod diagram;
mod executor;
mod flatten;
mod fusion;
mod memory;
mod near_copy;
mod node;
mod order;
mod param;
mod plan;
mod rivals;
mod row;
mod stage;
mod system;

pub use conditions::{on_event, resource_changed, resource_equals, resource_exists};
pub use config::{IntoSystems, Systems};
pub(crate) use memory::ScheduleMemory;
pub use memory::StateVisitor;
pub(crate) use node::panic_message;
pub use node::{SystemError, SystemStats};
pub use param::*;
pub use row::RowParam;
pub use stage::Stage;
pub(crate) use stage::StageLabel;
pub use system::{IntoSystem, SystemOutput};

use flatten::Flattener;
use node::{Kind, Node};
use order::Entry;
use plan::Plan;

use crate::world::{Pace, World, WorldId};

/// Stages that run together, one after another.
pub(crate) struct Schedule {
    pace: Pace,
    stages: Vec<StageLabel>,
    /// Systems, run conditions and joints, in order of registration.
    nodes: Vec<Node>,
    /// The systems and joints among them, with their ordering.
    entries: Vec<Entry>,
    plan: Option<Plan>,
    /// The world that the nodes' state is for.
    world: WorldId,
}

impl Schedule {
    pub fn new(pace: Pace, stages: Vec<StageLabel>, world: WorldId) -> Self {
        Self { pace, stages, nodes: Vec::new(), entries: Vec::new(), plan: None, world }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Moves the systems to a schedule of their own, and keeps the stages.
    pub fn take_systems(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.pace, self.stages.clone(), self.world))
    }

    pub fn position_of(&self, stage: StageLabel) -> Option<usize> {
        self.stages.iter().position(|&known| known == stage)
    }

    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub fn insert_stage(&mut self, position: usize, stage: StageLabel) {
        self.stages.insert(position, stage);
    }

    pub fn add_systems(&mut self, stage: StageLabel, systems: Systems) {
        self.plan = None;
        Flattener { stage, nodes: &mut self.nodes, entries: &mut self.entries }.add(systems);
    }

    /// Gets ready to run, unless that has been done since the last change.
    ///
    /// # Panics
    /// If a system's parameters conflict, the ordering has a cycle, or the world is another one.
    pub fn prepare(&mut self, world: &mut World) {
        assert_same_world(self.world, world);
        if self.plan.is_none() {
            self.nodes.iter_mut().for_each(|node| node.initialise(world, self.pace));
            let order = order::serial_order(&self.stages, &self.entries, &self.nodes);
            self.plan = Some(Plan::new(&order, &self.entries, &self.nodes, world));
        }
    }

    /// Fills the caches that the systems would otherwise fill in their next run.
    pub fn warm_up(&mut self, world: &mut World) {
        self.prepare(world);
        self.nodes.iter_mut().for_each(|node| node.warm_up(world));
    }

    /// Runs every system once, and adds what they return to `errors` in serial order.
    pub fn run(&mut self, world: &mut World, profiling: bool, errors: &mut Vec<SystemError>) {
        self.prepare(world);
        for segment in self.plan.iter_mut().flat_map(|plan| &mut plan.segments) {
            executor::run_segment(segment, &mut self.nodes, world, profiling, errors);
            // An exclusive system or a command may have swapped it.
            assert_same_world(self.world, world);
        }
    }

    /// What each system did when it was last profiled, in serial order.
    pub fn stats(&self) -> impl Iterator<Item = SystemStats> {
        let steps = self.plan.iter().flat_map(|plan| &plan.segments).flat_map(|segment| &segment.steps);
        steps.map(|step| &self.nodes[step.node]).filter(|node| node.kind == Kind::System).map(Node::stats)
    }
}

fn assert_same_world(expected: WorldId, world: &World) {
    assert!(
        world.id() == expected,
        "the app's `World` was replaced, but its systems and clocks belong to the old one: \
         change the world in place, or make a new `App`"
    );
}
