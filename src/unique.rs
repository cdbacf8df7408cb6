//! Numbers that tell things apart within one process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A number above all that it has given before. It depends on timing, so no result may depend on its value.
pub fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}
