//! Memory that a query keeps between runs, for lists whose items borrow from the world.
//!
//! Such a list cannot be stored as a `Vec`, since its type has a lifetime. So only its allocation is kept.

use std::alloc::{Layout, dealloc};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// There is a lock because several threads may share one query.
#[derive(Default)]
pub struct SpareBuffers(Mutex<Vec<Allocation>>);

/// The memory of an empty `Vec` that had some.
struct Allocation {
    start: NonNull<u8>,
    item: Layout,
    capacity: usize,
}

// SAFETY: it owns its memory, which holds no value.
unsafe impl Send for Allocation {}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: a `Vec` got the memory from the global allocator, as an array of `capacity` such items.
        unsafe {
            let array = Layout::from_size_align_unchecked(self.item.size() * self.capacity, self.item.align());
            dealloc(self.start.as_ptr(), array);
        }
    }
}

impl SpareBuffers {
    /// Collects `items`, in memory that was used before if there is any for their size.
    pub fn collect<T>(&self, mut items: impl Iterator<Item = T>) -> Buffer<'_, T> {
        // An empty list takes no lock.
        let Some(first) = items.next() else { return Buffer { items: Vec::new(), home: self } };
        let mut buffer = Buffer { items: self.take(), home: self };
        buffer.items.push(first);
        items.for_each(|item| buffer.items.push(item));
        buffer
    }

    fn take<T>(&self) -> Vec<T> {
        let mut spare = self.lock();
        let Some(position) = spare.iter().rposition(|spare| spare.item == Layout::new::<T>()) else {
            return Vec::new();
        };
        let allocation = ManuallyDrop::new(spare.remove(position));
        // SAFETY: the memory is that of a `Vec` of this capacity, whose items had the size and alignment of a `T`.
        // Nothing else owns it now.
        unsafe { Vec::from_raw_parts(allocation.start.as_ptr().cast(), 0, allocation.capacity) }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Allocation>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A `Vec` whose memory goes back to the query.
pub struct Buffer<'a, T> {
    pub items: Vec<T>,
    home: &'a SpareBuffers,
}

impl<T> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        self.items.clear();
        if size_of::<T>() > 0 && self.items.capacity() > 0 {
            let mut items = ManuallyDrop::new(std::mem::take(&mut self.items));
            let start = NonNull::new(items.as_mut_ptr().cast()).expect("a `Vec`'s pointer is never null");
            self.home.lock().push(Allocation { start, item: Layout::new::<T>(), capacity: items.capacity() });
        }
    }
}
