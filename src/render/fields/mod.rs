//! Reads a field of a component in the form that the GPU takes, as it is now or as it was a tick ago.
//!
//! A [`FieldSource`] hides the types of the component and the field, so layers and culling need not be generic.

mod attribute;
mod binding;
mod history;
mod previous;

pub use attribute::Attribute;
pub use binding::{FieldBinding, FieldSource};
pub use previous::{Previous, assert_snap_distance};
#[cfg(feature = "kernels")]
pub use {binding::DeviceField, history::RowHistory};
