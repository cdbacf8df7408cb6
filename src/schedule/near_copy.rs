//! Keeps a row system's loop on SIMD when it reads a shared value in a branch.
//!
//! LLVM does not know that a pointer which it has loaded may be followed, so it leaves such a read in its
//! branch, and the loop scalar. It reads ahead freely from the loop's own state.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use crate::world::CopyProof;

type Room = [u128; 16];

/// A copy of a value if that is small and `Copy`, and otherwise nothing.
pub struct NearCopy<T> {
    bytes: Option<MaybeUninit<Room>>,
    of: PhantomData<T>,
}

impl<T> NearCopy<T> {
    const FITS: bool = size_of::<T>() <= size_of::<Room>() && align_of::<T>() <= align_of::<Room>();

    #[inline(always)]
    pub fn new(value: &T, copy: Option<CopyProof<T>>) -> Self {
        let bytes = copy.filter(|_| Self::FITS).map(|_| {
            let mut bytes = MaybeUninit::<Room>::uninit();
            // SAFETY: `T` is `Copy`, and fits.
            unsafe { bytes.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(value, 1) };
            bytes
        });
        Self { bytes, of: PhantomData }
    }

    /// The copy if there is one. `copy` is as for `new`, so that the choice is made at compile time.
    #[inline(always)]
    pub fn or<'a>(&'a self, original: &'a T, copy: Option<CopyProof<T>>) -> &'a T {
        if copy.is_none() || !Self::FITS {
            return original;
        }
        let bytes = self.bytes.as_ref().expect("`new` had the same proof");
        // SAFETY: `new` put a `T` there.
        unsafe { &*bytes.as_ptr().cast() }
    }
}
