//! Which tables and rows a query visits.
//!
//! A query's state lists the tables that match, and holds its columns in each. The tables are cut into blocks, and
//! the filter cuts each block into spans of rows that pass.

mod blocks;
mod buffers;
#[cfg(feature = "kernels")]
mod fetching;
mod matches;
mod picked;
mod pieces;
#[cfg(feature = "render-core")]
mod selection;
mod spans;
mod state;

pub(super) use blocks::Blocks;
pub(super) use buffers::{Buffer, SpareBuffers};
#[cfg(feature = "kernels")]
pub(super) use fetching::fetch_passing;
pub(super) use matches::Matches;
pub(super) use picked::PickedWord;
pub(super) use pieces::{MIN_PIECE_ROWS, Piece, Pieces};
#[cfg(feature = "render-core")]
pub(crate) use selection::Selection;
pub(super) use spans::{Span, Spans};
pub(super) use state::ResolvedTable;
pub(crate) use state::{StateOf, new_state, new_state_or};
