use std::mem::{ManuallyDrop, MaybeUninit};

/// Values of any type, packed end to end without regard to alignment.
///
/// It never drops them: whoever pushes a value keeps its offset, and reads it out unaligned.
#[derive(Default)]
pub struct Payloads(Vec<MaybeUninit<u8>>);

impl Payloads {
    #[inline]
    pub fn push<T: Send + 'static>(&mut self, value: T) -> usize {
        let value = ManuallyDrop::new(value);
        // SAFETY: any value can be viewed as bytes that may be uninitialised.
        let bytes = unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        let offset = self.0.len();
        self.0.extend_from_slice(bytes);
        offset
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.0.reserve(bytes);
    }

    /// Moves all of `other`'s values here, and returns what to add to their offsets.
    pub fn append(&mut self, other: &mut Self) -> usize {
        let shift = self.0.len();
        self.0.append(&mut other.0);
        shift
    }

    #[inline]
    pub fn get(&self, offset: usize) -> *const u8 {
        self.0[offset..].as_ptr().cast()
    }

    #[inline]
    pub fn at(&mut self, offset: usize) -> *mut u8 {
        self.0[offset..].as_mut_ptr().cast()
    }

    /// Forgets every value, and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// [`drop_payload`], for a type that only the code that pushed the value knew.
pub type DropPayload = unsafe fn(*mut u8);

/// # Safety
/// `value` must point to a `T`, aligned or not, that nothing else will use or drop.
pub unsafe fn drop_payload<T>(value: *mut u8) {
    // SAFETY: there is a `T`, which the caller gives up, and this read needs no alignment.
    drop(unsafe { value.cast::<T>().read_unaligned() });
}
