//! Works out which steps of a segment wait for which.
//!
//! A step waits for the earlier ones that it conflicts with, is ordered after, or has as run conditions. An edge that
//! other edges imply is left out, which is known as transitive reduction.

use super::conflict_index::ConflictIndex;
use super::{FusionRole, Segment, Step, WaitReason};
use crate::schedule::graph::Node;
use crate::storage::HashMap;
use crate::world::World;

/// Implied edges are found only within each window of so many steps, since that takes quadratic time and memory.
const WINDOW: usize = 4096;

/// A bit for each step of the window that one waits for, directly or not.
#[derive(Default)]
struct Ancestors(Vec<u64>);

impl Ancestors {
    fn contains(&self, offset: usize) -> bool {
        self.0.get(offset / 64).is_some_and(|word| word >> (offset % 64) & 1 != 0)
    }

    fn add(&mut self, offset: usize, its_own: &Self) {
        self.0.resize(self.0.len().max(offset / 64 + 1), 0);
        self.0.iter_mut().zip(&its_own.0).for_each(|(mine, theirs)| *mine |= theirs);
        self.0[offset / 64] |= 1 << (offset % 64);
    }
}

impl Segment {
    /// Fills in the predecessors and successors of the steps, and `can_overlap`.
    pub(super) fn link(&mut self, nodes: &[Node], world: &World) {
        let mut conflicts = ConflictIndex::new(self.steps.iter().map(|step| nodes[step.node].access()));
        let (mut candidates, mut positions) = (Vec::new(), HashMap::default());
        let mut ancestry: Vec<Ancestors> = Vec::new();
        for position in 0..self.steps.len() {
            let first = position - position % WINDOW;
            ancestry.truncate(position - first);
            candidates.clear();
            candidates.extend(position.checked_sub(1));
            for member in self.members(position) {
                conflicts.candidates(nodes[member.node].access(), &mut candidates);
                candidates.extend(member.after.iter().chain(&member.operands).filter_map(|node| positions.get(node)));
            }
            candidates.sort_unstable();
            candidates.dedup();

            let mut ancestors = Ancestors::default();
            // Nearest first, so that whatever it waits for already needs no edge of its own.
            for &earlier in candidates.iter().rev() {
                let offset = earlier.checked_sub(first);
                if offset.is_some_and(|offset| ancestors.contains(offset)) {
                    continue;
                }
                let Some(reason) = self.reason_to_wait(position, earlier, nodes, world) else {
                    self.can_overlap = true;
                    continue;
                };
                self.steps[position].predecessors.push((earlier, reason));
                self.steps[earlier].successors.push(position);
                if let Some(offset) = offset {
                    ancestors.add(offset, &ancestry[offset]);
                }
            }
            ancestry.push(ancestors);

            let node = self.steps[position].node;
            conflicts.add(position, nodes[node].access());
            positions.insert(node, position);
        }
    }

    /// The steps that this one runs.
    fn members(&self, position: usize) -> &[Step] {
        let len = match &self.steps[position].role {
            FusionRole::Alone => 1,
            FusionRole::Leader(group) => group.len,
            FusionRole::Follower => 0,
        };
        &self.steps[position..position + len]
    }

    fn reason_to_wait(&self, position: usize, earlier: usize, nodes: &[Node], world: &World) -> Option<WaitReason> {
        if let FusionRole::Follower = self.steps[position].role {
            return (earlier + 1 == position).then_some(WaitReason::Fused);
        }
        let earlier = self.steps[earlier].node;
        self.members(position).iter().find_map(|step| {
            let conflict =
                || nodes[earlier].access().conflict_with(nodes[step.node].access(), world).map(WaitReason::Conflict);
            let ordered = || step.after.contains(&earlier).then_some(WaitReason::Order);
            step.operands.contains(&earlier).then_some(WaitReason::Condition).or_else(conflict).or_else(ordered)
        })
    }
}
