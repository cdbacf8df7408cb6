//! Turns nested groups of systems into a schedule's lists of nodes and entries.

use super::{Node, NodeKind, OrderEntry, StageLabel};
use crate::schedule::system::{IntoSystem, System, SystemTree, Systems};

/// A dummy node is a step of its own, and separates row systems that might have been fused. So one is used only where
/// there would be more than this many times as many edges without it.
const MIN_EDGE_RATIO: usize = 4;

pub struct Flattener<'a> {
    pub stage: StageLabel,
    pub nodes: &'a mut Vec<Node>,
    pub entries: &'a mut Vec<OrderEntry>,
}

impl Flattener<'_> {
    /// Adds a node for each system and condition and an entry for each system. Returns those entries.
    pub fn add(&mut self, Systems { members, chained, before, after, conditions }: Systems) -> Vec<usize> {
        let members = match members {
            SystemTree::One(system) => vec![self.add_entry(system, NodeKind::System)],
            SystemTree::Group(group) => self.add_group(group, chained),
        };
        for first in self.front_of(&members, after.len()) {
            self.entries[first].after.extend(&after);
        }
        for last in self.back_of(&members, before.len()) {
            self.entries[last].before.extend(&before);
        }

        let condition_nodes = self.nodes.len()..self.nodes.len() + conditions.len();
        self.nodes
            .extend(conditions.into_iter().map(|condition| Node::new(condition, self.stage, NodeKind::Condition)));
        members.iter().for_each(|&member| _ = self.entries[member].conditions.splice(0..0, condition_nodes.clone()));
        members
    }

    fn add_group(&mut self, group: Vec<Systems>, chained: bool) -> Vec<usize> {
        let (mut members, mut previous) = (Vec::new(), 0..0);
        for member in group {
            let added = self.add(member);
            if chained && !added.is_empty() {
                for first in self.front_of(&added, previous.len()) {
                    self.entries[first].chained_to.extend(&members[previous.clone()]);
                }
                previous = members.len()..members.len() + added.len();
            }
            members.extend(added);
        }
        members
    }

    /// What to order after so many `others`, for all of `group` to come after them.
    fn front_of(&mut self, group: &[usize], others: usize) -> Vec<usize> {
        let Some(dummy) = self.dummy_between(group, others) else { return group.to_vec() };
        group.iter().for_each(|&member| self.entries[member].chained_to.push(dummy));
        vec![dummy]
    }

    /// What to order before so many `others`, for all of `group` to come before them.
    fn back_of(&mut self, group: &[usize], others: usize) -> Vec<usize> {
        let Some(dummy) = self.dummy_between(group, others) else { return group.to_vec() };
        self.entries[dummy].chained_to.extend(group);
        vec![dummy]
    }

    fn dummy_between(&mut self, group: &[usize], others: usize) -> Option<usize> {
        (group.len() * others > MIN_EDGE_RATIO * (group.len() + others)).then(|| {
            // What an error says of the dummy node is true of each member.
            let name = self.nodes[self.entries[group[0]].node].name;
            self.add_entry(System { name, ..(|| true).into_system(Ok) }, NodeKind::Dummy)
        })
    }

    fn add_entry(&mut self, system: System, kind: NodeKind) -> usize {
        self.entries.push(OrderEntry::new(self.nodes.len(), system.label, self.stage));
        self.nodes.push(Node::new(system, self.stage, kind));
        self.entries.len() - 1
    }
}
