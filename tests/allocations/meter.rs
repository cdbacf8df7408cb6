//! A global allocator that counts for each test by itself, since others run at the same time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// The heap use of one test, on its own thread and on those of its app.
#[derive(Default)]
pub struct Meter {
    pub allocations: AtomicUsize,
    pub bytes_in_use: AtomicIsize,
    /// The most that `bytes_in_use` has been.
    pub peak: AtomicIsize,
}

thread_local! {
    static METER: Cell<Option<&'static Meter>> = const { Cell::new(None) };
}

impl Meter {
    /// A new meter that watches this thread.
    pub fn start() -> &'static Self {
        let meter: &Self = Box::leak(Box::default());
        meter.watch_this_thread();
        meter
    }

    pub fn watch_this_thread(&'static self) {
        METER.set(Some(self));
    }

    pub fn allocations_in(&self, work: impl FnOnce()) -> usize {
        let before = self.allocations.load(Relaxed);
        work();
        self.allocations.load(Relaxed) - before
    }

    fn record(allocations: usize, bytes: isize) {
        if let Some(meter) = METER.get() {
            meter.allocations.fetch_add(allocations, Relaxed);
            meter.peak.fetch_max(meter.bytes_in_use.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        }
    }
}

struct Metered;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        Meter::record(1, layout.size().cast_signed());
        // SAFETY: the system's allocator asks of the layout what this one does.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        Meter::record(0, -layout.size().cast_signed());
        // SAFETY: the block came from the system's allocator, with this layout.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        Meter::record(1, size.cast_signed() - layout.size().cast_signed());
        // SAFETY: the block came from the system's allocator with this layout, which asks of the size what this one does.
        unsafe { System.realloc(block, layout, size) }
    }
}
