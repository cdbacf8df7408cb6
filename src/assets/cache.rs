//! The table of assets in memory.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::handle::{AnyAssetSlot, AssetSlot};
use super::loader::{Job, Loader};
use super::{Asset, AssetError, Handle, Progress, Source};
use crate::warning::report;

#[derive(Default)]
pub struct Cache {
    /// Sorted, because the order shows in that of the errors.
    entries: Mutex<BTreeMap<CacheKey, CacheEntry>>,
    loader: Loader,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CacheKey {
    location: PathBuf,
    size: Option<[u32; 2]>,
    kind: &'static str,
}

struct CacheEntry {
    slot: Arc<dyn AnyAssetSlot>,
    error_reported: bool,
}

impl Cache {
    pub fn request<A: Asset>(
        &self,
        path: &Path,
        location: PathBuf,
        source: Source,
        size: Option<[u32; 2]>,
    ) -> Handle<A> {
        let mut entries = self.entries();
        let entry = entries.entry(CacheKey { location, size, kind: type_name::<A>() }).or_insert_with_key(|key| {
            let slot = AssetSlot::<A> { path: path.to_owned(), size, outcome: Arc::default() };
            let outcome = Arc::downgrade(&slot.outcome);
            self.loader.start(Job { path: path.to_owned(), location: key.location.clone(), source, size, outcome });
            CacheEntry { slot: Arc::new(slot), error_reported: false }
        });
        let slot: Arc<dyn Any + Send + Sync> = entry.slot.clone();
        Handle(slot.downcast().expect("the key holds the type of the asset"))
    }

    /// Frees the assets that have no handle, and reports and returns the errors that are new since the last call.
    pub fn sweep(&self) -> Vec<AssetError> {
        let mut errors = Vec::new();
        self.entries().retain(|_, entry| {
            if let Some(Err(error)) = entry.slot.status()
                && !std::mem::replace(&mut entry.error_reported, true)
            {
                errors.push(error.clone());
            }
            Arc::strong_count(&entry.slot) > 1
        });
        errors.iter().for_each(|error| report!(Error, "{error}"));
        errors
    }

    pub fn progress(&self) -> Progress {
        Progress::of(self.entries().values().map(|entry| &entry.slot))
    }

    pub fn wait(&self) {
        // Copied out, so that other threads can go on asking meanwhile.
        let slots: Vec<_> = self.entries().values().map(|entry| Arc::clone(&entry.slot)).collect();
        slots.iter().for_each(|slot| slot.wait());
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<CacheKey, CacheEntry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A load may fail after the last frame, or in a program that runs none.
impl Drop for Cache {
    fn drop(&mut self) {
        self.sweep();
    }
}
