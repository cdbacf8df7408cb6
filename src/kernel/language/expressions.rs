//! The translation of expressions: names, places, assignments and the building of values.

use std::mem;

use super::place::Place;
use super::shape::{Form, MAX_ARRAY_LEN, Shape};
use super::translator::{Flow, Stop, Translator};
use super::tree::Expr;
use super::value::{Group, Primitive, Value};
use crate::kernel::ops::{self, Builtin};

impl Translator {
    /// The value of `expr`, which no later write changes.
    pub fn expr(&mut self, expr: &Expr) -> Flow {
        let place = self.place(expr)?;
        self.read(&place)
    }

    pub fn exprs(&mut self, exprs: &[Expr]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The WGSL expression for the value of `expr`.
    pub fn expr_code(&mut self, expr: &Expr) -> Flow<String> {
        let value = self.expr(expr)?;
        self.code(&value)
    }

    /// The places that `expr` names, without reading them, or else those of its value.
    pub fn place(&mut self, expr: &Expr) -> Flow {
        match *expr {
            Expr::At(line, column, inner) => {
                let outer = mem::replace(&mut self.location.at, (line, column));
                let value = self.place(inner);
                self.location.at = outer;
                value
            }
            Expr::Bool(value) => Ok(Value::literal(Primitive::BOOL, &[value.into()])),
            Expr::Float(bits) => Ok(Value::literal(Primitive::Builtin(Builtin::F32), &[bits])),
            Expr::Integer(value, shape) => {
                let primitive =
                    self.primitive(&self.shape(shape.expect("only a pattern has a literal with no shape")))?;
                self.integer(primitive, value)
            }
            Expr::Constant(position) => Ok(self.constant(position)),
            Expr::Uniform(position) => Ok(self.uniforms[position].clone()),
            Expr::Local(position) => {
                let binding = self.facts().locals[position];
                self.call().bindings[binding]
                    .clone()
                    .map_or_else(|| self.refuse("use a local that is never assigned"), Ok)
            }

            Expr::Tuple(parts) => Ok(Value::Group(Group::Tuple, self.exprs(parts)?)),
            Expr::Array(items) => Ok(Value::Group(Group::Array, self.exprs(items)?)),
            Expr::Repeat(item, len) => match self.facts().constants[len].1[0] as usize {
                len @ ..=MAX_ARRAY_LEN => Ok(Value::Group(Group::Array, vec![self.expr(item)?; len])),
                _ => self.refuse(format_args!("make an array of more than {MAX_ARRAY_LEN} items")),
            },
            Expr::Struct(shape, fields, base) => self.struct_literal(&self.shape(shape), fields, base),
            Expr::Construct(shape, fields) => match self.shape(shape).form {
                Form::Group(group, _) => Ok(Value::Group(group, self.exprs(fields)?)),
                _ => self.refuse("call a function whose name starts with a capital"),
            },

            Expr::Field(base, name) => {
                let base = self.place(base)?;
                self.field(&base, name)
            }
            Expr::Index(array, index) => {
                let (array, index) = (self.place(array)?, self.expr(index)?);
                self.index(&array, &index)
            }
            Expr::Borrow { is_mutable, target } => {
                let target = self.place(target)?;
                self.borrow(is_mutable, &target)
            }
            Expr::Deref(reference) => {
                let reference = self.place(reference)?;
                self.deref(&reference)
            }

            Expr::Operator(name, operands) => {
                let operands = self.exprs(operands)?;
                self.operator(name, &operands)
            }
            Expr::Cast(operand, shape) => {
                let (operand, target) = (self.expr(operand)?, self.primitive(&self.shape(shape))?);
                self.cast(&operand, target)
            }
            Expr::Convert(shape, operand) => {
                let operand = self.expr(&operand[0])?;
                self.convert(operand, &self.shape(shape))
            }
            Expr::Contains(ref range, item) => self.contains(range, item),
            Expr::Assign(target, value) => {
                let value = self.expr(value)?;
                self.assign(target, &value).map(|()| Value::UNIT)
            }
            Expr::Discard => Ok(Value::UNIT),
            Expr::Update(name, target, value) => self.update(name, target, value).map(|()| Value::UNIT),

            Expr::Call(callee, arguments) => self.call_function(callee, arguments),
            Expr::Associated(owner, name, arguments) => self.call_associated(&self.shape(owner), name, arguments),
            Expr::Method(receiver, name, arguments) => self.call_method(receiver, name, arguments),
            Expr::Stream(random, name) => {
                let random = self.expr(random)?;
                if random.builtin() != Some(Builtin::Random) {
                    return self.refuse("use text");
                }
                let code = ops::stream(&self.code(&random)?, name);
                Ok(self.value_of(Primitive::Builtin(Builtin::Random), code))
            }

            Expr::Let(ref pattern, value) => {
                let value = self.place(value)?;
                self.bind(pattern, &value).map(|()| Value::UNIT)
            }
            Expr::Block(statements, value) => {
                statements.iter().try_for_each(|statement| self.place(statement).map(drop))?;
                self.expr(value)
            }
            Expr::Breakable(label, body) => self.breakable(label, body),
            Expr::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Expr::Match(subject, arms) => self.choose(subject, arms),
            Expr::Loop(label, body) => self.repeat(label, body),
            Expr::For(each) => self.for_loop(each).map(|()| Value::UNIT),
            Expr::Break(label, value) => self.break_with(label, value),
            Expr::Continue(label) => self.continue_loop(label),
            Expr::Panic(message) => {
                self.panic(message);
                Err(Stop::Diverged)
            }
        }
    }

    fn primitive(&self, shape: &Shape) -> Flow<Primitive> {
        let Form::Primitive(primitive, _) = shape.form else {
            return self.refuse(format_args!("use `{}`", shape.name));
        };
        Ok(primitive)
    }

    pub fn integer(&self, primitive: Primitive, value: i128) -> Flow {
        if primitive == Primitive::Usize && value > u32::MAX.into() {
            return self.refuse("use a `usize` of 2^32 or more");
        }
        Ok(Value::literal(primitive, &[value as u32, (value >> 32) as u32][..primitive.held_as().words()]))
    }

    fn constant(&self, position: usize) -> Value {
        let (shape, words) = &self.facts().constants[position];
        let mut words = words.iter();
        Value::of_shape(shape, false, &mut |_| {
            Place::Literal(*words.next().expect("a constant has the words of its shape"))
        })
    }

    fn struct_literal(&mut self, shape: &Shape, written: &[(&str, Expr)], base: Option<&Expr>) -> Flow {
        let Form::Group(group @ Group::Struct { fields, .. }, _) = shape.form else {
            return match (&shape.form, base) {
                (Form::Primitive(Primitive::Builtin(Builtin::Vector(_, lanes)), _), _) => {
                    let lanes = self.fields_in_order(&["x", "y", "z", "w"][..usize::from(*lanes)], written, base)?;
                    Ok(Value::vector(&lanes).expect("the fields of a vector are its lanes"))
                }
                _ => self.refuse(format_args!("make a `{}` in this way", shape.name)),
            };
        };
        Ok(Value::Group(group, self.fields_in_order(fields, written, base)?))
    }

    fn fields_in_order(&mut self, names: &[&str], written: &[(&str, Expr)], base: Option<&Expr>) -> Flow<Vec<Value>> {
        let values = written.iter().map(|(_, value)| self.expr(value)).collect::<Flow<Vec<_>>>()?;
        let base = base.map_or(Ok(Value::UNIT), |base| self.place(base))?;
        let field = |name: &&str| match written.iter().position(|(other, _)| other == name) {
            Some(position) => Ok(values[position].clone()),
            None => self.field(&base, name).and_then(|field| self.read(&field)),
        };
        names.iter().map(field).collect()
    }

    pub fn field(&self, base: &Value, name: &str) -> Flow {
        match (base.field(name), base.peeled()) {
            (Some(field), _) => Ok(field),
            (None, Value::Opaque { name, .. }) if name.contains("::Res<") || name.contains("::Single<") => {
                self.refuse("see through an alias of `Res` or `Single`: write the parameter's type out")
            }
            (None, Value::Opaque { name, .. }) => self.refuse(format_args!("use `{name}`")),
            (None, _) => {
                self.refuse(format_args!("reach `{name}` of `{}` by `Deref`: name each field", base.type_name()))
            }
        }
    }

    pub fn deref(&self, reference: &Value) -> Flow {
        match reference.as_reference() {
            Some((_, target)) => Ok(target.clone()),
            None => self.refuse(format_args!("use the `Deref` of `{}`: name the field", reference.type_name())),
        }
    }

    fn index(&mut self, array: &Value, index: &Value) -> Flow {
        let Some(items) = array.items() else { return self.refuse(format_args!("index a `{}`", array.type_name())) };
        if index.primitive() != Some(Primitive::Usize) {
            return self.refuse(format_args!("index by a `{}`: cast it to `usize`", index.type_name()));
        }
        let out_of_bounds = format!("index out of bounds: the len is {}", items.len());
        let position = match index {
            Value::Primitive(_, words) if let [Place::Literal(position)] = words[..] => position as usize,
            _ if items.is_empty() => 0,
            _ => {
                let index = self.code(index)?;
                let index = self.variable(Builtin::U32, index);
                self.panic_if(format_args!("{index} >= {}u", items.len()), &out_of_bounds);
                return Ok(Value::indexed(&index, &Vec::from_iter(&items)));
            }
        };
        items.into_iter().nth(position).ok_or_else(|| {
            self.panic(&out_of_bounds);
            Stop::Diverged
        })
    }

    fn assign(&mut self, target: &Expr, value: &Value) -> Flow<()> {
        match *target {
            Expr::At(_, _, inner @ Expr::Local(_)) => self.assign(inner, value),
            Expr::Discard => Ok(()),
            Expr::Tuple(targets) => {
                targets.iter().zip(value.parts()).try_for_each(|(part, value)| self.assign(part, value))
            }
            Expr::Local(position) => {
                let binding = self.facts().locals[position];
                let variables = self.call().bindings[binding].take().unwrap_or_else(|| self.declare(value));
                self.store(&variables, value)?;
                self.call().bindings[binding] = Some(variables);
                Ok(())
            }
            _ => {
                let target = self.place(target)?;
                self.store(&target, value)
            }
        }
    }

    /// A compound assignment.
    fn update(&mut self, name: &str, target: &Expr, value: &Expr) -> Flow<()> {
        // Rust evaluates the right side first if both are scalars, and otherwise the left.
        let start = self.program.body.len();
        let target = self.place(target)?;
        let is_scalar = matches!(
            target.primitive(),
            Some(Primitive::Builtin(Builtin::Scalar(_) | Builtin::U64) | Primitive::Usize)
        );
        let postponed = if is_scalar { self.program.body.split_off(start) } else { String::new() };
        let value = self.expr(value)?;
        self.program.body.push_str(&postponed);

        let operands = [target, value];
        if let Some(method) = self.user_operator(&format!("{name}_assign"), &operands) {
            return self.call_with(method, &operands).map(drop);
        }
        if !operands.iter().all(Value::has_operations) {
            return self.refuse_operator(&format!("{name}_assign"), &operands);
        }
        let result = self.operator(name, &operands)?;
        self.store(&operands[0], &result)
    }
}
