//! Every operation that a kernel may use, as a WGSL function that gives the CPU's bits.
//!
//! The functions are in the files of `wgsl`, and their signatures are the table of operations. Since even `+` is a
//! call, a shader has no constant expression for its compiler to fold in another precision, or to refuse.

mod builtin;
mod fault;
mod library;
mod probe;
mod table;
mod template;

pub use builtin::{Builtin, Scalar};
pub use fault::Fault;
pub use library::{Precision, link};
pub use probe::probe;
pub use table::{Op, advice, all, find, overloads, stream};
