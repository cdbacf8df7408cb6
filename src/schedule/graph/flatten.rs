//! Turns nested groups of systems and sets into a schedule's lists of nodes and entries.

use std::ops::Range;

use super::{Node, NodeKind, OrderEntry};
use crate::schedule::StageLabel;
use crate::schedule::system::{IntoSystem, Label, SetLabel, System, SystemTree, Systems};
use crate::storage::HashMap;

/// A dummy node is a step of its own, and separates row systems that might have been fused. So one is used only where
/// there would be more than this many times as many edges without it.
const MIN_EDGE_RATIO: usize = 4;

/// Whether a dummy node pays between two groups of these sizes.
pub(super) fn dummy_pays(earlier: usize, later: usize) -> bool {
    earlier.saturating_mul(later) > MIN_EDGE_RATIO.saturating_mul(earlier.saturating_add(later))
}

/// The joints of each set, in each stage that uses it.
pub type SetJoints = HashMap<SetLabel, Vec<Member>>;

/// The entries of a system, which are one and the same, or of the two joints of a set.
#[derive(Clone, Copy)]
pub struct Member {
    start: usize,
    end: usize,
}

pub struct Flattener<'a> {
    pub stage: StageLabel,
    pub nodes: &'a mut Vec<Node>,
    pub entries: &'a mut Vec<OrderEntry>,
    pub joints: &'a mut SetJoints,
}

impl Flattener<'_> {
    /// Adds a node for each system and condition, an entry for each system, and two of both for each new set.
    pub fn add(&mut self, Systems { members, chained, before, after, conditions, sets }: Systems) -> Vec<Member> {
        let members = match members {
            SystemTree::One(system) => {
                let entry = self.add_entry(Label::System(system.label), system, NodeKind::System);
                vec![Member { start: entry, end: entry }]
            }
            SystemTree::Set(set) => vec![self.joints_of(set)],
            SystemTree::Group(group) => self.add_group(group, chained),
        };
        for first in self.front_of(&members, after.len()) {
            self.entries[first].after.extend(&after);
        }
        for last in self.back_of(&members, before.len()) {
            self.entries[last].before.extend(&before);
        }
        for set in sets {
            let set = self.joints_of(set);
            for member in &members {
                self.entries[member.start].sets.push(set.start);
                self.entries[set.end].chained_to.push(member.end);
            }
        }

        let mut add_node = |condition| self.add_node(condition, NodeKind::Condition);
        let conditions = Vec::from_iter(conditions.into_iter().map(|condition| condition.map(&mut add_node)));
        members.iter().for_each(|member| _ = self.entries[member.start].conditions.splice(0..0, conditions.clone()));
        members
    }

    fn add_group(&mut self, group: Vec<Systems>, chained: bool) -> Vec<Member> {
        let (mut members, mut previous): (Vec<Member>, Range<usize>) = (Vec::new(), 0..0);
        for member in group {
            let added = self.add(member);
            if chained && !added.is_empty() {
                for first in self.front_of(&added, previous.len()) {
                    self.entries[first].chained_to.extend(members[previous.clone()].iter().map(|member| member.end));
                }
                previous = members.len()..members.len() + added.len();
            }
            members.extend(added);
        }
        members
    }

    /// What to order after so many `others`, for all of `group` to come after them.
    fn front_of(&mut self, group: &[Member], others: usize) -> Vec<usize> {
        let starts = group.iter().map(|member| member.start);
        let Some(dummy) = self.dummy_between(group, others) else { return starts.collect() };
        starts.for_each(|start| self.entries[start].chained_to.push(dummy));
        vec![dummy]
    }

    /// What to order before so many `others`, for all of `group` to come before them.
    fn back_of(&mut self, group: &[Member], others: usize) -> Vec<usize> {
        let ends = group.iter().map(|member| member.end);
        let Some(dummy) = self.dummy_between(group, others) else { return ends.collect() };
        self.entries[dummy].chained_to.extend(ends);
        vec![dummy]
    }

    fn dummy_between(&mut self, group: &[Member], others: usize) -> Option<usize> {
        dummy_pays(group.len(), others).then(|| {
            // What an error says of the dummy node is true of each member.
            let dummy = dummy_named(self.nodes[self.entries[group[0].start].node].name);
            self.add_entry(Label::System(dummy.label), dummy, NodeKind::Dummy)
        })
    }

    fn joints_of(&mut self, set: SetLabel) -> Member {
        let mut known = self.joints.get(&set).into_iter().flatten();
        if let Some(&joints) = known.find(|joints| self.entries[joints.start].stage == self.stage) {
            return joints;
        }
        let [start, end] = [Label::SetStart(set), Label::SetEnd(set)]
            .map(|label| self.add_entry(label, dummy_named(set.name), NodeKind::Dummy));
        self.joints.entry(set).or_default().push(Member { start, end });
        Member { start, end }
    }

    fn add_entry(&mut self, label: Label, system: System, kind: NodeKind) -> usize {
        let node = self.add_node(system, kind);
        self.entries.push(OrderEntry::new(node, label, self.stage));
        self.entries.len() - 1
    }

    fn add_node(&mut self, mut system: System, kind: NodeKind) -> usize {
        let source = system.source.take().map(|source| self.add_node(*source, kind));
        self.nodes.push(Node::new(system, self.stage, kind, source));
        self.nodes.len() - 1
    }
}

fn dummy_named(name: &'static str) -> System {
    System { name, ..(|| true).into_system(Ok) }
}
