//! Copies of the simulation's part of a world, and putting them back.
//!
//! A snapshot has a twin of each table that has rows, so one routine copies in both directions. It notes when it
//! was last equal to the world, and only the blocks that have been stamped since then are copied.
//!
//! No clock is turned back. A restore brings back the ticks of rows, resources and readers, and
//! since all that follows is later than any of them, every comparison comes out as it first did.
//!
//! Whatever a row needs is cloned before anything changes, and what it replaces is dropped last.

#[cfg(feature = "serde")]
mod build;
mod bytes;
mod checksum;
mod diff;
mod sparse;
mod staged;
mod tables;

use std::sync::{Mutex, PoisonError};

#[cfg(feature = "serde")]
pub use build::{TableBuilder, TablesBuilder};
pub use diff::Difference;

use super::component::ColumnMethods;
use super::events::SavedEvents;
use super::graph::GraphCopies;
use super::index::IndexCopies;
use super::query_cache::LastRuns;
use super::resource::SavedResources;
use super::{Pace, SkippedCommands, World, WorldId};
use crate::storage::{FirstPanic, Now, ReassignedRows, SavedIds, Table, Transfer, Version};

#[derive(Default)]
pub struct WorldSnapshot {
    /// `None` unless it is a whole copy of that world.
    world: Option<WorldId>,
    /// When it was last equal to the world.
    synced: Mutex<Now>,
    ids: SavedIds,
    tables: tables::SavedTables,
    /// By component id.
    columns: Vec<ColumnMethods>,
    indexes: IndexCopies,
    pub graphs: GraphCopies,
    pub resources: SavedResources,
    pub events: SavedEvents,
    pub queries: LastRuns,
    scalars: Option<Scalars>,
}

/// The rest of what a simulation can observe.
#[derive(Clone, Copy)]
pub struct Scalars {
    pub pace: Pace,
    pub entity_limit: usize,
    pub skipped: SkippedCommands,
}

/// The memory that a world keeps between snapshots and restores.
#[derive(Default)]
pub struct SnapshotScratch {
    tables: tables::TableScratch,
    indexes: IndexCopies,
    graphs: GraphCopies,
    reassigned: ReassignedRows,
}

impl WorldSnapshot {
    pub fn is_of(&self, world: &World) -> bool {
        self.world == Some(world.id)
    }

    fn transfer(&self, restores: bool, now: Now) -> Transfer {
        Transfer { restores, synced: *self.synced.lock().unwrap_or_else(PoisonError::into_inner), now }
    }
}

impl World {
    /// The name of a type that makes a snapshot impossible.
    pub(crate) fn find_uncloneable(&self) -> Option<&'static str> {
        let columns = self.simulation_tables().flat_map(Table::occupied_columns);
        let mut components = columns.filter(|column| !self.components[column.component].methods.can_be_saved());
        (components.next().map(|column| column.kind.name))
            .or_else(|| self.find_uncloneable_resource())
            .or_else(|| self.find_uncloneable_event())
    }

    /// Makes `saved` a copy of the simulation, in which nothing must be [uncloneable](Self::find_uncloneable).
    /// `also` copies whatever else belongs to it. After a panic, `saved` is of no world.
    pub(crate) fn save(&mut self, saved: &mut WorldSnapshot, also: impl FnOnce(&mut Self)) {
        #[cfg(feature = "kernels")]
        self.fetch_simulation();
        self.tables.unlist_empty();
        if saved.world.take() != Some(self.id) || saved.tables.are_oversized_for(self) {
            *saved = WorldSnapshot::default();
        }
        saved.columns.extend(self.components.infos()[saved.columns.len()..].iter().map(|info| info.methods));
        self.with_snapshot_scratch(|world, scratch, panics| {
            panics.catch(|| {
                world.save_tables(saved, scratch);
                world.save_indexes(&mut saved.indexes);
                world.save_edges(&mut saved.graphs);
                world.save_resources(&mut saved.resources);
                world.save_events(&mut saved.events);
                also(world);
            });
        })
        .resume();

        self.queries.save(&mut saved.queries);
        saved.scalars = Some(self.scalars());
        self.mark_synced(saved);
        saved.world = Some(self.id);
    }

    /// Puts the simulation back as `saved` has it, which must be of this world. Then `also` puts
    /// back whatever else belongs to it, unless a panic has left the world as it was.
    pub(crate) fn restore(&mut self, saved: &WorldSnapshot, also: impl FnOnce(&mut Self, &mut FirstPanic)) {
        assert!(saved.is_of(self));
        let is_busy = self.is_inside_operation() || self.deferred.unspawned_ids.is_held();
        assert!(!is_busy, "a world cannot be restored from inside a command or a load");
        #[cfg(feature = "kernels")]
        self.fetch_transients();
        let panics = self.with_snapshot_scratch(|world, scratch, panics| {
            let outcome = panics.attempt(|| {
                world.stage_tables(saved, &mut scratch.tables);
                world.stage_indexes(&saved.indexes, &mut scratch.indexes);
                world.stage_edges(&saved.graphs, &mut scratch.graphs);
            });
            if outcome.is_none() {
                return;
            }
            world.discard_commands(panics);
            world.restore_tables(saved, scratch);
            world.adopt_indexes(&mut scratch.indexes);
            world.adopt_edges(&mut scratch.graphs, panics);
            world.restore_resources(&saved.resources, panics);
            world.restore_events(&saved.events, panics);

            world.queries.restore(&saved.queries);
            Scalars { pace: world.pace, entity_limit: world.entity_limit, skipped: world.deferred.skipped } =
                saved.scalars.expect("the snapshot is whole");
            world.mark_synced(saved);
            also(world, panics);
            world.release_orphans();
        });
        self.finish_operation(panics);
    }

    pub(crate) fn scalars(&self) -> Scalars {
        Scalars { pace: self.pace, entity_limit: self.entity_limit, skipped: self.deferred.skipped }
    }

    /// Lends out the scratch memory, and then drops whatever has been left in it.
    fn with_snapshot_scratch(
        &mut self,
        work: impl FnOnce(&mut Self, &mut SnapshotScratch, &mut FirstPanic),
    ) -> FirstPanic {
        let (mut scratch, mut panics) = (std::mem::take(&mut self.buffers.snapshot), FirstPanic::default());
        let id = self.id;
        work(self, &mut scratch, &mut panics);
        scratch.tables.clear(&mut panics);
        scratch.indexes.clear(&mut panics);
        scratch.graphs.clear(&mut panics);
        if self.id == id {
            self.buffers.snapshot = scratch;
        }
        panics
    }

    /// Notes that the two are equal, and sees to it that every later write has a later stamp.
    fn mark_synced(&mut self, saved: &WorldSnapshot) {
        *saved.synced.lock().unwrap_or_else(PoisonError::into_inner) = self.now;
        self.now = Now { tick: self.now.tick.plus(1), version: Version(self.now.version.0 + 1) };
    }
}
