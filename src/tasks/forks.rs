use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A buffer for each piece of a parallel job. They are kept from job to job.
pub struct Forks<T>(Vec<Fork<T>>);

/// Only one thread ever wants the lock. Aligned so that two never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Fork<T>(Mutex<T>);

impl<T> Default for Forks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Forks<T> {
    pub fn grown_to(mut self, len: usize) -> Self
    where
        T: Default,
    {
        self.0.resize_with(len.max(self.0.len()), Fork::default);
        self
    }

    pub fn lock(&self, piece: usize) -> MutexGuard<'_, T> {
        self.0[piece].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|fork| fork.0.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The buffer of one piece, which can be lent on by value.
pub enum ForkMut<'a, T> {
    Locked(MutexGuard<'a, T>),
    Lent(&'a mut T),
}

// A lent buffer is no more exposed to a panic than a locked one, and public types promise these.
impl<T> UnwindSafe for ForkMut<'_, T> {}
impl<T> RefUnwindSafe for ForkMut<'_, T> {}

impl<T> Deref for ForkMut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Locked(guard) => guard,
            Self::Lent(buffer) => buffer,
        }
    }
}

impl<T> DerefMut for ForkMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Locked(guard) => guard,
            Self::Lent(buffer) => buffer,
        }
    }
}
