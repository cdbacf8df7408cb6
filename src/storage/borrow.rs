use std::sync::atomic::{AtomicIsize, Ordering::SeqCst};

/// Counts the systems that use a column or a resource, in builds with debug assertions.
///
/// The scheduler proves ahead of time that none of them conflict. No sanitizer sees two aliasing
/// `&mut`, so this checks the proof against what really runs.
#[derive(Default)]
pub struct BorrowFlag(AtomicIsize);

impl BorrowFlag {
    const WRITER: isize = -(1 << 24);

    /// Returns whether the borrow is legal. It must be released either way.
    pub fn acquire(&self, writes: bool) -> bool {
        let before = self.0.fetch_add(Self::weight(writes), SeqCst);
        if writes { before == 0 } else { before >= 0 }
    }

    pub fn release(&self, writes: bool) {
        self.0.fetch_sub(Self::weight(writes), SeqCst);
    }

    fn weight(writes: bool) -> isize {
        if writes { Self::WRITER } else { 1 }
    }
}
