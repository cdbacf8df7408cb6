//! Which tables and rows a query visits.
//!
//! A query's state lists the tables that match. Those are cut into blocks, and the filter cuts each block into
//! spans of rows that pass.

#[cfg(feature = "render-core")]
mod selection;
mod spans;
mod state;

#[cfg(feature = "render-core")]
pub(crate) use selection::Selection;
pub(super) use spans::{Blocks, Span, Spans};
pub(super) use state::Matches;
pub(crate) use state::{StateOf, new_state};
