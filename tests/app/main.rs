//! The app's life: booting, phases, states, clean-up, plugins and the small helpers.

mod boot;
mod cleanup;
mod log_file;
mod motion;
mod phases;
mod plugins;
mod states;
mod support;
mod timers;
