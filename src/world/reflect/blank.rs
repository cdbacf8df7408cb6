//! Values for an editor to start from, when it switches a variant or lengthens a list.

use std::borrow::Cow;

use super::{Form, Reflected, Shape, Value, VariantShape};

/// A type whose first variant contains itself has no blank value.
const MAX_DEPTH: usize = 12;

impl Reflected<'_> {
    /// A value of this enum's variant `name`, for an editor to start from. `None` if it has no such variant.
    ///
    /// Numbers are zero, text and vectors are empty, and an enum is its first variant. What has no such value, as an
    /// `Entity` has not, is [`Value::Opaque`], which must be replaced before a write.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let target = None::<Vec2>;
    /// let blank = stoa::Reflected::of(&target).blank_variant("Some").unwrap();
    /// assert_eq!(blank.to(), Ok(Some(Vec2::ZERO)));
    /// ```
    pub fn blank_variant(self, name: &str) -> Option<Value> {
        let Form::Record { variants, .. } = self.shape.form else { return None };
        variants.iter().find(|variant| !name.is_empty() && variant.name == name).map(|variant| blank_fields(variant, 0))
    }

    /// A new item for this list, made as by [`blank_variant`](Self::blank_variant). `None` unless it can grow.
    pub fn blank_item(self) -> Option<Value> {
        if let Form::List { item, fixed_len: None, .. } = self.shape.form { Some(blank(item(), 0)) } else { None }
    }
}

fn blank(shape: &Shape, depth: usize) -> Value {
    let Some(assign) = shape.assign.filter(|_| depth < MAX_DEPTH) else { return Value::Opaque };
    match shape.form {
        Form::Record { variants: [first, ..], .. } => blank_fields(first, depth),
        Form::List { item, fixed_len, .. } => {
            Value::List(Vec::from_iter((0..fixed_len.unwrap_or(0)).map(|_| blank(item(), depth + 1))))
        }
        _ => {
            let mut scalars = [0.into(), false.into(), "".into(), ' '.into()].into_iter();
            scalars.find(|value| assign(value, &mut ()).is_ok()).unwrap_or(Value::Opaque)
        }
    }
}

fn blank_fields(VariantShape { name, fields }: &VariantShape, depth: usize) -> Value {
    let fields = fields.iter().map(|field| (Cow::Borrowed(field.name), blank((field.shape)(), depth + 1))).collect();
    if name.is_empty() { Value::Struct(fields) } else { Value::Variant(Cow::Borrowed(name), fields) }
}
