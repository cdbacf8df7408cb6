//! The world, and all that changes its structure.
//!
//! Between operations, every living entity has exactly one row, which is whole, and the indexes
//! agree with the components. The user's code (hooks, destructors, `Clone`, iterators) runs only
//! while that holds, and a panic in it is held back until the operation is complete.

mod access;
mod bulk;
mod bundle;
mod bundle_writer;
mod cell;
mod checksum;
mod clone;
mod commands;
mod component;
mod edges;
mod edit;
mod error;
mod events;
#[cfg(feature = "render")]
mod field_ref;
mod hooks;
#[cfg(feature = "serde")]
mod import;
mod index;
mod insert;
mod latch;
mod lifecycle;
mod query_cache;
mod resource;
mod snapshot;
mod snapshot_info;
mod spawn;
mod stats;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use bundle::assert_no_repeats;
pub use bundle::{Bundle, BundleVisitor};
pub use cell::WorldCell;
pub use checksum::{Checksum, Digest, Unaligned};
pub(crate) use commands::Queue;
pub use commands::{BlockCommands, Commands, SkippedCommands};
pub use component::{
    Component, Cosmetic, Disabled, Field, FieldVisitor, Fields, Gathered, LaneCutter, LaneCutterMut, Lanes, LanesMut,
    Mut, Ref, Requirements, Split, Tracked, TrackingOff, TrackingOn, Whole,
};
pub(crate) use component::{Components, Layout, Reader, Tracking, Writer, WriterChanges, WriterLoan, set_if_neq};
pub(crate) use edit::Edit;
pub use error::EntityError;
pub use events::Event;
pub(crate) use events::{EventQueue, Pace};
#[cfg(feature = "render")]
pub use field_ref::FieldRef;
pub use hooks::{Hook, Hooks};
#[cfg(feature = "serde")]
pub(crate) use import::{Arrivals, ReservedIds};
pub use index::{ChildOf, IndexHooks, Key, Lookup, Members, Name, Related, Relation};
pub use resource::Resource;
pub(crate) use resource::{ResourceId, absent as absent_resource};
pub use snapshot::Difference;
pub(crate) use snapshot::WorldSnapshot;
pub use snapshot_info::{CopyProof, Lacking, Probe, SnapshotInfo};
pub use stats::TableStats;
pub(crate) use stats::short_name;

use crate::storage::{
    ColumnIndex, Entities, Entity, LocalMap, Location, Now, ReorderScratch, Table, TableId, Tables, Tick, Version,
};
use crate::tasks::Workers;

/// Entities with their components, and resources.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// world.query::<&mut Health>().for_each(|mut health| health.0 += 5);
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 15);
/// ```
///
/// # Panics
/// A method that runs your code, such as a hook, a destructor or an iterator, passes on a panic from it. The world
/// stays usable.
pub struct World {
    id: WorldId,
    entities: Entities,
    tables: Tables,
    components: Components,
    resources: resource::Resources,
    events: events::Events,
    deferred: commands::Deferred,
    /// What a write from outside a system is stamped with. Its tick is later than every system's last run.
    now: Now,
    pace: Pace,
    exclusive: cell::ExclusiveRun,
    workers: Workers,
    queries: query_cache::QueryCache,
    edges: edges::Edges,
    relations: index::Relations,
    keys: index::KeyIndexes,
    entity_limit: usize,
    scratch: Scratch,
}

/// Tells worlds apart, so that state cached for one is never used on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WorldId(u64);

impl WorldId {
    fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Buffers that are kept between operations only so that a steady frame allocates nothing.
#[derive(Default)]
struct Scratch {
    tables: Vec<(TableId, usize)>,
    edit: Option<Box<Edit>>,
    spawned: Vec<Entity>,
    lists: Vec<Vec<Entity>>,
    locations: Vec<Location>,
    copies: LocalMap<Entity, Entity>,
    order: Vec<u32>,
    reorder: ReorderScratch,
    workshop: snapshot::Workshop,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self {
            id: WorldId::unique(),
            entities: Entities::new(),
            tables: Tables::default(),
            components: Components::new(),
            resources: Default::default(),
            events: Default::default(),
            deferred: Default::default(),
            now: Now { tick: Tick::NEVER.plus(1), version: Version(1) },
            pace: Pace::Frame,
            exclusive: Default::default(),
            workers: Workers::default(),
            queries: Default::default(),
            edges: Default::default(),
            relations: Default::default(),
            keys: Default::default(),
            entity_limit: usize::MAX,
            scratch: Scratch::default(),
        }
    }

    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.locate(entity).is_some()
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.find_column::<T>(entity).is_some()
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        let (table, column, row) = self.find_column::<T>(entity)?;
        // SAFETY: the row is in use, and columns are only written through `&mut World`.
        Some(unsafe { Reader::<T>::new(table, column, row).get(0) })
    }

    /// The entity's `T` for writing, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let (table, column, row) = self.find_column::<T>(entity)?;
        // SAFETY: the row is in use, and the world stays borrowed exclusively.
        Some(unsafe { Writer::<T>::new(table, column, row, self.now).get(0) })
    }

    /// Gives back the memory that despawned entities and past bursts of commands left unused.
    ///
    /// It changes which ids later spawns get, so call it from the simulation, not per frame.
    pub fn shrink_to_fit(&mut self) {
        self.tables.iter_mut().for_each(Table::shrink_to_fit);
        self.entities.shrink_to_fit();
        self.deferred.shrink_to_fit();
        self.events.shrink_to_fit();
        self.relations.shrink_to_fit();
        self.keys.shrink_to_fit();
        self.scratch = Scratch::default();
    }

    /// Panics unless the world is consistent with itself. It takes time in proportion to its size.
    #[doc(hidden)]
    pub fn check_invariants(&mut self) {
        self.entities.check_invariants();
        self.tables.iter_mut().for_each(Table::check_invariants);
        for (id, table) in self.tables.iter_from(0) {
            for (row, &entity) in table.entities().iter().enumerate() {
                assert_eq!(self.entities.locate(entity), Some(Location::new(id, row)), "{entity} is misplaced");
                assert_eq!(entity.is_cosmetic(), table.has(Components::COSMETIC), "{entity} is in the wrong realm");
            }
        }
        assert_eq!(self.tables.listed().map(|(_, table)| table.len()).sum::<usize>(), self.len());
        self.relations.check_invariants(self);
        self.keys.check_invariants(self);
    }

    #[inline]
    fn find_column<T: Component>(&self, entity: Entity) -> Option<(&Table, ColumnIndex, usize)> {
        let location = self.entities.locate(entity)?;
        let table = &self.tables[location.table];
        Some((table, table.find(self.components.id::<T>()?)?, location.row()))
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("entities", &self.len())
            .field("tables", &self.tables.len())
            .finish_non_exhaustive()
    }
}
