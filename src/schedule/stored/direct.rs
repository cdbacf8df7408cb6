//! Runs one system on a world directly, with nothing beside it.

use super::catch;
use crate::schedule::param::{Registrar, SystemAccess};
use crate::schedule::system::panic_in;
use crate::storage::Tick;
use crate::world::{Pace, World, WorldCell};

/// What such a system needs, besides the state of its parameters.
#[derive(Default)]
pub struct DirectRuns {
    pub last_run: Tick,
    /// How many of the world's shared command queues it uses.
    pub queues: usize,
}

impl DirectRuns {
    /// # Panics
    /// If two of the parameters conflict.
    pub fn register(world: &mut World, name: &str, register: impl FnOnce(&mut Registrar<'_>)) -> Self {
        let mut outcome = Ok(());
        let queues = world.sharing_queues(|world| {
            // It may run in a tick, and then the events that it sees must not depend on frames.
            let mut registrar = Registrar { world, access: SystemAccess::default(), pace: Pace::Fixed };
            outcome = catch(|| register(&mut registrar));
        });
        outcome.unwrap_or_else(|payload| panic_in(name, payload));
        Self { last_run: Tick::NEVER, queues }
    }

    /// Gives `system` a cell from an exclusive borrow of the world, with its ticks, and with its queues open.
    ///
    /// The queues are closed afterwards, and the caller must empty them.
    #[inline(always)]
    pub fn run<R>(&mut self, world: &mut World, system: impl FnOnce(WorldCell<'_>) -> R) -> std::thread::Result<R> {
        let tick = world.now().tick;
        let since = std::mem::replace(&mut self.last_run, tick);
        if self.queues > 0 {
            world.open_shared_queues(self.queues);
        }
        let outcome = catch(|| system(world.cell_mut().with_ticks(since, tick)));
        if self.queues > 0 {
            world.close_shared_queues(self.queues);
        }
        world.advance_tick(1);
        outcome
    }
}
