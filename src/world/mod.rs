//! The world: entities with their components, resources and events, and every operation that changes them.
//!
//! Between operations, every living entity has exactly one row, which is whole, and the indexes
//! agree with the components. The user's code (hooks, destructors, `Clone`, iterators) runs only
//! while that holds, and a panic in it is held back until the operation is complete.
//!
//! The subfolders each add methods to [`World`]. Code outside this folder reaches its fields through [`access`].

mod access;
mod busy;
mod cell;
mod copy_proof;
mod error;
mod field_ref;
mod observation;
mod query_cache;
#[cfg(feature = "kernels")]
mod resident;
mod short_name;
mod stats;

// Each of these imports only from those before it.
mod checksum;

mod reflect;

mod component;

mod bundle;

mod resource;

mod events;

mod structure;

mod commands;

mod index;

mod graph;

mod prefab;

mod snapshot;

mod dynamic;

use std::fmt;

pub(crate) use bundle::assert_no_repeats;
pub use bundle::{Bundle, BundleTraits, BundleVisitor};
pub(crate) use busy::{BusyFlag, BusyGuard};
pub(crate) use cell::QueryCounts;
pub use cell::WorldCell;
pub use checksum::{Checksum, Digest, Unaligned};
pub(crate) use commands::CommandQueue;
pub use commands::{BlockCommands, Commands, SkippedCommands};
pub(crate) use component::{
    ColumnReader, ColumnWriter, Components, Layout, ResolvedColumn, Tracking, WriterBuffer, WriterChanges, set_if_neq,
};
pub use component::{
    Component, Cosmetic, Disabled, Field, FieldVisitor, Fields, Gathered, Hook, Hooks, IndexHooks, Lacking, LaneCutter,
    LaneCutterMut, Lanes, LanesMut, Mut, Prefab, Probe, Ref, Requirements, SnapshotInfo, Split, Tracked, TrackingOff,
    TrackingOn, Whole, read_field,
};
pub use component::{ComponentDescriptor, ComponentType};
pub use copy_proof::CopyProof;
pub use dynamic::DynamicQuery;
pub use error::EntityError;
pub use events::{EntityEvent, Event, EventTargeting, Pace};
pub(crate) use events::{EventQueue, QueueName};
pub use field_ref::FieldRef;
pub use graph::{Cleanup, Edge, EdgeRules, Edges, EdgesMut};
pub(crate) use graph::{EdgeData, GraphId};
pub use index::{ChildOf, Key, Lookup, Members, Name, OrderedKey, Related, Relation};
pub(crate) use observation::{AnyStoredSystems, Moment};
pub use prefab::{Ancestry, IsA};
pub use reflect::{
    FieldShape, Form, MapEntities, Parts, Reflect, ReflectError, ReflectKind, Reflected, Shape, ShapeProbe,
    Unreflected, Value, VariantShape, assign,
};
pub use resource::Resource;
pub(crate) use resource::{ResourceId, absent_resource};
pub use short_name::short_name;
pub use snapshot::Difference;
pub(crate) use snapshot::WorldSnapshot;
pub use stats::TableStats;
use structure::Edit;
pub use structure::EntityBuilder;
#[cfg(feature = "serde")]
pub(crate) use structure::{ReservedIds, StagedEntity};
#[cfg(feature = "serde")]
pub(crate) use {
    events::PendingEvents,
    graph::Graph,
    query_cache::LastRuns,
    resource::ResourceAge,
    snapshot::{Scalars, TableBuilder, TablesBuilder},
};

use crate::storage::{
    ColumnIndex, Entities, Entity, LocalMap, Location, Now, ReorderScratch, Table, TableId, Tables, Tick, Version,
};
use crate::tasks::Workers;
use crate::unique::unique_number;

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
    observation: observation::Observation,
    /// What a write from outside a system is stamped with. Its tick is later than every system's last run.
    now: Now,
    pace: Pace,
    exclusive: cell::ExclusiveRun,
    workers: Workers,
    queries: query_cache::QueryCache,
    table_edges: structure::TableEdges,
    relations: index::Relations,
    keys: index::KeyIndexes,
    graphs: graph::Graphs,
    entity_limit: usize,
    buffers: Buffers,
}

/// Tells worlds apart, so that state cached for one is never used on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WorldId(u64);

impl WorldId {
    fn unique() -> Self {
        Self(unique_number())
    }
}

/// Buffers that are kept between operations only so that a steady frame allocates nothing.
#[derive(Default)]
struct Buffers {
    tables: Vec<(TableId, usize)>,
    edit: Option<Box<Edit>>,
    spawned: Vec<Entity>,
    lists: Vec<Vec<Entity>>,
    locations: Vec<Location>,
    copies: LocalMap<Entity, Entity>,
    order: Vec<u32>,
    reorder: ReorderScratch,
    prefab: prefab::Plan,
    snapshot: snapshot::SnapshotScratch,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        let tables = Tables::default();
        Self {
            id: WorldId::unique(),
            entities: Entities::new(&tables),
            tables,
            components: Components::new(),
            resources: Default::default(),
            events: Default::default(),
            deferred: Default::default(),
            observation: Default::default(),
            now: Now { tick: Tick::NEVER.plus(1), version: Version(1) },
            pace: Pace::Frame,
            exclusive: Default::default(),
            workers: Workers::default(),
            queries: Default::default(),
            table_edges: Default::default(),
            relations: Default::default(),
            keys: Default::default(),
            graphs: Default::default(),
            entity_limit: usize::MAX,
            buffers: Buffers::default(),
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
    #[inline(always)]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        let (table, column, row) = self.find_column::<T>(entity)?;
        // SAFETY: the row is in use, and columns are only written through `&mut World`.
        Some(unsafe { ColumnReader::<T>::new(table, column, row).get(0) })
    }

    /// The entity's `T` for writing, if it is alive and has one.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(10));
    /// if let Some(mut health) = world.get_mut::<Health>(hero) {
    ///     health.0 -= 3;
    /// }
    /// assert_eq!(world.get::<Health>(hero), Some(&Health(7)));
    /// ```
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let (table, column, row) = self.find_column::<T>(entity)?;
        // SAFETY: the row is in use, and the world stays borrowed exclusively.
        Some(unsafe { ColumnWriter::<T>::new(table, column, row, self.now).get(0) })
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
        self.graphs.shrink_to_fit();
        self.buffers = Buffers::default();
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
        self.check_edges();
    }

    #[inline(always)]
    fn find_column<T: Component>(&self, entity: Entity) -> Option<(&Table, ColumnIndex, usize)> {
        let location = self.entities.locate(entity)?;
        let table = &self.tables[location.table];
        let (component, row) = (self.components.id::<T>()?, location.row());
        let (table, column) = if T::SPARSE { table.find_at(component, row)? } else { (table, table.find(component)?) };
        Some((table, column, row))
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
