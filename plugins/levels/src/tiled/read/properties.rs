//! Reads custom properties.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use stoa::Color;

use super::element::Element;
use super::fault::Result;
use super::{Reader, resolve};
use crate::tiled::{Properties, Property};

impl Reader<'_> {
    /// Those of `owner`, which is in `file`.
    pub fn properties(&mut self, owner: &Element, file: &Path) -> Result<Properties> {
        let read = |element: &Element| {
            let name = element.get("name").unwrap_or_default();
            let value =
                self.property(element, file).map_err(|fault| fault.within(format_args!("property `{name}`")))?;
            Ok((name.to_owned(), value))
        };
        let elements = owner.all("properties").flat_map(|list| list.all("property"));
        elements.map(read).collect::<Result<_>>().map(Properties::new)
    }

    /// Reports those of the properties that a level itself reads which it would pass over.
    pub fn check_settings(&mut self, properties: &Properties, owner: impl Display) {
        for (name, expected) in [("solid", "a bool"), ("sorted", "a bool"), ("y_offset", "a number")] {
            let is_usable =
                if name == "y_offset" { properties.number(name).is_some() } else { properties.flag(name).is_some() };
            if !is_usable && properties.get(name).is_some() {
                self.warn(format!("the property `{name}` of {owner} is not {expected}, so the level ignores it"));
            }
        }
    }

    fn property(&mut self, element: &Element, file: &Path) -> Result<Property> {
        // Several lines are written as the content.
        let text = element.get("value").unwrap_or(&element.text);
        Ok(match element.get("type").unwrap_or("string") {
            "string" => Property::String(text.to_owned()),
            "bool" => Property::Bool(element.flag("value")?.unwrap_or_default()),
            "int" => Property::Int(element.integer("value")?.unwrap_or_default()),
            "float" => {
                Property::Float(element.parse("value", "a number", |text| text.parse().ok())?.unwrap_or_default())
            }
            "color" => Property::Color(element.color("value")?.unwrap_or(Color::TRANSPARENT)),
            "file" if text.is_empty() => Property::File(PathBuf::new()),
            "file" => Property::File(resolve(self.context.file().path(), &resolve(file, text).to_string_lossy())),
            "object" => Property::Object(element.integer("value")?.unwrap_or_default()),
            "class" => Property::Class {
                class: element.get("propertytype").unwrap_or_default().to_owned(),
                members: self.properties(element, file)?,
            },
            "list" => Property::List(element.all("item").map(|item| self.property(item, file)).collect::<Result<_>>()?),
            other => {
                self.warn(format!("the type of property `{other:.60}` is not supported, and is read as a string"));
                Property::String(text.to_owned())
            }
        })
    }
}
