//! Cuts the serial order into segments, and works out who waits for whom within each.
//!
//! A segment ends at a flush and around an exclusive system, not at a stage's border.

use std::sync::atomic::AtomicUsize;

use super::executor::Strategy;
use super::node::Node;
use super::order::{Entry, Order};
use crate::storage::LeaseId;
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
    /// Whether any two of the steps could run together.
    pub can_overlap: bool,
    pub strategy: Strategy,
}

pub struct Step {
    pub node: usize,
    /// The nodes of the run conditions that must hold.
    pub conditions: Vec<usize>,
    /// The steps that it waits for, less those that they wait for in turn.
    pub predecessors: Vec<(usize, Reason)>,
    pub successors: Vec<usize>,
    /// During a parallel run: its unfinished predecessors, and the next in its list of ready steps.
    pub waiting: AtomicUsize,
    pub next_ready: AtomicUsize,
    /// How soon it could finish on unlimited threads, in nanoseconds.
    pub finish: f32,
}

#[derive(Clone, Copy)]
pub enum Reason {
    Order,
    Condition,
    /// One writes this and the other uses it.
    Conflict(&'static str),
}

impl Plan {
    pub fn new(order: &Order, entries: &[Entry], nodes: &[Node], world: &World) -> Self {
        let mut builder = Builder {
            nodes,
            world,
            segments: vec![Segment::default()],
            ancestors: Vec::new(),
            placed: vec![false; nodes.len()],
            unflushed: Vec::new(),
        };
        let mut stage = None;
        for &index in &order.serial {
            let entry = &entries[index];
            let after: Vec<_> = order.predecessors[index].iter().map(|&earlier| entries[earlier].node).collect();
            let new_stage = stage.replace(entry.stage) != Some(entry.stage);
            if new_stage || after.iter().any(|node| builder.unflushed.contains(node)) {
                builder.flush();
            }
            for &condition in &entry.conditions {
                builder.place(condition, &after, &[]);
            }
            builder.place(entry.node, &after, &entry.conditions);
        }
        builder.flush();
        builder.segments.retain(|segment| !segment.steps.is_empty());
        Self { segments: builder.segments }
    }
}

struct Builder<'a> {
    nodes: &'a [Node],
    world: &'a World,
    /// The last is being filled.
    segments: Vec<Segment>,
    /// For each step of the last segment, a bit for each step that it waits for, directly or not.
    ancestors: Vec<Vec<u64>>,
    placed: Vec<bool>,
    /// The nodes with `Commands` since the last flush.
    unflushed: Vec<usize>,
}

impl Builder<'_> {
    fn flush(&mut self) {
        if !self.unflushed.is_empty() {
            self.unflushed.clear();
            let mut filled = self.segments.iter_mut().filter(|segment| !segment.steps.is_empty());
            filled.next_back().expect("a step has commands").ends_in_flush = true;
            self.cut();
        }
    }

    fn cut(&mut self) {
        self.segments.push(Segment::default());
        self.ancestors.clear();
    }

    /// Adds a node, unless it is a condition that an earlier system of its group has placed.
    fn place(&mut self, node: usize, after: &[usize], conditions: &[usize]) {
        if std::mem::replace(&mut self.placed[node], true) {
            return;
        }
        let access = self.nodes[node].access();
        if access.exclusive {
            self.cut();
        }
        self.add_step(node, after, conditions);
        if access.exclusive {
            self.cut();
        } else if !access.queues.is_empty() {
            self.unflushed.push(node);
        }
    }

    fn add_step(&mut self, node: usize, after: &[usize], conditions: &[usize]) {
        let segment = self.segments.last_mut().expect("there is always a last segment");
        let (position, access) = (segment.steps.len(), self.nodes[node].access());
        let mut ancestors = vec![0_u64; position.div_ceil(64)];
        let mut predecessors = Vec::new();

        // Nearest first, so that whatever it waits for already needs no edge of its own.
        for (earlier, step) in segment.steps.iter_mut().enumerate().rev() {
            if ancestors[earlier / 64] & 1 << (earlier % 64) != 0 {
                continue;
            }
            let conflict = || self.nodes[step.node].access().conflict_with(access, self.world).map(Reason::Conflict);
            let ordered = || after.contains(&step.node).then_some(Reason::Order);
            match conditions.contains(&step.node).then_some(Reason::Condition).or_else(conflict).or_else(ordered) {
                Some(reason) => {
                    predecessors.push((earlier, reason));
                    step.successors.push(position);
                    ancestors.iter_mut().zip(&self.ancestors[earlier]).for_each(|(mine, theirs)| *mine |= theirs);
                    ancestors[earlier / 64] |= 1 << (earlier % 64);
                }
                None => segment.can_overlap = true,
            }
        }

        self.ancestors.push(ancestors);
        segment.queues.extend(&access.queues);
        segment.steps.push(Step {
            node,
            conditions: conditions.to_vec(),
            predecessors,
            successors: Vec::new(),
            waiting: AtomicUsize::new(0),
            next_ready: AtomicUsize::new(0),
            finish: 0.0,
        });
    }
}
