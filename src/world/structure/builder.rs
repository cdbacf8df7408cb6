//! Spawning and inserting components that are chosen at run time.

use std::any::Any;
use std::fmt;

use crate::storage::{Entity, Realm, TableId};
use crate::world::bundle::{ValueVisitor, visit_values};
use crate::world::component::StagedValues;
use crate::world::{
    Bundle, Component, ComponentType, Components, Cosmetic, Edit, EntityError, ReflectError, Value, World,
};

/// Components that are gathered one by one, and then [spawned](World::spawn_built) or
/// [inserted](World::insert_built) in one move.
///
/// That leaves it empty, and using it again for the same types allocates nothing.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Flying;
/// let mut world = World::new();
/// let mut builder = stoa::EntityBuilder::new();
/// for line in ["rat", "bat flying"] {
///     builder.add(Health(3));
///     if line.contains("flying") {
///         builder.add(Flying);
///     }
///     world.spawn_built(&mut builder)?;
/// }
/// assert_eq!(world.query_filtered::<&Health, With<Flying>>().count(), 1);
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Default)]
pub struct EntityBuilder {
    /// In the order that they were added.
    parts: Vec<(ComponentType, Source)>,
    /// An `Option<T>` for each Rust type that has ever been added.
    slots: Vec<Box<dyn Slot>>,
}

enum Source {
    Slot(usize),
    /// It has been checked.
    Value(Value),
}

trait Slot: Any + Send + Sync {
    fn stage(&mut self, components: &Components, values: &mut StagedValues);

    fn clear(&mut self);
}

impl<T: Component> Slot for Option<T> {
    fn stage(&mut self, components: &Components, values: &mut StagedValues) {
        self.take().into_iter().for_each(|value| values.stage(components, value));
    }

    fn clear(&mut self) {
        *self = None;
    }
}

impl EntityBuilder {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the components of a bundle, in place of any of the same types.
    pub fn add(&mut self, bundle: impl Bundle) -> &mut Self {
        struct Adder<'a>(&'a mut EntityBuilder);
        impl ValueVisitor for Adder<'_> {
            fn visit<T: Component>(&mut self, value: T) {
                let slots = &mut self.0.slots;
                let position =
                    slots.iter().position(|slot| (&**slot as &dyn Any).is::<Option<T>>()).unwrap_or_else(|| {
                        slots.push(Box::new(None::<T>));
                        slots.len() - 1
                    });
                self.0.push(ComponentType::of::<T>(), Source::Slot(position));
                *(&mut *self.0.slots[position] as &mut dyn Any).downcast_mut().expect("it was found by its type") =
                    Some(value);
            }
        }
        visit_values(bundle, &mut Adder(self));
        self
    }

    /// Adds a component as [`World::insert_value`] would make it, in place of any of the same type.
    ///
    /// # Errors
    /// If the value does not fit.
    pub fn add_value(&mut self, ty: ComponentType, value: Value) -> Result<&mut Self, ReflectError> {
        ty.check(&value)?;
        self.push(ty, Source::Value(value));
        Ok(self)
    }

    /// The types that it holds, in the order that they were added.
    pub fn types(&self) -> impl ExactSizeIterator<Item = ComponentType> {
        self.parts.iter().map(|&(ty, _)| ty)
    }

    /// Drops the components that it holds.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.slots.iter_mut().for_each(|slot| slot.clear());
    }

    pub(in crate::world) fn realm(&self) -> Realm {
        if self.types().any(|ty| ty == ComponentType::of::<Cosmetic>()) { Realm::Cosmetic } else { Realm::Simulation }
    }

    fn push(&mut self, ty: ComponentType, source: Source) {
        let replaced =
            self.parts.iter().position(|&(other, _)| other == ty).map(|position| self.parts.remove(position));
        if let Some((_, Source::Slot(position))) = replaced {
            self.slots[position].clear();
        }
        self.parts.push((ty, source));
    }

    fn stage(&mut self, world: &mut World, edit: &mut Edit) {
        for (ty, source) in self.parts.drain(..) {
            world.register_component_type(ty);
            match source {
                Source::Slot(position) => self.slots[position].stage(&world.components, &mut edit.values),
                Source::Value(value) => ty.stage(&value, &world.components, &mut edit.values),
            }
        }
        edit.stage_requirements(world, 0);
    }
}

impl fmt::Debug for EntityBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.types()).finish()
    }
}

impl World {
    /// Makes an entity with the components of a builder, and leaves that empty.
    ///
    /// # Errors
    /// As for [`try_spawn`](Self::try_spawn). The components are then dropped.
    ///
    /// # Panics
    /// If one was defined in another world, and this one has a different component of that name.
    pub fn spawn_built(&mut self, builder: &mut EntityBuilder) -> Result<Entity, EntityError> {
        self.check_limit(builder.realm(), 1).inspect_err(|_| builder.clear())?;
        let entity = self.entities.reserve_id(builder.realm());
        self.spawn_built_as(entity, builder).map(|()| entity)
    }

    /// Gives an entity the components of a builder, replacing those that it has, and leaves that empty.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert). The components are then dropped.
    ///
    /// # Panics
    /// As [`spawn_built`](Self::spawn_built) does.
    pub fn insert_built(&mut self, entity: Entity, builder: &mut EntityBuilder) -> Result<(), EntityError> {
        let location = self.locate(entity).inspect_err(|_| builder.clear())?;
        self.edit(entity, location.table, |world, edit| builder.stage(world, edit))
    }

    /// Gives an entity a component that is made of a [`Value`], replacing the one that it has.
    ///
    /// A [defined](Self::define_component) component has its defaults in the fields that the value lacks. A Rust one
    /// needs them all.
    ///
    /// # Errors
    /// If the value does not fit, a Rust type has not opted in with [`Reflect`](trait@crate::Reflect), or as for
    /// [`insert`](Self::insert).
    pub fn insert_value(&mut self, entity: Entity, ty: ComponentType, value: &Value) -> Result<(), ReflectError> {
        let location = self.locate(entity)?;
        ty.check(value)?;
        self.components.register_type(ty)?;
        Ok(self.edit(entity, location.table, |world, edit| {
            ty.stage(value, &world.components, &mut edit.values);
            edit.stage_requirements(world, 0);
        })?)
    }

    /// Spawns under an id that is reserved already. The limit is not checked.
    pub(in crate::world) fn spawn_built_as(
        &mut self,
        reserved: Entity,
        builder: &mut EntityBuilder,
    ) -> Result<(), EntityError> {
        self.edit(reserved, TableId::NONE, |world, edit| builder.stage(world, edit))
    }
}
