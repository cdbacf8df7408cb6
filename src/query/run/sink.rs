//! Where a parallel loop puts what it produces.

use std::mem::take;
use std::sync::MutexGuard;

use super::parallel::Grain;
use crate::tasks::{ForkMut, Forks};
use crate::world::{BlockCommands, CommandQueue, Commands};

/// What [`Query::par_for_each_with`](crate::Query::par_for_each_with) can write to.
///
/// | Sink | The closure gets a `&mut` to |
/// |---|---|
/// | `&mut Commands` | [`BlockCommands`] |
/// | `&mut EventWriter<E>` | [`BlockEvents<E>`](crate::BlockEvents) |
/// | `&mut PerBlock<T>` | a guard that derefs to the block's `T` |
/// | a tuple of sinks | a tuple of those |
///
/// This trait cannot be implemented outside of Stoa.
pub trait Sink: Sealed {
    #[doc(hidden)]
    type Parts: SinkParts;

    #[doc(hidden)]
    fn fork(&mut self, tasks: usize, blocks: usize) -> Self::Parts;

    #[doc(hidden)]
    fn merge(&mut self, parts: Self::Parts);
}

pub trait Sealed {}

impl Sealed for &mut Commands<'_> {}
impl<T> Sealed for &mut PerBlock<T> {}

pub trait SinkParts: Sync + 'static {
    type Part<'a>;

    /// Whole blocks, if there is one part for each.
    const GRAIN: Grain = Grain::Rows;

    fn part(&self, task: usize, block: usize) -> Self::Part<'_>;
}

impl Sink for &mut Commands<'_> {
    type Parts = Forks<CommandQueue>;

    fn fork(&mut self, tasks: usize, _: usize) -> Forks<CommandQueue> {
        Commands::fork(self, tasks)
    }

    fn merge(&mut self, parts: Forks<CommandQueue>) {
        Commands::merge(self, parts);
    }
}

impl SinkParts for Forks<CommandQueue> {
    type Part<'a> = BlockCommands<'a>;

    fn part(&self, task: usize, _: usize) -> BlockCommands<'_> {
        BlockCommands { queue: ForkMut::Locked(self.lock(task)) }
    }
}

/// A `T` for each block of a parallel loop, as scratch space or to collect results in row order.
///
/// The values stay from one loop to the next, so buffers keep their memory. Keep it in a
/// [`Scratch`](crate::Scratch).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::PerBlock;
/// # #[derive(Component)] struct Heat(f32);
/// let mut world = World::new();
/// let [_, oven] = [90.0, 300.0].map(|degrees| world.spawn(Heat(degrees)));
///
/// let mut hot = PerBlock::<Vec<Entity>>::default();
/// world.query::<(Entity, &Heat)>().par_for_each_with(&mut hot, |hot, (stove, heat)| {
///     if heat.0 > 250.0 {
///         hot.push(stove);
///     }
/// });
/// assert!(hot.iter_mut().flat_map(|block| block.drain(..)).eq([oven]));
/// ```
pub struct PerBlock<T> {
    values: Forks<T>,
    in_use: usize,
}

opaque_debug!(PerBlock<T> where T);

impl<T> Default for PerBlock<T> {
    fn default() -> Self {
        Self { values: Forks::default(), in_use: 0 }
    }
}

impl<T> PerBlock<T> {
    /// The values of the last loop's blocks, in row order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut().take(self.in_use)
    }
}

impl<T: Default + Send + 'static> Sink for &mut PerBlock<T> {
    type Parts = PerBlock<T>;

    fn fork(&mut self, _: usize, blocks: usize) -> PerBlock<T> {
        PerBlock { values: take(&mut self.values).grown_to(blocks), in_use: blocks }
    }

    fn merge(&mut self, parts: PerBlock<T>) {
        **self = parts;
    }
}

impl<T: Send + 'static> SinkParts for PerBlock<T> {
    type Part<'a> = MutexGuard<'a, T>;

    const GRAIN: Grain = Grain::Blocks;

    fn part(&self, _: usize, block: usize) -> MutexGuard<'_, T> {
        self.values.lock(block)
    }
}

macro_rules! tuple_sink {
    ($($member:ident $i:tt),*) => {
        impl<$($member),*> Sealed for ($($member,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($member: Sink),*> Sink for ($($member,)*) {
            type Parts = ($($member::Parts,)*);

            fn fork(&mut self, tasks: usize, blocks: usize) -> Self::Parts {
                ($(self.$i.fork(tasks, blocks),)*)
            }

            fn merge(&mut self, parts: Self::Parts) {
                $(self.$i.merge(parts.$i);)*
            }
        }

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($member: SinkParts),*> SinkParts for ($($member,)*) {
            type Part<'a> = ($($member::Part<'a>,)*);

            const GRAIN: Grain = Grain::Rows $(.and($member::GRAIN))*;

            fn part(&self, task: usize, block: usize) -> Self::Part<'_> {
                ($(self.$i.part(task, block),)*)
            }
        }
    };
}
for_each_tuple!(tuple_sink);
