//! The table of assets in memory.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::handle::{AssetName, AssetSlot, labelled};
use super::job::LoaderThreads;
use super::reload::Watchlist;
use super::{Asset, AssetError, AssetErrorKind, Fault, Handle, Progress, lock};
use crate::warning::report;

#[derive(Default)]
pub struct Cache {
    /// Sorted, because the order shows in that of the errors.
    entries: Mutex<BTreeMap<CacheKey, CacheEntry>>,
    pub(super) threads: LoaderThreads,
    pub(super) watchlist: Watchlist,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct CacheKey {
    /// With an absolute path. So the parts of a file are sorted right after the whole.
    name: AssetName,
    /// The order of ids differs from build to build, so the type's name comes first.
    asset: Option<(&'static str, TypeId)>,
}

struct CacheEntry {
    slot: Arc<AssetSlot>,
    error_reported: bool,
}

impl Cache {
    /// The handle of an asset, and whether it is the first.
    pub(super) fn entry<A: Asset>(&self, name: AssetName, location: PathBuf) -> (Handle<A>, bool) {
        let asset = Some((type_name::<A>(), TypeId::of::<A>()));
        let (slot, is_new) = self.slot(CacheKey { name: AssetName { file: location, ..name.clone() }, asset }, name);
        (Handle::new(slot), is_new)
    }

    fn slot(&self, key: CacheKey, name: AssetName) -> (Arc<AssetSlot>, bool) {
        let (mut entries, mut is_new) = (lock(&self.entries), false);
        let entry = entries.entry(key).or_insert_with(|| {
            is_new = true;
            let path = name.label.as_ref().map_or_else(|| name.file.clone(), |label| labelled(&name.file, label));
            CacheEntry { slot: Arc::new(AssetSlot { path, name, state: Arc::default() }), error_reported: false }
        });
        (Arc::clone(&entry.slot), is_new)
    }

    /// Frees the assets that have no handle, and reports and returns the errors that are new since the last call.
    pub(super) fn sweep(&self) -> Vec<AssetError> {
        let mut errors = Vec::new();
        loop {
            let is_unused = |_: &CacheKey, entry: &mut CacheEntry| {
                if let Some(Err(error)) = entry.slot.state.status()
                    && !std::mem::replace(&mut entry.error_reported, true)
                {
                    errors.push(error.clone());
                }
                Arc::strong_count(&entry.slot) == 1
            };
            // They are dropped once the lock is free, and may hold the last handles of others.
            let unused: Vec<_> = lock(&self.entries).extract_if(.., is_unused).collect();
            if unused.is_empty() {
                break;
            }
        }
        errors.iter().for_each(|error| report!(Error, "{error}"));
        errors
    }

    pub(super) fn progress(&self) -> Progress {
        Progress::of(lock(&self.entries).values().map(|entry| entry.slot.state.status()))
    }

    pub(super) fn wait(&self) {
        loop {
            // Copied out, so that other threads can go on asking meanwhile. Loaders do, hence the loop.
            let pending: Vec<_> = lock(&self.entries)
                .values()
                .filter(|entry| entry.is_pending())
                .map(|entry| Arc::clone(&entry.slot))
                .collect();
            if pending.is_empty() {
                return;
            }
            pending.iter().for_each(|slot| slot.state.wait());
        }
    }

    /// Fails the parts that a saved game has asked for and that no load in flight can supply.
    #[cfg(feature = "serde")]
    pub fn fail_orphaned_parts(&self) {
        let is_awaited = |key: &CacheKey, entry: &CacheEntry| key.name.label.is_some() && entry.is_pending();
        let files: std::collections::BTreeSet<_> = {
            let entries = lock(&self.entries);
            entries.iter().filter(|(key, entry)| is_awaited(key, entry)).map(|(key, _)| key.name.file.clone()).collect()
        };
        files.iter().for_each(|location| self.fail_orphaned_parts_of(location));
    }

    pub(super) fn fail_orphaned_parts_of(&self, location: &Path) {
        let first = CacheKey { name: AssetName { file: location.to_owned(), ..AssetName::default() }, asset: None };
        let entries = lock(&self.entries);
        let of_file = entries.range(first..).take_while(|(key, _)| key.name.file == location);
        let pending = of_file.filter(|(_, entry)| entry.is_pending());
        // If the whole is pending it comes first, and nothing is taken.
        for (_, CacheEntry { slot, .. }) in pending.take_while(|(key, _)| key.name.label.is_some()) {
            let reason = "it is a part of a file that has not been loaded, or that no longer has it";
            slot.state.fail(Fault::new(AssetErrorKind::Unreadable, reason).in_file(&slot.path));
        }
    }
}

impl CacheEntry {
    fn is_pending(&self) -> bool {
        self.slot.state.status().is_none()
    }
}
