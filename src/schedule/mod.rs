//! Turns functions into systems, puts them in order, and runs them.
//!
//! The result is always that of running the systems one by one, in an order that depends only on how they were added:
//! the *serial order*. Each folder imports only from those above it.
//!
//! | Folder | Job |
//! |---|---|
//! | [`param`] | What a system can take as an argument, and what each argument reads and writes |
//! | [`system`] | Makes systems of functions, and runs one |
//! | [`stored`] | Observers and one-shot systems, which a world holds and runs outside any schedule |
//! | [`graph`] | Lists a schedule's systems and conditions, and sorts them into the serial order |
//! | [`plan`] | Cuts that order into segments, and works out which steps of each may run together |
//! | [`executor`] | Runs a segment, on this thread or on the pool |
//!
//! Running a system on any world but its own would be unsound. A [`Schedule`] belongs to one world and checks that it
//! is given that one, which is what makes its methods safe.

// The blank lines keep rustfmt from sorting the folders.
mod param;

mod system;

mod stored;

mod graph;

mod plan;

mod executor;

mod diagram;
mod listing;
#[cfg(feature = "kernels")]
mod offloader;
mod snapshot;
mod stage;

pub use executor::TickStep;
pub(crate) use executor::Trace;
pub use listing::ScheduledSystem;
pub use param::{
    BlockEvents, EventReader, EventWriter, Local, ParamSet, Registrar, RemovedComponents, Res, ResMut, Scratch, Single,
    StateVisitor, SystemParam,
};
pub use param::{NonSend, NonSendMut};
pub(crate) use snapshot::ScheduleSnapshot;
pub use stage::Stage;
pub(crate) use stage::StageLabel;
pub(crate) use stored::SavedSystems;
pub use stored::{Add, Despawn, Discard, EventPattern, Insert, IntoObserver, ObserverId, On, Remove};
pub use stored::{RunSystemError, SystemId};
pub(crate) use system::panic_message;
pub use system::{In, SystemFunction};
pub use system::{
    IntoSystem, IntoSystems, RowParam, SystemError, SystemOutput, SystemStats, Systems, on_event, resource_changed,
    resource_equals, resource_exists,
};
pub use system::{RowData, SetMarker, SystemCondition, SystemSet, not};
#[cfg(feature = "kernels")]
pub(crate) use {
    offloader::{Offloader, Offloading, RowSystem},
    param::{BeforeRows, QueryBeforeRows},
    system::{Argument, FinishReduction, NoData, Offload, OffloadSlot, RowCall, RowSink, SealedRowParam},
};

use graph::{Flattener, Node, NodeKind, OrderEntry, SetJoints};
use plan::Plan;
#[cfg(feature = "serde")]
pub(crate) use {
    param::{SavedValue, StatePart},
    snapshot::SystemState,
    stored::{InheritedState, StoredKind, StoredState},
};

use crate::world::{Pace, World, WorldId};

/// Stages that run together, one after another.
pub(crate) struct Schedule {
    pace: Pace,
    stages: Vec<StageLabel>,
    /// Systems, run conditions and dummy nodes, in order of registration.
    nodes: Vec<Node>,
    /// The systems and dummy nodes among them, with their ordering.
    entries: Vec<OrderEntry>,
    joints: SetJoints,
    plan: Option<Plan>,
    /// The world that the nodes' state is for.
    world: WorldId,
    #[cfg(feature = "kernels")]
    offloaded: offloader::Offloaded,
}

impl Schedule {
    pub fn new(pace: Pace, stages: Vec<StageLabel>, world: WorldId) -> Self {
        Self {
            pace,
            stages,
            nodes: Vec::new(),
            entries: Vec::new(),
            joints: SetJoints::default(),
            plan: None,
            world,
            #[cfg(feature = "kernels")]
            offloaded: Default::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Moves the systems and sets to a schedule of their own, and keeps the stages.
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
        Flattener { stage, nodes: &mut self.nodes, entries: &mut self.entries, joints: &mut self.joints }.add(systems);
    }

    /// Gets ready to run, unless that has been done since the last change.
    ///
    /// # Panics
    /// If a system's parameters conflict, the ordering has a cycle, or the world is another one.
    pub fn prepare(&mut self, world: &mut World) {
        assert_same_world(self.world, world);
        if self.plan.is_none() {
            self.plan = Some(self.build_plan(world));
        }
    }

    #[cold]
    fn build_plan(&mut self, world: &mut World) -> Plan {
        self.nodes.iter_mut().for_each(|node| node.initialise(world, self.pace));
        let order = graph::serial_order(&self.stages, &self.entries, &self.nodes);
        Plan::new(&order, &self.entries, &self.nodes, world)
    }

    /// Fills the caches that the systems would otherwise fill in their next run.
    pub fn warm_up(&mut self, world: &mut World) {
        self.prepare(world);
        self.nodes.iter_mut().for_each(|node| node.system_mut().warm_up(world));
    }

    /// Runs every system once, and adds what they return to `errors` in serial order.
    pub fn run(&mut self, world: &mut World, profiling: bool, errors: &mut Vec<SystemError>, trace: &mut Trace<'_>) {
        self.prepare(world);
        #[cfg(feature = "kernels")]
        let offloader = self.begin_offloading(world);
        for segment in self.plan.iter_mut().flat_map(|plan| &mut plan.segments) {
            if trace.is_stopped() {
                break;
            }
            // SAFETY: `prepare` initialised the nodes for the schedule's world and planned them. It checked that this
            // is that world, and so does the line below after each segment.
            unsafe { executor::run_segment(segment, &mut self.nodes, world, profiling, errors, trace) };
            // An exclusive system or a command may have swapped it.
            assert_same_world(self.world, world);
        }
        #[cfg(feature = "kernels")]
        if let Some(offloader) = offloader {
            offloader.end(world, errors);
        }
    }

    /// What each system did when it was last profiled, in serial order.
    pub fn stats(&self) -> impl Iterator<Item = SystemStats> {
        self.systems().map(Node::stats)
    }

    /// In serial order, without the run conditions.
    fn systems(&self) -> impl Iterator<Item = &Node> {
        let steps = self.plan.iter().flat_map(|plan| &plan.segments).flat_map(|segment| &segment.steps);
        steps.map(|step| &self.nodes[step.node]).filter(|node| node.kind == NodeKind::System)
    }
}

fn assert_same_world(expected: WorldId, world: &World) {
    assert!(
        world.id() == expected,
        "the app's `World` was replaced, but its systems and clocks belong to the old one: \
         change the world in place, or make a new `App`"
    );
}
