//! Loads an asset again when a file that it was made from is saved.
//!
//! The `watchlist` has a `stamp` of each such file from before it was read. The `watcher` takes the system's events only
//! as a cue to compare those with the disk, so it does not matter how an editor saves.

#![cfg_attr(any(not(feature = "reload"), target_family = "wasm"), allow(dead_code, reason = "nothing watches"))]

mod stamp;
#[cfg(all(feature = "reload", not(target_family = "wasm")))]
mod watcher;
mod watchlist;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use stoa_derive::Event;
pub use watchlist::{Stamps, Watchlist};

use super::Handle;
use super::state::AssetState;

/// Loads an asset again whenever its file, or another that its loader read, is saved. On the web it does nothing.
///
/// The new value is swapped in before a tick or frame, with an [`AssetReloaded`]. If it does not load, the old one stays
/// and an [`AssetError`](crate::AssetError) says why.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{AssetReloaded, ReloadPlugin};
///
/// fn announce(mut reloads: EventReader<AssetReloaded>) {
///     for reloaded in reloads.read() {
///         println!("{} is new", reloaded.path().display());
///     }
/// }
///
/// App::new().add_plugin(ReloadPlugin).add_systems(Update, announce);
/// ```
#[cfg(feature = "reload")]
#[derive(Clone, Copy, Debug, Default)]
pub struct ReloadPlugin;

#[cfg(feature = "reload")]
impl crate::app::Plugin for ReloadPlugin {
    fn build(&self, app: &mut crate::app::App) {
        app.add_plugin(super::AssetPlugin);
        #[cfg(not(target_family = "wasm"))]
        if let Err(error) = watcher::start(&app.world().resource::<super::Assets>().library.cache) {
            crate::warning::report!(Warn, "assets will not be reloaded, because files cannot be watched: {error}");
        }
    }
}

/// Sent when an asset has a new value because a file was saved, which takes the `ReloadPlugin`.
#[derive(Event, Clone)]
#[event(transient)]
pub struct AssetReloaded {
    path: PathBuf,
    state: Weak<AssetState>,
}

impl AssetReloaded {
    /// The asset's own path, whichever of its files was saved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is this asset.
    pub fn is<A>(&self, handle: &Handle<A>) -> bool {
        self.state.as_ptr() == Arc::as_ptr(&handle.slot.state)
    }
}

impl fmt::Debug for AssetReloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetReloaded").field(&self.path).finish()
    }
}
