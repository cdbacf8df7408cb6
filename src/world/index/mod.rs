//! Ways from a component's value back to the entities that have it: keys and relations.
//!
//! An indexed component cannot be changed in place, so hooks on its arrival and departure are
//! enough to keep the index true. Nothing is stored on a relation's target, which therefore never
//! changes tables when something is attached to it.

mod groups;
mod hierarchy;
mod key;
mod relation;
mod rollback;

pub use groups::Members;
pub use hierarchy::ChildOf;
pub(crate) use key::KeyIndexes;
pub use key::{Key, Lookup, Name};
pub(crate) use relation::Relations;
pub use relation::{Related, Relation};
pub(crate) use rollback::{AnyIndex, IndexCopies};

use super::{Edit, EntityError, World};
use crate::storage::Entity;

/// Keeps one index up to date. Its functions add, move and remove no rows.
#[derive(Clone, Copy)]
pub struct IndexHooks {
    /// May refuse the value that is staged for an entity.
    pub(super) admit: fn(&World, Entity, &mut Edit) -> Result<(), EntityError>,
    pub(super) link: fn(&mut World, Entity),
    pub(super) unlink: fn(&mut World, Entity),
    /// Points a staged clone at the copy of its target, if the function gives one.
    pub(super) retarget: fn(&World, &mut Edit, &dyn Fn(Entity) -> Option<Entity>),
}
