//! What each kind of command does.

use std::marker::PhantomData;

use crate::storage::{Entity, Realm, TableId};
use crate::world::bundle::{TypeVisitor, realm_of, visit_types};
use crate::world::component::Observed;
use crate::world::{Bundle, Component, Components, Edit, EntityError, World};

/// Whether a command can share a move with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// It spawns this entity, and later edits may join it.
    Spawn(Entity),
    /// It only adds or removes components of this entity.
    Edit(Entity),
    /// It may look at the world, so it must see all that came before it and nothing after.
    Barrier,
    /// A barrier that ends this entity.
    Despawn(Entity),
}

impl Merging {
    /// The entity whose move it can share, unless it is a barrier.
    #[inline]
    pub fn entity(self) -> Option<Entity> {
        if let Self::Spawn(entity) | Self::Edit(entity) = self { Some(entity) } else { None }
    }
}

pub trait Operation: Send + Sized + 'static {
    /// What its type allows. Observers come and go, so the queue asks about those when it applies the command.
    fn merging(&self) -> Merging;

    /// Whether a global observer hears of it. That makes it a barrier.
    fn is_observed(_components: &Components) -> bool {
        false
    }

    fn apply(self, world: &mut World) -> Result<(), EntityError>;

    /// Applies as many of the first of some edits as can move together, and returns how many that was.
    ///
    /// # Safety
    /// `take` must not unwind. It is called with the position of each that is applied, unless that needs no dropping.
    #[inline]
    unsafe fn apply_run(_world: &mut World, _entities: &[Entity], _take: impl FnMut(usize) -> Self) -> usize {
        0
    }

    /// Does the same as part of an edit. It is never called on a barrier.
    fn stage(self, world: &mut World, edit: &mut Edit);
}

pub struct Spawn<B>(pub Option<Entity>, pub B);

impl<B: Bundle> Operation for Spawn<B> {
    #[inline]
    fn merging(&self) -> Merging {
        self.0.filter(|_| !B::TRAITS.has_hooks).map_or(Merging::Barrier, Merging::Spawn)
    }

    fn is_observed(components: &Components) -> bool {
        bundle_is_observed::<B>(components)
    }

    #[inline]
    fn apply(self, world: &mut World) -> Result<(), EntityError> {
        match self.0 {
            Some(reserved) => world.check_room_for(reserved)?,
            None => world.check_limit(realm_of::<B>(), 1)?,
        }
        world.spawn_as(self.0, self.1).map(drop)
    }

    fn stage(self, world: &mut World, edit: &mut Edit) {
        edit.insert(world, self.1);
    }
}

pub struct Insert<B>(pub Entity, pub B);

impl<B: Bundle> Operation for Insert<B> {
    #[inline]
    fn merging(&self) -> Merging {
        edit_merging::<B>(self.0)
    }

    fn is_observed(components: &Components) -> bool {
        bundle_is_observed::<B>(components)
    }

    #[inline]
    fn apply(self, world: &mut World) -> Result<(), EntityError> {
        world.insert(self.0, self.1)
    }

    #[inline]
    unsafe fn apply_run(world: &mut World, entities: &[Entity], mut take: impl FnMut(usize) -> Self) -> usize {
        // SAFETY: `take` does not unwind, and so neither does this closure.
        unsafe { world.insert_run(entities, |position| take(position).1) }
    }

    fn stage(self, world: &mut World, edit: &mut Edit) {
        edit.insert(world, self.1);
    }
}

pub struct Remove<T>(pub Entity, pub PhantomData<T>);

impl<T: Component> Operation for Remove<T> {
    #[inline]
    fn merging(&self) -> Merging {
        edit_merging::<T>(self.0)
    }

    fn is_observed(components: &Components) -> bool {
        bundle_is_observed::<T>(components)
    }

    #[inline]
    fn apply(self, world: &mut World) -> Result<(), EntityError> {
        match world.remove::<T>(self.0) {
            Ok(_) | Err(EntityError::Missing(..)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    #[inline]
    unsafe fn apply_run(world: &mut World, entities: &[Entity], _: impl FnMut(usize) -> Self) -> usize {
        world.remove_run::<T>(entities)
    }

    fn stage(self, world: &mut World, edit: &mut Edit) {
        if let Some(component) = world.components.id::<T>() {
            edit.remove(world, component);
        }
    }
}

pub struct Despawn(pub Entity);

impl Operation for Despawn {
    #[inline]
    fn merging(&self) -> Merging {
        Merging::Despawn(self.0)
    }

    #[inline]
    fn apply(self, world: &mut World) -> Result<(), EntityError> {
        world.despawn(self.0)
    }

    fn stage(self, _: &mut World, _: &mut Edit) {
        unreachable!("a barrier joins no edit");
    }
}

pub struct Call<F>(pub F);

impl<F: FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static> Operation for Call<F> {
    #[inline]
    fn merging(&self) -> Merging {
        Merging::Barrier
    }

    #[inline]
    fn apply(self, world: &mut World) -> Result<(), EntityError> {
        self.0(world)
    }

    fn stage(self, _: &mut World, _: &mut Edit) {
        unreachable!("a barrier joins no edit");
    }
}

/// An edit that may be refused stands alone, so that it takes no other down with it.
#[inline]
fn edit_merging<B: Bundle>(entity: Entity) -> Merging {
    if B::TRAITS.has_hooks || realm_of::<B>() == Realm::Cosmetic { Merging::Barrier } else { Merging::Edit(entity) }
}

pub fn bundle_is_observed<B: Bundle>(components: &Components) -> bool {
    struct AnyObserved<'a>(&'a Components, bool);
    impl TypeVisitor for AnyObserved<'_> {
        fn visit<T: Component>(&mut self) {
            self.1 |= self.0.id::<T>().is_some_and(|id| self.0[id].hooks.observed == Observed::Everywhere);
        }
    }
    let mut any = AnyObserved(components, false);
    visit_types::<B>(&mut any);
    any.1
}

pub fn spawn_batch<B: Bundle>(world: &mut World, bundles: impl IntoIterator<Item = B>) {
    // A bundle that has no edge may be refused, for what it holds or for what that requires.
    let table =
        world.table_edges.insert::<B>(TableId::NONE, &mut world.components, &mut world.tables).map(|edge| edge.target);
    // Even for an empty batch, so that the order of the tables does not depend on whether there is a limit.
    table.into_iter().for_each(|table| _ = world.tables.receiving(table));
    if table.is_some() && world.entity_limit == usize::MAX {
        world.spawn_batch(bundles);
    } else {
        for bundle in bundles {
            let outcome = world.try_spawn(bundle).map(drop);
            world.deferred.skipped.record(outcome);
        }
    }
}

impl World {
    /// Checks that there is room for a reserved entity, and gives its id back if there is not.
    #[inline]
    pub(super) fn check_room_for(&mut self, reserved: Entity) -> Result<(), EntityError> {
        self.check_limit(reserved.realm(), 1).inspect_err(|_| self.release_id(reserved))
    }
}
