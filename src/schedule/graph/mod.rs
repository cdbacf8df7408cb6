//! A schedule's systems, and the order among them.
//!
//! [`flatten`] turns nested groups into a list of [`Node`]s, one for each system and run condition, and a list of
//! ordering constraints. [`order`] sorts those, stage by stage, into the serial order, and [`sets`] then hands what
//! was said of each set to its members.

mod flatten;
mod node;
mod order;
mod sets;

pub use flatten::{Flattener, SetJoints};
pub use node::{Node, NodeKind};
pub use order::{Condition, OrderEntry, SerialOrder, serial_order};
