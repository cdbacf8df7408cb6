//! Runs loaders on threads of their own, so that a slow disk never holds up a system.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::cache::Cache;
use super::library::Sources;
use super::loader::Loader;
use super::state::{AnyAsset, AssetState};
use super::{AssetError, AssetFile, Fault, Library, LoadContext};
use crate::schedule::panic_message;

const MAX_THREADS: usize = 4;
const THREAD_NAME: &str = "stoa-assets";

/// SVG is parsed and drawn by recursion, to a depth of 1,024.
const STACK_BYTES: usize = 32 << 20;

/// The threads start with the first job. Where none can start, jobs run on the caller's.
#[derive(Default)]
pub struct LoaderThreads(OnceLock<Option<ThreadPool>>);

impl LoaderThreads {
    fn pool(&self) -> Option<&ThreadPool> {
        let pool = self.0.get_or_init(|| {
            let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            let builder = ThreadPoolBuilder::new().num_threads(spare_cores.clamp(1, MAX_THREADS));
            // Without a handler, a panic in an asset's destructor would abort.
            let builder = builder.stack_size(STACK_BYTES).panic_handler(drop);
            builder.thread_name(|index| format!("{THREAD_NAME}-{index}")).build().ok()
        });
        pool.as_ref()
    }
}

pub fn is_loader_thread() -> bool {
    std::thread::current().name().is_some_and(|name| name.starts_with(THREAD_NAME))
}

/// All that it takes to load one asset.
pub struct Job {
    pub file: AssetFile,
    pub size: Option<[u32; 2]>,
    /// The file whose loader asked for this one.
    pub referrer: Option<PathBuf>,
    pub loader: Loader,
    pub sources: Arc<Sources>,
    /// Weak, so that an asset that is freed before its turn is never read.
    pub state: Weak<AssetState>,
    pub is_reload: bool,
}

/// What a loader has made.
pub struct Loaded {
    pub value: AnyAsset,
    pub effects: Effects,
}

/// What comes into force together with a loader's value.
#[derive(Default)]
pub struct Effects {
    /// New values for parts that have one already.
    pub parts: Vec<(Arc<AssetState>, AnyAsset)>,
    pub dependencies: Vec<Weak<AssetState>>,
}

impl Effects {
    pub fn apply(self, whole: &AssetState) {
        self.parts.into_iter().for_each(|(part, value)| part.set(value));
        whole.set_dependencies(self.dependencies);
    }
}

impl Job {
    /// It keeps the cache until it has run, since a handle may outlive the app and be waited for.
    pub fn start(self, cache: &Arc<Cache>) {
        let kept = Arc::clone(cache);
        match cache.threads.pool() {
            Some(pool) => pool.spawn_fifo(move || self.run(&kept)),
            None => self.run(cache),
        }
    }

    fn run(self, cache: &Arc<Cache>) {
        if self.state.strong_count() == 0 {
            return cache.fail_orphaned_parts_of(&self.file.location);
        }
        let library = Library { sources: Arc::clone(&self.sources), cache: Arc::clone(cache) };
        let mut context = LoadContext::new(library, self.file.clone(), self.size);
        let value = self.call_loader(&mut context);
        let (effects, stamps) = context.finish();
        let outcome = value.map(|value| Loaded { value, effects });

        if self.is_reload {
            cache.watchlist.stage(&self, outcome);
        } else if let Some(state) = self.state.upgrade() {
            match outcome {
                Ok(Loaded { value, effects }) => {
                    effects.apply(&state);
                    // One that was put in its place meanwhile is the newer.
                    _ = state.fill(value);
                }
                Err(error) => state.fail(error),
            }
        }
        cache.fail_orphaned_parts_of(&self.file.location);
        cache.watchlist.add(self, stamps);
    }

    fn call_loader(&self, context: &mut LoadContext) -> Result<AnyAsset, AssetError> {
        let path = &self.file.path;
        let load = AssertUnwindSafe(|| (self.loader)(context).map_err(|error| AssetError::from_loader(path, &*error)));
        let value = catch_unwind(load).unwrap_or_else(|payload| {
            Err(Fault::invalid(format!("its loader panicked: {}", panic_message(&*payload))).in_file(path))
        });
        value.map(Arc::from).map_err(|error| match &self.referrer {
            Some(referrer) => error.with_note(&format!("It is needed by {}", referrer.display())),
            None => error,
        })
    }
}
