//! Memory that a query keeps between runs, for lists whose items borrow from the world.
//!
//! Such a list cannot be stored as a `Vec`, since its type has a lifetime. So only its allocation is kept.

use std::alloc::{Layout, dealloc};
use std::cell::UnsafeCell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Skips the first few doublings.
const FIRST_ROOM: usize = 32;

/// Several threads may share one query. As a rule it has one list at a time, which takes no lock.
#[derive(Default)]
pub struct SpareBuffers {
    /// It belongs to whoever has raised `is_first_lent`, until they lower it.
    first: UnsafeCell<Option<Allocation>>,
    is_first_lent: AtomicBool,
    others: Mutex<Vec<Allocation>>,
}

// SAFETY: the flag gives `first` to one thread at a time, and an allocation may go to any thread.
unsafe impl Sync for SpareBuffers {}

/// The memory of an empty `Vec` that had some.
struct Allocation {
    start: NonNull<u8>,
    item: Layout,
    capacity: usize,
}

// SAFETY: it owns its memory, which holds no value.
unsafe impl Send for Allocation {}

impl Allocation {
    /// The memory of a list, if it has any.
    #[inline]
    fn of<T>(mut list: Vec<T>) -> Option<Self> {
        list.clear();
        (size_of::<T>() > 0 && list.capacity() > 0).then(|| {
            let mut list = ManuallyDrop::new(list);
            let start = NonNull::new(list.as_mut_ptr().cast()).expect("a `Vec`'s pointer is never null");
            Self { start, item: Layout::new::<T>(), capacity: list.capacity() }
        })
    }

    #[inline]
    fn fits<T>(&self) -> bool {
        self.item == Layout::new::<T>()
    }

    #[inline]
    fn into_list<T>(self) -> Vec<T> {
        assert!(self.fits::<T>());
        let allocation = ManuallyDrop::new(self);
        // SAFETY: the memory is that of a `Vec` of this capacity, whose items had the size and alignment of a `T`.
        // Nothing else owns it now.
        unsafe { Vec::from_raw_parts(allocation.start.as_ptr().cast(), 0, allocation.capacity) }
    }
}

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
    pub fn collect<T>(&self, items: impl Iterator<Item = T>) -> Buffer<'_, T> {
        self.collect_with(items, Vec::push)
    }

    /// The same, but each item after the first takes the position that `pick` gives for the number so far. What was
    /// there moves to the end.
    ///
    /// # Panics
    /// If a position is greater than that number.
    #[inline]
    pub fn collect_mixed<T>(
        &self,
        items: impl Iterator<Item = T>,
        mut pick: impl FnMut(usize) -> usize,
    ) -> Buffer<'_, T> {
        self.collect_with(items, |list, item| {
            let (len, position) = (list.len(), pick(list.len()));
            assert!(position <= len);
            list.reserve(1);
            // To push and then swap would read the item back at once, which stalls. So would a copy of bytes, which reads
            // two fields in one go.
            // SAFETY: there is room for one more. The item at `position`, if there is one, moves to the end before its
            // place is overwritten, and so all up to the end are initialised, each once.
            unsafe {
                let items = list.as_mut_ptr().cast::<MaybeUninit<T>>();
                items.add(len).write(items.add(position).read());
                items.add(position).write(MaybeUninit::new(item));
                list.set_len(len + 1);
            }
        })
    }

    #[inline(always)]
    fn collect_with<T>(
        &self,
        mut items: impl Iterator<Item = T>,
        mut add: impl FnMut(&mut Vec<T>, T),
    ) -> Buffer<'_, T> {
        let Some(first) = items.next() else { return Buffer { items: Vec::new(), home: self, is_first: false } };
        let mut buffer = self.lend();
        buffer.items.reserve(FIRST_ROOM);
        buffer.items.push(first);
        items.for_each(|item| add(&mut buffer.items, item));
        buffer
    }

    #[inline]
    fn lend<T>(&self) -> Buffer<'_, T> {
        if !self.is_first_lent.swap(true, Ordering::Acquire) {
            // SAFETY: this call has raised the flag.
            let first = unsafe { &mut *self.first.get() };
            if first.as_ref().is_none_or(Allocation::fits::<T>) {
                return Buffer {
                    items: first.take().map_or_else(Vec::new, Allocation::into_list),
                    home: self,
                    is_first: true,
                };
            }
            self.is_first_lent.store(false, Ordering::Release);
        }
        Buffer { items: self.take_other(), home: self, is_first: false }
    }

    #[inline(never)]
    fn take_other<T>(&self) -> Vec<T> {
        let mut others = self.lock();
        let position = others.iter().rposition(Allocation::fits::<T>);
        position.map_or_else(Vec::new, |position| others.remove(position).into_list())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Allocation>> {
        self.others.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A `Vec` whose memory goes back to the query.
pub struct Buffer<'a, T> {
    pub items: Vec<T>,
    home: &'a SpareBuffers,
    /// Whether it has raised the flag of its home.
    is_first: bool,
}

impl<T> Drop for Buffer<'_, T> {
    #[inline]
    fn drop(&mut self) {
        let allocation = Allocation::of(std::mem::take(&mut self.items));
        if self.is_first {
            // SAFETY: the flag has been raised for this buffer ever since it was lent.
            unsafe { *self.home.first.get() = allocation };
            self.home.is_first_lent.store(false, Ordering::Release);
        } else if let Some(allocation) = allocation {
            self.home.lock().push(allocation);
        }
    }
}
