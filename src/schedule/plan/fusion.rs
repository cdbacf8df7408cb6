//! Finds the neighbouring row systems that can share one pass over the rows.
//!
//! A row system touches only its own row and what nobody in its group writes, so it cannot tell
//! whether the others have got to the other rows yet.

use std::sync::Mutex;

use super::Step;
use crate::query::FusedLoop;
use crate::schedule::graph::Node;
use crate::schedule::param::SystemAccess;
use crate::schedule::system::Measure;
use crate::world::World;

/// The most systems in a group. More would hardly keep a block in the cache.
pub const MAX_MEMBERS: usize = 16;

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

/// Row systems that run together, block by block.
pub struct FusedGroup {
    /// The number of members, counting the leader.
    pub len: usize,
    /// What all the members access.
    pub access: SystemAccess,
    /// Only the thread that runs the leader takes this lock.
    pub fused_loop: Mutex<FusedLoop>,
}

pub fn assign_roles(mut steps: &mut [Step], nodes: &[Node], world: &World) {
    while !steps.is_empty() {
        let mut access = SystemAccess::default();
        let mut len = 0;
        let next_nodes = steps.iter().take(MAX_MEMBERS).map(|step| &nodes[step.node]);
        for node in next_nodes.take_while(|node| node.is_row_system) {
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
        if len > 1 {
            members[0].role = FusionRole::Leader(Box::new(FusedGroup { len, access, fused_loop: Mutex::default() }));
            members[1..].iter_mut().for_each(|step| step.role = FusionRole::Follower);
        }
    }
}
