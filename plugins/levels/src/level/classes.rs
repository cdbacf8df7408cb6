//! Which of the game's components a class or a property stands for.

use std::any::type_name;
use std::cell::RefCell;

use serde::de::DeserializeOwned;
use stoa::{Component, EntityBuilder, Resource};

use super::deserialize::{Context, Members, Mismatch, Value};
use super::spelling::is_misspelling;
use crate::{Properties, Property};

/// The properties that a level itself reads.
pub const SETTINGS: [&str; 2] = ["solid", "y_offset"];

#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct Classes {
    pub by_class: Vec<Registration>,
    pub by_property: Vec<Registration>,
}

#[derive(Clone, Debug)]
pub struct Registration {
    name: String,
    component: &'static str,
    is_tag: bool,
    add: fn(Input<'_>, &mut EntityBuilder) -> Result<(), Mismatch>,
}

enum Input<'a> {
    Members(Members<'a>),
    Value(Value<'a>),
}

impl Registration {
    pub fn of<T: Component + DeserializeOwned>(name: String) -> Self {
        let add = |input: Input<'_>, builder: &mut EntityBuilder| {
            builder.add(match input {
                Input::Members(members) => T::deserialize(members)?,
                Input::Value(value) => T::deserialize(value)?,
            });
            Ok(())
        };
        Self { name, component: type_name::<T>(), is_tag: size_of::<T>() == 0, add }
    }

    fn explain(&self, mismatch: Mismatch) -> String {
        format!("does not make a `{}`: {mismatch}", self.component)
    }
}

impl Classes {
    /// Adds the components of an object or a map. The error goes after the name of that.
    pub fn add_components(
        &self,
        class: &str,
        properties: &Properties,
        context: &Context<'_>,
        builder: &mut EntityBuilder,
    ) -> Result<(), String> {
        let taken = RefCell::new(SETTINGS.to_vec());
        let mut is_registered = false;
        for known in self.of_class(class, context) {
            let members = Members { properties, context, taken: Some(&taken) };
            (known.add)(Input::Members(members), builder).map_err(|mismatch| known.explain(mismatch))?;
            is_registered = true;
        }
        for (name, property) in properties.iter() {
            let mut is_taken = taken.borrow().contains(&name);
            // A field of the class's own component is no component besides.
            let class_of_value = match property {
                Property::Class { class, .. } if !is_taken => class,
                _ => "",
            };
            let by_name = self.by_property.iter().filter(|known| known.name == name);
            // A tag is not for an object that says `false`.
            let by_name = by_name.filter(|known| !known.is_tag || *property != Property::Bool(false));
            is_taken |= self.by_property.iter().any(|known| known.name == name);
            for known in by_name.chain(self.of_class(class_of_value, context)) {
                let outcome = (known.add)(Input::Value(Value { property, context }), builder);
                outcome.map_err(|mismatch| known.explain(mismatch.of(name)))?;
                is_taken = true;
            }
            if is_taken {
                continue;
            }
            if let Some(near) = self.by_property.iter().find(|known| is_misspelling(name, &known.name)) {
                context.warn(format!("the property `{name}` makes no component, though `{}` would", near.name));
            } else if is_registered {
                context.warn(format!("no component of the class `{class}` takes the property `{name}`"));
            }
        }
        Ok(())
    }

    fn of_class<'a>(
        &'a self,
        class: &'a str,
        context: &Context<'_>,
    ) -> impl Iterator<Item = &'a Registration> + use<'a> {
        let found = self.by_class.iter().filter(move |known| known.name == class && !class.is_empty());
        if found.clone().next().is_none()
            && let Some(near) = self.by_class.iter().find(|known| is_misspelling(class, &known.name))
        {
            context.warn(format!("the class `{class}` makes no component, though `{}` would", near.name));
        }
        found
    }
}
