//! Finds the neighbouring row systems that can share one pass over the rows.
//!
//! A row system touches only its own row and what nobody in its group writes, so it cannot tell
//! whether the others have got to the other rows yet.

use std::sync::Mutex;

use super::Step;
use super::pause::{FusionPause, Members};
use crate::query::FusedLoop;
use crate::schedule::graph::Node;
use crate::schedule::param::SystemAccess;
use crate::schedule::system::Measure;
use crate::world::World;

/// The most systems in a group. More would hardly keep a block in the cache.
pub const MAX_MEMBERS: usize = Members::BITS as usize;

/// Whether a step runs by itself or as one of a [`FusedGroup`].
#[derive(Default)]
pub enum FusionRole {
    #[default]
    Alone,
    /// It runs the followers after it too, and so waits for whatever they would wait for.
    Leader(Box<FusedGroup>),
    Follower,
}

impl FusionRole {
    /// Each system runs by itself while it is being profiled, so that the time is its own.
    #[inline]
    pub fn under(&self, measure: Measure) -> &Self {
        if measure == Measure::DurationAndRows { const { &Self::Alone } } else { self }
    }
}

/// Row systems that run together, block by block, or one that has no such neighbour.
pub struct FusedGroup {
    /// The number of members, counting the leader.
    pub len: usize,
    /// What all the members access.
    pub access: SystemAccess,
    /// Only the thread that runs the leader takes this lock.
    pub fused_loop: Mutex<FusedLoop>,
    pub pause: FusionPause,
    has_conditions: bool,
}

impl FusedGroup {
    /// The members whose run conditions hold. `steps` must start with the members.
    #[inline(always)]
    pub fn due(&self, steps: &[Step], nodes: &[Node]) -> Members {
        if !self.has_conditions {
            return Members::MAX;
        }
        steps[..self.len].iter().fold(0, |due, step| due << 1 | Members::from(step.conditions_hold(nodes)))
    }
}

pub fn assign_roles(mut steps: &mut [Step], nodes: &[Node], world: &World) {
    while !steps.is_empty() {
        let mut access = SystemAccess::default();
        let mut len = 0;
        let next_nodes = steps.iter().take(MAX_MEMBERS).map(|step| &nodes[step.node]);
        for node in next_nodes.take_while(|node| node.can_fuse) {
            let mut members = steps[..len].iter().map(|step| nodes[step.node].access());
            if node.access().reads_beyond_row(&access, world)
                || members.any(|member| member.reads_beyond_row(node.access(), world))
            {
                break;
            }
            access.merge(node.access());
            len += 1;
        }
        let members;
        (members, steps) = steps.split_at_mut(len.max(1));
        if len > 0 {
            let has_conditions = members.iter().any(|step| !step.conditions.is_empty());
            let (fused_loop, pause) = Default::default();
            members[0].role =
                FusionRole::Leader(Box::new(FusedGroup { len, access, fused_loop, pause, has_conditions }));
            members[1..].iter_mut().for_each(|step| step.role = FusionRole::Follower);
        }
    }
}
