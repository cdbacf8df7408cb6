//! The translation of operators, casts and conversions.

use super::definition::{Function, methods};
use super::shape::{Form, Shape};
use super::translator::{Flow, Translator};
use super::tree::{Expr, Range};
use super::value::{Enum, Group, Primitive, Value};
use crate::kernel::ops::{self, Builtin};

const USIZE_RANGE: &str = "a `usize` in a kernel must stay from 0 to under 2^32";

/// What a `usize` does just as a `u32` does.
const SAME_AS_U32: &str =
    "abs_diff bitand bitor bitxor clamp div div_ceil eq ge gt is_multiple_of le lt max min ne rem saturating_sub";

impl Translator {
    pub fn operator(&mut self, name: &str, operands: &[Value]) -> Flow {
        if let Some(method) = self.user_operator(name, operands) {
            return self.call_with(method, operands);
        }
        match (name, operands[0].peeled(), operands) {
            _ if operands.iter().all(Value::has_operations) => self.builtin(&operands[0].type_name(), name, operands),
            ("ne", ..) => {
                let equal = self.operator("eq", operands)?;
                self.operator("not", &[equal])
            }
            ("eq", Value::Primitive(Primitive::Enum(Enum { compares_variants: true, .. }), _), [a, b])
                if a.primitive() == b.primitive() =>
            {
                self.matches_constant(a, b).map(|code| self.value_of(Primitive::BOOL, code))
            }
            ("eq", Value::Group(Group::Tuple | Group::Array, parts), [_, other]) => {
                let mut all = vec!["true".to_owned()];
                for (a, b) in parts.iter().zip(other.peeled().parts()) {
                    let equal = self.operator("eq", &[a.clone(), b.clone()])?;
                    all.push(self.code(&equal)?);
                }
                Ok(self.value_of(Primitive::BOOL, all.join(" && ")))
            }
            _ => self.refuse_operator(name, operands),
        }
    }

    pub fn refuse_operator<T>(&self, name: &str, operands: &[Value]) -> Flow<T> {
        if let Some(opaque) = operands.iter().find(|operand| matches!(operand.peeled(), Value::Opaque { .. })) {
            return self.refuse(format_args!("use `{}`", opaque.type_name()));
        }
        let types = Vec::from_iter(operands.iter().map(Value::type_name)).join("` and `");
        self.refuse(format_args!("use the operator `{name}` on `{types}`: write its impl out, with `#[kernel]`"))
    }

    /// Calls the operation `owner::name`. If that changes its first operand, this must be a place.
    pub fn builtin(&mut self, owner: &str, name: &str, operands: &[Value]) -> Flow {
        if owner == "usize" {
            return self.usize_operation(name, operands);
        }
        let path = format!("{owner}::{name}");
        let types: Option<Vec<_>> = operands.iter().map(|operand| Some(operand.primitive()?.held_as())).collect();
        // No operation takes a `usize`, but for a shift a `u32` is as good.
        let has_usize = operands.iter().any(|operand| operand.builtin().is_none()) && !matches!(name, "shl" | "shr");
        if has_usize && path == "Rng::range" {
            let drawn =
                self.builtin(owner, name, &[operands[0].clone(), as_u32(&operands[1]), as_u32(&operands[2])])?;
            return Ok(retyped(&drawn, Primitive::Usize));
        }
        let Some(op) = types.filter(|_| !has_usize).and_then(|types| ops::find(&path, &types)) else {
            let types = Vec::from_iter(operands.iter().map(Value::type_name)).join(", ");
            let advice = ops::advice(&path).map_or(String::new(), |advice| format!(": {advice}"));
            return self.refuse(format_args!("call `{path}({types})`{advice}"));
        };

        let mut codes = operands.iter().map(|operand| self.code(operand)).collect::<Flow<Vec<_>>>()?;
        if op.mutates {
            codes[0] = self.variable(op.operands[0], &codes[0]);
        }
        let result = self.value_of(Primitive::Builtin(op.result), op.call(&codes));
        if op.mutates {
            let changed = self.value_of(Primitive::Builtin(op.operands[0]), codes.swap_remove(0));
            self.store(operands[0].peeled(), &changed)?;
        }
        Ok(result)
    }

    fn usize_operation(&mut self, name: &str, operands: &[Value]) -> Flow {
        let may_overflow = matches!(name, "add" | "sub" | "mul" | "shl" | "shr");
        if !may_overflow && !SAME_AS_U32.split(' ').any(|other| other == name) {
            return self.refuse(format_args!("call `usize::{name}`: use a `u32`"));
        }
        let narrow = |operand: &Value| if operand.builtin().is_some() { operand.clone() } else { as_u32(operand) };
        let operands = Vec::from_iter(operands.iter().map(narrow));
        let result = self.builtin("u32", name, &operands)?;
        if may_overflow {
            let (a, b, result) = (self.code(&operands[0])?, self.code(&operands[1])?, self.code(&result)?);
            let [a, b] = [a, b].map(|operand| self.variable(Builtin::U32, format_args!("bitcast<u32>({operand})")));
            let overflows = match name {
                "add" => format!("{result} < {a}"),
                "sub" => format!("{a} < {b}"),
                "mul" => format!("{a} != 0u && {result} / {a} != {b}"),
                "shl" => format!("{b} > 31u || ({result} >> {b}) != {a}"),
                _ => format!("{b} > 31u"),
            };
            self.panic_if(overflows, USIZE_RANGE);
        }
        Ok(if result.builtin() == Some(Builtin::U32) { retyped(&result, Primitive::Usize) } else { result })
    }

    pub fn cast(&mut self, operand: &Value, target: Primitive) -> Flow {
        let operand = match operand.primitive() {
            Some(source) if source == target => return Ok(operand.clone()),
            Some(Primitive::Enum(Enum { is_signed: true, size, .. })) => {
                let (bits, shift) = (self.code(operand)?, 32 - 8 * size);
                let bits = self.variable(Builtin::U32, bits);
                self.value_of(Primitive::Builtin(Builtin::I32), format!("bitcast<i32>({bits} << {shift}u) >> {shift}u"))
            }
            Some(Primitive::Enum(_) | Primitive::Usize) => as_u32(operand),
            Some(Primitive::Builtin(_)) => operand.clone(),
            None => return self.refuse(format_args!("use `{}`", operand.type_name())),
        };
        if target == Primitive::Usize {
            let code = self.code(&operand)?;
            match operand.builtin() {
                Some(Builtin::I32) => self.panic_if(format_args!("{code} < 0"), USIZE_RANGE),
                Some(Builtin::F32) => self.panic_if(format_args!("op_f32_ge({code}, 4294967296.0)"), USIZE_RANGE),
                Some(Builtin::U64) => self.panic_if(format_args!("{code}.y != 0u"), USIZE_RANGE),
                _ => {}
            }
        }
        let name = format!("as_{}", target.held_as());
        let result = self.builtin(&operand.type_name(), &name, &[operand])?;
        Ok(retyped(&result, target))
    }

    /// `From::from`.
    pub fn convert(&mut self, operand: Value, target: &Shape) -> Flow {
        let operands = [operand];
        let [operand] = &operands;
        let is_meant = |from: &Function| from.takes(&operands);
        if let Some(from) = methods(target.id, "from").find(is_meant) {
            return self.call_with(from, &operands);
        }
        let rearranged = match (&target.form, operand) {
            _ if operand.fits(target) => Some(operand.clone()),
            (Form::Primitive(..), Value::Group(Group::Tuple | Group::Array, lanes)) => Value::vector(lanes),
            (Form::Group(group @ (Group::Tuple | Group::Array), _), _) => {
                operand.items().map(|lanes| Value::Group(*group, lanes))
            }
            _ => None,
        };
        match (rearranged.filter(|value| value.fits(target)), &target.form, operand.builtin()) {
            (Some(value), ..) => Ok(value),
            (_, Form::Primitive(number, _), Some(Builtin::Scalar(_)))
                if matches!(number.held_as(), Builtin::I32 | Builtin::U32 | Builtin::U64) =>
            {
                self.cast(operand, *number)
            }
            (_, Form::Primitive(Primitive::Builtin(builtin), _), Some(_)) => {
                self.builtin(builtin.name(), "from", &operands)
            }
            _ => self.refuse(format_args!(
                "make a `{}` from a `{}`: if the impl is yours, put `#[kernel]` on it",
                target.name,
                operand.type_name()
            )),
        }
    }

    /// `(start..end).contains(item)`.
    pub fn contains(&mut self, range: &Range, item: &Expr) -> Flow {
        let start = range.start.map(|start| self.expr(start)).transpose()?;
        let end = range.end.map(|end| self.expr(end)).transpose()?;
        let item = self.expr(item)?;
        let code = self.is_between(&item, start, end, range.is_inclusive)?;
        Ok(self.value_of(Primitive::BOOL, code))
    }

    pub fn is_between(
        &mut self,
        item: &Value,
        start: Option<Value>,
        end: Option<Value>,
        is_inclusive: bool,
    ) -> Flow<String> {
        let mut all = vec!["true".to_owned()];
        for (bound, name) in [(start, "ge"), (end, if is_inclusive { "le" } else { "lt" })] {
            if let Some(bound) = bound {
                let holds = self.operator(name, &[item.clone(), bound])?;
                all.push(self.code(&holds)?);
            }
        }
        Ok(format!("({})", all.join(" && ")))
    }

    /// Compares as a pattern does, part by part, whatever `==` may mean for the type.
    pub fn matches_constant(&mut self, value: &Value, constant: &Value) -> Flow<String> {
        let operands = match (value.peeled(), constant.peeled()) {
            (Value::Group(_, parts), Value::Group(_, others)) => {
                let all =
                    parts.iter().zip(others).map(|(a, b)| self.matches_constant(a, b)).collect::<Flow<Vec<_>>>()?;
                return Ok(format!("({})", [&["true".to_owned()][..], &all].concat().join(" && ")));
            }
            (a @ Value::Primitive(Primitive::Enum(_), _), b) => [as_u32(a), as_u32(b)],
            (a, b) => [a.clone(), b.clone()],
        };
        let equal = self.operator("eq", &operands)?;
        self.code(&equal)
    }
}

/// The same words as another type.
fn retyped(value: &Value, primitive: Primitive) -> Value {
    match value.peeled() {
        Value::Primitive(_, words) => Value::Primitive(primitive, words.clone()),
        other => other.clone(),
    }
}

fn as_u32(value: &Value) -> Value {
    retyped(value, Primitive::Builtin(Builtin::U32))
}
