//! A schedule's systems, and the order among them.
//!
//! [`flatten`] turns nested groups into a list of [`Node`]s, one for each system and run condition, and a list of
//! ordering constraints. [`order`] sorts those, stage by stage, into the serial order.

mod flatten;
mod node;
mod order;
mod stage;

pub use flatten::Flattener;
pub use node::{Node, NodeKind};
pub use order::{OrderEntry, SerialOrder, serial_order};
pub use stage::{Stage, StageLabel};
