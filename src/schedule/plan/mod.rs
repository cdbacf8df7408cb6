//! Cuts the serial order into segments, and works out which steps of each may run together.
//!
//! A segment ends at a flush and around a system that is exclusive or tied to a thread, not at a stage's border. Within it, neighbouring row
//! systems are grouped ([`fusion`], [`pause`]), and then each step is linked to those that it must wait for ([`dependencies`]).

mod conflict_index;
mod dependencies;
mod fusion;
mod pause;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use fusion::{FusedGroup, FusionRole, MAX_MEMBERS};

use super::graph::{Condition, Node, NodeKind, OrderEntry, SerialOrder};
use super::system::Expression;
use crate::storage::LeaseId;
use crate::tasks::CostModel;
use crate::world::World;

pub struct Plan {
    pub segments: Vec<Segment>,
}

/// Systems during which the world's structure stays as it is, or else one exclusive system.
#[derive(Default)]
pub struct Segment {
    /// In serial order.
    pub steps: Vec<Step>,
    pub queues: Vec<LeaseId>,
    pub ends_in_flush: bool,
    pub is_exclusive: bool,
    /// Whether any two of the steps could run together.
    pub can_overlap: bool,
    pub cost_model: CostModel,
}

/// A node at its place in a segment.
#[derive(Default)]
pub struct Step {
    pub node: usize,
    /// The run conditions that must hold.
    pub conditions: Vec<Condition>,
    /// The nodes that those are made of.
    operands: Vec<usize>,
    /// The nodes that it is ordered after.
    after: BTreeSet<usize>,
    pub role: FusionRole,
    /// The steps that it waits for, less those that they wait for in turn.
    pub predecessors: Vec<(usize, WaitReason)>,
    pub successors: Vec<usize>,
    /// During a parallel run: its unfinished predecessors, and the next in its list of ready steps.
    pub waiting: AtomicUsize,
    pub next_ready: AtomicUsize,
    /// How soon it could finish on unlimited threads, in nanoseconds.
    pub earliest_finish: f32,
}

impl Step {
    #[inline]
    pub fn conditions_hold(&self, nodes: &[Node]) -> bool {
        let answer = |&operand: &usize| nodes[operand].holds.load(Relaxed);
        self.conditions.is_empty() || self.conditions.iter().all(|condition| condition.holds(&answer))
    }
}

#[derive(Clone, Copy)]
pub enum WaitReason {
    Order,
    Condition,
    Fused,
    /// One writes this and the other uses it.
    Conflict(&'static str),
}

impl Plan {
    pub fn new(order: &SerialOrder, entries: &[OrderEntry], nodes: &[Node], world: &World) -> Self {
        let mut builder = PlanBuilder {
            nodes,
            segments: vec![Segment::default()],
            placed: vec![false; nodes.len()],
            unflushed: BTreeSet::new(),
        };
        let mut stage = None;
        for &index in &order.serial {
            let entry = &entries[index];
            let after: BTreeSet<_> = order.predecessors[index].iter().map(|&earlier| entries[earlier].node).collect();
            let new_stage = stage.replace(entry.stage) != Some(entry.stage);
            if new_stage {
                builder.flush();
            }
            if after.iter().any(|node| builder.unflushed.contains(node)) {
                match nodes[entry.node].kind {
                    NodeKind::Dummy => _ = builder.unflushed.insert(entry.node),
                    _ => builder.flush(),
                }
            }
            for condition in &order.conditions[index] {
                builder.place_operands(condition, &after, &[]);
            }
            builder.place(entry.node, &after, &order.conditions[index]);
        }
        builder.flush();
        builder.segments.retain(|segment| !segment.steps.is_empty());
        for segment in &mut builder.segments {
            fusion::assign_roles(&mut segment.steps, nodes, world);
            segment.link(nodes, world);
        }
        Self { segments: builder.segments }
    }
}

struct PlanBuilder<'a> {
    nodes: &'a [Node],
    /// The last is being filled.
    segments: Vec<Segment>,
    placed: Vec<bool>,
    /// The nodes with `Commands` since the last flush, and the dummy nodes and parts of pipes after them.
    unflushed: BTreeSet<usize>,
}

impl PlanBuilder<'_> {
    fn flush(&mut self) {
        if !self.unflushed.is_empty() {
            self.unflushed.clear();
            let mut filled = self.segments.iter_mut().filter(|segment| !segment.steps.is_empty());
            filled.next_back().expect("a step has commands").ends_in_flush = true;
            self.start_segment();
        }
    }

    fn start_segment(&mut self) {
        self.segments.push(Segment::default());
    }

    /// Adds the nodes of a condition, each to run only if the answer still depends on it and all of `gates` hold.
    fn place_operands(&mut self, condition: &Condition, after: &BTreeSet<usize>, gates: &[Condition]) {
        let (sides, is_undecided) = match condition {
            Expression::Operand(node) => return self.place(*node, after, gates),
            Expression::Not(inner) => return self.place_operands(inner, after, gates),
            Expression::And(sides) => (sides, sides[0].clone()),
            Expression::Or(sides) => (sides, Expression::Not(Box::new(sides[0].clone()))),
        };
        self.place_operands(&sides[0], after, gates);
        self.place_operands(&sides[1], after, &[gates, &[is_undecided]].concat());
    }

    /// Adds a node after those that are piped into it, unless it is a condition that an earlier system of its group has placed.
    fn place(&mut self, node: usize, after: &BTreeSet<usize>, conditions: &[Condition]) {
        if std::mem::replace(&mut self.placed[node], true) {
            return;
        }
        let (access, source) = (self.nodes[node].access(), self.nodes[node].source);
        if let Some(source) = source {
            self.place(source, after, conditions);
        }
        let after = after.iter().copied().chain(source).collect();
        // A segment of one step runs on the caller's thread.
        let is_alone = access.exclusive || access.non_send;
        if is_alone {
            self.start_segment();
        }
        let mut operands = Vec::new();
        conditions.iter().for_each(|condition| condition.for_each_operand(&mut |&operand| operands.push(operand)));
        let segment = self.segments.last_mut().expect("there is always a last segment");
        segment.is_exclusive = access.exclusive;
        segment.queues.extend(&access.queues);
        let conditions = conditions.to_vec();
        segment.steps.push(Step { node, conditions, operands, after, ..Step::default() });
        if is_alone {
            self.start_segment();
        }
        if !access.queues.is_empty() || source.is_some_and(|source| self.unflushed.contains(&source)) {
            self.unflushed.insert(node);
        }
    }
}
