//! The serial order: stage by stage, always the earliest-registered system whose constraints are met.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::{Node, NodeKind};
use crate::schedule::StageLabel;
use crate::schedule::system::{Expression, Label};
use crate::storage::HashMap;

/// A run condition, whose operands are nodes.
pub type Condition = Expression<usize>;

/// The constraints on where one system or dummy node goes.
pub struct OrderEntry {
    pub node: usize,
    label: Label,
    pub stage: StageLabel,
    pub before: BTreeSet<Label>,
    pub after: BTreeSet<Label>,
    /// The entries that come just before it in a chain, or on the other side of a dummy node.
    pub chained_to: Vec<usize>,
    /// The starts of the sets that it is directly in.
    pub sets: Vec<usize>,
    /// Outermost first, without those of its sets.
    pub conditions: Vec<Condition>,
}

impl OrderEntry {
    pub fn new(node: usize, label: Label, stage: StageLabel) -> Self {
        Self {
            node,
            label,
            stage,
            before: BTreeSet::new(),
            after: BTreeSet::new(),
            chained_to: Vec::new(),
            sets: Vec::new(),
            conditions: Vec::new(),
        }
    }

    /// Whether it is the start or the end of a set.
    pub(super) fn is_joint(&self) -> bool {
        !matches!(self.label, Label::System(_))
    }
}

pub struct SerialOrder {
    /// Every entry, but for most of the joints of sets.
    pub serial: Vec<usize>,
    /// For each entry, those that it is explicitly ordered after.
    pub predecessors: Vec<Vec<usize>>,
    /// For each entry, all the run conditions that gate it, outermost first.
    pub conditions: Vec<Vec<Condition>>,
}

/// # Panics
/// If the constraints contradict each other or the order of the stages.
pub fn serial_order(stages: &[StageLabel], entries: &[OrderEntry], nodes: &[Node]) -> SerialOrder {
    let rank = |entry: usize| stages.iter().position(|&stage| stage == entries[entry].stage);
    let name = |entry: usize| nodes[entries[entry].node].name;
    let is_system = |entry: usize| nodes[entries[entry].node].kind == NodeKind::System;
    let predecessors = resolve(entries);

    let mut successors = vec![Vec::new(); entries.len()];
    for (later, earlier) in
        predecessors.iter().enumerate().flat_map(|(later, all)| all.iter().map(move |&earlier| (later, earlier)))
    {
        assert!(
            rank(earlier) <= rank(later),
            "{} `{}` is ordered before `{}`, but its stage `{}` comes after `{}`: remove the ordering, or move one of them",
            if entries[earlier].is_joint() { "set" } else { "system" },
            name(earlier),
            name(later),
            entries[earlier].stage.name,
            entries[later].stage.name,
        );
        successors[earlier].push(later);
    }

    let mut waiting: Vec<_> = predecessors.iter().map(Vec::len).collect();
    // A dummy node goes as soon as it can, and so delays no system.
    let priority = |entry| Reverse((rank(entry), is_system(entry), entry));
    let mut ready: BinaryHeap<_> = (0..entries.len()).filter(|&entry| waiting[entry] == 0).map(priority).collect();
    let mut serial = Vec::new();
    while let Some(Reverse((.., entry))) = ready.pop() {
        serial.push(entry);
        for &successor in &successors[entry] {
            waiting[successor] -= 1;
            ready.extend((waiting[successor] == 0).then(|| priority(successor)));
        }
    }

    if serial.len() < entries.len() {
        let mut cycle = find_cycle(&predecessors, &waiting);
        cycle.retain(|&entry| is_system(entry) || entries[entry].is_joint());
        panic!("{}", describe_cycle(&cycle, entries, nodes));
    }
    let mut order = SerialOrder { serial, predecessors, conditions: vec![Vec::new(); entries.len()] };
    order.inherit_conditions(entries);
    order.drop_needless_joints(entries);
    order
}

fn describe_cycle(cycle: &[usize], entries: &[OrderEntry], nodes: &[Node]) -> String {
    let round = || cycle.last().into_iter().chain(cycle).map(|&entry| &entries[entry]);
    // Only nesting leads from the start of one set straight to that of another, or from an end to an end.
    let all_starts = round().all(|entry| matches!(entry.label, Label::SetStart(_)));
    if all_starts || round().all(|entry| matches!(entry.label, Label::SetEnd(_))) {
        let names = Vec::from_iter(round().map(|entry| nodes[entry.node].name));
        let link = if all_starts { "` contains `" } else { "` is in `" };
        return format!("these sets are nested in a cycle: `{}`; remove an `in_set`", names.join(link));
    }
    let names = Vec::from_iter(round().map(|entry| match entry.label {
        Label::System(_) => format!("`{}`", nodes[entry.node].name),
        Label::SetStart(set) => format!("the start of `{}`", set.name),
        Label::SetEnd(set) => format!("the end of `{}`", set.name),
    }));
    let (what, nesting) = if round().any(OrderEntry::is_joint) { (" and sets", ", an `in_set`") } else { ("", "") };
    let path = names.join(" -> ");
    format!("these systems{what} are ordered in a cycle: {path}; remove a `before`, an `after`{nesting} or a `chain`")
}

/// Turns labels into entries. A function or a set that is in an entry's own stage means that use of it alone.
fn resolve(entries: &[OrderEntry]) -> Vec<Vec<usize>> {
    let mut uses = HashMap::<Label, Vec<usize>>::default();
    entries.iter().enumerate().for_each(|(index, entry)| uses.entry(entry.label).or_default().push(index));
    let meant = |label, stage| {
        let all = uses.get(label).map_or(&[][..], Vec::as_slice).iter().copied();
        let here = move |&other: &usize| entries[other].stage == stage;
        let anywhere = !all.clone().any(|other| here(&other));
        all.filter(move |other| anywhere || here(other))
    };

    let mut predecessors: Vec<_> = entries.iter().map(|entry| [&entry.chained_to[..], &entry.sets].concat()).collect();
    for (index, entry) in entries.iter().enumerate() {
        // An empty set still passes on the order. Its start is the entry before its end.
        if matches!(entry.label, Label::SetEnd(_)) && entry.chained_to.is_empty() {
            predecessors[index].push(index - 1);
        }
        predecessors[index].extend(entry.after.iter().flat_map(|label| meant(label, entry.stage)));
        for later in entry.before.iter().flat_map(|label| meant(label, entry.stage)) {
            predecessors[later].push(index);
        }
    }
    // The labels come in an order that differs from build to build.
    predecessors.iter_mut().for_each(|earlier| earlier.sort_unstable());
    predecessors
}

/// An entry that is still waiting waits for another that is, so walking back must reach one of them twice.
fn find_cycle(predecessors: &[Vec<usize>], waiting: &[usize]) -> Vec<usize> {
    let mut path = Vec::new();
    let mut next = waiting.iter().position(|&count| count > 0);
    while let Some(entry) = next {
        if let Some(start) = path.iter().position(|&visited| visited == entry) {
            path.drain(..start);
            break;
        }
        path.push(entry);
        next = predecessors[entry].iter().copied().find(|&earlier| waiting[earlier] > 0);
    }
    path.reverse();
    path
}
