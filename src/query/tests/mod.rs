//! Tests of the two clocks, which the public API neither shows nor sets.

mod ticks;
mod versions;
