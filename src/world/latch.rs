use std::sync::Arc;

/// Tells a world that a call further out is at work on it.
///
/// That call cannot just set a flag and clear it again, because the user's code may swap the world
/// for another in between.
#[derive(Default)]
pub struct Latch(Arc<()>);

impl Latch {
    /// Holds it until the result is dropped, wherever the world has gone by then.
    #[must_use]
    pub fn hold(&self) -> impl Sized + use<> {
        Arc::clone(&self.0)
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}
