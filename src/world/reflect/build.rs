//! Making a Rust value of a [`Value`].

use std::any::Any;
use std::borrow::Cow;

use super::{FieldShape, Form, Reflect, ReflectError, Shape, Value};

/// Makes a `T` of `value`, and stores it if `place` is a `T` or an `Option<T>`. Any other place only checks the value.
#[doc(hidden)]
pub fn assign<T: Reflect>(value: &Value, place: &mut dyn Any) -> Result<(), ReflectError> {
    let new = T::from_reflected_value(value)?;
    if let Some(place) = place.downcast_mut::<T>() {
        *place = new;
    } else if let Some(place) = place.downcast_mut::<Option<T>>() {
        *place = Some(new);
    }
    Ok(())
}

/// The fields that a value gives for one variant of a record. None is unknown or given twice.
#[doc(hidden)]
pub struct Parts<'a> {
    pub variant: usize,
    type_name: &'static str,
    wanted: &'static [FieldShape],
    given: &'a [(Cow<'static, str>, Value)],
}

#[doc(hidden)]
impl<'a> Parts<'a> {
    pub fn of(shape: &Shape, value: &'a Value) -> Result<Self, ReflectError> {
        let type_name = shape.name();
        let Form::Record { variants, pick_mut: Some(_), .. } = shape.form else {
            return Err(ReflectError::NotReflect(type_name));
        };
        let is_struct = matches!(variants, [only] if only.name.is_empty());
        let variant = match value {
            Value::Struct(_) if is_struct => 0,
            Value::Variant(name, _) if !is_struct => (variants.iter().position(|variant| variant.name == name))
                .ok_or_else(|| ReflectError::UnknownField(type_name, name.to_string()))?,
            _ => return Err(value.mismatch(type_name)),
        };
        let (wanted, given) = (variants[variant].fields, value.fields());
        if let Some(field) = wanted.iter().find(|field| field.read_only) {
            return Err(ReflectError::ReadOnly(type_name, field.name));
        }
        for (position, (name, _)) in given.iter().enumerate() {
            if wanted.iter().all(|field| field.name != name) {
                return Err(ReflectError::UnknownField(type_name, name.to_string()));
            }
            if given[..position].iter().any(|(earlier, _)| earlier == name) {
                return Err(ReflectError::Mismatch(type_name, format!("the field `{name}` twice")));
            }
        }
        Ok(Self { variant, type_name, wanted, given })
    }

    pub fn field(&self, position: usize) -> Result<&'a Value, ReflectError> {
        self.get(position).ok_or_else(|| ReflectError::MissingField(self.type_name, self.wanted[position].name))
    }

    pub(crate) fn get(&self, position: usize) -> Option<&'a Value> {
        self.given.iter().find(|(name, _)| name == self.wanted[position].name).map(|(_, value)| value)
    }
}
