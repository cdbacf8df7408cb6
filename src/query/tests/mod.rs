//! Tests of the two clocks and the epoch, which the public API neither shows nor sets.

mod epoch;
mod ticks;
mod versions;
