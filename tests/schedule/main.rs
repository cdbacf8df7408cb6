//! The scheduler and the app loop, through the public API.

mod conditions;
mod conflicts;
mod determinism;
mod events;
mod failures;
mod flushes;
mod groups;
mod inspection;
mod logic;
mod named_data;
mod non_send;
mod ordering;
mod panic_output;
mod parallelism;
mod parameters;
mod pipes;
mod random;
mod row_sinks;
mod rows;
mod runners;
mod sets;
mod support;
mod time;
