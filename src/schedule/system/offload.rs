//! The seam by which a row system runs somewhere other than on the CPU.
//!
//! The system keeps its place in its segment. Its conditions are asked, its parameters fetched and its tick chosen as
//! ever, and only its loop is handed over. So nothing that a system can observe depends on where another ran.

use std::any::{Any, TypeId, type_name};
use std::sync::{Arc, OnceLock};

use crate::query::{DeviceAccess, Query, QueryData, QueryFilter};

/// Runs the loop of one row system.
pub trait Offload: Send + Sync {
    /// Returns whether it has, or else the CPU will.
    fn run(&self, call: RowCall<'_, '_>) -> bool;
}

/// One run of a row system.
pub struct RowCall<'a, 'v> {
    pub rows: DeviceAccess<'a>,
    /// One for each parameter.
    pub arguments: &'a mut [Argument<'v>],
}

/// What a parameter brings to a run, besides the rows.
pub enum Argument<'a> {
    Nothing,
    /// A resource or a single component.
    Value(&'a dyn Any),
    /// The entities that `Neighbors` searches, which may be read only until the rows are written, and their space.
    Neighbors(Option<DeviceAccess<'a>>, &'a dyn Any),
    Reduction(&'a mut dyn FinishReduction),
}

/// What a `Reduce` ends in.
pub trait FinishReduction {
    /// Takes the bytes of each block's total, in order.
    fn finish(&mut self, totals: &[u8]);
}

/// What a row system shares with its node, so that it can be given an [`Offload`] after it was made.
pub struct OffloadSlot {
    pub function: TypeId,
    pub row_filter: Option<&'static str>,
    /// Whether its loop can be fused while it runs on the CPU.
    pub can_fuse: bool,
    pub offload: OnceLock<Box<dyn Offload>>,
}

impl OffloadSlot {
    /// One handle for the system, and one for its node.
    pub(super) fn pair<Function: 'static>(
        row_filters: &[Option<&'static str>],
        can_fuse: bool,
    ) -> (Arc<Self>, Arc<Self>) {
        let row_filter = row_filters.iter().find_map(|&name| name);
        let slot =
            Arc::new(Self { function: TypeId::of::<Function>(), row_filter, can_fuse, offload: OnceLock::new() });
        (Arc::clone(&slot), slot)
    }

    pub fn row_filter<F: QueryFilter>() -> Option<&'static str> {
        (F::PER_ROW || F::SPARSE).then(type_name::<F>)
    }
}

impl dyn Offload {
    #[cold]
    pub(super) fn offer<D: QueryData, F: QueryFilter>(
        &self,
        query: &mut Query<'_, D, F>,
        arguments: &mut [Argument<'_>],
    ) -> bool {
        query.device_access().is_some_and(|rows| self.run(RowCall { rows, arguments }))
    }
}
