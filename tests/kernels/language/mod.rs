//! The subset of Rust that kernels have. Each test is a kernel, whose results on the GPU must be those on the CPU.

mod calls;
mod control;
mod data;

use stoa::prelude::*;

/// What a kernel is given. `i` and `u` are small in most rows, so that they can bound loops.
#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Input {
    pub x: f32,
    pub y: f32,
    pub i: i32,
    pub u: u32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
pub struct Output {
    pub x: f32,
    pub y: f32,
    pub i: i32,
    pub u: u32,
}

#[kernel]
impl Output {
    /// Adds to a hash that depends on the order of the steps.
    pub fn trace(&mut self, step: u32) {
        self.u = self.u.wrapping_mul(31).wrapping_add(step + 1);
    }
}

pub fn compare<F: 'static>(_: F) {
    use wgpu::naga;
    let program = stoa::__private::kernel::find(std::any::TypeId::of::<F>())
        .unwrap()
        .translate()
        .unwrap_or_else(|e| panic!("{e}"));
    let shader = program.wgsl("k")
        + "fn opaque_zero() -> u32 { return 0u; } fn raise(c: u32) {} fn shared_word(i: u32) -> u32 { return i; }";
    let linked = stoa::__private::ops::link(&shader, stoa::__private::ops::Precision::Exact);
    let module = naga::front::wgsl::parse_str(&linked).unwrap_or_else(|e| panic!("{}", e.emit_to_string(&linked)));
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
        .validate(&module)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(&linked)));
}
