//! A component type as a value, with what reflection needs to read, write and make one.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Component, Components, Definition, Layout, StagedValues, Tracking};
use crate::storage::{ColumnIndex, ComponentId, Entity, FieldInfo, Table};
use crate::world::reflect::{Shape, WritePlan};
use crate::world::{EntityError, ReflectError, Reflected, Value, World};

/// A type of component, for code that does not know it at compile time: a Rust type, or one that has been
/// [defined](World::define_component) while the program runs.
///
/// It is good in any world of the process.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::ComponentType;
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// world.spawn(Health(5));
/// assert_eq!(world.component_type("Health")?, ComponentType::of::<Health>());
/// # Ok::<(), stoa::ReflectError>(())
/// ```
#[derive(Clone, Copy)]
pub struct ComponentType(pub(in crate::world) Origin);

#[derive(Clone, Copy)]
pub(in crate::world) enum Origin {
    Rust(&'static RustType),
    Defined(&'static Definition),
}

pub(in crate::world) struct RustType {
    pub type_id: TypeId,
    pub register: fn(&mut Components) -> ComponentId,
    shape: &'static Shape,
    /// `None` if it is split.
    whole: Option<FieldInfo>,
    is_tracked: bool,
    /// `None` unless it has opted in to writing, so that no code is compiled for the others.
    pub writers: Option<Writers>,
}

pub(in crate::world) struct Writers {
    /// The entity must have the component.
    pub write: fn(&mut World, Entity, &WritePlan<'_>) -> Result<(), EntityError>,
    stage: fn(&Value, &Components, &mut StagedValues),
}

impl RustType {
    const fn of<T: Component>() -> Self {
        let write = if T::HOOKS.index.is_some() { write_by_inserting::<T> } else { write_in_place::<T> };
        let is_writable = T::REFLECTED_SHAPE.assign.is_some();
        Self {
            type_id: TypeId::of::<T>(),
            register: Components::register::<T>,
            shape: T::REFLECTED_SHAPE,
            whole: if T::Layout::SPLIT { None } else { Some(FieldInfo::new::<T>(0)) },
            is_tracked: T::Tracking::ON,
            writers: if is_writable { Some(Writers { write, stage: stage::<T> }) } else { None },
        }
    }
}

fn write_in_place<T: Component>(world: &mut World, entity: Entity, plan: &WritePlan<'_>) -> Result<(), EntityError> {
    plan.apply(&mut *world.get_mut::<T>(entity).expect("the entity has the component"));
    Ok(())
}

/// For a key or a relation, whose index must hear of it.
fn write_by_inserting<T: Component>(
    world: &mut World,
    entity: Entity,
    plan: &WritePlan<'_>,
) -> Result<(), EntityError> {
    let clone = T::SNAPSHOT_INFO.cloner.expect("a key or a relation is `Clone`").clone;
    let mut value = clone(&world.get::<T>(entity).expect("the entity has the component"));
    plan.apply(&mut value);
    world.insert(entity, value)
}

fn stage<T: Component>(value: &Value, components: &Components, values: &mut StagedValues) {
    let mut made = None::<T>;
    T::REFLECTED_SHAPE.assign.into_iter().for_each(|assign| _ = assign(value, &mut made));
    values.stage(components, made.expect("the value was checked"));
}

impl ComponentType {
    /// That of a Rust type.
    pub const fn of<T: Component>() -> Self {
        Self(Origin::Rust(const { &RustType::of::<T>() }))
    }

    /// The full name of a Rust type, or the name that it was defined with.
    pub fn name(self) -> &'static str {
        self.shape().name()
    }

    /// Whether it was [defined](World::define_component) at run time.
    pub fn is_defined(self) -> bool {
        matches!(self.0, Origin::Defined(_))
    }

    pub(in crate::world) fn is_tracked(self) -> bool {
        match self.0 {
            Origin::Rust(rust) => rust.is_tracked,
            Origin::Defined(definition) => definition.column.tracked,
        }
    }

    /// Whether a whole component can be made of this value.
    pub(crate) fn check(self, value: &Value) -> Result<(), ReflectError> {
        match self.0 {
            Origin::Rust(rust) => rust.shape.assign.ok_or(ReflectError::NotReflect(self.name()))?(value, &mut ()),
            Origin::Defined(definition) => definition.check(value),
        }
    }

    /// The type must be registered, and the value [checked](Self::check).
    pub(in crate::world) fn stage(self, value: &Value, components: &Components, values: &mut StagedValues) {
        match self.0 {
            Origin::Rust(rust) => (rust.writers.as_ref().expect("it was checked").stage)(value, components, values),
            Origin::Defined(definition) => definition.stage_value(value, components, values),
        }
    }

    /// # Safety
    /// `column` must be one of `table`, be of this type, and hold at `row` a value that nothing writes while the result
    /// lives.
    pub(in crate::world) unsafe fn view(self, table: &Table, column: ColumnIndex, row: usize) -> Reflected<'_> {
        let is_whole = match self.0 {
            Origin::Rust(RustType { whole: Some(tag), .. }) if table.column(column).kind.fields.is_empty() => {
                // SAFETY: a whole type with no lane has no size, so any aligned address will do, and the row has one.
                return Reflected::new(self.shape(), unsafe { &*(tag.as_any)(tag.layout.dangling_ptr().as_ptr()) });
            }
            Origin::Rust(rust) => rust.whole.is_some(),
            Origin::Defined(definition) => !definition.is_split(),
        };
        // SAFETY: the column is the table's, and has a value at `row` with no writer.
        unsafe {
            match is_whole {
                true => Reflected::new(self.shape(), table.field(column, 0, row)),
                false => Reflected::of_lanes(self.shape(), table, column, row),
            }
        }
    }

    fn shape(self) -> &'static Shape {
        match self.0 {
            Origin::Rust(rust) => rust.shape,
            Origin::Defined(definition) => &definition.shape,
        }
    }
}

impl PartialEq for ComponentType {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Origin::Rust(a), Origin::Rust(b)) => a.type_id == b.type_id,
            (Origin::Defined(a), Origin::Defined(b)) => std::ptr::eq(a, b),
            _ => false,
        }
    }
}

impl Eq for ComponentType {}

impl Hash for ComponentType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
