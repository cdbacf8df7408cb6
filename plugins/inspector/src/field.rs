//! Names a part of a component or a resource, in a way that holds in any tick.

use std::fmt;

use stoa::prelude::*;
use stoa::{ComponentType, ReflectError, Reflected, Value, short_name};

use crate::values;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Component(Entity, ComponentType),
    Resource(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub owner: Owner,
    /// Empty for the whole value.
    pub path: String,
}

impl Field {
    pub fn whole(owner: Owner) -> Self {
        Self { owner, path: String::new() }
    }

    pub fn part(&self, path: &str) -> Self {
        Self { owner: self.owner, path: values::join(&self.path, path) }
    }

    pub fn entity(&self) -> Option<Entity> {
        if let Owner::Component(entity, _) = self.owner { Some(entity) } else { None }
    }

    pub fn view<'w>(&self, world: &'w World) -> Option<Reflected<'w>> {
        let whole = match self.owner {
            Owner::Component(entity, ty) => world.reflect(entity, ty).ok(),
            Owner::Resource(name) => world.reflect_resource(name).ok(),
        };
        whole?.get(&self.path).ok()
    }

    /// Whether it travels. One that is not there now is judged by its entity.
    #[cfg(feature = "ui")]
    pub fn is_simulated(&self, world: &World) -> bool {
        let whole = Self::whole(self.owner).view(world);
        whole.map_or(!self.entity().is_some_and(Entity::is_cosmetic), Reflected::is_simulated)
    }

    pub fn read(&self, world: &World) -> Option<Value> {
        self.view(world).map(Reflected::to_value)
    }

    pub fn write(&self, world: &mut World, value: Value) -> Result<(), ReflectError> {
        match self.owner {
            Owner::Component(entity, ty) => world.set_field(entity, ty, &self.path, value),
            Owner::Resource(name) => world.set_resource_field(name, &self.path, value),
        }
    }

    /// Without the entity.
    pub fn name(&self) -> String {
        let type_name = match self.owner {
            Owner::Component(_, ty) => ty.name(),
            Owner::Resource(name) => name,
        };
        values::join(&short_name(type_name), &self.path)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())?;
        self.entity().map_or(Ok(()), |entity| write!(f, " of {entity}"))
    }
}
