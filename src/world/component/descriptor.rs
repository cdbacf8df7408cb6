//! What a program says to define a component at run time.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::definition::{DefinedField, Definition};
use crate::world::{Checksum, MapEntities, Reflect, ReflectError, Reflected, Value};

/// Far below the lanes that a table can have.
const MAX_FIELDS: usize = 1000;

/// The name and the fields of a component that is [defined](crate::World::define_component) at run time.
///
/// Each field has the Rust type of its default. [`Value`] is the type for one that may hold anything. If all are `Copy`
/// the component is split, as with `#[component(soa)]`. With no fields it is a tag.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{ComponentDescriptor, Value};
///
/// let mut world = World::new();
/// let mana = world.define_component(ComponentDescriptor::new("Mana").field("now", 0.0_f32).field("most", 50_u16))?;
///
/// let witch = world.spawn(());
/// world.insert_value(witch, mana, &Value::from_fields([("now", 12.into())]))?;
/// assert_eq!(format!("{:?}", world.reflect(witch, mana)?), "Mana { now: 12.0, most: 50 }");
/// # Ok::<(), stoa::ReflectError>(())
/// ```
#[must_use = "give it to `World::define_component`"]
pub struct ComponentDescriptor {
    pub(super) name: String,
    pub(super) fields: Vec<(String, DefinedField)>,
    pub(super) is_tracked: bool,
    pub(super) is_sparse: bool,
}

opaque_debug!(ComponentDescriptor);

impl ComponentDescriptor {
    /// One with no fields. Checksums and files know the component by this name, which may not contain `::`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), fields: Vec::new(), is_tracked: false, is_sparse: false }
    }

    /// Adds a field, whose name may not contain `.`, `[` or `]`.
    pub fn field<T: Reflect + Checksum + Clone + Send + Sync>(mut self, name: impl Into<String>, default: T) -> Self {
        self.fields.push((name.into(), DefinedField::new(default)));
        self
    }

    /// Adds a field that a clone points at the copies, as with [`#[entities]`](trait@MapEntities).
    pub fn entities_field<T>(mut self, name: impl Into<String>, default: T) -> Self
    where
        T: MapEntities + Reflect + Checksum + Clone + Send + Sync,
    {
        let mut field = DefinedField::new(default);
        field.map_entities =
            Some(|value, map| value.downcast_mut::<T>().into_iter().for_each(|it| it.map_entities(map)));
        self.fields.push((name.into(), field));
        self
    }

    /// Records when it is added and changed, as `#[component(track)]` does.
    pub fn track(self) -> Self {
        Self { is_tracked: true, ..self }
    }

    /// Lets it come and go without moving a row, as `#[component(sparse)]` does.
    pub fn sparse(self) -> Self {
        Self { is_sparse: true, ..self }
    }

    /// Storage and shapes want a type's description to last for ever. Each is leaked once, however many worlds there are.
    pub(in crate::world) fn intern(self) -> Result<&'static Definition, ReflectError> {
        type Identity = (String, [bool; 2], Vec<(String, TypeId, bool, String)>);
        static DEFINITIONS: Mutex<BTreeMap<Identity, &Definition>> = Mutex::new(BTreeMap::new());

        self.check().map_err(|reason| ReflectError::Definition(self.name.clone(), reason))?;
        let fields = self.fields.iter().map(|(name, field)| {
            (name.clone(), field.lane.type_id, field.map_entities.is_some(), format!("{:?}", default_of(field)))
        });
        let identity = (self.name.clone(), [self.is_tracked, self.is_sparse], fields.collect());
        let mut definitions = DEFINITIONS.lock().unwrap_or_else(PoisonError::into_inner);
        // An unused descriptor is dropped after the lock is, since that runs the user's code.
        match definitions.get(&identity) {
            Some(&known) => Ok(known),
            None => Ok(*definitions.entry(identity).or_insert(Box::leak(Box::new(Definition::new(self))))),
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.name.is_empty() || self.name.contains("::") {
            return Err("its name is empty or contains `::`, as only those of Rust types do".into());
        }
        if self.fields.len() > MAX_FIELDS {
            return Err(format!("it has more than {MAX_FIELDS} fields"));
        }
        for (position, (name, field)) in self.fields.iter().enumerate() {
            if name.is_empty() || name.contains(['.', '[', ']']) {
                return Err(format!("no path could reach a field named `{name}`"));
            }
            if self.fields[..position].iter().any(|(earlier, _)| earlier == name) {
                return Err(format!("two fields are named `{name}`"));
            }
            // Files hold a field as a `Value`, so it must be possible to make one of that.
            field.assign(&default_of(field), &mut ()).map_err(|error| format!("the field `{name}`: {error}"))?;
        }
        Ok(())
    }
}

fn default_of(field: &DefinedField) -> Value {
    Reflected::new((field.shape)(), &*field.default as &dyn Any).to_value()
}
