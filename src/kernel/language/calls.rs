//! The translation of calls. The user's functions are inlined, and the others are operations.

use std::mem;

use super::definition::{Function, Location, find, methods};
use super::shape::{Form, Shape};
use super::translator::{Call, Flow, Translator};
use super::tree::Expr;
use super::value::{Group, Primitive, Value};
use crate::kernel::fold::Fold;
use crate::kernel::ops::{self, Builtin};

impl Function {
    fn params(&self) -> impl Iterator<Item = &Shape> {
        self.tree.params.iter().map(|&(_, shape)| &self.facts.shapes[shape])
    }

    pub(super) fn takes(&self, arguments: &[Value]) -> bool {
        self.tree.params.len() == arguments.len() && arguments.iter().zip(self.params()).all(|(a, shape)| a.fits(shape))
    }
}

impl Translator {
    /// Translates the body of `function` here. The arguments have just the types of its parameters.
    pub fn inline(&mut self, function: Function, arguments: Vec<Value>) -> Flow {
        let tree = function.tree;
        if self.calls.iter().any(|call| std::ptr::eq(call.function.tree, tree)) {
            return self.refuse(format_args!("call `{}` from within itself: write a loop", tree.name));
        }
        let caller = mem::replace(&mut self.location, Location { file: tree.file, at: tree.at });
        self.calls.push(Call { function, bindings: vec![None; tree.bindings] });
        let bound =
            tree.params.iter().zip(&arguments).try_for_each(|((pattern, _), argument)| self.bind(pattern, argument));
        let result = bound.and_then(|()| self.expr(&tree.body));
        self.calls.pop();
        self.location = caller;
        result
    }

    pub fn call_with(&mut self, function: Function, arguments: &[Value]) -> Flow {
        let coerced = arguments.iter().zip(function.params()).map(|(argument, shape)| self.coerce(argument, shape));
        let arguments = coerced.collect::<Flow<_>>()?;
        self.inline(function, arguments)
    }

    /// The impl of an operator for these operands, if it has `#[kernel]`.
    pub fn user_operator(&self, name: &str, operands: &[Value]) -> Option<Function> {
        methods(operands[0].type_id()?, name).find(|method| method.tree.is_of_trait && method.takes(operands))
    }

    pub fn call_function(&mut self, callee: usize, arguments: &[Expr]) -> Flow {
        let ((id, path), arguments) = (self.facts().callees[callee], self.exprs(arguments)?);
        if let Some(definition) = find(id) {
            return self.call_with((definition.define)(), &arguments);
        }
        let path = path.split('<').next().unwrap_or(path);
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        match (module, name, &arguments[..]) {
            _ if module.starts_with("stoa::") && module.contains("::simd") => self.builtin("simd", name, &arguments),
            _ if module.starts_with("stoa::") && module.contains("::math") => self.builtin("math", name, &arguments),
            _ if module.starts_with("glam::")
                && let Some(vector) = Value::vector(&arguments) =>
            {
                Ok(vector)
            }
            ("core::cmp", "min" | "max", [first, _]) => self.builtin(&first.type_name(), name, &arguments),
            ("core::mem", "swap", [a, b]) => {
                let (a, b) = (self.deref(a)?, self.deref(b)?);
                let (old_a, old_b) = (self.read(&a)?, self.read(&b)?);
                self.store(&a, &old_b)?;
                self.store(&b, &old_a).map(|()| Value::UNIT)
            }
            _ => self.refuse(format_args!("call `{path}`: if this function is yours, put `#[kernel]` on it")),
        }
    }

    pub fn call_associated(&mut self, owner: &Shape, name: &str, arguments: &[Expr]) -> Flow {
        let arguments = self.exprs(arguments)?;
        if let Some(function) = overload(methods(owner.id, name), &arguments) {
            return self.call_with(function, &arguments);
        }
        match (&owner.form, name, &arguments[..]) {
            (Form::Primitive(..), "from_array", [lanes]) => self.convert(lanes.clone(), owner),
            (Form::Primitive(Primitive::Builtin(builtin), _), ..) => self.builtin(builtin.name(), name, &arguments),
            (Form::Primitive(Primitive::Usize, _), ..) => self.builtin("usize", name, &arguments),
            _ => self.refuse_method(owner.name, name),
        }
    }

    pub fn call_method(&mut self, receiver: &Expr, name: &str, others: &[Expr]) -> Flow {
        let place = self.place(receiver)?;
        if let (Value::Group(Group::Subtotal(fold), subtotal), "include", [next]) = (place.peeled(), name, others) {
            return self.include(*fold, &subtotal[0], next);
        }
        let owner = place.type_name();
        // An inherent method comes before one of the user's traits.
        let is_inherent = place.builtin().is_some() && ops::overloads(&format!("{owner}::{name}")).next().is_some();
        let own = place.type_id().filter(|_| !is_inherent).into_iter().flat_map(|owner| methods(owner, name));
        let own = Vec::from_iter(own);

        // A receiver that is taken by value is read before the arguments are evaluated.
        let receiver = match own.first().and_then(|method| method.params().next()) {
            Some(shape) => self.coerce(&place, shape)?,
            None if place.builtin() == Some(Builtin::Rng) && name != "clone" => place,
            None => self.read(place.peeled())?,
        };
        let arguments = [vec![receiver], self.exprs(others)?].concat();
        if let Some(method) = overload(own.into_iter(), &arguments) {
            return self.call_with(method, &arguments);
        }
        match rearrangement(name, &arguments) {
            Some(value) => Ok(value),
            None if arguments[0].has_operations() => self.builtin(&owner, name, &arguments),
            None => self.refuse_method(&owner, name),
        }
    }

    /// `Reduce::include`.
    fn include(&mut self, fold: Fold, subtotal: &Value, next: &Expr) -> Flow {
        let (next, primitive) = (self.expr(next)?, subtotal.primitive().expect("a subtotal is a number or a vector"));
        let folded = fold.wgsl(primitive.held_as(), &self.code(subtotal)?, &self.code(&next)?);
        let folded = self.value_of(primitive, folded);
        self.store(subtotal, &folded).map(|()| Value::UNIT)
    }

    fn refuse_method(&self, owner: &str, name: &str) -> Flow {
        self.refuse(format_args!("call `{owner}::{name}`: if it is yours, put `#[kernel]` on its `impl` block"))
    }
}

/// The function that takes these arguments, or else one whose call will say why it does not.
fn overload(functions: impl Iterator<Item = Function>, arguments: &[Value]) -> Option<Function> {
    functions.max_by_key(|function| function.takes(arguments))
}

/// The result of a method that only moves words about.
fn rearrangement(name: &str, arguments: &[Value]) -> Option<Value> {
    let [receiver] = arguments else { return None };
    match name {
        "clone" => receiver.builtin().map(|_| receiver.clone()),
        "len" => Some(Value::literal(Primitive::Usize, &[receiver.items()?.len() as u32])),
        "to_array" => Some(Value::Group(Group::Array, receiver.items()?)),
        _ if receiver.builtin().is_some() => {
            let lanes: Option<Vec<_>> = name.chars().map(|lane| receiver.field(&lane.to_string())).collect();
            Value::vector(&lanes?)
        }
        // `Time` is described by what its methods return.
        _ => receiver.field(&format!("{name}()")),
    }
}
