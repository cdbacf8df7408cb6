//! Reading, writing, copying and borrowing values.

use super::place::{CellPlace, Place};
use super::program::{Cell, Param};
use super::shape::{Borrow, Form, Shape};
use super::translator::{Flow, Translator};
use super::value::{Group, Primitive, Value};
use crate::kernel::ops::{Builtin, Scalar};

fn from_bits(lane: Scalar, bits: &str) -> String {
    match lane {
        Scalar::U32 => bits.into(),
        Scalar::Bool => format!("({bits} != 0u)"),
        Scalar::F32 | Scalar::I32 => format!("bitcast<{}>({bits})", Builtin::Scalar(lane).wgsl()),
    }
}

fn to_bits(lane: Scalar, value: &str) -> String {
    match lane {
        Scalar::U32 => value.into(),
        Scalar::Bool => format!("u32({value})"),
        Scalar::F32 | Scalar::I32 => format!("bitcast<u32>({value})"),
    }
}

impl Translator {
    /// An expression for what `place` holds. It must be used before anything else is written.
    pub fn load(&mut self, lane: Scalar, place: &Place) -> Flow<String> {
        Ok(match place {
            Place::Literal(word) => Builtin::Scalar(lane).literal(&[*word]),
            Place::Fixed(code) | Place::Variable(code) => code.clone(),
            Place::Cell(cell) => from_bits(lane, &self.cell(cell, false)?),
            Place::Shared { base, word } => from_bits(lane, &format!("shared_word({base} + {word}u)")),
            Place::Payload { grid, slot, word } => {
                let (.., read) = self.grid(*grid);
                if let Err(position) = read.binary_search(word) {
                    read.insert(position, *word);
                }
                from_bits(lane, &format!("stoa_grid{grid}_word({slot}, {word}u)"))
            }
            Place::Indexed { index, options } => {
                let chosen = self.new_variable(Builtin::Scalar(lane));
                self.switch(index, options, |this, option| {
                    let value = this.load(lane, option)?;
                    this.line(format_args!("{chosen} = {value};"));
                    Ok(())
                })?;
                chosen
            }
        })
    }

    pub fn load_bits(&mut self, lane: Scalar, place: &Place) -> Flow<String> {
        if let Place::Literal(word) = place {
            Ok(format!("{word}u"))
        } else {
            Ok(to_bits(lane, &self.load(lane, place)?))
        }
    }

    /// The type of a position, the payload, and which of its words are read.
    pub fn grid(&mut self, grid: usize) -> (Builtin, &Shape, &mut Vec<usize>) {
        let mut grids = self.program.params.iter_mut().filter_map(|param| match param {
            Param::Neighbors { searched, read } => Some((searched.position, &searched.payload, read)),
            _ => None,
        });
        grids.nth(grid).expect("a grid is a parameter")
    }

    /// The WGSL place of a cell's bits.
    fn cell(&mut self, CellPlace { param, bytes, .. }: &CellPlace, is_written: bool) -> Flow<String> {
        if bytes.len() > 4 {
            return self.refuse("use a `usize` in a component: make it a `u32`");
        }
        let (cells, cell) =
            (&mut self.program.cells, Cell { param: *param, offset: bytes.start, size: bytes.len(), is_written });
        let position = cells.iter().position(|other| Cell { is_written, ..*other } == cell).unwrap_or_else(|| {
            cells.push(cell);
            cells.len() - 1
        });
        cells[position].is_written |= is_written;
        Ok(format!("(*c{position})"))
    }

    fn switch(
        &mut self,
        index: &str,
        options: &[Place],
        mut each: impl FnMut(&mut Self, &Place) -> Flow<()>,
    ) -> Flow<()> {
        self.line(format_args!("switch {index} {{"));
        for (position, option) in options.iter().enumerate() {
            self.line(format_args!("case {position}u{} {{", if position == 0 { ", default" } else { "" }));
            each(self, option)?;
            self.line("}");
        }
        self.line("}");
        Ok(())
    }

    fn store_word(&mut self, lane: Scalar, target: &Place, source: &Place) -> Flow<()> {
        match target {
            Place::Variable(name) => {
                let value = self.load(lane, source)?;
                self.line(format_args!("{name} = {value};"));
            }
            Place::Cell(cell) => {
                self.mark_changed(&mut cell.clone())?;
                let (bits, cell) = (self.load_bits(lane, source)?, self.cell(cell, true)?);
                self.line(format_args!("{cell} = {bits};"));
            }
            Place::Indexed { index, options } => {
                self.switch(index, options, |this, option| this.store_word(lane, option, source))?
            }
            // The borrow checker leaves only a temporary, which nothing will read.
            _ => {}
        }
        Ok(())
    }

    fn mark_changed(&mut self, cell: &mut CellPlace) -> Flow<()> {
        if std::mem::take(&mut cell.is_tracked) {
            let flag = self.cell(&CellPlace { bytes: 0..0, ..cell.clone() }, true)?;
            self.line(format_args!("{flag} = 1u;"));
        }
        Ok(())
    }

    /// Writes `value`, which nothing may change meanwhile, to the places of `target`.
    pub fn store(&mut self, target: &Value, value: &Value) -> Flow<()> {
        match (target, value) {
            (Value::Primitive(primitive, targets), Value::Primitive(other, sources)) if primitive == other => targets
                .iter()
                .zip(sources)
                .try_for_each(|(target, source)| self.store_word(primitive.lane(), target, source)),
            (Value::Group(Group::Reference { is_mutable: true }, _) | Value::Neighbors(_), _) if target == value => {
                Ok(())
            }
            (Value::Group(Group::Reference { is_mutable: true }, _) | Value::Neighbors(_), _) => {
                self.refuse("choose between `&mut` references as it runs: write through each in its own branch")
            }
            (Value::Group(Group::Reference { .. }, _), _) => self.store(target.peeled(), value.peeled()),
            (Value::Group(group, targets), Value::Group(other, sources)) if group == other => {
                targets.iter().zip(sources).try_for_each(|(target, source)| self.store(target, source))
            }
            (Value::Opaque { is_in_component: false, .. }, _) => Ok(()),
            (Value::Opaque { name, .. }, _) => {
                self.refuse(format_args!("write a `{name}`: assign the other fields one by one"))
            }
            _ => self.refuse(format_args!("make a `{}` of a `{}`", target.type_name(), value.type_name())),
        }
    }

    /// New variables for a value like this one.
    pub fn declare(&mut self, like: &Value) -> Value {
        self.declare_part(like, false)
    }

    /// Behind a shared reference even a `&mut` holds a copy, or to assign that reference would write to its target.
    fn declare_part(&mut self, like: &Value, is_shared: bool) -> Value {
        match like {
            Value::Primitive(primitive, places) => {
                let variable = |_| Place::Variable(self.new_variable(Builtin::Scalar(primitive.lane())));
                Value::Primitive(*primitive, places.iter().map(variable).collect())
            }
            Value::Group(Group::Reference { is_mutable }, target) if is_shared || !is_mutable => {
                Value::reference(false, self.declare_part(&target[0], true))
            }
            Value::Group(Group::Reference { .. }, _) | Value::Neighbors(_) => like.clone(),
            Value::Group(group, parts) => {
                Value::Group(*group, parts.iter().map(|part| self.declare_part(part, is_shared)).collect())
            }
            Value::Opaque { name, .. } => Value::Opaque { name, is_in_component: false },
        }
    }

    pub fn copy_to_variables(&mut self, value: &Value) -> Flow {
        let variables = self.declare(value);
        self.store(&variables, value)?;
        Ok(variables)
    }

    /// What the places of `value` hold now, in a form that no later write changes.
    pub fn read(&mut self, value: &Value) -> Flow {
        self.freeze(value, &|place| place.is_writable())
    }

    fn freeze(&mut self, value: &Value, may_change: &dyn Fn(&Place) -> bool) -> Flow {
        Ok(match value {
            Value::Primitive(primitive, places) => {
                let freeze = |place: &Place| {
                    if !place.any(&may_change) {
                        return Ok(place.clone());
                    }
                    let now = self.load(primitive.lane(), place)?;
                    Ok(Place::Fixed(self.evaluate(now)))
                };
                Value::Primitive(*primitive, places.iter().map(freeze).collect::<Flow<_>>()?)
            }
            Value::Group(Group::Reference { is_mutable: true }, _) | Value::Neighbors(_) => value.clone(),
            // A borrowed cell cannot change, but a variable that holds a shared reference holds a copy of its target.
            Value::Group(Group::Reference { .. }, target) => {
                Value::reference(false, self.freeze(&target[0], &|place| matches!(place, Place::Variable(_)))?)
            }
            Value::Group(group, parts) => {
                Value::Group(*group, parts.iter().map(|part| self.freeze(part, may_change)).collect::<Flow<_>>()?)
            }
            Value::Opaque { name, .. } => Value::Opaque { name, is_in_component: false },
        })
    }

    pub fn borrow(&mut self, is_mutable: bool, target: &Value) -> Flow {
        let mut target = target.clone();
        if !is_mutable {
            // The target may be the copy that a reference holds, and that may be assigned while this one lives.
            return self.read(&Value::reference(false, target));
        }
        self.make_writable(&mut target)?;
        Ok(Value::reference(true, target))
    }

    /// Moves a temporary into variables, and tells a `Mut` that it has changed.
    fn make_writable(&mut self, value: &mut Value) -> Flow<()> {
        match value {
            Value::Primitive(_, places) if places.iter().any(|place| !place.any(&Place::is_writable)) => {
                *value = self.copy_to_variables(value)?;
                Ok(())
            }
            Value::Primitive(_, places) => places.iter_mut().try_for_each(|place| self.mark_borrowed(place)),
            Value::Group(Group::Reference { is_mutable: true }, _) => Ok(()),
            Value::Group(_, parts) => parts.iter_mut().try_for_each(|part| self.make_writable(part)),
            Value::Neighbors(_) | Value::Opaque { .. } => Ok(()),
        }
    }

    fn mark_borrowed(&mut self, place: &mut Place) -> Flow<()> {
        match place {
            Place::Cell(cell) => self.mark_changed(cell),
            Place::Indexed { options, .. } => options.iter_mut().try_for_each(|option| self.mark_borrowed(option)),
            _ => Ok(()),
        }
    }

    /// Borrows or dereferences `value` as Rust does to make it the argument of a parameter of this shape.
    pub fn coerce(&mut self, value: &Value, shape: &Shape) -> Flow {
        match &shape.form {
            Form::Shared => {
                self.refuse(format_args!("pass a `{}` on: let the helper take a reference to the value", shape.name))
            }
            _ if !value.fits(shape) => self.refuse(format_args!(
                "turn a `{}` into a `{}` by `Deref`: name the field",
                value.type_name(),
                shape.name
            )),
            Form::Reference(borrow, target) => {
                let is_direct = !matches!(target.form, Form::Reference(..));
                let target = if is_direct { value.peeled().clone() } else { self.coerce(value, target)? };
                match borrow {
                    Borrow::Tracking => Ok(Value::reference(true, target)),
                    _ => self.borrow(*borrow == Borrow::Mutable, &target),
                }
            }
            _ => self.read(value.peeled()),
        }
    }

    /// The WGSL expression for a primitive, or for a reference to one.
    pub fn code(&mut self, value: &Value) -> Flow<String> {
        let Value::Primitive(primitive, places) = value.peeled() else {
            return self.refuse(format_args!("use `{}`", value.type_name()));
        };
        let lanes = places.iter().map(|place| self.load(primitive.lane(), place)).collect::<Flow<Vec<_>>>()?.join(", ");
        Ok(if places.len() == 1 { lanes } else { format!("{}({lanes})", primitive.held_as().wgsl()) })
    }

    /// The value that `code` gives here.
    pub fn value_of(&mut self, primitive: Primitive, code: String) -> Value {
        let name = self.evaluate(code);
        match primitive.held_as().words() {
            1 => Value::fixed(primitive, name),
            words => {
                Value::Primitive(primitive, (0..words).map(|word| Place::Fixed(format!("{name}[{word}]"))).collect())
            }
        }
    }
}
