//! Kernels: row systems that also run on the GPU, with the bits that they give on the CPU.

#![forbid(unsafe_code)]
