//! The translation of `for`.

use std::any::TypeId;

use super::place::Place;
use super::translator::{Flow, Translator};
use super::tree::{Adapter, Expr, For, Range, Source};
use super::value::{Group, Primitive, Value};
use crate::kernel::ops::Builtin;

/// A sequence whose length is known before the loop, so that any item can be found from its position.
struct Sequence {
    /// A variable that says whether there is another item.
    has_more: String,
    /// A variable with the position of the last item. An inclusive range may be too long for its length to fit.
    last: String,
    items: Items,
}

enum Items {
    /// The type, and a variable with the bits of the first.
    Range(Primitive, String),
    Array(Vec<Value>),
    Copied(Box<Items>),
    Enumerated(Box<Items>),
    /// The item at a position is the inner one at `start + position * step`, which may wrap to count down.
    Strided {
        inner: Box<Items>,
        start: String,
        step: String,
    },
}

impl Translator {
    pub fn for_loop(&mut self, each: &For) -> Flow<()> {
        self.program.has_loop = true;
        let sequence = match &each.source {
            Source::Search(neighbors, arguments) => return self.search(each, neighbors, arguments),
            Source::Range(range) => self.range_sequence(range)?,
            Source::Items(array) => {
                let array = self.expr(array)?;
                self.array_sequence(&array, array.as_reference().map(|(is_mutable, _)| is_mutable))?
            }
            Source::Borrowed { is_mutable, array } => {
                let array = self.place(array)?;
                let array = self.borrow(*is_mutable, array.peeled())?;
                self.array_sequence(&array, Some(*is_mutable))?
            }
        };
        let Sequence { has_more, last, items } =
            each.adapters.iter().try_fold(sequence, |all, next| self.adapt(all, next))?;
        let position = self.variable(Builtin::U32, "0u");
        let open = format!("for (; {has_more}; {position} += 1u) {{\n{has_more} = {position} < {last};");
        self.frame(each.label, &open, "}", |this| match this.item(&items, &position)? {
            Some(item) => this.visit(each, &item),
            None => Ok(()),
        })?;
        Ok(())
    }

    /// The filters and the body, for one item.
    fn visit(&mut self, each: &For, item: &Value) -> Flow<()> {
        for (pattern, condition) in each.filters {
            self.bind(pattern, &Value::reference(false, item.clone()))?;
            let passes = self.expr_code(condition)?;
            self.line(format_args!("if !{passes} {{ continue; }}"));
        }
        self.bind(&each.pattern, item)?;
        self.place(&each.body).map(drop)
    }

    fn range_sequence(&mut self, range: &Range) -> Flow<Sequence> {
        let (Some(start), Some(end)) = (range.start, range.end) else { return self.refuse("loop over an open range") };
        let bounds = [self.expr(start)?, self.expr(end)?];
        let primitive = match bounds[0].primitive() {
            Some(primitive @ (Primitive::Builtin(Builtin::I32 | Builtin::U32) | Primitive::Usize)) => primitive,
            _ => return self.refuse(format_args!("loop over a range of `{}`", bounds[0].type_name())),
        };
        let has_any = self.operator(if range.is_inclusive { "le" } else { "lt" }, &bounds)?;
        let has_any = self.code(&has_any)?;
        let [start, end] = [self.code(&bounds[0])?, self.code(&bounds[1])?].map(|bound| {
            let bound = self.variable(primitive.held_as(), bound);
            self.variable(Builtin::U32, format_args!("u32({bound})"))
        });
        Ok(Sequence {
            has_more: self.variable(Builtin::BOOL, has_any),
            last: self.variable(Builtin::U32, format_args!("{end} - {start} - {}u", u32::from(!range.is_inclusive))),
            items: Items::Range(primitive, start),
        })
    }

    /// If `borrow` says whether mutably, the items are references.
    fn array_sequence(&mut self, array: &Value, borrow: Option<bool>) -> Flow<Sequence> {
        let Value::Group(Group::Array, items) = array.peeled() else {
            return self.refuse(format_args!("loop over a `{}`", array.type_name()));
        };
        let lend = |item: &Value| borrow.map_or(item.clone(), |is_mutable| Value::reference(is_mutable, item.clone()));
        Ok(Sequence {
            has_more: self.variable(Builtin::BOOL, !items.is_empty()),
            last: self.variable(Builtin::U32, format_args!("{}u", items.len().saturating_sub(1))),
            items: Items::Array(items.iter().map(lend).collect()),
        })
    }

    fn adapt(&mut self, Sequence { has_more, last, items }: Sequence, adapter: &Adapter) -> Flow<Sequence> {
        let count = match adapter {
            Adapter::Skip(count) | Adapter::StepBy(count) | Adapter::Take(count) => {
                let count = self.expr_code(count)?;
                self.variable(Builtin::U32, count)
            }
            Adapter::Copied | Adapter::Enumerate | Adapter::Rev => String::new(),
        };
        let inner = Box::new(items);
        let items = match adapter {
            Adapter::Copied => Items::Copied(inner),
            Adapter::Enumerate => Items::Enumerated(inner),
            Adapter::Rev => {
                Items::Strided { inner, start: self.variable(Builtin::U32, &last), step: "0xffffffffu".into() }
            }
            Adapter::Skip(_) => {
                self.line(format_args!("{has_more} = {has_more} && {count} <= {last}; {last} -= {count};"));
                Items::Strided { inner, start: count, step: "1u".into() }
            }
            Adapter::StepBy(_) => {
                self.panic_if(format_args!("{count} == 0u"), "the step of `step_by` is zero");
                self.line(format_args!("{last} /= {count};"));
                Items::Strided { inner, start: "0u".into(), step: count }
            }
            Adapter::Take(_) => {
                self.line(format_args!("{has_more} = {has_more} && {count} > 0u; {last} = min({last}, {count} - 1u);"));
                *inner
            }
        };
        Ok(Sequence { has_more, last, items })
    }

    /// The item at the position that a variable holds. An array with no items has none.
    fn item(&mut self, items: &Items, position: &str) -> Flow<Option<Value>> {
        Ok(match items {
            Items::Range(primitive, start) => {
                Some(self.value_of(*primitive, format!("{}({start} + {position})", primitive.held_as().wgsl())))
            }
            Items::Array(items) => (!items.is_empty()).then(|| Value::indexed(position, &Vec::from_iter(items))),
            Items::Copied(inner) => self.item(inner, position)?.map(|item| self.deref(&item)).transpose()?,
            Items::Enumerated(inner) => {
                let number = self.value_of(Primitive::Usize, position.into());
                self.item(inner, position)?.map(|item| Value::Group(Group::Tuple, vec![number, item]))
            }
            Items::Strided { inner, start, step } => {
                let position = self.variable(Builtin::U32, format_args!("{start} + {position} * {step}"));
                self.item(inner, &position)?
            }
        })
    }

    /// A loop over neighbours, by the functions of their grid.
    fn search(&mut self, each: &For, neighbors: &Expr, arguments: &[Expr]) -> Flow<()> {
        let neighbors = self.expr(neighbors)?;
        let &Value::Neighbors(grid) = neighbors.peeled() else {
            return self.refuse(format_args!("search a `{}`: take `Neighbors`", neighbors.type_name()));
        };
        let arguments = self.exprs(arguments)?.iter().map(|argument| self.code(argument)).collect::<Flow<Vec<_>>>()?;
        let search = self.new_name();
        self.line(format_args!("var {search} = stoa_grid{grid}_search({});", arguments.join(", ")));
        self.frame(each.label, &format!("while stoa_grid{grid}_next(&{search}) {{"), "}", |this| {
            let neighbor = this.neighbor(grid, &search);
            this.visit(each, &neighbor)
        })?;
        Ok(())
    }

    fn neighbor(&mut self, grid: usize, search: &str) -> Value {
        struct Neighbor;

        let slot = self.evaluate(format_args!("{search}.slot"));
        let ((vector, payload, _), mut words) = (self.grid(grid), 0..);
        let payload = Value::of_shape(payload, false, &mut |_| Place::Payload {
            grid,
            slot: slot.clone(),
            word: words.next().expect("the range has no end"),
        });
        let [position, offset] =
            ["position", "offset"].map(|field| self.value_of(Primitive::Builtin(vector), format!("{search}.{field}")));
        let index = Value::Opaque { name: "Neighbor::index", is_in_component: false };
        let fields = &["position", "offset", "payload", "index"];
        let group = Group::Struct { id: TypeId::of::<Neighbor>(), name: "Neighbor", fields };
        Value::Group(group, vec![position, offset, payload, index])
    }
}
