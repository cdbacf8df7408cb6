//! The thread that listens to the file system and starts reloads.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::assets::cache::Cache;
use crate::warning::report;

/// How long an editor is given to finish saving.
const DEBOUNCE: Duration = Duration::from_millis(80);

/// How long cues are gathered, so that a burst of loads costs few looks at the disk.
const GATHER: Duration = Duration::from_millis(20);

/// How many links are followed from one file, since they may form a cycle.
const MAX_LINKS: usize = 16;

enum Cue {
    Loaded,
    Changed(Vec<PathBuf>),
    /// Events were lost, so anything may have changed.
    Rescan,
    Stop,
}

/// The cache's line to the thread.
struct Waker(Sender<Cue>);

impl Waker {
    fn wake(&self) {
        _ = self.0.send(Cue::Loaded);
    }
}

impl Drop for Waker {
    fn drop(&mut self) {
        _ = self.0.send(Cue::Stop);
    }
}

pub fn start(cache: &Arc<Cache>) -> Result<(), Box<dyn Error>> {
    let (sender, cues) = mpsc::channel();
    let waker = Waker(sender.clone());
    let debouncer = new_debouncer(DEBOUNCE, None, move |events| _ = cue_of(events).map(|cue| sender.send(cue)))?;
    let watcher = FolderWatcher { debouncer, folders: BTreeSet::new() };
    let weak = Arc::downgrade(cache);
    thread::Builder::new().name("stoa-reload".into()).spawn(move || watcher.run(&cues, &weak))?;
    cache.watchlist.wake.get_or_init(|| Box::new(move || waker.wake()))();
    Ok(())
}

fn cue_of(events: DebounceEventResult) -> Option<Cue> {
    match events {
        Ok(events) if !events.iter().any(|event| event.need_rescan()) => {
            // Loading a file is an access too.
            let changes = events.into_iter().filter(|event| !event.kind.is_access());
            let paths: Vec<_> = changes.flat_map(|change| change.event.paths).collect();
            (!paths.is_empty()).then_some(Cue::Changed(paths))
        }
        _ => Some(Cue::Rescan),
    }
}

/// Folders are watched, and not files, because saving often puts another file in the place of the old one.
struct FolderWatcher {
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    /// With their links resolved.
    folders: BTreeSet<PathBuf>,
}

impl FolderWatcher {
    fn run(mut self, cues: &Receiver<Cue>, cache: &Weak<Cache>) {
        while let Ok(first) = cues.recv() {
            thread::sleep(GATHER);
            for cue in [first].into_iter().chain(cues.try_iter()) {
                match cue {
                    Cue::Loaded => {}
                    // A watch stays with a folder that is moved or deleted, so it is made anew.
                    Cue::Changed(paths) => self.unwatch(|folder| paths.iter().any(|path| folder.starts_with(path))),
                    Cue::Rescan => self.unwatch(|_| true),
                    Cue::Stop => return,
                }
            }
            let Some(cache) = cache.upgrade() else { return };
            // In this order, no change falls between the comparison and the watch.
            self.watch_all(&cache.watchlist.files());
            cache.watchlist.take_stale().into_iter().for_each(|job| job.start(&cache));
        }
    }

    fn watch_all(&mut self, files: &[(PathBuf, PathBuf)]) {
        // A folder may be made inside one that is not watched yet, so this goes on until it finds nothing new.
        loop {
            let wanted = deciding_folders(files);
            if wanted == self.folders {
                return;
            }
            self.unwatch(|folder| !wanted.contains(folder));
            for folder in wanted.difference(&self.folders) {
                if let Err(error) = self.debouncer.watch(folder, RecursiveMode::NonRecursive)
                    && !matches!(error.kind, notify::ErrorKind::PathNotFound)
                {
                    report!(Warn, "the assets in {} will not be reloaded: {error}", folder.display());
                }
            }
            self.folders = wanted;
        }
    }

    fn unwatch(&mut self, is_stale: impl Fn(&Path) -> bool) {
        for folder in self.folders.extract_if(.., |folder| is_stale(folder)) {
            // It fails if the folder is gone.
            _ = self.debouncer.unwatch(folder);
        }
    }
}

/// The folders in which a change may alter what is found at one of these locations, each of which has its root.
fn deciding_folders(files: &[(PathBuf, PathBuf)]) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for (location, root) in files {
        let root = std::path::absolute(root.join(".")).unwrap_or_default();
        let mut unvisited = vec![location.clone()];
        for _ in 0..MAX_LINKS {
            let Some(path) = unvisited.pop() else { break };
            folders.extend(path.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned));
            for (entry, folder) in path.ancestors().zip(path.ancestors().skip(1)) {
                let target = entry.read_link().ok();
                if target.is_some() || entry.starts_with(&root) {
                    folders.insert(folder.to_owned());
                }
                let rest = path.components().skip(entry.components().count());
                unvisited.extend(target.map(|target| folder.join(target).components().chain(rest).collect()));
            }
        }
    }
    folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}
