//! The app's life: booting, phases, states, clean-up, plugins, rollback and the small helpers.

mod boot;
mod cleanup;
mod debugging;
mod log_file;
mod motion;
mod phases;
mod plugins;
mod rollback;
mod states;
mod support;
mod timers;
