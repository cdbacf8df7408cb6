//! Cuts the serial order into segments, and works out who waits for whom within each.
//!
//! A segment ends at a flush and around an exclusive system, not at a stage's border.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::executor::Strategy;
use super::fusion::{self, Role};
use super::node::{Kind, Node};
use super::order::{Entry, Order};
use super::rivals::Rivals;
use crate::storage::{HashMap, LeaseId};
use crate::world::World;

/// Within each run of so many steps, none gets an edge to a step that it waits for already. Knowing that is quadratic.
const STRETCH: usize = 4096;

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

#[derive(Default)]
pub struct Step {
    pub node: usize,
    /// The nodes of the run conditions that must hold.
    pub conditions: Vec<usize>,
    /// The nodes that it is ordered after.
    after: BTreeSet<usize>,
    pub role: Role,
    /// The steps that it waits for, less those that they wait for in turn.
    pub predecessors: Vec<(usize, Reason)>,
    pub successors: Vec<usize>,
    /// During a parallel run: its unfinished predecessors, and the next in its list of ready steps.
    pub waiting: AtomicUsize,
    pub next_ready: AtomicUsize,
    /// How soon it could finish on unlimited threads, in nanoseconds.
    pub finish: f32,
}

impl Step {
    #[inline]
    pub fn conditions_hold(&self, nodes: &[Node]) -> bool {
        self.conditions.iter().all(|&condition| nodes[condition].holds.load(Relaxed))
    }
}

#[derive(Clone, Copy)]
pub enum Reason {
    Order,
    Condition,
    Fused,
    /// One writes this and the other uses it.
    Conflict(&'static str),
}

impl Plan {
    pub fn new(order: &Order, entries: &[Entry], nodes: &[Node], world: &World) -> Self {
        let mut builder = Builder {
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
                    Kind::Joint => _ = builder.unflushed.insert(entry.node),
                    _ => builder.flush(),
                }
            }
            for &condition in &entry.conditions {
                builder.place(condition, &after, &[]);
            }
            builder.place(entry.node, &after, &entry.conditions);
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

struct Builder<'a> {
    nodes: &'a [Node],
    /// The last is being filled.
    segments: Vec<Segment>,
    placed: Vec<bool>,
    /// The nodes with `Commands` since the last flush, and the joints after them.
    unflushed: BTreeSet<usize>,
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
    }

    /// Adds a node, unless it is a condition that an earlier system of its group has placed.
    fn place(&mut self, node: usize, after: &BTreeSet<usize>, conditions: &[usize]) {
        if std::mem::replace(&mut self.placed[node], true) {
            return;
        }
        let access = self.nodes[node].access();
        if access.exclusive {
            self.cut();
        }
        let segment = self.segments.last_mut().expect("there is always a last segment");
        segment.queues.extend(&access.queues);
        segment.steps.push(Step { node, conditions: conditions.to_vec(), after: after.clone(), ..Step::default() });
        if access.exclusive {
            self.cut();
        } else if !access.queues.is_empty() {
            self.unflushed.insert(node);
        }
    }
}

/// A bit for each step of the stretch that one waits for, directly or not.
#[derive(Default)]
struct Ancestors(Vec<u64>);

impl Ancestors {
    fn contains(&self, place: usize) -> bool {
        self.0.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 != 0)
    }

    fn add(&mut self, place: usize, its_own: &Self) {
        self.0.resize(self.0.len().max(place / 64 + 1), 0);
        self.0.iter_mut().zip(&its_own.0).for_each(|(mine, theirs)| *mine |= theirs);
        self.0[place / 64] |= 1 << (place % 64);
    }
}

impl Segment {
    /// Works out which steps wait for which.
    fn link(&mut self, nodes: &[Node], world: &World) {
        let mut rivals = Rivals::among(self.steps.iter().map(|step| nodes[step.node].access()));
        let (mut suspects, mut positions) = (Vec::new(), HashMap::default());
        let mut ancestry: Vec<Ancestors> = Vec::new();
        for position in 0..self.steps.len() {
            let first = position - position % STRETCH;
            ancestry.truncate(position - first);
            suspects.clear();
            suspects.extend(position.checked_sub(1));
            for member in self.members(position) {
                rivals.suspects(nodes[member.node].access(), &mut suspects);
                suspects.extend(member.after.iter().chain(&member.conditions).filter_map(|node| positions.get(node)));
            }
            suspects.sort_unstable();
            suspects.dedup();

            let mut ancestors = Ancestors::default();
            // Nearest first, so that whatever it waits for already needs no edge of its own.
            for &earlier in suspects.iter().rev() {
                let place = earlier.checked_sub(first);
                if place.is_some_and(|place| ancestors.contains(place)) {
                    continue;
                }
                let Some(reason) = self.reason_to_wait(position, earlier, nodes, world) else {
                    self.can_overlap = true;
                    continue;
                };
                self.steps[position].predecessors.push((earlier, reason));
                self.steps[earlier].successors.push(position);
                if let Some(place) = place {
                    ancestors.add(place, &ancestry[place]);
                }
            }
            ancestry.push(ancestors);

            let node = self.steps[position].node;
            rivals.add(position, nodes[node].access());
            positions.insert(node, position);
        }
    }

    /// The steps that this one runs.
    fn members(&self, position: usize) -> &[Step] {
        let len = match &self.steps[position].role {
            Role::Alone => 1,
            Role::Leader(group) => group.len,
            Role::Follower => 0,
        };
        &self.steps[position..position + len]
    }

    fn reason_to_wait(&self, position: usize, earlier: usize, nodes: &[Node], world: &World) -> Option<Reason> {
        if let Role::Follower = self.steps[position].role {
            return (earlier + 1 == position).then_some(Reason::Fused);
        }
        let earlier = self.steps[earlier].node;
        self.members(position).iter().find_map(|step| {
            let conflict =
                || nodes[earlier].access().conflict_with(nodes[step.node].access(), world).map(Reason::Conflict);
            let ordered = || step.after.contains(&earlier).then_some(Reason::Order);
            step.conditions.contains(&earlier).then_some(Reason::Condition).or_else(conflict).or_else(ordered)
        })
    }
}
