//! The thread pool.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Where, and in what order, the parallel loops of a [traced tick](crate::App::trace_tick) visit their rows.
///
/// No correct system can tell them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoopOrder {
    /// On as many threads as pay, as in any other tick.
    #[default]
    Parallel,
    /// On the calling thread, from the first row to the last.
    Forward,
    /// On the calling thread, cut into parts however few the rows, from the last part to the first.
    ///
    /// A loop whose result goes by blocks, or whose query tests single rows, is still not cut within a block.
    Backward,
}

/// A world's threads, which start when they are first needed.
#[derive(Default)]
pub struct Workers {
    count: OnceLock<usize>,
    pool: OnceLock<ThreadPool>,
    pub loop_order: LoopOrder,
}

impl Workers {
    pub fn new(count: usize) -> Self {
        // A web page cannot start threads, and no result depends on their number.
        let count = if cfg!(target_family = "wasm") { 1 } else { count };
        Self { count: count.into(), ..Self::default() }
    }

    #[inline]
    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Starts the threads now, if there is to be more than one.
    pub fn start(&self) -> Result<(), String> {
        if self.count() > 1 && self.pool.get().is_none() {
            _ = self.pool.set(self.new_pool()?);
        }
        Ok(())
    }

    /// Whether the caller is one of these threads.
    pub fn is_entered(&self) -> bool {
        self.pool.get().is_some_and(|pool| pool.current_thread_index().is_some())
    }

    /// Runs `work` where `rayon_core::join` uses these threads. There must be more than one.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.pool.get_or_init(|| self.new_pool().unwrap_or_else(|error| panic!("{error}"))).install(work)
    }

    /// Has each thread take the next job until there are none.
    pub fn share<J>(&self, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
        if self.count() == 1 {
            return jobs.for_each(work);
        }
        let jobs = Mutex::new(jobs);
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.enter(|| run_copies(self.count(), &|| std::iter::from_fn(next_job).for_each(&work)));
    }

    fn new_pool(&self) -> Result<ThreadPool, String> {
        // Systems expect the stack of a main thread.
        let builder = ThreadPoolBuilder::new().num_threads(self.count()).stack_size(8 << 20);
        let pool = builder.thread_name(|index| format!("stoa-{index}")).build();
        pool.map_err(|error| format!("cannot start {} threads: {error}", self.count()))
    }
}

/// Uses `join`, since rayon's other ways to do this allocate.
fn run_copies(count: usize, task: &(dyn Fn() + Sync)) {
    if count == 1 {
        task();
    } else {
        rayon_core::join(|| run_copies(count / 2, task), || run_copies(count - count / 2, task));
    }
}
