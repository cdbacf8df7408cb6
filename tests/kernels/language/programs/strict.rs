//! A crate that denies much, and takes the names that generated code might want.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, rust_2018_idioms, unreachable_pub, unused_qualifications, unused_results)]
#![deny(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unnameable_types, unused_lifetimes)]

use stoa::{Res, kernel};
use types::{Expr, Shape};

/// Derives, unlike kernels, work with no prelude.
#[no_implicit_prelude]
pub mod types {
    use ::stoa::{Component, Resource};

    /// Two derives describe it, and its fields are named through `Self`.
    #[derive(Component, Resource)]
    pub struct Shape {
        pub(crate) sides: [f32; Self::SIDES],
        pub(crate) tree: (u32, (f32,)),
        nothing: [(); 3],
    }

    impl Shape {
        const SIDES: usize = 2;
    }

    /// It cannot be cast.
    #[derive(Component)]
    #[repr(i8)]
    pub enum Expr {
        /// The first.
        Range = Self::FIRST,
        /// The next.
        Tree,
    }

    impl Expr {
        const FIRST: i8 = -1;
    }

    impl ::core::ops::Drop for Expr {
        fn drop(&mut self) {}
    }

    /// Kernels cannot use these three, but they are components as before.
    #[derive(Component)]
    pub struct Witness<T>(pub T);

    /// It has no values.
    #[derive(Component)]
    pub enum Facts {}

    /// Its field may be unaligned.
    #[derive(Component)]
    #[repr(C, packed)]
    pub struct Packed(pub u8, pub f32);
}

/// A lowercase constant makes any binding of its name a pattern.
#[allow(non_upper_case_globals)]
pub const tree: f32 = 2.0;

#[kernel]
impl Shape {
    fn longest(&self) -> f32 {
        self.sides[0].max(self.sides[1])
    }
}

#[kernel]
#[allow(overflowing_literals)]
fn line<'a>(a: &'a Shape, b: &'a Shape) -> f32 {
    a.longest() + b.longest() + (0xFFFF_FFFF_i32 + a.tree.0 as i32) as f32
}

/// A row system.
#[kernel]
pub fn grow(shape: &mut Shape, expr: &Expr, other: Res<'_, Shape>) {
    if let_through(expr) {
        shape.sides[0] = line(shape, &other) * tree + other.longest();
    }
}

#[kernel]
fn let_through(expr: &Expr) -> bool {
    matches!(expr, Expr::Tree)
}
