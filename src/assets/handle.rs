use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::state::AssetState;
use super::{Asset, AssetError, job};
use crate::world::{Checksum, Digest};

/// What the handles of an asset share with the cache.
pub struct AssetSlot {
    /// With the label, if it has one.
    pub path: PathBuf,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a saved game asks again"))]
    pub name: AssetName,
    /// In an `Arc` of its own, so that a loader's reference does not count as a handle.
    pub state: Arc<AssetState>,
}

/// What tells the assets of one type apart.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssetName {
    pub file: PathBuf,
    /// Which part of the file it is, if it is not the whole.
    pub label: Option<String>,
    /// The pixels that were asked for, if any were.
    pub size: Option<[u32; 2]>,
}

/// The path `file#label`.
pub fn labelled(file: &Path, label: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(format!("#{label}"));
    path.into()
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
pub struct Handle<A> {
    pub(super) slot: Arc<AssetSlot>,
    asset: PhantomData<fn() -> A>,
}

impl<A> Handle<A> {
    pub(super) fn new(slot: Arc<AssetSlot>) -> Self {
        Self { slot, asset: PhantomData }
    }

    /// The path or name by which the asset was first asked for.
    pub fn path(&self) -> &Path {
        &self.slot.path
    }

    #[cfg(feature = "serde")]
    pub(crate) fn name(&self) -> &AssetName {
        &self.slot.name
    }

    /// Whether the asset has loaded.
    pub fn is_loaded(&self) -> bool {
        self.version() > 0
    }

    /// Why the asset failed to load, once that is known and for as long as it has not loaded.
    pub fn error(&self) -> Option<&AssetError> {
        self.slot.state.status()?.err()
    }

    /// How many values the asset has had: 0 until it has loaded, and one more for each reload or replacement.
    ///
    /// Keep it beside whatever you derive from the asset, to tell when that is stale. Read it before [`get`](Self::get).
    pub fn version(&self) -> u64 {
        self.slot.state.version()
    }

    /// A cheap key for a map. It is unique while a handle of the asset, weak or not, is kept.
    #[cfg(feature = "render-core")]
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.slot).addr()
    }

    #[cfg(feature = "render-core")]
    pub(crate) fn downgrade(&self) -> WeakHandle<A> {
        WeakHandle(Arc::downgrade(&self.slot), PhantomData)
    }
}

impl<A: Asset> Handle<A> {
    /// The asset as it is now, if it has loaded. This takes a lock, so call it outside a loop over many entities.
    pub fn get(&self) -> Option<Arc<A>> {
        Some(self.slot.state.value()?.downcast().expect("a slot holds assets of one type"))
    }

    /// Blocks until the asset has loaded, so that a simulation may depend on it.
    ///
    /// # Errors
    /// If it has failed to load.
    ///
    /// # Panics
    /// In a loader, which could wait for ever. Use [`LoadContext::load_value`](crate::LoadContext::load_value) there.
    #[track_caller]
    pub fn wait(&self) -> Result<Arc<A>, AssetError> {
        assert!(!job::is_loader_thread(), "a loader cannot wait for a handle: use `LoadContext::load_value`");
        self.slot.state.wait();
        self.error().cloned().map_or_else(|| Ok(self.get().expect("it has ended with no error")), Err)
    }
}

/// Names an asset without keeping it in memory.
#[cfg(feature = "render-core")]
pub struct WeakHandle<A>(std::sync::Weak<AssetSlot>, PhantomData<fn() -> A>);

#[cfg(feature = "render-core")]
impl<A> WeakHandle<A> {
    pub fn upgrade(&self) -> Option<Handle<A>> {
        self.0.upgrade().map(Handle::new)
    }
}

impl<A> Clone for Handle<A> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.slot))
    }
}

impl<A> PartialEq for Handle<A> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.slot, &other.slot)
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
