//! Functions that run when a component comes or goes.
//!
//! A hook cannot add, move or remove a row. It queues commands for that, which run once the
//! operation that fired it is complete, so no operation ever sees a stale row.

use super::{Component, Mut, StagedValues};
use crate::storage::Entity;
use crate::world::{EntityError, World};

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
    /// Whatever is done with this must add, move and remove no rows.
    pub(in crate::world) world: &'w mut World,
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
}

/// The hooks of one component type.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Hooks {
    pub on_add: Option<fn(Hook<'_>)>,
    pub on_remove: Option<fn(Hook<'_>)>,
    pub index: Option<IndexHooks>,
    /// Changes at run time, in a world's copy.
    pub observed: Observed,
}

/// Where observers hear of a component being added, replaced or removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Observed {
    Nowhere,
    OnSomeEntities,
    Everywhere,
}

#[doc(hidden)]
impl Hooks {
    pub const NONE: Self = Self { on_add: None, on_remove: None, index: None, observed: Observed::Nowhere };

    pub(crate) const fn any(self) -> bool {
        self.any_for_all() || matches!(self.observed, Observed::OnSomeEntities)
    }

    pub(crate) const fn any_beyond_a_key(self) -> bool {
        match self.index {
            Some(IndexHooks { is_key: true, .. }) => Self { index: None, ..self }.any(),
            _ => self.any(),
        }
    }

    /// [`any`](Self::any), without the observers of single entities. Those may be cosmetic, and so must not decide anything that
    /// shows in the order of tables or rows.
    pub(crate) const fn any_for_all(self) -> bool {
        let is_observed = matches!(self.observed, Observed::Everywhere);
        self.on_add.is_some() || self.on_remove.is_some() || self.index.is_some() || is_observed
    }
}

/// Keeps one index up to date. Its functions add, move and remove no rows.
#[derive(Clone, Copy)]
pub struct IndexHooks {
    /// A key refuses nothing and bears on no other entity, unlike a relation.
    pub(in crate::world) is_key: bool,
    /// May refuse the value that is staged for an entity.
    pub(in crate::world) validate: fn(&World, Entity, &StagedValues) -> Result<(), EntityError>,
    pub(in crate::world) link: fn(&mut World, Entity),
    pub(in crate::world) unlink: fn(&mut World, Entity),
    /// Points a staged clone at the copy of its target, if the function gives one.
    pub(in crate::world) retarget: fn(&World, &mut StagedValues, &dyn Fn(Entity) -> Option<Entity>),
    /// The member of an entity's group that came next after it.
    #[cfg(feature = "serde")]
    pub(in crate::world) next_after: fn(&World, Entity) -> Option<Entity>,
    /// If the value is a relation, its target and whether it cascades.
    #[cfg(feature = "serde")]
    pub(crate) target: fn(&dyn std::any::Any) -> Option<(Entity, bool)>,
}

#[cfg(feature = "serde")]
impl IndexHooks {
    pub(crate) fn later_members(self, world: &World, member: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(member), move |&member| (self.next_after)(world, member)).skip(1)
    }

    /// The groups that all these members of the simulation form, each in its order.
    pub(crate) fn groups(
        self,
        world: &World,
        members: impl Iterator<Item = Entity> + Clone,
    ) -> impl Iterator<Item = impl Iterator<Item = Entity>> {
        let later = move |member| self.later_members(world, member).filter(|member| !member.is_cosmetic());
        let followers: crate::storage::HashMap<_, _> =
            members.clone().filter_map(|member| Some((later(member).next()?, ()))).collect();
        let firsts = members.filter(move |member| !followers.contains_key(member));
        firsts.map(move |first| [first].into_iter().chain(later(first)))
    }

    /// Sends an entity to the back of its group, if it is in one.
    pub(crate) fn move_last(self, world: &mut World, member: Entity) {
        (self.link)(world, member);
    }
}
