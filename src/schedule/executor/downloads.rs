//! Tells the profiler whose commands have made a flush fetch rows from the GPU.

use crate::schedule::graph::Node;
use crate::schedule::plan::Step;
use crate::world::World;

/// Notes which systems have queued commands. Their queues must still be open.
#[cold]
pub fn note_commands(steps: &[Step], nodes: &mut [Node], world: &mut World) {
    for step in steps {
        let node = &mut nodes[step.node];
        node.system_mut().awaits_flush = node.access().queues.iter().any(|&queue| world.has_commands_in(queue));
    }
}

/// Commands are merged across systems, so each system that had any counts all that the flush has fetched.
#[cold]
pub fn charge_flush(nodes: &mut [Node], download_bytes: u64) {
    for system in nodes.iter_mut().map(Node::system_mut) {
        if std::mem::take(&mut system.awaits_flush) {
            system.download_bytes += download_bytes;
        }
    }
}
