//! The assets that can be reloaded, and the reloads that wait to be swapped in.

use std::collections::BTreeMap;
use std::mem;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use super::AssetReloaded;
use super::stamp::FileStamp;
use crate::assets::job::{Job, Loaded};
use crate::assets::{AssetError, AssetFile, lock};
use crate::warning::report;

/// The files that a load read or missed, by location.
pub type Stamps = BTreeMap<PathBuf, Option<FileStamp>>;

#[derive(Default)]
pub struct Watchlist {
    /// A job is off the list while it runs, so the reloads of an asset cannot overtake each other.
    jobs: Mutex<Vec<(Job, Stamps)>>,
    staged: Mutex<Vec<(AssetReloaded, Result<Loaded, AssetError>)>>,
    /// Tells the watcher, if there is one, that the list has grown. Dropping it ends the watcher.
    pub(super) wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Watchlist {
    /// To be called before the file is read. Stamps are taken even with no watcher, as one may start later.
    pub fn stamp(&self, file: &AssetFile, stamps: &mut Stamps) {
        if cfg!(all(feature = "reload", not(target_family = "wasm"))) && file.memory.is_none() {
            let stamp = stamps.entry(file.location.clone()).or_insert_with(|| FileStamp::of(&file.location));
            if let (Some(stamp), Some(_)) = (stamp, self.wake.get()) {
                stamp.settle();
            }
        }
    }

    pub fn add(&self, job: Job, stamps: Stamps) {
        if stamps.is_empty() {
            return;
        }
        let mut jobs = lock(&self.jobs);
        if jobs.len() == jobs.capacity() {
            jobs.retain(|(job, _)| job.state.strong_count() > 0);
            let kept = jobs.len();
            jobs.reserve(kept);
        }
        jobs.push((Job { is_reload: true, ..job }, stamps));
        self.wake.get().inspect(|wake| wake());
    }

    /// The location of each file, with the root that it was looked for in.
    pub(super) fn files(&self) -> Vec<(PathBuf, PathBuf)> {
        let mut jobs = lock(&self.jobs);
        jobs.retain(|(job, _)| job.state.strong_count() > 0);
        let files = jobs.iter().flat_map(|(job, stamps)| stamps.keys().map(|file| (file, &job.sources.root)));
        files.map(|(file, root)| (file.clone(), root.clone())).collect()
    }

    pub(super) fn take_stale(&self) -> Vec<Job> {
        let is_stale = |stamps: &Stamps| stamps.iter().any(|(file, stamp)| FileStamp::of(file) != *stamp);
        lock(&self.jobs).extract_if(.., |(_, stamps)| is_stale(stamps)).map(|(job, _)| job).collect()
    }

    pub fn stage(&self, job: &Job, outcome: Result<Loaded, AssetError>) {
        lock(&self.staged).push((AssetReloaded { path: job.file.path.clone(), state: job.state.clone() }, outcome));
    }

    /// Puts the reloads that have ended into force, and returns their events.
    pub fn swap_in(&self) -> Vec<Result<AssetReloaded, AssetError>> {
        let staged = mem::take(&mut *lock(&self.staged));
        let swap = |(event, outcome): (AssetReloaded, Result<Loaded, AssetError>)| {
            let state = event.state.upgrade()?;
            Some(match outcome {
                Ok(Loaded { value, effects }) => {
                    effects.apply(&state);
                    state.set(value);
                    log::info!("reloaded {}", event.path.display());
                    Ok(event)
                }
                Err(error) => {
                    state.fail(error.clone());
                    let error = if state.version() > 0 { error.with_note("The old version is kept") } else { error };
                    report!(Error, "{error}");
                    Err(error)
                }
            })
        };
        staged.into_iter().filter_map(swap).collect()
    }
}
