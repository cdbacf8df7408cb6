//! Loads assets in the background, once each, and frees those that nothing uses.
//!
//! A [`Handle`] shares a slot with the `cache`. A `job` runs the asset's `loader` on another thread, with a `context`
//! through which it reads each `file`, and puts the value in the slot's `state`. If one of those files is saved,
//! `reload` runs the job again. A slot that only the cache holds is dropped before the next tick or frame.

#![forbid(unsafe_code)]

mod cache;
mod context;
mod error;
mod file;
mod format;
mod handle;
mod image;
mod job;
mod lent;
mod library;
mod loader;
mod plugin;
mod preload;
#[cfg(feature = "raster")]
mod raster;
mod reload;
mod resource;
mod state;
#[cfg(all(feature = "svg", not(target_family = "wasm")))]
mod svg;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::image::Image;
pub use context::LoadContext;
pub(crate) use error::Fault;
pub use error::{AssetError, AssetErrorKind, LoadError};
pub use file::AssetFile;
#[cfg(feature = "serde")]
pub(crate) use handle::AssetName;
pub use handle::Handle;
#[cfg(feature = "render-core")]
pub(crate) use handle::WeakHandle;
pub(crate) use library::Library;
pub use loader::Asset;
pub use plugin::AssetPlugin;
pub use preload::{Preload, Progress};
pub use reload::AssetReloaded;
#[cfg(feature = "reload")]
pub use reload::ReloadPlugin;
pub use resource::Assets;

/// No lock of this folder is held while its data is half changed, so a panic leaves nothing to repair.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
