//! The translation of `#[kernel]` functions to WGSL.
//!
//! The macro registers a [`Definition`] of each function: a [`tree`] of its body, and what the compiler has said of
//! the names and types in it. The translator walks the tree as an interpreter would, but over values whose scalars are
//! names in a shader. So helpers are inlined, and structs, tuples and references exist only while it runs. What is left
//! is one WGSL function of scalars, with none of the user's names in it.

mod calls;
mod control;
mod definition;
mod described;
mod expressions;
mod loops;
mod memory;
mod methods;
mod operators;
mod patterns;
mod place;
mod program;
mod shape;
mod translator;
pub mod tree;
mod value;
mod witness;

pub use definition::{Definition, find};
pub use described::Described;
pub use program::{Cell, Param, Program};
pub use shape::{Searched, Shape};

/// What the macros expand to.
pub mod private {
    pub use glam::FloatExt;
    pub use inventory::submit;

    pub use super::definition::{Definition, Facts, Function, find};
    pub use super::described::{Described, via};
    pub use super::methods::{Method, SUPPORTED_METHODS, method_key};
    pub use super::shape::Shape;
    pub use super::tree;
    pub use super::witness::{Witness, lenient, strict};
    pub use crate::__kernel_mark as mark;
}
