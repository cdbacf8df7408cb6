//! A translated kernel.

use std::any::Any;
use std::fmt::Write;

use super::definition::Uniform;
use super::shape::{Searched, Shape};
use crate::kernel::fold::Fold;
use crate::kernel::ops::{Builtin, Fault};

/// The code of a kernel's first `panic!` or `assert!`. Those of the operations' faults are lower.
pub(super) const FIRST_PANIC: u32 = 16;

/// How the body leaves the function.
pub(super) const RETURN: &str = "return output;";

/// A kernel as one WGSL function of a row, and what that must be given.
pub struct Program {
    pub name: &'static str,
    pub params: Vec<Param>,
    /// The scalars of components that it touches. The function has an argument for each.
    pub cells: Vec<Cell>,
    pub uses_entity: bool,
    pub has_loop: bool,
    /// How many words [`push_shared`](Self::push_shared) appends, for all parameters together.
    pub shared_words: usize,
    /// What it returns, flattened.
    pub output: Vec<Builtin>,
    /// In the order of their parameters.
    pub(super) uniforms: Vec<Uniform>,
    /// The message for each code from [`FIRST_PANIC`].
    pub(super) panics: Vec<String>,
    /// The declarations of the variables.
    pub(super) variables: String,
    pub(super) body: String,
}

pub enum Param {
    Component {
        shape: Shape,
        is_mutable: bool,
        /// It is a `Mut`, and has a cell of no size if it can be changed.
        is_mut_wrapper: bool,
    },
    /// Its cells are the row's subtotal, which must start as `identity`.
    Reduce {
        fold: Fold,
        value: Builtin,
        identity: Vec<u32>,
    },
    Entity,
    Filter,
    /// A `Res` or a `Single`.
    Shared,
    Neighbors {
        searched: Searched,
        /// Which of the payload's [scalars](Shape::scalars) are read, in rising order.
        read: Vec<usize>,
    },
}

/// One scalar of a component, as bits that are zero-extended to a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub param: usize,
    /// In bytes, from the start of the Rust value.
    pub offset: usize,
    /// 4, or less for a `bool` or an enum. A cell of no size is set to 1 where its `Mut` would count as changed.
    pub size: usize,
    pub is_written: bool,
}

impl Program {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            name,
            params: Vec::new(),
            cells: Vec::new(),
            uses_entity: false,
            has_loop: false,
            shared_words: 0,
            output: Vec::new(),
            uniforms: Vec::new(),
            panics: Vec::new(),
            variables: String::new(),
            body: String::new(),
        }
    }

    /// `fn name(base: u32, entity: vec2<u32>, ..)`, with a `u32` for each cell, or a pointer to one if it is written.
    ///
    /// It reads the shared words with `shared_word(base + ..)`, and reports faults to `raise`.
    pub fn wgsl(&self, name: &str) -> String {
        let (mut params, mut prologue) = (String::from("base: u32, entity: vec2<u32>"), String::new());
        for (position, cell) in self.cells.iter().enumerate() {
            if cell.is_written {
                _ = write!(params, ", c{position}: ptr<function, u32>");
            } else {
                // The body takes every cell for a pointer, since it is written before that is known.
                _ = write!(params, ", a{position}: u32");
                _ = writeln!(prologue, "var b{position} = a{position}; let c{position} = &b{position};");
            }
        }
        let (variables, body) = (&self.variables, &self.body);
        match self.output.iter().map(|builtin| builtin.words()).sum() {
            0_usize => format!("fn {name}({params}) {{\n{prologue}{variables}{}}}\n", body.replace(RETURN, "return;")),
            words => {
                let output = format!("array<u32, {words}>");
                format!(
                    "fn {name}({params}) -> {output} {{\nvar output: {output};\n{prologue}{variables}{body}{RETURN}\n}}\n"
                )
            }
        }
    }

    /// Appends what the kernel reads of a shared parameter. `value` is the `R` of a `Res<R>`, or the `T` of a `Single<&T>`.
    pub fn push_shared(&self, param: usize, value: &dyn Any, words: &mut Vec<u32>) {
        for Uniform { read, shape, .. } in self.uniforms.iter().filter(|uniform| uniform.param == param) {
            read(value, &mut |part| shape.push_words(part, words));
        }
    }

    /// The message for a code that the function has given to `raise`.
    pub fn fault(&self, code: u32) -> String {
        let panic = code.checked_sub(FIRST_PANIC).and_then(|position| self.panics.get(position as usize)).cloned();
        panic.or(Fault::from_code(code).map(|fault| fault.to_string())).unwrap_or(format!("unknown fault {code}"))
    }
}
