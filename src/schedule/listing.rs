//! Describes a schedule's systems as data, for tools.

use super::Schedule;
use crate::world::{Pace, World};

/// A system's place in the schedule, and what it uses. [`App::scheduled_systems`](crate::App::scheduled_systems) lists them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScheduledSystem {
    /// Its full name.
    pub name: &'static str,
    /// The name of its stage.
    pub stage: &'static str,
    /// How often that runs.
    pub pace: Pace,
    /// Whether it takes `&mut World`. It then runs alone, and the lists below are empty.
    pub is_exclusive: bool,
    /// The types that it only reads.
    pub reads: Vec<&'static str>,
    /// The types that it can write.
    pub writes: Vec<&'static str>,
    /// The systems of its pace that it can never run beside, each by its position in the list, and with a type that one
    /// of the two writes and the other uses.
    pub conflicts: Vec<(usize, &'static str)>,
}

impl Schedule {
    /// Adds the systems in serial order. The schedule must have been prepared for `world`.
    pub fn list_systems(&self, world: &World, list: &mut Vec<ScheduledSystem>) {
        let (first, nodes) = (list.len(), Vec::from_iter(self.systems()));
        for (position, node) in (first..).zip(&nodes) {
            let (access, mut reads, mut writes) = (node.access(), Vec::new(), Vec::new());
            access.for_each_use(|data, is_written| {
                let (name, names) = (data.name(world), if is_written { &mut writes } else { &mut reads });
                if !names.contains(&name) {
                    names.push(name);
                }
            });
            reads.retain(|name| !writes.contains(name));
            let others = (first..).zip(&nodes).filter(|&(other, _)| other != position);
            let conflicts =
                others.filter_map(|(other, node)| Some((other, access.conflict_with(node.access(), world)?))).collect();
            let (name, stage, pace, is_exclusive) = (node.name, node.stage.name, self.pace, access.exclusive);
            list.push(ScheduledSystem { name, stage, pace, is_exclusive, reads, writes, conflicts });
        }
    }
}
