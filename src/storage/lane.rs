use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use super::{BlockVersions, ColumnType, ComponentId};

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// Compiles `$body` once for each common item size, which turns its copies from calls into a few moves.
macro_rules! with_item_size {
    ($lane:expr, |$size:ident| $body:expr) => {
        with_item_size!($lane, |$size| $body, 4 8 12 16 24 32 48 64)
    };
    ($lane:expr, |$size:ident| $body:expr, $($common:literal)*) => {
        match $lane.item.size() {
            $($common => {
                let $size: usize = $common;
                $body
            })*
            $size => $body,
        }
    };
}

/// One array of a table: a whole component, or one field of a split one.
///
/// It owns its memory but not the items, since only the table knows which of them are initialised.
pub struct Lane {
    data: NonNull<u8>,
    item: Layout,
    pub(super) component: ComponentId,
    /// Which of its component's lanes this is.
    pub(super) field: u16,
    pub(super) needs_drop: bool,
    /// When the items were last written in place. Moves are stamped on the table.
    pub versions: BlockVersions,
    capacity: usize,
    stagger: usize,
}

// SAFETY: a lane owns its allocation, and components are `Send`.
unsafe impl Send for Lane {}
// SAFETY: components are `Sync`, and `&Lane` gives out nothing but raw pointers to them.
unsafe impl Sync for Lane {}

impl Lane {
    /// An empty lane for one field of a component, the `position`th lane of its table.
    pub(super) fn new(component: ComponentId, kind: &ColumnType, field: usize, position: usize) -> Self {
        let item = kind.fields[field].layout;
        Self {
            data: item.dangling_ptr(),
            item,
            component,
            field: field as u16,
            needs_drop: kind.drop.is_some(),
            versions: BlockVersions::default(),
            capacity: 0,
            stagger: (position * 5 * CACHE_LINE % PAGE).next_multiple_of(item.align()),
        }
    }

    #[inline]
    pub fn item_size(&self) -> usize {
        self.item.size()
    }

    /// The first item. It is aligned even if the lane is empty.
    #[inline]
    pub fn data(&self) -> NonNull<u8> {
        self.data
    }

    #[inline]
    pub fn item(&self, row: usize) -> *mut u8 {
        debug_assert!(row <= self.capacity);
        self.data.as_ptr().wrapping_add(row * self.item.size())
    }

    /// Moves to an allocation of exactly `capacity` items, with the first `keep` of them. The table must raise
    /// its epoch.
    pub(super) fn set_capacity(&mut self, capacity: usize, keep: usize) {
        assert!(keep <= capacity.min(self.capacity));
        let data = match self.allocation(capacity) {
            None => self.item.dangling_ptr(),
            Some((layout, padding)) => {
                // SAFETY: `allocation` returns no empty layout.
                let start = NonNull::new(unsafe { alloc::alloc(layout) });
                // SAFETY: the padding is part of the layout.
                unsafe { start.unwrap_or_else(|| alloc::handle_alloc_error(layout)).add(padding) }
            }
        };
        // SAFETY: both allocations have room for `keep` items, and they are distinct.
        unsafe { data.copy_from_nonoverlapping(self.data, keep * self.item.size()) };
        self.free();
        (self.data, self.capacity) = (data, capacity);
        self.versions.set_capacity(capacity);
    }

    /// Swaps memory with another lane, if that is of the same shape. Both tables must raise their epochs.
    pub(super) fn try_swap_memory(&mut self, other: &mut Self) -> bool {
        let same_shape = self.item == other.item && self.capacity == other.capacity;
        if same_shape {
            std::mem::swap(&mut self.data, &mut other.data);
            std::mem::swap(&mut self.stagger, &mut other.stagger);
        }
        same_shape
    }

    /// Copies one item.
    ///
    /// # Safety
    /// Both pointers must be valid for an item. They may be equal, and need no alignment.
    #[inline(always)]
    pub(super) unsafe fn copy_item(&self, from: *const u8, to: *mut u8) {
        // SAFETY: both have room for `size` bytes, and `copy` allows them to overlap.
        unsafe { with_item_size!(self, |size| ptr::copy(from, to, size)) };
    }

    /// Takes each of `rows` in turn out of `len` items, fills its place with the last, and lines them up in `target`.
    ///
    /// # Safety
    /// - `len` must be within the capacity, and each row among the items that are left at its turn.
    /// - `target` must be another lane of the same type, with room for them from `first` on, that nothing else is using.
    #[inline(always)]
    pub(super) unsafe fn move_out(&mut self, rows: &[u32], len: usize, target: &Self, first: usize) {
        let (data, to) = (self.data.as_ptr(), target.data.as_ptr());
        with_item_size!(self, |size| for (moved, &row) in rows.iter().enumerate() {
            // SAFETY: the row and the last item are below `len`, the target has room, and two lanes do not overlap.
            unsafe {
                let gap = data.add(row as usize * size);
                ptr::copy_nonoverlapping(gap, to.add((first + moved) * size), size);
                ptr::copy(data.add((len - 1 - moved) * size), gap, size);
            }
        });
    }

    /// Moves the item at `last` to `row`. If the old item needs dropping, it ends up at `last`.
    ///
    /// # Safety
    /// Both rows must be within the capacity.
    #[inline(always)]
    pub(super) unsafe fn fill_from(&mut self, row: usize, last: usize) {
        if !self.needs_drop {
            // SAFETY: both rows are within the allocation.
            unsafe { self.copy_item(self.item(last), self.item(row)) };
        } else if row != last {
            // SAFETY: both rows are within the allocation, and different rows do not overlap.
            unsafe { ptr::swap_nonoverlapping(self.item(last), self.item(row), self.item.size()) };
        }
    }

    /// The layout for `capacity` items and the padding before them, unless they take no memory.
    ///
    /// # Panics
    /// If they would not fit the address space.
    pub(super) fn allocation(&self, capacity: usize) -> Option<(Layout, usize)> {
        const TOO_LARGE: &str = "a column cannot be larger than the address space";
        let bytes = self.item.size().checked_mul(capacity).expect(TOO_LARGE);
        // Large allocations all start at one offset in a page. Lanes that are walked in step would
        // then compete for the same cache sets.
        let padding = if bytes >= 16 * PAGE { self.stagger } else { 0 };
        let layout = Layout::from_size_align(bytes.saturating_add(padding), self.item.align().max(CACHE_LINE));
        (bytes > 0).then(|| (layout.expect(TOO_LARGE), padding))
    }

    fn free(&mut self) {
        if let Some((layout, padding)) = self.allocation(self.capacity) {
            // SAFETY: `set_capacity` allocated this layout, and put `data` this far into it.
            unsafe { alloc::dealloc(self.data.as_ptr().sub(padding), layout) };
        }
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.free();
    }
}
