//! Custom properties.

use std::fmt::Display;

use ::tiled::PropertyValue;

use super::{Converter, color};
use crate::tiled::{Properties, Property};

pub fn convert(properties: &::tiled::Properties) -> Properties {
    Properties::new(properties.iter().map(|(name, value)| (name.clone(), property(value))).collect())
}

fn property(value: &PropertyValue) -> Property {
    match value {
        PropertyValue::BoolValue(flag) => Property::Bool(*flag),
        PropertyValue::IntValue(number) => Property::Int(*number),
        PropertyValue::FloatValue(number) => Property::Float(*number),
        PropertyValue::StringValue(text) => Property::String(text.clone()),
        PropertyValue::ColorValue(value) => Property::Color(color(*value)),
        PropertyValue::FileValue(path) => Property::File(path.into()),
        PropertyValue::ObjectValue(id) => Property::Object(*id),
        PropertyValue::ListValue(items) => Property::List(items.iter().map(property).collect()),
        PropertyValue::ClassValue { property_type, properties } => {
            Property::Class { class: property_type.clone(), members: convert(properties) }
        }
    }
}

impl Converter<'_, '_> {
    /// Also reports any that a level itself reads, and would pass over for its type.
    pub fn properties(&mut self, source: &::tiled::Properties, owner: impl Display) -> Properties {
        let properties = convert(source);
        for (name, expected, is_usable) in [
            ("solid", "a bool", properties.flag("solid").is_some()),
            ("sorted", "a bool", properties.flag("sorted").is_some()),
            ("y_offset", "a number", properties.number("y_offset").is_some()),
        ] {
            if !is_usable && properties.get(name).is_some() {
                self.loading
                    .warn(format!("the property `{name}` of {owner} is not {expected}, so the level ignores it"));
            }
        }
        properties
    }
}
