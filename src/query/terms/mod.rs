//! What a query's type can say: the data that it yields, and the filters that narrow it.
//!
//! Each term declares what it reads and writes, which the scheduler uses to keep systems apart, and which
//! tables it can match. For each of those it is resolved to the columns that it uses.

mod access;
mod ancestor;
mod composite;
mod data;
mod filter;
mod filter_tuples;
mod footprint;
#[doc(hidden)]
pub mod named;
mod resolve;
mod table_filter;

pub(super) use access::AccessBuilder;
pub(crate) use access::{AccessMode, QueryAccess};
pub use ancestor::{Inherited, Up};
pub use data::{Has, QueryData};
pub(super) use filter::RowTest;
pub use filter::{Added, Changed, InView, Or, OutOfView, QueryFilter, With, Without};
pub(super) use footprint::Footprint;
pub(super) use resolve::{ColumnsOf, Resolve};
pub(crate) use table_filter::TableFilter;
