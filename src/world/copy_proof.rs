use std::marker::PhantomData;

/// Exists only if `T` is `Copy`, so that no impl can claim that falsely.
#[doc(hidden)]
pub struct CopyProof<T>(PhantomData<fn(T) -> T>);

impl<T> CopyProof<T> {
    pub(super) const fn new() -> Self
    where
        T: Copy,
    {
        Self(PhantomData)
    }

    /// # Safety
    /// If `is_copy` is true, `T` must be `Copy`.
    pub(super) const unsafe fn only_if(is_copy: bool) -> Option<Self> {
        if is_copy { Some(Self(PhantomData)) } else { None }
    }
}
