//! The value behind a handle, or why it has none.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, Weak};

use super::{AssetError, lock};

pub type AnyAsset = Arc<dyn Any + Send + Sync>;

/// `None` while the first load is pending.
pub type Status<'a> = Option<Result<(), &'a AssetError>>;

#[derive(Default)]
pub struct AssetState {
    value: RwLock<Option<AnyAsset>>,
    /// Raised after the value is stored, so whoever reads it first gets a value that is at least as new.
    version: AtomicU64,
    failures: Failures,
    /// Set after the first value or failure.
    ended: OnceLock<()>,
    /// The assets that its loader asked for.
    dependencies: Mutex<Vec<Weak<Self>>>,
}

/// The errors from before the first value, oldest first. They all stay, because a handle lends them.
#[derive(Default)]
struct Failures(OnceLock<Box<(AssetError, Self)>>);

impl Failures {
    fn iter(&self) -> impl Iterator<Item = &(AssetError, Self)> {
        std::iter::successors(self.0.get(), |link| link.1.0.get()).map(|link| &**link)
    }
}

impl AssetState {
    pub fn value(&self) -> Option<AnyAsset> {
        self.value.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Acquire)
    }

    pub fn status(&self) -> Status<'_> {
        if self.version() > 0 { Some(Ok(())) } else { self.failures.iter().last().map(|(error, _)| Err(error)) }
    }

    pub fn wait(&self) {
        self.ended.wait();
    }

    pub fn set(&self, value: AnyAsset) {
        // The old value is dropped once the lock is free.
        let _old = self.value.write().unwrap_or_else(PoisonError::into_inner).replace(value);
        self.publish();
    }

    /// Sets the first value. If there is one already, `value` is given back.
    pub fn fill(&self, value: AnyAsset) -> Result<(), AnyAsset> {
        match &mut *self.value.write().unwrap_or_else(PoisonError::into_inner) {
            Some(_) => return Err(value),
            empty => *empty = Some(value),
        }
        self.publish();
        Ok(())
    }

    /// Records why there is no value, unless there is one.
    pub fn fail(&self, error: AssetError) {
        let last = self.failures.iter().last();
        if self.version() == 0 && last.is_none_or(|(last, _)| *last != error) {
            let end = last.map_or(&self.failures, |(_, rest)| rest);
            _ = end.0.set(Box::new((error, Failures::default())));
        }
        _ = self.ended.set(());
    }

    pub fn set_dependencies(&self, dependencies: Vec<Weak<Self>>) {
        *lock(&self.dependencies) = dependencies;
    }

    /// Looks at the dependencies of dependencies too, which may form a cycle.
    pub fn has_pending_dependency(&self) -> bool {
        let (mut unvisited, mut seen) = (lock(&self.dependencies).clone(), BTreeSet::new());
        while let Some(next) = unvisited.pop() {
            let Some(state) = next.upgrade().filter(|_| seen.insert(next.as_ptr())) else { continue };
            if state.status().is_none() {
                return true;
            }
            unvisited.extend_from_slice(&lock(&state.dependencies));
        }
        false
    }

    fn publish(&self) {
        self.version.fetch_add(1, Ordering::Release);
        _ = self.ended.set(());
    }
}
