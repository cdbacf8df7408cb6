//! What each of the plugins' loaders must do with any bytes: refuse them with a reason, or give an asset that a game
//! can use. Each function returns whether they were accepted. `scripts/fuzz` runs the targets.

mod aseprite;
mod sound;
#[cfg(test)]
mod tests;
mod tiled;

use std::sync::Arc;

pub use aseprite::{aseprite, aseprite_json};
pub use sound::sound;
use stoa::prelude::*;
use stoa::{Asset, Plugin};
pub use tiled::tiled;

/// Without a logger, every refusal would be printed.
struct Quiet;

impl log::Log for Quiet {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, _: &log::Record) {}

    fn flush(&self) {}
}

/// Its assets are these files, and the image that the seeds name.
fn app_with(plugin: impl Plugin, files: &[(&str, &[u8])]) -> App {
    if log::set_logger(&Quiet).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let mut app = App::new();
    let assets = app.threads(1).add_plugin(plugin).world_mut().resource_mut::<Assets>();
    assets.embed([("image.png", include_bytes!("../seeds/image.png"))]);
    assets.embed(files.iter().map(|(path, bytes)| (path, bytes.to_vec())));
    app
}

fn load<A: Asset>(app: &App, path: &str) -> Option<(Handle<A>, Arc<A>)> {
    let handle = app.world().resource::<Assets>().load_as(path);
    // The cache turns a loader's panic into an error.
    let asset = handle.wait().inspect_err(|error| assert!(!error.to_string().contains("loader panicked"), "{error}"));
    Some((handle, asset.ok()?))
}
