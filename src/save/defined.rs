//! Components that are defined at run time, in saved games and checkpoints.
//!
//! They need no registering: whatever a world has defined is added to its types. A value is a map from the name of each
//! field to a [`Value`], so a field that a file lacks gets its default.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::SavedTypes;
use super::contents::{LoadedColumn, ValueInput};
use super::types::{ComponentCodec, intern};
use crate::storage::Entity;
use crate::world::{ComponentType, Reflected, StagedEntity, Value, World};

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct SavedFields<'a>(BTreeMap<Cow<'a, str>, Value>);

impl<'a> SavedFields<'a> {
    pub fn of(component: Reflected<'a>) -> Self {
        Self(component.fields().map(|(name, field)| (name.into(), field.to_value())).collect())
    }
}

impl SavedFields<'static> {
    pub fn into_value(self) -> Value {
        Value::Struct(self.0.into_iter().collect())
    }
}

impl SavedTypes {
    /// Adds the components that a world has defined, if there are any.
    pub(super) fn add_defined(types: &mut Cow<'_, Self>, world: &World) {
        let defined = world.components().infos().iter().map(|info| info.ty).filter(|ty| ty.is_defined());
        for (name, ty) in BTreeMap::from_iter(defined.map(|ty| (intern(format!("stoa::Defined<{}>", ty.name())), ty))) {
            let codec = ComponentCodec {
                ty,
                with_value: |world, entity, ty, callback| {
                    world.reflect(entity, ty).into_iter().for_each(|value| callback(&SavedFields::of(value)));
                },
                new_column: |ty| Box::new(DefinedColumn { ty, rows: Vec::new() }),
                index: None,
            };
            types.to_mut().components.add_defined(name, codec);
            types.to_mut().checkpoint.add_defined(name, ty);
        }
    }
}

struct DefinedColumn {
    ty: ComponentType,
    /// Each has been checked.
    rows: Vec<SavedFields<'static>>,
}

impl LoadedColumn for DefinedColumn {
    fn read(&mut self, input: ValueInput<'_, '_>) -> Result<u32, String> {
        let fields: SavedFields<'static> = input.read()?;
        self.ty.check(&fields.clone().into_value()).map_err(|error| error.to_string())?;
        self.rows.push(fields);
        Ok(self.rows.len() as u32 - 1)
    }

    fn target(&self, _: u32) -> Option<(Entity, bool)> {
        None
    }

    fn get(&self, row: u32) -> &dyn erased_serde::Serialize {
        &self.rows[row as usize]
    }

    fn move_into(&mut self, row: u32, staged: &mut StagedEntity<'_>) {
        staged.add_value(self.ty, &std::mem::take(&mut self.rows[row as usize]).into_value());
    }
}
