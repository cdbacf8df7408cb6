//! Hands a schedule's row systems to something that can run them off the CPU.

use std::any::TypeId;
use std::sync::Arc;

use stoa_derive::Resource;

use super::param::Access;
use super::system::{Offload, SystemError, panic_in};
use super::{Node, Schedule};
use crate::query::QueryAccess;
use crate::world::World;

/// Takes over the row systems that it knows. It is given the whole world around each run of a schedule.
pub trait Offloader: Send + Sync {
    /// Whether it is looking for systems.
    fn is_wanted(&self) -> bool;

    /// Called once for each row system. An error says why one that was meant for it can never be run.
    fn adopt(self: Arc<Self>, world: &mut World, system: RowSystem<'_>) -> Result<Option<Box<dyn Offload>>, String>;

    /// Returns whether it means to run its systems this time. If not, each [`Offload`] must refuse.
    fn begin(&self, world: &mut World) -> bool;

    fn end(&self, world: &mut World, errors: &mut Vec<SystemError>);

    /// Does ahead of time what the first run of its systems would.
    fn warm_up(&self, world: &World);

    /// False while the app must run nothing, since it has asked for values that have yet to arrive.
    fn is_ready(&self, world: &World) -> bool;
}

/// What an [`Offloader`] is told of a row system.
pub struct RowSystem<'a> {
    pub name: &'static str,
    pub function: TypeId,
    pub rows: &'a QueryAccess,
    /// The type of a parameter that tells the rows of one table apart.
    pub row_filter: Option<&'static str>,
}

#[derive(Resource)]
#[resource(transient)]
pub struct Offloading(pub Arc<dyn Offloader>);

/// What a schedule knows of its [`Offloader`].
#[derive(Default)]
pub struct Offloaded {
    /// How many of the nodes it has been shown.
    shown: usize,
    has_any: bool,
    /// What the plan assumes.
    is_on: bool,
}

impl Schedule {
    /// Has the offloader take over its systems now, rather than in the next run.
    pub fn prepare_offloading(&mut self, world: &mut World, errors: &mut Vec<SystemError>) {
        self.prepare(world);
        if let Some(offloader) = self.begin_offloading(world) {
            offloader.end(world, errors);
        }
    }

    /// Returns the offloader, if the world has one. The schedule must be prepared, and stays so.
    ///
    /// # Panics
    /// If the offloader refuses a system.
    #[inline]
    pub(super) fn begin_offloading(&mut self, world: &mut World) -> Option<Arc<dyn Offloader>> {
        let offloader = Arc::clone(&world.get_resource::<Offloading>()?.0);
        let has_new = self.offloaded.shown < self.nodes.len() && offloader.is_wanted() && self.show(&offloader, world);
        let is_on = offloader.begin(world) && self.offloaded.has_any;
        if std::mem::replace(&mut self.offloaded.is_on, is_on) != is_on || has_new {
            // A fused group runs its members' loops itself, so a system that runs elsewhere is planned as any other.
            for Node { offload_slot, can_fuse, .. } in &mut self.nodes {
                *can_fuse =
                    offload_slot.as_ref().is_some_and(|slot| slot.can_fuse && (!is_on || slot.offload.get().is_none()));
            }
            self.plan = Some(self.build_plan(world));
        }
        Some(offloader)
    }

    /// Offers the row systems that are new, and returns whether it took any.
    #[cold]
    fn show(&mut self, offloader: &Arc<dyn Offloader>, world: &mut World) -> bool {
        let unseen = self.nodes[self.offloaded.shown..].iter().filter_map(|node| {
            let (slot, Some(Access::Query(rows))) = (node.offload_slot.as_ref()?, node.access().accesses().next())
            else {
                unreachable!("the first parameter of a row system is the query of its rows")
            };
            let system = RowSystem { name: node.name, function: slot.function, rows, row_filter: slot.row_filter };
            let adopted = Arc::clone(offloader).adopt(world, system);
            Some((slot, adopted.unwrap_or_else(|refusal| panic_in(node.name, Box::new(refusal)))?))
        });
        // None is handed over unless all can be, or the plan would be wrong after the panic.
        let adopted = Vec::from_iter(unseen);
        let has_new = !adopted.is_empty();
        adopted.into_iter().for_each(|(slot, offload)| _ = slot.offload.get_or_init(|| offload));
        self.offloaded.shown = self.nodes.len();
        self.offloaded.has_any |= has_new;
        has_new
    }
}
