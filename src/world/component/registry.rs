use std::any::{TypeId, type_name};
use std::ops::Index;

use super::{
    ColumnMethods, Component, ComponentType, Cosmetic, Definition, Disabled, Hooks, Layout, Origin, Prefab,
    StagedValues, Tracking,
};
use crate::storage::{ColumnType, ComponentId, Entity, LocalMap, TypeTable, drop_slice};
use crate::world::{ReflectError, World};

/// The component types that a world has met.
pub struct Components {
    infos: Vec<ComponentInfo>,
    ids: TypeTable<ComponentId>,
    /// By the address of each definition.
    defined: LocalMap<usize, ComponentId>,
}

pub struct ComponentInfo {
    pub ty: ComponentType,
    pub column: ColumnType,
    pub hooks: Hooks,
    /// Whether instances leave it with their prefab.
    pub shared: bool,
    pub(in crate::world) required: Vec<Requirement>,
    /// Stages a clone of an entity's component, if the type is `Clone`.
    pub(in crate::world) stage_clone: Option<StageClone>,
    pub methods: ColumnMethods,
}

pub struct Requirement {
    pub component: ComponentId,
    pub stage_default: Box<StageDefault>,
}

/// The function maps the entities of the fields that opt in.
type StageClone = fn(&World, Entity, ComponentType, &mut dyn FnMut(Entity) -> Entity, &mut StagedValues);

type StageDefault = dyn Fn(&Components, &mut StagedValues) + Send + Sync;

impl Components {
    pub const COSMETIC: ComponentId = ComponentId::COSMETIC;
    pub const DISABLED: ComponentId = ComponentId(1);
    pub const PREFAB: ComponentId = ComponentId(2);

    pub fn new() -> Self {
        let mut components = Self { infos: Vec::new(), ids: TypeTable::default(), defined: LocalMap::default() };
        assert_eq!(
            [components.register::<Cosmetic>(), components.register::<Disabled>(), components.register::<Prefab>()],
            [Self::COSMETIC, Self::DISABLED, Self::PREFAB]
        );
        components
    }

    #[inline]
    pub fn id<T: Component>(&self) -> Option<ComponentId> {
        self.ids.get(TypeId::of::<T>()).copied()
    }

    #[cfg(feature = "kernels")]
    pub fn id_of(&self, type_id: TypeId) -> Option<ComponentId> {
        self.ids.get(type_id).copied()
    }

    #[inline]
    pub fn register<T: Component>(&mut self) -> ComponentId {
        self.id::<T>().unwrap_or_else(|| self.add::<T>())
    }

    #[inline]
    pub fn find(&self, ty: ComponentType) -> Option<ComponentId> {
        match ty.0 {
            Origin::Rust(rust) => self.ids.get(rust.type_id).copied(),
            Origin::Defined(definition) => self.defined.get(&std::ptr::from_ref(definition).addr()).copied(),
        }
    }

    pub(in crate::world) fn register_type(&mut self, ty: ComponentType) -> Result<ComponentId, ReflectError> {
        match ty.0 {
            Origin::Rust(rust) => Ok((rust.register)(self)),
            Origin::Defined(definition) => self.find(ty).map_or_else(|| self.add_defined(definition), Ok),
        }
    }

    /// Marks a component as watched, and returns whether it was not.
    pub(in crate::world) fn watch(&mut self, id: ComponentId) -> bool {
        !std::mem::replace(&mut self.infos[id.0 as usize].column.watched, true)
    }

    pub(in crate::world) fn observed_mut(&mut self, id: ComponentId) -> &mut super::Observed {
        &mut self.infos[id.0 as usize].hooks.observed
    }

    /// The requirement that gives `wanted` its default on behalf of `component`: its own if it has one, or else the
    /// first that a depth-first search finds. Components in `searched` are passed over, and others are added to it.
    pub(in crate::world) fn find_requirement(
        &self,
        component: ComponentId,
        wanted: ComponentId,
        searched: &mut Vec<ComponentId>,
    ) -> Option<&Requirement> {
        if searched.contains(&component) {
            return None;
        }
        searched.push(component);
        let all = &self[component].required;
        (all.iter().find(|required| required.component == wanted))
            .or_else(|| all.iter().find_map(|required| self.find_requirement(required.component, wanted, searched)))
    }

    /// Adds to `set` whatever its components require, at any depth.
    #[cfg(feature = "serde")]
    pub fn add_required(&self, set: &mut Vec<ComponentId>) {
        let mut next = 0;
        while let Some(&component) = set.get(next) {
            for required in &self[component].required {
                if !set.contains(&required.component) {
                    set.push(required.component);
                }
            }
            next += 1;
        }
    }

    /// The hooks of each component, by id.
    #[cfg(feature = "serde")]
    pub(in crate::world) fn hooks_mut(&mut self) -> impl Iterator<Item = &mut Hooks> {
        self.infos.iter_mut().map(|info| &mut info.hooks)
    }

    /// By id.
    pub fn infos(&self) -> &[ComponentInfo] {
        &self.infos
    }

    fn add_defined(&mut self, definition: &'static Definition) -> Result<ComponentId, ReflectError> {
        let (id, column) = (ComponentId(self.infos.len() as u32), definition.column);
        if self.infos.iter().any(|info| info.column.name == column.name) {
            let reason = "the world has another of that name, with other fields, defaults or options";
            return Err(ReflectError::Definition(column.name.into(), reason.into()));
        }
        self.infos.push(ComponentInfo {
            ty: definition.ty(),
            column,
            hooks: Hooks::NONE,
            shared: false,
            required: Vec::new(),
            stage_clone: Some(|world, original, ty, map, values| {
                if let (Origin::Defined(definition), Ok(value)) = (ty.0, world.reflect(original, ty)) {
                    definition.stage_clone(value, map, &world.components, values);
                }
            }),
            methods: ColumnMethods::of_defined(definition),
        });
        self.defined.insert(std::ptr::from_ref(definition).addr(), id);
        Ok(id)
    }

    #[cold]
    fn add<T: Component>(&mut self) -> ComponentId {
        fn stage_clone<T: Component>(
            world: &World,
            original: Entity,
            _: ComponentType,
            map: &mut dyn FnMut(Entity) -> Entity,
            values: &mut StagedValues,
        ) {
            if let Some((cloner, value)) = T::SNAPSHOT_INFO.cloner.zip(world.get::<T>(original)) {
                let mut copy = (cloner.clone)(&value);
                T::map_cloned_entities(&mut copy, map);
                values.stage(&world.components, copy);
            }
        }

        let id = ComponentId(self.infos.len() as u32);
        self.infos.push(ComponentInfo {
            ty: ComponentType::of::<T>(),
            column: ColumnType {
                name: type_name::<T>(),
                fields: T::Layout::FIELDS,
                drop: std::mem::needs_drop::<T>().then_some(drop_slice::<T>),
                tracked: T::Tracking::ON,
                sparse: T::SPARSE,
                watched: T::HOOKS.any(),
            },
            hooks: T::HOOKS,
            shared: T::SHARED,
            required: Vec::new(),
            stage_clone: T::SNAPSHOT_INFO.cloner.map(|_| stage_clone::<T> as _),
            methods: ColumnMethods::of::<T>(),
        });
        // Known before its requirements are, so that two components may require each other.
        self.ids.get_or_insert_with(TypeId::of::<T>(), || id);
        T::require(&mut Requirements { components: self, of: id });
        id
    }
}

impl Index<ComponentId> for Components {
    type Output = ComponentInfo;

    #[inline]
    fn index(&self, id: ComponentId) -> &ComponentInfo {
        &self.infos[id.0 as usize]
    }
}

/// Collects what `#[require(..)]` lists.
pub struct Requirements<'a> {
    components: &'a mut Components,
    of: ComponentId,
}

#[doc(hidden)]
impl Requirements<'_> {
    pub fn add<T: Component>(&mut self, default: fn() -> T) {
        let component = self.components.register::<T>();
        let stage_default =
            Box::new(move |components: &Components, values: &mut StagedValues| values.stage(components, default()));
        self.components.infos[self.of.0 as usize].required.push(Requirement { component, stage_default });
    }
}
