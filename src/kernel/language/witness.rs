//! How generated code asks the compiler for a type.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::definition::Reader;
use super::described::{Described, via};
use super::shape::Shape;
use crate::query::QueryFilter;
use crate::schedule::{Res, Single};
use crate::world::{Component, Resource};

/// Stands for the type of the expressions that it is shown.
pub struct Witness<T>(PhantomData<fn(T) -> T>);

copy_without_bounds!(Witness<T> where T);

impl<T> Witness<T> {
    /// One whose type is yet to be inferred.
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    /// One for the type of a value.
    pub const fn of(_: &T) -> Self {
        Self::new()
    }

    /// Returns `value`.
    pub fn see(self, value: T) -> T {
        value
    }

    /// Returns `value`, without its type.
    pub fn erase(self, value: &T) -> &dyn Any
    where
        T: 'static,
    {
        value
    }

    /// The shape of a number.
    ///
    /// The compiler takes a lone impl as a hint, so the plain bound would turn an `f64` literal into an `f32`, though
    /// the function itself has the `f64`. This one is not looked at until the type is settled.
    pub fn number(self) -> Shape
    where
        T: Number<Settled: Described<via::Direct>>,
    {
        T::Settled::shape()
    }

    /// Erases the type of what reads a shared parameter.
    pub fn reader(self, read: impl Fn(&T::Value, &mut dyn FnMut(&dyn Any)) + Send + Sync + 'static) -> Reader
    where
        T: SharedParam,
    {
        Arc::new(move |value, visit| read(value.downcast_ref().expect("the value is that of the parameter"), visit))
    }
}

#[diagnostic::on_unimplemented(message = "a kernel cannot cast to `{Self}`")]
pub trait Number {
    type Settled;
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl Number for $ty {
            type Settled = Self;
        }
    )*};
}
numbers!(f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[diagnostic::on_unimplemented(message = "a kernel cannot take `{Self}`", label = "expected `Res<R>` or `Single<&T>`")]
pub trait SharedParam {
    type Value: 'static;
}

impl<R: Resource> SharedParam for Res<'_, R> {
    type Value = R;
}

impl<T: Component, F: QueryFilter> SharedParam for Single<'_, &T, F> {
    type Value = T;
}

/// `(&&&&witness).__shape()` finds the first of these that applies, since a method call tries the fewest dereferences.
mod first {
    use super::{Described, Shape, Witness, via};

    macro_rules! ranks {
        ($($name:ident: $via:ident for $receiver:ty;)*) => {$(
            /// A type that is described in this way.
            pub trait $name {
                /// Its shape.
                fn __shape(self) -> Shape;
            }

            impl<T: Described<via::$via>> $name for $receiver {
                fn __shape(self) -> Shape {
                    T::shape()
                }
            }
        )*};
    }
    ranks! {
        ViaDirect: Direct for &&&&Witness<T>;
        ViaComponent: Component for &&&Witness<T>;
        ViaResource: Resource for &&Witness<T>;
        ViaField: Field for &Witness<T>;
    }
}

/// In the scope of these, a type that is not described is an error.
pub mod strict {
    pub use super::first::{ViaComponent as _, ViaDirect as _, ViaField as _, ViaResource as _};
    use super::{Described, Shape, Witness};

    /// The last resort, which also takes tuples.
    pub trait __Required<T> {
        /// The shape of `T`.
        fn __shape<Via>(self) -> Shape
        where
            T: Described<Via>;
    }

    impl<T> __Required<T> for Witness<T> {
        fn __shape<Via>(self) -> Shape
        where
            T: Described<Via>,
        {
            T::shape()
        }
    }
}

/// In the scope of these, a type that is not described is opaque.
pub mod lenient {
    pub use super::first::{ViaComponent as _, ViaDirect as _, ViaField as _, ViaResource as _};
    use super::{Shape, Witness};

    /// The last resort.
    pub trait __Unknown<T>: Sized {
        /// An opaque shape.
        fn __shape(self) -> Shape {
            Shape::opaque::<T>()
        }

        /// No `==`.
        fn __equality(self) -> Option<fn(&T, &T) -> bool> {
            None
        }
    }

    impl<T> __Unknown<T> for Witness<T> {}

    /// A type that has `==`.
    pub trait __Comparable<T> {
        /// Its `==`.
        fn __equality(self) -> Option<fn(&T, &T) -> bool>;
    }

    impl<T: PartialEq> __Comparable<T> for &Witness<T> {
        fn __equality(self) -> Option<fn(&T, &T) -> bool> {
            Some(T::eq)
        }
    }
}
