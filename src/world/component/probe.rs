//! Lets a derive find out whether its type is `Clone`, which it cannot see.
//!
//! Of two functions with one name, Rust prefers the inherent one, but only if its bounds hold.

use std::marker::PhantomData;

#[doc(hidden)]
pub struct CloneProbe<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Clone> CloneProbe<T> {
    pub fn cloner() -> Option<fn(&T) -> T> {
        Some(T::clone)
    }
}

#[doc(hidden)]
pub trait NotClone<T> {
    fn cloner() -> Option<fn(&T) -> T> {
        None
    }
}

impl<T> NotClone<T> for CloneProbe<T> {}
