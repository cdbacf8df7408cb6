//! The shape of the library: what its folders may do, and the names that programs are written against.

mod contract;
mod folders;
mod forwarding;
mod plugins;
mod source;
mod topics;
