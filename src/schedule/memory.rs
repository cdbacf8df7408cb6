//! What systems remember from run to run, for snapshots: when each last ran, its `Local`s and its places among events.

use std::any::Any;

use super::Schedule;
use crate::storage::{FirstPanic, Tick};

type Value = Box<dyn Any + Send>;

/// One for each node of a schedule.
#[derive(Default)]
pub(crate) struct ScheduleMemory(Vec<(Tick, Vec<Value>)>);

/// Is shown each value of one system that belongs to the simulation, and saves or restores it.
pub struct StateVisitor<'a>(Direction<'a>);

enum Direction<'a> {
    Save(&'a mut Vec<Value>, usize),
    Restore(std::slice::Iter<'a, Value>),
}

impl StateVisitor<'_> {
    /// A value that is newer than the snapshot goes back to its default.
    pub(super) fn visit<T: Default + Clone + Send + 'static>(&mut self, value: &mut T) {
        const SAME: &str = "a system shows the same values each time";
        match &mut self.0 {
            Direction::Save(saved, next) => {
                match saved.get_mut(*next) {
                    Some(saved) => saved.downcast_mut::<T>().expect(SAME).clone_from(value),
                    None => saved.push(Box::new(value.clone())),
                }
                *next += 1;
            }
            Direction::Restore(saved) => match saved.next() {
                Some(saved) => value.clone_from(saved.downcast_ref().expect(SAME)),
                None => *value = T::default(),
            },
        }
    }
}

impl Schedule {
    /// The schedule must have been prepared, and `memory` be its own or empty.
    pub fn save(&mut self, memory: &mut ScheduleMemory) {
        memory.0.resize_with(self.nodes.len(), Default::default);
        for (node, (last_run, values)) in self.nodes.iter_mut().zip(&mut memory.0) {
            *last_run = node.runner_mut().last_run;
            node.visit_state(&mut StateVisitor(Direction::Save(values, 0)));
        }
    }

    /// Systems that are newer than `memory` become as they were before their first run.
    pub fn restore(&mut self, memory: Option<&ScheduleMemory>, panics: &mut FirstPanic) {
        for (position, node) in self.nodes.iter_mut().enumerate() {
            let saved = memory.and_then(|memory| memory.0.get(position));
            let (last_run, values) = saved.map_or((Tick::NEVER, &[][..]), |(last_run, values)| (*last_run, values));
            node.runner_mut().last_run = last_run;
            panics.catch(|| node.visit_state(&mut StateVisitor(Direction::Restore(values.iter()))));
        }
    }
}
