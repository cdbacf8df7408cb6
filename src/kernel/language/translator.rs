//! The state of a translation, and its start and end.

use std::fmt::{Display, Write};

use super::control::Frame;
use super::definition::{Facts, Function, Location, Refusal};
use super::place::{CellPlace, Place};
use super::program::{FIRST_PANIC, Param, Program, RETURN};
use super::shape::{Borrow, Form, Shape};
use super::tree::ShapeId;
use super::value::{Group, Primitive, Value};
use crate::kernel::ops::Builtin;

/// WGSL allows a function 255 parameters.
const MAX_CELLS: usize = 250;

/// Why an expression has no value.
pub enum Stop {
    /// Control has gone elsewhere, so what follows is not translated.
    Diverged,
    Refused(Refusal),
}

pub type Flow<T = Value> = Result<T, Stop>;

pub struct Translator {
    pub program: Program,
    /// The functions that are being inlined, the innermost last.
    pub calls: Vec<Call>,
    /// The WGSL loops and switches that are open, the innermost last.
    pub frames: Vec<Frame>,
    /// The value of each uniform of the kernel's own function.
    pub uniforms: Vec<Value>,
    /// The expression that is being translated.
    pub location: Location,
    names: usize,
}

pub struct Call {
    pub function: Function,
    /// The value of each binding. One that is declared with no value has none until it is assigned.
    pub bindings: Vec<Option<Value>>,
}

impl Translator {
    pub fn run(function: Function) -> Result<Program, Refusal> {
        let mut translator = Self {
            program: Program::new(function.tree.name),
            calls: Vec::new(),
            frames: Vec::new(),
            uniforms: Vec::new(),
            location: Location { file: function.tree.file, at: function.tree.at },
            names: 0,
        };
        match translator.kernel(function) {
            Err(Stop::Refused(refusal)) => Err(refusal),
            Ok(()) | Err(Stop::Diverged) => Ok(translator.program),
        }
    }

    fn kernel(&mut self, function: Function) -> Flow<()> {
        self.program.variables.push_str("var jump = 0u;\n");
        self.place_uniforms(&function.facts);
        let shapes = function.tree.params.iter().map(|&(_, shape)| &function.facts.shapes[shape]);
        let arguments = shapes.map(|shape| self.param(shape)).collect::<Flow<_>>()?;
        let result = self.inline(function, arguments)?;
        self.output(&result)?;
        if self.program.cells.len() > MAX_CELLS {
            return self.refuse(format_args!("touch more than {MAX_CELLS} numbers of a row"));
        }
        Ok(())
    }

    fn place_uniforms(&mut self, facts: &Facts) {
        let mut order = Vec::from_iter(facts.uniforms.iter().enumerate());
        order.sort_by_key(|(_, uniform)| uniform.param);
        self.uniforms = vec![Value::UNIT; order.len()];
        for (position, uniform) in order {
            let words = &mut self.program.shared_words;
            self.uniforms[position] = Value::of_shape(&uniform.shape, false, &mut |_| {
                *words += 1;
                Place::Shared { base: "base".into(), word: *words - 1 }
            });
            self.program.uniforms.push(uniform.clone());
        }
    }

    /// Declares the next parameter of the kernel, and returns its argument.
    fn param(&mut self, shape: &Shape) -> Flow {
        let position = self.program.params.len();
        let (param, argument) = match &shape.form {
            Form::Reference(_, subtotal)
                if let Form::Subtotal(fold, value, identity) = &subtotal.form
                    && let Form::Primitive(primitive, _) = value.form =>
            {
                let cell =
                    &mut |bytes| Place::Cell(CellPlace { param: position, bytes, is_mutable: true, is_tracked: false });
                let param = Param::Reduce { fold: *fold, value: primitive.held_as(), identity: identity.clone() };
                (param, Value::reference(true, Value::of_shape(subtotal, true, cell)))
            }
            Form::Reference(borrow, component) => {
                let (is_mutable, is_tracked) = (*borrow != Borrow::Shared, *borrow == Borrow::Tracking);
                let cell = &mut |bytes| Place::Cell(CellPlace { param: position, bytes, is_mutable, is_tracked });
                let argument = Value::reference(is_mutable, Value::of_shape(component, true, cell));
                (Param::Component { shape: Shape::clone(component), is_mutable, is_mut_wrapper: is_tracked }, argument)
            }
            Form::Primitive(entity @ Primitive::Builtin(Builtin::Entity), _) => {
                self.program.uses_entity = true;
                (
                    Param::Entity,
                    Value::Primitive(*entity, ["entity.x", "entity.y"].map(|half| Place::Fixed(half.into())).into()),
                )
            }
            Form::Filter => (Param::Filter, Value::UNIT),
            // It is read through its uniforms, unless the macro could not tell what it is.
            Form::Shared => (Param::Shared, Value::Opaque { name: shape.name, is_in_component: false }),
            Form::Neighbors(searched) => {
                let grid = self.program.params.iter().filter(|param| matches!(param, Param::Neighbors { .. })).count();
                (Param::Neighbors { searched: (**searched).clone(), read: Vec::new() }, Value::Neighbors(grid))
            }
            _ => return self.refuse(format_args!("take `{}` as a row system", shape.name)),
        };
        self.program.params.push(param);
        Ok(argument)
    }

    fn output(&mut self, value: &Value) -> Flow<()> {
        match value {
            Value::Primitive(primitive, places) => {
                let first: usize = self.program.output.iter().map(|builtin| builtin.words()).sum();
                for (word, place) in (first..).zip(places) {
                    let bits = self.load_bits(primitive.lane(), place)?;
                    self.line(format_args!("output[{word}] = {bits};"));
                }
                self.program.output.push(primitive.held_as());
                Ok(())
            }
            Value::Group(Group::Tuple | Group::Array | Group::Struct { .. }, parts) => {
                parts.iter().try_for_each(|part| self.output(part))
            }
            _ => self.refuse(format_args!("return `{}`", value.type_name())),
        }
    }

    pub fn call(&mut self) -> &mut Call {
        self.calls.last_mut().expect("an expression is in a function")
    }

    pub fn facts(&self) -> &Facts {
        &self.calls.last().expect("an expression is in a function").function.facts
    }

    pub fn shape(&self, shape: ShapeId) -> Shape {
        self.facts().shapes[shape].clone()
    }

    pub fn refuse<T>(&self, what: impl Display) -> Flow<T> {
        Err(Stop::Refused(Refusal { location: self.location, kernel: self.program.name, what: what.to_string() }))
    }

    pub fn line(&mut self, code: impl Display) {
        _ = writeln!(self.program.body, "{code}");
    }

    pub fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Evaluates `code` here, and returns a name for its value.
    pub fn evaluate(&mut self, code: impl Display) -> String {
        let name = self.new_name();
        self.line(format_args!("let {name} = {code};"));
        name
    }

    /// A new variable, which is in scope throughout the function.
    pub fn new_variable(&mut self, ty: Builtin) -> String {
        let name = self.new_name();
        _ = writeln!(self.program.variables, "var {name}: {};", ty.wgsl());
        name
    }

    /// A new variable, which is given the value of `code` here.
    pub fn variable(&mut self, ty: Builtin, code: impl Display) -> String {
        let name = self.new_variable(ty);
        self.line(format_args!("{name} = {code};"));
        name
    }

    /// Raises a fault, and leaves the row.
    pub fn panic(&mut self, message: &str) {
        let (message, panics) = (format!("{message}, at {}", self.location), &mut self.program.panics);
        let position = panics.iter().position(|other| *other == message).unwrap_or_else(|| {
            panics.push(message);
            panics.len() - 1
        });
        self.line(format_args!("raise({}u); {RETURN}", FIRST_PANIC + position as u32));
    }

    pub fn panic_if(&mut self, condition: impl Display, message: &str) {
        self.line(format_args!("if {condition} {{"));
        self.panic(message);
        self.line("}");
    }
}
