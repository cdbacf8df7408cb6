//! Commands: changes to the world that are queued now and applied at the next flush.
//!
//! A [`CommandQueue`] holds [operations] of any type. Before it applies them, the [linker] chains those that can share
//! one move.

mod built;
mod flush;
mod linker;
mod operations;
mod queue;
mod shared;

pub(crate) use flush::Deferred;
pub use flush::SkippedCommands;
pub(crate) use queue::CommandQueue;

use operations::{Call, Despawn, Insert, Remove, Spawn};

use super::bundle::{assert_no_repeats, realm_of};
use super::{Bundle, Component, EntityError, Hook, Resource, World};
use crate::storage::{Entities, Entity, LeaseId, Realm};
use crate::tasks::{ForkMut, Forks};

/// Queues changes that would move the rows which other systems are using.
///
/// They are applied in system order at the next flush: at the end of the stage, or before a system
/// that is explicitly ordered after this one. Systems with `Commands` can run at the same time.
/// A command that cannot be carried out, say because its entity has died, is
/// [skipped and counted](World::skipped_commands).
///
/// An entity's spawn, inserts and removes are gathered into one move. Only a command that may look
/// at the world in between keeps them apart: any other kind, or one on a component with hooks or observers.
/// Those that come only by way of a requirement keep apart the commands of that entity alone.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Ghost;
/// fn bury(mut commands: Commands, creatures: Query<(Entity, &Health)>) {
///     for (creature, health) in &creatures {
///         if health.0 == 0 {
///             commands.despawn(creature);
///             commands.spawn(Ghost);
///         }
///     }
/// }
/// # App::new().add_systems(FixedUpdate, bury).tick();
/// ```
pub struct Commands<'w> {
    queue: &'w mut CommandQueue,
    ids: IdSource<'w>,
}

opaque_debug!(Commands<'_>);

enum IdSource<'w> {
    Leased(&'w Entities, LeaseId),
    Direct(&'w mut Entities),
}

impl<'w> Commands<'w> {
    /// # Safety
    /// The lease must have been granted, be used by nothing else during `'w`, and be settled before `entities` changes.
    pub(super) unsafe fn leased(queue: &'w mut CommandQueue, entities: &'w Entities, lease: LeaseId) -> Self {
        Self { queue, ids: IdSource::Leased(entities, lease) }
    }

    /// Queues a spawn. The id is good for other commands at once, and alive after the flush.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        assert_no_repeats::<B>();
        let entity = self.reserve_id(realm_of::<B>());
        self.queue.push(Spawn(Some(entity), bundle));
        entity
    }

    /// Queues a spawn for each bundle. The iterator runs at the flush.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B> + Send + 'static) {
        assert_no_repeats::<B>();
        self.queue(move |world| operations::spawn_batch(world, bundles));
    }

    /// Queues [`World::clone_tree`], and returns the id that the copy of `root` will have.
    pub fn clone_tree(&mut self, root: Entity) -> Entity {
        let copy = self.reserve_id(root.realm());
        self.queue.attempt(move |world| world.clone_as(Some(copy), root, true).map(drop));
        copy
    }

    /// Queues [`World::set_enabled`].
    pub fn set_enabled(&mut self, root: Entity, enabled: bool) {
        self.queue.attempt(move |world| world.set_enabled(root, enabled));
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        self.queue(|world| world.insert_resource(resource));
    }

    /// Queues [`World::remove_resource`].
    pub fn remove_resource<R: Resource>(&mut self) {
        self.queue(|world| drop(world.remove_resource::<R>()));
    }

    /// A queue for each task of a parallel loop.
    pub(crate) fn fork(&mut self, tasks: usize) -> Forks<CommandQueue> {
        std::mem::take(&mut self.queue.forks).grown_to(tasks)
    }

    /// Takes over the commands of the tasks, in order.
    pub(crate) fn merge(&mut self, mut forks: Forks<CommandQueue>) {
        forks.iter_mut().for_each(|fork| self.queue.append(fork));
        self.queue.forks = forks;
    }

    #[inline]
    pub(in crate::world) fn reserve_id(&mut self, realm: Realm) -> Entity {
        match &mut self.ids {
            // SAFETY: `leased` requires a granted lease that nothing else uses, and that will be settled.
            IdSource::Leased(entities, lease) => unsafe { entities.take_leased(*lease, realm) },
            IdSource::Direct(entities) => entities.reserve_id(realm),
        }
    }
}

impl Hook<'_> {
    /// Commands that are applied right after the current operation.
    pub fn commands(&mut self) -> Commands<'_> {
        self.world.reaction_commands()
    }
}

/// What [`Commands`] becomes inside [`Query::par_for_each_with`](crate::Query::par_for_each_with), and in a
/// [row system](crate::RowParam).
///
/// The commands of all blocks are merged in row order, whichever threads ran them.
pub struct BlockCommands<'w> {
    pub(crate) queue: ForkMut<'w, CommandQueue>,
}

opaque_debug!(BlockCommands<'_>);

impl BlockCommands<'_> {
    /// Queues a spawn. It returns no id, because that would depend on which thread came first.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) {
        assert_no_repeats::<B>();
        self.queue.push(Spawn(None, bundle));
    }
}

/// The commands that need no new id.
macro_rules! shared_commands {
    ($commands:ident) => {
        impl $commands<'_> {
            /// Queues [`World::despawn`].
            #[inline]
            pub fn despawn(&mut self, entity: Entity) {
                self.queue.push(Despawn(entity));
            }

            /// Queues [`World::insert`].
            ///
            /// # Panics
            /// If the bundle holds a component twice.
            #[inline]
            pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) {
                assert_no_repeats::<B>();
                self.queue.push(Insert(entity, bundle));
            }

            /// Queues the removal of `T`, if the entity has one by then.
            #[inline]
            pub fn remove<T: Component>(&mut self, entity: Entity) {
                self.queue.push(Remove::<T>(entity, std::marker::PhantomData));
            }

            /// Queues [`World::remove_bundle`].
            pub fn remove_bundle<B: Bundle>(&mut self, entity: Entity) {
                self.queue.attempt(move |world| world.remove_bundle::<B>(entity));
            }

            /// Queues anything else, such as a change to all that match a query.
            pub fn queue(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
                self.queue.attempt(|world| {
                    command(world);
                    Ok(())
                });
            }
        }
    };
}
shared_commands!(Commands);
shared_commands!(BlockCommands);

impl CommandQueue {
    #[inline]
    fn attempt(&mut self, command: impl FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static) {
        self.push(Call(command));
    }
}
