//! Saves and restores what systems keep from run to run: when each last ran, its `Local`s, and the events it has read.

use super::Schedule;
use super::param::{SavedValue, StateVisitor};
use crate::storage::{FirstPanic, Tick};

/// For each node of a schedule, the tick of its last run and the values of its parameters.
#[derive(Default)]
pub(crate) struct ScheduleSnapshot(Vec<(Tick, Vec<SavedValue>)>);

impl Schedule {
    /// The schedule must have been prepared, and `snapshot` be its own or empty.
    pub fn save(&mut self, snapshot: &mut ScheduleSnapshot) {
        snapshot.0.resize_with(self.nodes.len(), Default::default);
        for (node, (last_run, values)) in self.nodes.iter_mut().zip(&mut snapshot.0) {
            let system = node.system_mut();
            *last_run = system.last_run;
            system.visit_state(&mut StateVisitor::saving(values));
        }
    }

    /// Systems that are newer than `snapshot` become as they were before their first run.
    pub fn restore(&mut self, snapshot: Option<&ScheduleSnapshot>, panics: &mut FirstPanic) {
        for (position, node) in self.nodes.iter_mut().enumerate() {
            let saved = snapshot.and_then(|snapshot| snapshot.0.get(position));
            let (last_run, values) = saved.map_or((Tick::NEVER, &[][..]), |(last_run, values)| (*last_run, values));
            let system = node.system_mut();
            system.last_run = last_run;
            panics.catch(|| system.visit_state(&mut StateVisitor::restoring(values)));
        }
    }
}

/// One system or run condition, as a checkpoint sees it.
#[cfg(feature = "serde")]
pub(crate) struct SystemState<'a>(&'a mut super::graph::Node);

#[cfg(feature = "serde")]
impl SystemState<'_> {
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    pub fn stage(&self) -> super::StageLabel {
        self.0.stage
    }

    pub fn last_run(&mut self) -> Tick {
        self.0.system_mut().last_run
    }

    /// One for each of its `Commands`.
    pub fn leases(&self) -> &[crate::storage::LeaseId] {
        &self.0.access().queues
    }

    /// Shows `each` the parts of its parameters' state, in the order of their saved values.
    pub fn inspect(&mut self, mut each: impl FnMut(super::StatePart<'_>)) {
        self.0.system_mut().visit_state(&mut StateVisitor::inspecting(&mut each));
    }
}

#[cfg(feature = "serde")]
impl Schedule {
    /// Each with its position. The schedule must have been prepared.
    pub fn system_states(&mut self) -> impl Iterator<Item = (usize, SystemState<'_>)> {
        let nodes = self.nodes.iter_mut().enumerate().filter(|(_, node)| node.kind != super::graph::NodeKind::Dummy);
        nodes.map(|(position, node)| (position, SystemState(node)))
    }
}

#[cfg(feature = "serde")]
impl ScheduleSnapshot {
    /// Sets the state of the system at `position`. Each value must be of the type that the system shows in its place.
    pub fn set(&mut self, position: usize, last_run: Tick, values: Vec<SavedValue>) {
        self.0.resize_with(self.0.len().max(position + 1), Default::default);
        self.0[position] = (last_run, values);
    }
}
