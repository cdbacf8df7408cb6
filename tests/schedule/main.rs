//! The scheduler and the app loop, through the public API.

mod conditions;
mod conflicts;
mod determinism;
mod events;
mod failures;
mod flushes;
mod groups;
mod inspection;
mod ordering;
mod panic_output;
mod parallelism;
mod parameters;
mod random;
mod rows;
mod runners;
mod support;
mod time;
