//! Tests of the two clocks, the epoch and resident columns, which the public API neither shows nor sets.

mod epoch;
#[cfg(feature = "kernels")]
mod resident;
mod ticks;
mod versions;
