//! The serial order: stage by stage, always the earliest-registered system whose constraints are met.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::{Node, NodeKind, StageLabel};
use crate::storage::HashMap;

/// The constraints on where one system or dummy node goes.
pub struct OrderEntry {
    pub node: usize,
    label: TypeId,
    pub stage: StageLabel,
    pub before: BTreeSet<TypeId>,
    pub after: BTreeSet<TypeId>,
    /// The entries that come just before it in a chain, or on the other side of a dummy node.
    pub chained_to: Vec<usize>,
    /// The nodes of its run conditions, outermost first.
    pub conditions: Vec<usize>,
}

impl OrderEntry {
    pub fn new(node: usize, label: TypeId, stage: StageLabel) -> Self {
        Self {
            node,
            label,
            stage,
            before: BTreeSet::new(),
            after: BTreeSet::new(),
            chained_to: Vec::new(),
            conditions: Vec::new(),
        }
    }
}

pub struct SerialOrder {
    /// Every entry.
    pub serial: Vec<usize>,
    /// For each entry, those that it is explicitly ordered after.
    pub predecessors: Vec<Vec<usize>>,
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
            "system `{}` is ordered before `{}`, but its stage `{}` comes after `{}`: remove the ordering, or move one of them",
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
        cycle.retain(|&entry| is_system(entry));
        let cycle: Vec<_> = cycle.last().into_iter().chain(&cycle).map(|&entry| name(entry)).collect();
        panic!(
            "these systems are ordered in a cycle: `{}`; remove a `before`, an `after` or a `chain`",
            cycle.join("` -> `")
        );
    }
    SerialOrder { serial, predecessors }
}

/// Turns labels into entries. A function that is in an entry's own stage means that use of it alone.
fn resolve(entries: &[OrderEntry]) -> Vec<Vec<usize>> {
    let mut uses = HashMap::<TypeId, Vec<usize>>::default();
    entries.iter().enumerate().for_each(|(index, entry)| uses.entry(entry.label).or_default().push(index));
    let meant = |label, stage| {
        let all = uses.get(label).map_or(&[][..], Vec::as_slice).iter().copied();
        let here = move |&other: &usize| entries[other].stage == stage;
        let anywhere = !all.clone().any(|other| here(&other));
        all.filter(move |other| anywhere || here(other))
    };

    let mut predecessors: Vec<_> = entries.iter().map(|entry| entry.chained_to.clone()).collect();
    for (index, entry) in entries.iter().enumerate() {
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
