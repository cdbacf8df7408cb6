//! The plugin, tested on the samples that it mixes.

mod devices;
mod files;
mod mixing;
mod rig;
mod rollback;
