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
