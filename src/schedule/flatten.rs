//! Turns nested groups of systems into a schedule's lists of nodes and entries.

use super::StageLabel;
use super::config::{Members, Systems};
use super::node::{Kind, Node};
use super::order::Entry;
use super::system::{IntoSystem, System};

/// A joint is a step of its own and parts row systems that might fuse, so it must save this share of the edges.
const EDGES_FOR_ONE: usize = 4;

pub struct Flattener<'a> {
    pub stage: StageLabel,
    pub nodes: &'a mut Vec<Node>,
    pub entries: &'a mut Vec<Entry>,
}

impl Flattener<'_> {
    /// Adds a node for each system and condition and an entry for each system. Returns those entries.
    pub fn add(&mut self, Systems { members, chained, before, after, conditions }: Systems) -> Vec<usize> {
        let members = match members {
            Members::One(system) => vec![self.add_entry(system, Kind::System)],
            Members::Group(group) => self.add_group(group, chained),
        };
        for first in self.front_of(&members, after.len()) {
            self.entries[first].after.extend(&after);
        }
        for last in self.back_of(&members, before.len()) {
            self.entries[last].before.extend(&before);
        }

        let gates = self.nodes.len()..self.nodes.len() + conditions.len();
        self.nodes.extend(conditions.into_iter().map(|condition| Node::new(condition, self.stage, Kind::Condition)));
        members.iter().for_each(|&member| _ = self.entries[member].conditions.splice(0..0, gates.clone()));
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
        let Some(joint) = self.joint_between(group, others) else { return group.to_vec() };
        group.iter().for_each(|&member| self.entries[member].chained_to.push(joint));
        vec![joint]
    }

    /// What to order before so many `others`, for all of `group` to come before them.
    fn back_of(&mut self, group: &[usize], others: usize) -> Vec<usize> {
        let Some(joint) = self.joint_between(group, others) else { return group.to_vec() };
        self.entries[joint].chained_to.extend(group);
        vec![joint]
    }

    fn joint_between(&mut self, group: &[usize], others: usize) -> Option<usize> {
        (group.len() * others > EDGES_FOR_ONE * (group.len() + others)).then(|| {
            // What an error says of the joint is true of each member.
            let name = self.nodes[self.entries[group[0]].node].name;
            self.add_entry(System { name, ..(|| true).into_system(Ok) }, Kind::Joint)
        })
    }

    fn add_entry(&mut self, system: System, kind: Kind) -> usize {
        self.entries.push(Entry::new(self.nodes.len(), system.label, self.stage));
        self.nodes.push(Node::new(system, self.stage, kind));
        self.entries.len() - 1
    }
}
