//! Events that are aimed at an entity.

use super::Event;
use crate::storage::Entity;
use crate::world::World;

/// An [`Event`] that is aimed at an entity, whose [own observers](World::observe) hear of it beside the global ones.
/// Derive it in place of `Event`.
///
/// The target is the field marked `#[event_target]`, or else the one named `entity`, or else the only one.
///
/// | Attribute | Effect |
/// |---|---|
/// | `#[entity_event(propagate)]` | An observer can [pass it on](crate::On::propagate) to the target's parent |
/// | `#[entity_event(propagate = R)]` | The same along another [`Relation`](crate::Relation) |
/// | `#[entity_event(auto_propagate)]` | It is passed on unless an observer stops it |
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// #[derive(EntityEvent)]
/// struct Hit { entity: Entity, damage: u32 }
///
/// let mut world = World::new();
/// world.add_observer(|hit: On<Hit>, mut healths: Query<&mut Health>| {
///     healths.get_mut(hit.entity).unwrap().0 -= hit.damage;
/// });
/// let troll = world.spawn(Health(30));
/// world.trigger(Hit { entity: troll, damage: 12 });
/// assert_eq!(world.get::<Health>(troll).unwrap().0, 18);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not aimed at an entity",
    note = "put `#[derive(EntityEvent)]` on `{Self}`, in place of `#[derive(Event)]`"
)]
pub trait EntityEvent: Event {
    /// The entity that it is aimed at. While it propagates, that is the one which it has reached.
    fn event_target(&self) -> Entity;
}

/// Where an event's target is, and where the event goes from there.
#[doc(hidden)]
pub struct EventTargeting<E> {
    pub target: fn(&mut E) -> &mut Entity,
    pub next: Option<fn(&World, Entity) -> Option<Entity>>,
    pub is_acyclic: bool,
    pub auto_propagates: bool,
}
