//! Functions that run when a component comes or goes.
//!
//! A hook cannot add, move or remove a row. It queues commands for that, which run once the
//! operation that fired it is complete, so no operation ever sees a stale row.

use super::index::IndexHooks;
use super::{Commands, Component, Event, Mut, Resource, World};
use crate::storage::Entity;

/// What a component's `on_add` or `on_remove` function is given.
///
/// `on_add` runs just after a value has arrived, and `on_remove` just before it goes, by removal or
/// by despawn. Inserting over a value runs both. Commands queued here are applied as soon as the
/// operation that fired the hook is complete. No hook runs when the world is dropped.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Hook;
/// # #[derive(Component)] struct Explosion { power: u32 }
/// #[derive(Component)]
/// #[component(on_remove = explode)]
/// struct Mine { power: u32 }
///
/// fn explode(mut hook: Hook) {
///     let power = hook.world().get::<Mine>(hook.entity()).unwrap().power;
///     hook.commands().spawn(Explosion { power });
/// }
///
/// let mut world = World::new();
/// let mine = world.spawn(Mine { power: 3 });
/// world.despawn(mine)?;
/// assert_eq!(world.query::<&Explosion>().single()?.power, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Hook<'w> {
    world: &'w mut World,
    entity: Entity,
}

opaque_debug!(Hook<'_>);

impl<'w> Hook<'w> {
    pub(in crate::world) fn new(world: &'w mut World, entity: Entity) -> Self {
        Self { world, entity }
    }

    /// The entity that gained the component, or is about to lose it.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The world, for reading.
    pub fn world(&self) -> &World {
        self.world
    }

    /// See [`World::get_mut`].
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        self.world.get_mut(entity)
    }

    /// See [`World::resource_mut`].
    ///
    /// # Panics
    /// If the resource is absent.
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        self.world.resource_mut()
    }

    /// See [`World::send_event`].
    pub fn send_event<E: Event>(&mut self, event: E) {
        self.world.send_event(event);
    }

    /// Commands that are applied right after the current operation.
    pub fn commands(&mut self) -> Commands<'_> {
        self.world.reaction_commands()
    }
}

/// The hooks of one component type.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Hooks {
    pub on_add: Option<fn(Hook<'_>)>,
    pub on_remove: Option<fn(Hook<'_>)>,
    pub index: Option<IndexHooks>,
}

#[doc(hidden)]
impl Hooks {
    pub const NONE: Self = Self { on_add: None, on_remove: None, index: None };

    pub(crate) const fn any(self) -> bool {
        self.on_add.is_some() || self.on_remove.is_some() || self.index.is_some()
    }
}
