//! What a component is: the trait, what a world records of each type, and typed access to the column that holds one.
//!
//! A component's [`Layout`] says how its values are spread over lanes: whole, or split by field.

mod column;
mod component_type;
mod definition;
mod descriptor;
mod field;
mod hooks;
mod layout;
mod methods;
mod prefab;
mod refs;
mod registry;
mod snapshot_info;
mod split;
mod staged;
mod stamp;
mod tracking;

pub(crate) use column::{ColumnReader, ColumnWriter, ResolvedColumn, WriterBuffer, WriterChanges};
pub use component_type::ComponentType;
pub(super) use component_type::Origin;
use definition::Definition;
pub use descriptor::ComponentDescriptor;
pub use field::Field;
pub(crate) use hooks::Observed;
pub use hooks::{Hook, Hooks, IndexHooks};
pub(crate) use layout::Layout;
use layout::PerLane;
pub use layout::Whole;
pub(super) use methods::{ColumnMethods, CopyMethod};
pub use prefab::Prefab;
pub(crate) use refs::set_if_neq;
pub use refs::{Lanes, LanesMut, Mut, Ref};
pub(crate) use registry::Components;
pub use registry::Requirements;
pub use snapshot_info::{Lacking, Probe, SnapshotInfo};
pub use split::{FieldVisitor, Fields, Gathered, LaneCutter, LaneCutterMut, Split, read_field};
pub(super) use staged::StagedValues;
pub(crate) use tracking::Tracking;
pub use tracking::{Tracked, TrackingOff, TrackingOn};

use super::Shape;
use crate::storage::Entity;

/// Data that an entity can have. Derive it.
///
/// | Attribute | Effect |
/// |---|---|
/// | `#[component(soa)]` | Stores each [`Field`] in an array of its own, so that loops run on SIMD |
/// | `#[component(sparse)]` | Lets it come and go without moving its entity to another table |
/// | `#[component(track)]` | Allows the [`Added`](crate::Added) and [`Changed`](crate::Changed) filters |
/// | `#[component(on_add = f, on_remove = g)]` | Calls a function with a [`Hook`](crate::Hook) |
/// | `#[component(key)]` | Lets [`World::find`](crate::World::find) look entities up by this value |
/// | `#[component(key(ordered))]` | Makes it an [`OrderedKey`](crate::OrderedKey), which can also be searched by range |
/// | `#[component(relation)]`, `relation(cascade)`, `relation(acyclic)` | Makes it a [`Relation`](crate::Relation) |
/// | `#[component(shared)]` | The instances of a [`Prefab`] get no copy, and read the prefab's through [`Inherited`](crate::Inherited) |
/// | `#[component(clone)]` | Makes a generic type a component only where it is `Clone`, so that it can be cloned |
/// | `#[component(transient)]` | Leaves its values out of snapshots and checksums. An entity keeps its own through a restore, or else gets the `Default` |
/// | `#[require(A, B = value)]` | Adds `A::default()` and `value` with it, unless the entity has them |
/// | `#[entities]`, on a field | Points the ids in it at the copies when a tree is cloned: see [`MapEntities`](trait@crate::MapEntities) |
///
/// A type with no fields is a tag, and takes no memory.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(Component, Clone, Copy, Default)]
/// #[component(soa)]
/// struct Position { x: f32, y: f32 }
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// #[derive(Component)]
/// #[require(Position, Health = Health(100))]
/// struct Player;
///
/// let mut world = World::new();
/// let player = world.spawn(Player);
/// assert_eq!(world.get::<Health>(player).unwrap().0, 100);
/// assert_eq!(world.get::<Position>(player).unwrap().x, 0.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(Component)]` to `{Self}`"
)]
pub trait Component: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    type Layout: Layout<Self>;

    #[doc(hidden)]
    type Tracking: Tracking;

    #[doc(hidden)]
    const SPARSE: bool = false;

    #[doc(hidden)]
    const HOOKS: Hooks = Hooks::NONE;

    #[doc(hidden)]
    const SHARED: bool = false;

    #[doc(hidden)]
    fn require(_requirements: &mut Requirements<'_>) {}

    #[doc(hidden)]
    const SNAPSHOT_INFO: SnapshotInfo<Self>;

    #[doc(hidden)]
    const REFLECTED_SHAPE: &'static Shape = &Shape::opaque::<Self>();

    #[doc(hidden)]
    fn map_cloned_entities(_value: &mut Self, _map: &mut dyn FnMut(Entity) -> Entity) {}
}

/// Marks an entity that is only for show: a particle, a damage number, part of the HUD.
///
/// Such entities take ids from a range of their own and live in tables of their own, so spawning
/// them per frame cannot shift a simulation entity's id or row. The mark is given at spawn, and
/// can be neither added nor removed later.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Spark;
/// let mut world = World::new();
/// assert!(world.spawn((Cosmetic, Spark)).is_cosmetic());
/// ```
#[derive(stoa_derive::Component, stoa_derive::Reflect, Clone, Copy, Debug, Default)]
pub struct Cosmetic;

/// Hides an entity from every query that does not name this component.
///
/// The entity moves to a table that those queries skip, so their loops test nothing.
/// [`World::set_enabled`](crate::World::set_enabled) sets it on a whole subtree.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Enemy;
/// let mut world = World::new();
/// world.spawn((Enemy, Disabled));
/// assert_eq!(world.query::<&Enemy>().count(), 0);
/// assert_eq!(world.query::<(&Enemy, Has<Disabled>)>().count(), 1);
/// ```
#[derive(stoa_derive::Component, stoa_derive::Reflect, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Disabled;
