use std::sync::Arc;

/// Tells a world that a call further out is at work on it.
///
/// That call cannot just set a flag and clear it again, because the user's code may swap the world
/// for another in between.
#[derive(Default)]
pub struct BusyFlag(Arc<()>);

/// Keeps a [`BusyFlag`] raised until it is dropped, wherever the world has gone by then.
#[must_use]
pub struct BusyGuard(#[expect(dead_code, reason = "it is only there to be dropped")] Arc<()>);

impl BusyFlag {
    pub fn hold(&self) -> BusyGuard {
        BusyGuard(Arc::clone(&self.0))
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}
