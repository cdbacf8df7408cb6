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
    /// The member of an entity's group that came next after it.
    #[cfg(feature = "serde")]
    pub(super) next_after: fn(&World, Entity) -> Option<Entity>,
    /// If the value is a relation, its target and whether it cascades.
    #[cfg(feature = "serde")]
    pub(crate) target: fn(&dyn std::any::Any) -> Option<(Entity, bool)>,
}

#[cfg(feature = "serde")]
impl IndexHooks {
    pub(crate) fn later_members(self, world: &World, member: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(member), move |&member| (self.next_after)(world, member)).skip(1)
    }

    /// Sends an entity to the back of its group, if it is in one.
    pub(crate) fn move_last(self, world: &mut World, member: Entity) {
        (self.link)(world, member);
    }
}
