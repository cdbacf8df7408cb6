//! Ways from a component's value back to the entities that have it: keys and relations.
//!
//! An indexed component cannot be changed in place, so hooks on its arrival and departure are
//! enough to keep the index true. Nothing is stored on a relation's target, which therefore never
//! changes tables when something is attached to it.

mod ends;
mod groups;
mod hierarchy;
mod key;
mod ordered;
mod relation;
mod rollback;
mod sorted;

pub use groups::Members;
pub use hierarchy::ChildOf;
pub(crate) use key::KeyIndexes;
pub use key::{Key, Lookup, Name};
pub use ordered::OrderedKey;
pub(crate) use relation::Relations;
pub use relation::{Related, Relation};
pub(crate) use rollback::{AnyIndex, IndexCopies};
