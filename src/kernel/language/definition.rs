//! The register of `#[kernel]` functions.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::Arc;

use super::program::Program;
use super::shape::Shape;
use super::translator::Translator;
use super::tree::Tree;
use super::witness::Witness;

/// A function or a method that has `#[kernel]`.
pub struct Definition {
    /// The type of a function item, or the type whose method this is.
    id: TypeId,
    method: Option<&'static str>,
    pub(super) define: fn() -> Function,
}

inventory::collect!(Definition);

impl Definition {
    /// That of a function that is not in an `impl` block.
    pub const fn function<F: 'static>(_: &F, define: fn() -> Function) -> Self {
        Self { id: TypeId::of::<F>(), method: None, define }
    }

    /// That of a method or an associated function.
    pub const fn method<Owner: 'static>(name: &'static str, define: fn() -> Function) -> Self {
        Self { id: TypeId::of::<Owner>(), method: Some(name), define }
    }

    /// Translates it as a row system.
    ///
    /// # Errors
    /// If it does something that a kernel cannot.
    pub fn translate(&self) -> Result<Program, Refusal> {
        Translator::run((self.define)())
    }
}

/// The definition of the function item of this type, if it has `#[kernel]`.
pub fn find(function: TypeId) -> Option<&'static Definition> {
    inventory::iter::<Definition>.into_iter().find(|found| found.id == function && found.method.is_none())
}

/// The methods of this name. There are several if they are of traits such as `Mul<f32>` and `Mul<Self>`.
pub(super) fn methods(owner: TypeId, name: &str) -> impl Iterator<Item = Function> {
    let found = inventory::iter::<Definition>.into_iter();
    found.filter(move |found| found.id == owner && found.method == Some(name)).map(|found| (found.define)())
}

/// All that is known of one function.
pub struct Function {
    /// What the macro has seen.
    pub tree: &'static Tree,
    /// What the compiler has added.
    pub facts: Facts,
}

/// What the compiler knows of a function, and a macro does not. The tree refers to each by its position.
#[derive(Default)]
pub struct Facts {
    /// The binding that each use of a local means.
    pub(super) locals: Vec<usize>,
    pub(super) shapes: Vec<Shape>,
    pub(super) constants: Vec<(Shape, Vec<u32>)>,
    /// The type of each function item that is called, and its path.
    pub(super) callees: Vec<(TypeId, &'static str)>,
    pub(super) uniforms: Vec<Uniform>,
}

/// Given the value of a `Res` or a `Single`, it shows its second argument something that follows from that.
pub type Reader = Arc<dyn Fn(&dyn Any, &mut dyn FnMut(&dyn Any)) + Send + Sync>;

/// An expression that has one value for all rows, which the CPU works out.
#[derive(Clone)]
pub(super) struct Uniform {
    pub param: usize,
    pub read: Reader,
    pub shape: Shape,
}

#[expect(missing_docs, reason = "each adds to the field of its name")]
impl Facts {
    pub fn local(&mut self, binding: usize) {
        self.locals.push(binding);
    }

    pub fn shape(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    pub fn constant(&mut self, value: &dyn Any, shape: Shape) {
        let mut words = Vec::new();
        shape.push_words(value, &mut words);
        self.constants.push((shape, words));
    }

    pub fn callee<F>(&mut self, _: Witness<F>) {
        self.callees.push((typeid::of::<F>(), type_name::<F>()));
    }

    pub fn uniform(&mut self, param: usize, read: Reader, shape: Shape) {
        self.uniforms.push(Uniform { param, read, shape });
    }
}

/// A place in the user's source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    pub file: &'static str,
    pub at: (usize, usize),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.at.0, self.at.1)
    }
}

/// Something in a kernel that cannot run on a GPU, and that the compiler could not see.
#[derive(Debug, thiserror::Error)]
#[error("{location}: kernel `{kernel}` cannot {what}")]
pub struct Refusal {
    pub(super) location: Location,
    pub(super) kernel: &'static str,
    pub(super) what: String,
}
