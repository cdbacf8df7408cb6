//! Keeps a row system's loop on SIMD when it reads a shared value in a branch.
//!
//! LLVM cannot prove that a pointer which it has loaded is valid, so it leaves a read through one in its branch, and
//! the loop stays scalar. It does hoist a read of the closure's own captures, so the value is copied among them.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use crate::world::CopyProof;

type InlineBuffer = [u128; 16];

/// A copy of a value if that is small and `Copy`, and otherwise nothing.
pub struct InlineCopy<T> {
    bytes: Option<MaybeUninit<InlineBuffer>>,
    of: PhantomData<T>,
}

impl<T> InlineCopy<T> {
    const FITS: bool = size_of::<T>() <= size_of::<InlineBuffer>() && align_of::<T>() <= align_of::<InlineBuffer>();

    #[inline(always)]
    pub fn new(value: &T, copy: Option<CopyProof<T>>) -> Self {
        let bytes = copy.filter(|_| Self::FITS).map(|_| {
            let mut bytes = MaybeUninit::<InlineBuffer>::uninit();
            // SAFETY: the proof shows that `T` is `Copy`, and `FITS` that the buffer is large enough and aligned for it.
            unsafe { bytes.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(value, 1) };
            bytes
        });
        Self { bytes, of: PhantomData }
    }

    /// The copy if there is one, or else `original`. It takes the proof again so that this is decided at compile time.
    #[inline(always)]
    pub fn or<'a>(&'a self, original: &'a T, copy: Option<CopyProof<T>>) -> &'a T {
        if copy.is_none() || !Self::FITS {
            return original;
        }
        let bytes = self.bytes.as_ref().expect("`new` had the same proof");
        // SAFETY: `bytes` is `Some` only if `new` wrote a `T` there.
        unsafe { &*bytes.as_ptr().cast() }
    }
}
