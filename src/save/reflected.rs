//! Any component or resource in serde's data model, for output such as JSON.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::world::{ReflectKind, Reflected, Value};

/// A struct is a map and a list is a sequence. A variant is its name, or if it has fields a map from that to them.
/// What is opaque is a unit.
impl Serialize for Reflected<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.kind(), self.variant()) {
            (_, Some(name)) if self.fields().len() == 0 => serializer.serialize_str(name),
            (_, Some(name)) => {
                let mut map = serializer.serialize_map(Some(1))?;
                map.serialize_entry(name, &FieldMap(*self)).and_then(|()| map.end())
            }
            (ReflectKind::Struct, _) => FieldMap(*self).serialize(serializer),
            (ReflectKind::List, _) => serializer.collect_seq(self.items()),
            _ => match self.to_value() {
                Value::Bool(flag) => flag.serialize(serializer),
                // Few formats have 128 bits.
                Value::Int(number) => match (i64::try_from(number), u64::try_from(number)) {
                    (Ok(number), _) => number.serialize(serializer),
                    (_, Ok(number)) => number.serialize(serializer),
                    _ => number.serialize(serializer),
                },
                Value::F32(number) => number.serialize(serializer),
                Value::F64(number) => number.serialize(serializer),
                Value::Text(text) => text.serialize(serializer),
                Value::Entity(entity) => entity.serialize(serializer),
                _ => serializer.serialize_unit(),
            },
        }
    }
}

struct FieldMap<'a>(Reflected<'a>);

impl Serialize for FieldMap<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.fields())
    }
}
