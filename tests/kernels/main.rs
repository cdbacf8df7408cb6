//! Kernels on a graphics adapter, which may be software, against the same functions on the CPU.

mod language;
mod ops;
