//! Finding, defining, reading and writing components by reflection.

use smallvec::SmallVec;

use super::by_name;
use crate::storage::{Entity, cold_sort_by_key};
use crate::world::component::Origin;
use crate::world::{Component, ComponentDescriptor, ComponentType, EntityError, ReflectError, Reflected, Value, World};

impl World {
    /// Every type of component that this world has met, sorted by name.
    ///
    /// It meets one when that is first spawned, queried, [registered](Self::register_type) or defined. A restore takes
    /// none of that back, so a simulation should register the types that it looks up.
    pub fn component_types(&self) -> impl Iterator<Item = ComponentType> + use<> {
        let mut types = Vec::from_iter(self.components.infos().iter().map(|info| info.ty));
        cold_sort_by_key(&mut types, |ty| ty.name());
        types.into_iter()
    }

    /// The one of [`component_types`](Self::component_types) with this name. Module paths may be left out.
    ///
    /// # Errors
    /// If there is none, or several.
    pub fn component_type(&self, name: &str) -> Result<ComponentType, ReflectError> {
        by_name(name, self.components.infos().iter().map(|info| (info.column.name, info.ty)))
    }

    /// Makes a Rust component known by [name](Self::component_type) before any entity has it.
    pub fn register_type<T: Component>(&mut self) -> ComponentType {
        self.components.register::<T>();
        ComponentType::of::<T>()
    }

    /// Adds a type of component. It is in snapshots, the checksum, saved games and checkpoints, with nothing to register.
    ///
    /// A definition is code, as a Rust type is: a restore leaves it, and it must be made before a file that uses it is
    /// loaded. Making the same one again gives the same type. Each distinct one takes a little memory for good.
    ///
    /// # Errors
    /// If the world has another of that name, a name is not allowed, or a field's type cannot be written.
    pub fn define_component(&mut self, descriptor: ComponentDescriptor) -> Result<ComponentType, ReflectError> {
        let ty = descriptor.intern()?.ty();
        self.components.register_type(ty).map(|_| ty)
    }

    /// Each component of an entity, sorted by name.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component)]
    /// struct Health(u32);
    ///
    /// let mut world = World::new();
    /// let troll = world.spawn(Health(30));
    /// let printed: Vec<_> = world.inspect_entity(troll)?.map(|(_, value)| format!("{value:?}")).collect();
    /// assert_eq!(printed, ["Health(30)"]);
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// If it is not alive.
    pub fn inspect_entity(
        &self,
        entity: Entity,
    ) -> Result<impl Iterator<Item = (ComponentType, Reflected<'_>)>, EntityError> {
        let location = self.locate(entity)?;
        let columns = self.tables[location.table].columns_at(location.row());
        let mut components: SmallVec<[_; 32]> = columns.map(|column| (column.kind.name, column.component)).collect();
        components.sort_unstable();
        let types = components.into_iter().map(|(_, component)| self.components[component].ty);
        Ok(types.filter_map(move |ty| Some((ty, self.reflect(entity, ty).ok()?))))
    }

    /// One component of an entity, for reading field by field.
    ///
    /// # Errors
    /// If the entity is not alive, or lacks the component.
    pub fn reflect(&self, entity: Entity, ty: ComponentType) -> Result<Reflected<'_>, EntityError> {
        let location = self.locate(entity)?;
        let found = self.components.find(ty).and_then(|id| self.tables[location.table].find_at(id, location.row()));
        let (holder, column) = found.ok_or_else(|| EntityError::Missing(entity, ty.name()))?;
        // SAFETY: the column is the holder's, is of `ty` and has a value in this row. Columns are written only through
        // `&mut World`.
        let view = unsafe { ty.view(holder, column, location.row()) };
        let is_transient = self.components[holder.column(column).component].methods.is_transient();
        Ok(view.simulated_if(!is_transient && !entity.is_cosmetic()))
    }

    /// Replaces the part of a component at a [path](Reflected::get), or with an empty path all of it.
    ///
    /// It counts as a change, as through [`get_mut`](Self::get_mut). A key or a relation is [inserted](Self::insert)
    /// again instead, so that its index follows.
    ///
    /// # Errors
    /// If the entity lacks the component, the path leads nowhere or through what has not opted in with
    /// [`Reflect`](trait@crate::Reflect), the value does not fit, or a relation is refused. Nothing has then changed.
    pub fn set_field(
        &mut self,
        entity: Entity,
        ty: ComponentType,
        path: &str,
        value: impl Into<Value>,
    ) -> Result<(), ReflectError> {
        self.write_component(entity, ty, path, &value.into())
    }

    fn write_component(
        &mut self,
        entity: Entity,
        ty: ComponentType,
        path: &str,
        value: &Value,
    ) -> Result<(), ReflectError> {
        let plan = self.reflect(entity, ty)?.plan_write(path, value)?;
        match ty.0 {
            Origin::Rust(rust) => {
                let writers = rust.writers.as_ref().ok_or(ReflectError::NotReflect(ty.name()))?;
                (writers.write)(self, entity, &plan)?;
            }
            Origin::Defined(_) if plan.is_whole() => self.insert_value(entity, ty, value)?,
            Origin::Defined(definition) => {
                let location = self.locate(entity)?;
                let table = &mut self.tables[location.table];
                let found = self.components.find(ty).and_then(|id| table.find_at(id, location.row()));
                let (_, column) = found.expect("it has just been read");
                // SAFETY: the column is the holder's and has a value in this row. No tick is later than the world's.
                unsafe { definition.write(plan, table.holder_mut(column), column, location.row(), self.now) };
            }
        }
        Ok(())
    }
}
