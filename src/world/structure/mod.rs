//! Structural changes: whatever adds a row, removes one, or moves it to another table.
//!
//! An insertion that runs none of the user's code goes along a cached [edge](edges). All else, such as hooks,
//! requirements and merged commands, is staged in an [`Edit`] and committed as one move. Either way, [`lifecycle`]
//! reports what comes and goes.

mod builder;
mod bulk;
mod clone;
mod despawn_batch;
mod edges;
mod edit;
#[cfg(feature = "serde")]
mod import;
mod insert;
mod keyed;
mod lifecycle;
mod sparse;
mod spawn;
mod take;

pub use builder::EntityBuilder;
pub(super) use edges::TableEdges;
pub(super) use edit::Edit;
#[cfg(feature = "serde")]
pub(crate) use import::{ReservedIds, StagedEntity};
