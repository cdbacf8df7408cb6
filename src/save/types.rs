//! Which types are saved, and what files call them.

use std::any::{TypeId, type_name};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use stoa_derive::Resource;

use super::binary::CodecError;
use super::checkpoint::CheckpointTypes;
use super::contents::{LoadedColumn, LoadedResource, TypedColumn, ValueInput};
use super::edges::LoadedEdges;
use super::states::{LoadedState, SavedState};
use crate::app::{App, DespawnOnExit, States};
use crate::space::{GlobalTransform, Transform};
use crate::storage::{ComponentId, Entity, HashMap};
use crate::values::Random;
use crate::world::{
    ChildOf, Component, ComponentType, Disabled, IndexHooks, IsA, Name, Prefab, Resource, ResourceId, World,
};

/// The types that go into a [`SavedGame`](crate::SavedGame), each under a name that stays when the type is
/// renamed or moved. [`App::saved_types`] has it.
///
/// [`Name`], [`ChildOf`], [`Disabled`], [`Prefab`], [`IsA`], [`Transform`], [`GlobalTransform`] and [`Random`] are
/// there from the start. Names that begin with `stoa::` are reserved for such types.
///
/// ```
/// # use stoa::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Resource, Clone, Serialize, Deserialize)]
/// struct Score(u32);
///
/// let mut app = App::new();
/// app.insert_resource(Score(12)).saved_types().resource::<Score>("Score");
/// let game = SavedGame::text(app.world())?;
///
/// app.insert_resource(Score(0)).load(&game)?;
/// assert_eq!(app.world().resource::<Score>().0, 12);
/// # Ok::<(), stoa::FileError>(())
/// ```
#[derive(Resource, Clone)]
#[resource(transient)]
pub struct SavedTypes {
    pub(super) components: Registry<ComponentCodec>,
    pub(super) resources: Registry<SingletonType<dyn LoadedResource>>,
    pub(super) states: Registry<SingletonType<dyn LoadedState>>,
    pub(super) edges: Registry<SingletonType<dyn LoadedEdges>>,
    pub(super) checkpoint: CheckpointTypes,
    skipped: Vec<(TypeId, FindComponent)>,
}

opaque_debug!(SavedTypes);

impl SavedTypes {
    /// Saves this component.
    ///
    /// # Panics
    /// If the name is reserved or another component has it, or this one has another name.
    #[track_caller]
    pub fn component<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.add_component::<T>(unreserved(name))
    }

    #[track_caller]
    pub(crate) fn add_component<T: Component + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        let methods = ComponentCodec {
            ty: ComponentType::of::<T>(),
            with_value: |world, entity, _, callback| world.get::<T>(entity).iter().for_each(|value| callback(&**value)),
            new_column: |_| Box::new(TypedColumn::<T>::default()),
            index: T::HOOKS.index,
        };
        self.components.add::<T>(name, methods);
        self.checkpoint.add_component::<T>(name);
        self
    }

    /// Leaves this component out, as a transient one is. Its entities are saved without it.
    pub fn skip<T: Component>(&mut self) -> &mut Self {
        self.skipped.push((TypeId::of::<T>(), |world| world.components().id::<T>()));
        self
    }

    /// Saves this resource, or that there is none, and its [scope](World::insert_scoped_resource) if that is a saved
    /// state.
    ///
    /// # Panics
    /// If the name is reserved or another resource has it, or this one has another name.
    #[track_caller]
    pub fn resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.add_resource::<R>(unreserved(name))
    }

    #[track_caller]
    fn add_resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        let methods = SingletonType::<dyn LoadedResource> {
            get: |world| Some(Box::new(world.get_resource::<R>()?)),
            read: |input| Ok(Box::new(input.read::<R>()?)),
            // No app can run without `Random`.
            removable: (TypeId::of::<R>() != TypeId::of::<Random>()).then_some(World::register_resource::<R>),
        };
        self.resources.add::<R>(name, methods);
        self.checkpoint.add_resource::<R>(name);
        self
    }

    /// Saves this type's [`State`](crate::State), [`NextState`](crate::NextState) and [`DespawnOnExit`].
    ///
    /// # Panics
    /// If the name is reserved or another state has it, or this one has another name.
    #[track_caller]
    pub fn state<S: States + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        let methods = SingletonType::<dyn LoadedState> {
            get: |world| Some(Box::new(SavedState::<S>::of(world)?)),
            read: |input| Ok(Box::new(input.read::<SavedState<S>>()?)),
            removable: None,
        };
        self.states.add::<S>(unreserved(name), methods);
        self.checkpoint.add_state::<S>(name);
        self.add_component::<DespawnOnExit<S>>(intern(format!("stoa::DespawnOnExit<{name}>")))
    }

    pub(super) fn skipped_in(&self, world: &World) -> Vec<ComponentId> {
        self.skipped.iter().filter_map(|(_, find)| find(world)).collect()
    }

    pub(super) fn skips(&self, kind: &Registration<ComponentCodec>) -> bool {
        self.skipped.iter().any(|(type_id, _)| *type_id == kind.type_id)
    }

    pub(super) fn of(world: &World) -> Cow<'_, Self> {
        let mut types = world.get_resource().map_or_else(|| Cow::Owned(Self::default()), Cow::Borrowed);
        Self::add_defined(&mut types, world);
        types
    }
}

impl Default for SavedTypes {
    fn default() -> Self {
        let (components, resources, states) =
            (Registry::new("component"), Registry::new("resource"), Registry::new("state"));
        let (edges, checkpoint) = (Registry::new("edge"), CheckpointTypes::default());
        let mut types = Self { components, resources, states, edges, checkpoint, skipped: Vec::new() };
        types.add_component::<Name>("stoa::Name").add_component::<ChildOf>("stoa::ChildOf");
        types.add_component::<Disabled>("stoa::Disabled").add_resource::<Random>("stoa::Random");
        types.add_component::<Prefab>("stoa::Prefab").add_component::<IsA>("stoa::IsA");
        types.add_component::<Transform>("stoa::Transform").add_component::<GlobalTransform>("stoa::GlobalTransform");
        types
    }
}

impl World {
    /// The types that are saved, to add to.
    pub fn saved_types(&mut self) -> &mut SavedTypes {
        self.init_resource()
    }
}

impl App {
    /// The types that are saved, to add to.
    pub fn saved_types(&mut self) -> &mut SavedTypes {
        self.world_mut().saved_types()
    }
}

type FindComponent = fn(&World) -> Option<ComponentId>;
type ValueCallback<'a> = &'a mut dyn FnMut(&dyn erased_serde::Serialize);

#[derive(Clone)]
pub struct ComponentCodec {
    pub ty: ComponentType,
    /// By callback, because a split component is gathered into a local.
    pub with_value: fn(&World, Entity, ComponentType, ValueCallback<'_>),
    pub new_column: fn(ComponentType) -> Box<dyn LoadedColumn>,
    pub index: Option<IndexHooks>,
}

/// A resource, a state or all edges of one type, which loads as an `L`.
pub struct SingletonType<L: ?Sized> {
    pub get: fn(&World) -> Option<Box<dyn erased_serde::Serialize + '_>>,
    pub read: fn(ValueInput<'_, '_>) -> Result<Box<L>, String>,
    /// Gives its id, if it is a resource that a save may remove or scope.
    pub removable: Option<fn(&mut World) -> ResourceId>,
}

impl<L: ?Sized> Clone for SingletonType<L> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

/// Types of one kind, in the order that they were added.
#[derive(Clone)]
pub struct Registry<M> {
    kind: &'static str,
    pub entries: Vec<Registration<M>>,
    positions: HashMap<&'static str, usize>,
}

#[derive(Clone)]
pub struct Registration<M> {
    pub name: &'static str,
    pub methods: M,
    pub type_id: TypeId,
    type_name: &'static str,
}

impl<M> Registry<M> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, entries: Vec::new(), positions: HashMap::default() }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The position of a name that a file uses.
    pub fn look_up<E: serde::de::Error>(&self, name: &str) -> Result<usize, E> {
        let unknown = || E::custom(format_args!("unknown {} `{name}`: no saved type has that name", self.kind));
        self.position(name).ok_or_else(unknown)
    }

    /// The entry for a name that a file uses.
    pub fn get(&self, name: &str) -> Result<&Registration<M>, CodecError> {
        self.look_up(name).map(|position| &self.entries[position])
    }

    pub fn of_type(&self, type_id: TypeId) -> Option<&Registration<M>> {
        self.entries.iter().find(|entry| entry.type_id == type_id)
    }

    /// Adds a component that has no Rust type, under a name that nothing else can have.
    pub fn add_defined(&mut self, name: &'static str, methods: M) {
        self.positions.insert(name, self.entries.len());
        self.entries.push(Registration { name, methods, type_id: TypeId::of::<ComponentType>(), type_name: name });
    }

    #[track_caller]
    pub fn add<T: 'static>(&mut self, name: &'static str, methods: M) {
        let (type_id, type_name) = (TypeId::of::<T>(), type_name::<T>());
        if let Some(old) = self.entries.iter().find(|old| old.name == name || old.type_id == type_id) {
            assert!(
                (old.name, old.type_id) == (name, type_id),
                "`{type_name}` cannot be saved as `{name}`, because `{}` is saved as `{}`: each {} needs one name of its own",
                old.type_name,
                old.name,
                self.kind,
            );
            return;
        }
        self.positions.insert(name, self.entries.len());
        self.entries.push(Registration { name, methods, type_id, type_name });
    }
}

#[track_caller]
pub fn unreserved(name: &str) -> &str {
    assert!(!name.starts_with("stoa::"), "the name `{name}` is reserved for Stoa's own types: choose another");
    name
}

/// Serde wants the name of a field to last for ever. Each is leaked once, however many apps there are.
pub fn intern(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}
