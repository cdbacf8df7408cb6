//! The raw memory: entity slots, lanes and tables. Only `world` can reach these mutably.
//!
//! Every entity lives in one [`Table`], which holds all entities with the same set of components.
//! A table has a column per component, and a column is zero or more [`Lane`]s: plain arrays with an
//! item per row. Rows are dense, and group into blocks of [`BLOCK_ROWS`]. Sparse components are apart from
//! that set: a table has a column for one if any of its rows has had it, with a bit for each row.
//!
//! Nothing here knows a component's type. Values are allocated, moved and dropped here, and only here.

mod aliases;
mod allocator;
mod borrow;
mod chained_map;
mod clock;
mod column;
#[cfg(feature = "kernels")]
mod device;
mod entities;
mod entity;
mod epoch;
mod hints;
#[cfg(feature = "serde")]
mod import;
mod lane;
mod lease;
mod maps;
mod order;
mod payloads;
#[cfg(feature = "kernels")]
mod plain;
mod presence;
mod reassigned;
mod row_bits;
mod shared_stack;
mod slots;
mod sort;
mod table;
mod tables;
mod ticks;
mod type_table;
mod unwind;

pub(crate) use aliases::Alias;
pub(crate) use borrow::BorrowFlag;
pub(crate) use chained_map::ChainedMap;
#[cfg(feature = "kernels")]
pub(crate) use clock::Newest;
pub(crate) use clock::{BlockVersions, Now, RawVersions, Tick, Version, runs_of_blocks};
pub use column::FieldInfo;
pub(crate) use column::{Column, ColumnType, ComponentId, drop_slice};
#[cfg(feature = "kernels")]
pub(crate) use device::{Device, Fetch, FetchPlan, LaneId, LaneRows};
pub(crate) use entities::{Entities, SavedIds};
pub use entity::Entity;
pub(crate) use entity::Realm;
pub(crate) use hints::{page_hints_help, prefetch, prefetch_bytes, prefetch_for_later, prefetch_page};
#[cfg(feature = "serde")]
pub(crate) use import::UnusedIds;
pub(crate) use lane::Lane;
pub(crate) use lease::LeaseId;
pub(crate) use maps::{EdgeMap, HashMap, HashSet, LocalMap, TypeMap, clear_sparse, keep_half_empty};
pub(crate) use order::{Listing, SavedOrder};
pub(crate) use payloads::{DropPayload, Payloads, drop_payload};
#[cfg(feature = "kernels")]
pub use plain::Plain;
#[cfg(feature = "kernels")]
pub(crate) use plain::RowFormat;
pub(crate) use presence::{BLOCK_WORDS, BlockBits, WORD_ROWS};
pub(crate) use reassigned::ReassignedRows;
pub(crate) use slots::{FlatSlots, Location};
#[cfg(feature = "render-core")]
pub(crate) use slots::{PAGE_SLOTS, page_of};
pub(crate) use sort::cold_sort_by_key;
pub(crate) use table::{ColumnIndex, MAX_RUN, ReorderScratch, Route, Table, Transfer};
pub(crate) use tables::{TableId, Tables};
pub(crate) use ticks::{ChangeTicks, GROUP_ROWS, TickLane};
pub(crate) use type_table::TypeTable;
pub(crate) use unwind::{FirstPanic, fail_system};

use row_bits::RowBits;

/// Rows in a block: the unit of change stamps, of parallel work and of upload.
pub const BLOCK_ROWS: usize = 1024;
