//! Makes systems of functions, and runs one system.
//!
//! A [`function`] of parameters or of `&mut World`, or one of a single [`row`], becomes a [`System`], whose types are
//! erased. [`config`] groups systems and gives them ordering and run conditions. Once it is in a schedule, each is a
//! [`SystemInstance`], which catches its errors and panics and remembers when it last ran. A [`typed`] system
//! keeps the types of its input and output instead, which a [`pipe`] joins. [`system_set`] names groups, and [`logic`]
//! combines conditions. A row system may `offload` its loop.

mod arguments;
mod conditions;
mod config;
mod function;
mod inline_copy;
mod instance;
mod logic;
#[cfg(feature = "kernels")]
mod offload;
mod output;
mod pipe;
mod report;
mod row;
mod row_function;
mod row_sink;
mod stateful;
mod system_set;
mod typed;

pub use conditions::{on_event, resource_changed, resource_equals, resource_exists};
pub(super) use config::SystemTree;
pub use config::{IntoSystems, Systems};
pub use function::{IntoSystem, System};
pub use instance::{Failure, Measure, SystemInstance, panic_in, panic_message};
pub use logic::{Expression, SystemCondition, not};
#[cfg(feature = "kernels")]
pub use offload::{Argument, FinishReduction, Offload, OffloadSlot, RowCall};
pub use output::SystemOutput;
pub use report::{SystemError, SystemStats};
pub use row::{RowData, RowParam};
pub(super) use stateful::{Stateful, WithState};
pub use system_set::{Label, SetLabel, SetMarker, SystemSet};
pub(super) use typed::{ExclusiveFn, SharedFn, TypedFn};
pub use typed::{In, SystemFunction, TypedSystem};
#[cfg(feature = "kernels")]
pub use {
    row::{NoData, Sealed as SealedRowParam},
    row_sink::RowSink,
};
