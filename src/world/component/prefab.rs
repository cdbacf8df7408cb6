use crate::world::World;

/// Marks a template for [`World::instantiate`], and hides it from every query that does not name this component.
///
/// Its descendants get the mark too, whenever they are attached, so no part of a prefab is simulated or drawn.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Prefab;
/// # #[derive(Component)] struct Gun;
/// let mut world = World::new();
/// let tank = world.spawn(Prefab);
/// world.spawn((Gun, ChildOf(tank)));
/// assert_eq!(world.query::<&Gun>().count(), 0);
/// assert_eq!(world.query_filtered::<&Gun, With<Prefab>>().count(), 1);
/// ```
#[derive(stoa_derive::Component, Clone, Copy, Debug, Default)]
#[component(on_add = World::mark_children_as_prefabs)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Prefab;
