//! Many-to-many relations: edges between entities, each with a value.
//!
//! Edges live outside the tables, so adding one moves no row. The edges of one type are a [`slab`] in the order of their
//! insertion, linked by source and by target. That one order is all the state there is: any list of the edges, inserted
//! anew, gives an equal graph.
//!
//! An edge belongs to the realm of its source, and each realm has a graph of its own. Snapshots see only the simulation's.

mod change;
mod nodes;
mod registry;
mod rollback;
mod slab;
mod store;
mod typed;
mod view;

pub(crate) use registry::{EdgeData, GraphId, Graphs};
pub(super) use rollback::GraphCopies;
pub(super) use store::{AnyStore, CopiedSource};
#[cfg(feature = "serde")]
pub(crate) use typed::Graph;
pub use view::{Edges, EdgesMut};

use super::SnapshotInfo;

/// The value on an edge from one entity, its source, to another, its target. Derive it, with `Clone`.
///
/// An entity can have any number of edges, but only one of each type to the same target. They keep the order that they
/// were inserted in. An edge ends when either of its entities does, so it never dangles.
///
/// | `#[edge(..)]` | Effect |
/// |---|---|
/// | `symmetric` | The edge has no direction: each of its entities is a target of the other |
/// | `exclusive` | A source has one target. A new edge ends its old one |
/// | `on_target_despawn = ..` | What becomes of the source: `keep`, which is the default, `despawn`, or `despawn_if_last` if it has no other target |
/// | `on_source_despawn = ..` | The same for the target, with `despawn_if_last` if it has no other source |
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::Edge;
///
/// #[derive(Edge, Clone)]
/// struct Owes(u32);
///
/// let mut world = World::new();
/// let [ann, bob, bank] = [(); 3].map(|()| world.spawn(()));
/// world.insert_edge(ann, bob, Owes(5))?;
/// world.insert_edge(ann, bank, Owes(100))?;
/// assert_eq!(world.edges::<Owes>().targets(ann).map(|(_, debt)| debt.0).sum::<u32>(), 105);
///
/// world.despawn(bank)?;
/// assert_eq!(world.edges::<Owes>().len(), 1);
/// # Ok::<(), EntityError>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not an edge", note = "add `#[derive(Edge, Clone)]` to `{Self}`")]
pub trait Edge: Clone + Send + Sync + 'static {
    #[doc(hidden)]
    const RULES: EdgeRules;

    #[doc(hidden)]
    const SNAPSHOT_INFO: SnapshotInfo<Self>;
}

/// What `#[edge(..)]` says.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct EdgeRules {
    pub symmetric: bool,
    pub exclusive: bool,
    pub on_source_despawn: Cleanup,
    pub on_target_despawn: Cleanup,
}

/// What becomes of one entity of an edge when the other is despawned.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Cleanup {
    Keep,
    Despawn,
    DespawnIfLast,
}
