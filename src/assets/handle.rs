use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::AssetError;
use crate::world::{Checksum, Digest};

/// Empty until the load has ended.
pub type Outcome<A> = OnceLock<Result<A, AssetError>>;

pub struct AssetSlot<A> {
    pub path: PathBuf,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a saved game asks again"))]
    pub size: Option<[u32; 2]>,
    /// In an `Arc` of its own, so that the loader's reference does not count as a handle.
    pub outcome: Arc<Outcome<A>>,
}

/// An [`AssetSlot`] of any kind of asset.
pub trait AnyAssetSlot: Any + Send + Sync {
    fn status(&self) -> Option<Result<(), &AssetError>>;

    fn wait(&self);
}

impl<A: Send + Sync + 'static> AnyAssetSlot for AssetSlot<A> {
    fn status(&self) -> Option<Result<(), &AssetError>> {
        Some(self.outcome.get()?.as_ref().map(drop))
    }

    fn wait(&self) {
        self.outcome.wait();
    }
}

/// Names an asset, and keeps it in memory. It is cheap to clone, and equal to the other handles of its asset.
///
/// ```
/// # use stoa::prelude::*;
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let hero = assets.load("art/hero.png");
/// assert_eq!(hero, assets.load("./art/hero.png"), "one file is one asset");
/// assert_eq!(hero.path(), "art/hero.png");
/// ```
pub struct Handle<A>(pub(super) Arc<AssetSlot<A>>);

impl<A> Handle<A> {
    /// The path or name by which the asset was first asked for.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The pixels that were asked for, if any were.
    #[cfg(feature = "serde")]
    pub(crate) fn size(&self) -> Option<[u32; 2]> {
        self.0.size
    }

    /// Whether the asset has loaded.
    pub fn is_loaded(&self) -> bool {
        self.loaded().is_some()
    }

    /// Why the asset failed to load, once that is known.
    pub fn error(&self) -> Option<&AssetError> {
        self.0.outcome.get()?.as_ref().err()
    }

    /// This turns from `None` to `Some` at most once, at any moment, and the asset never changes after.
    /// So a copy on the GPU is stale only if it was made from the stand-in, and can be freed with its handle.
    pub(crate) fn loaded(&self) -> Option<&A> {
        self.0.outcome.get()?.as_ref().ok()
    }
}

impl<A> Clone for Handle<A> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<A> PartialEq for Handle<A> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<A> Eq for Handle<A> {}

/// By the path, because an address would differ from run to run.
impl<A> Hash for Handle<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path().hash(state);
    }
}

impl<A> Checksum for Handle<A> {
    fn feed(&self, digest: &mut Digest) {
        self.path().feed(digest);
    }
}

impl<A> fmt::Debug for Handle<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.path()).finish()
    }
}
