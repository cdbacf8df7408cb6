/// Calls a macro for each size of tuple, with a type name and an index for each member.
/// With `paired`, each member also gets a second type name.
macro_rules! for_each_tuple {
    ($apply:ident $(, $paired:ident)?) => {
        for_each_tuple!(@grow $apply ($($paired)?) []
            (A 0 Ma) (B 1 Mb) (C 2 Mc) (D 3 Md) (E 4 Me) (F 5 Mf)
            (G 6 Mg) (H 7 Mh) (I 8 Mi) (J 9 Mj) (K 10 Mk) (L 11 Ml));
    };
    (@grow $apply:ident $paired:tt [$($done:tt)*] $($next:tt $($rest:tt)*)?) => {
        for_each_tuple!(@call $apply $paired $($done)*);
        for_each_tuple!(@next $apply $paired [$($done)*] $($next $($rest)*)?);
    };
    (@next $apply:ident $paired:tt [$($done:tt)*]) => {};
    (@next $apply:ident $paired:tt [$($done:tt)*] $next:tt $($rest:tt)*) => {
        for_each_tuple!(@grow $apply $paired [$($done)* $next] $($rest)*);
    };
    (@call $apply:ident () $(($name:ident $index:tt $second:ident))*) => {
        $apply!($($name $index),*);
    };
    (@call $apply:ident (paired) $(($name:ident $index:tt $second:ident))*) => {
        $apply!($($name $index $second),*);
    };
}

/// Implements `Debug` with the type's name alone, for one whose insides would tell a user nothing.
macro_rules! opaque_debug {
    ($name:ident $(<$($argument:tt),*>)? $(where $($generics:tt)+)?) => {
        impl$(<$($generics)+>)? std::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// Implements `Clone` and `Copy` for a generic type, without asking the same of its parameters as a derive would.
macro_rules! copy_without_bounds {
    ($ty:ty where $($generics:tt)+) => {
        impl<$($generics)+> Clone for $ty {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)+> Copy for $ty {}
    };
}

/// Keeps its input only if the feature `kernels` is on.
#[cfg(feature = "kernels")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_kernels {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "kernels"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_kernels {
    ($($item:tt)*) => {};
}

/// Exported under the name of a function, it tells `#[kernel]` that the function may be called.
#[cfg(feature = "kernels")]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_mark {
    ($refusal:literal) => {
        ()
    };
}
