//! Occupants that act one after another, until each is done.
//!
//! In a large space each turn would wait for memory several times over. The order is known beforehand, so what a turn
//! will read is fetched while the earlier ones run.

use glam::IVec2;

use super::lattice::{Lattice, MARGIN};
use super::{Cells, Neighborhood};
use crate::storage::{Entity, prefetch};
use crate::values::Rng;

/// How many turns pass between fetching an address and reading what it says.
const LEAD: usize = 8;

/// The occupant of some [`Cells`] whose [turn](Cells::take_turns) it is. It looks round and moves with no search.
pub struct Occupant<'a, P: Copy> {
    cells: &'a mut Cells<P>,
    lattice: Lattice,
    entity: Entity,
    payload: P,
    node: usize,
    place: usize,
}

opaque_debug!(Occupant<'_, P> where P: Copy);

impl<P: Copy> Occupant<'_, P> {
    /// Who it is.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where it is now.
    #[inline]
    pub fn cell(&self) -> IVec2 {
        self.lattice.cell_of_place(self.place)
    }

    /// What its neighbours see of it.
    #[inline]
    pub fn payload(&self) -> P {
        self.payload
    }

    /// The whole space.
    #[inline]
    pub fn cells(&self) -> &Cells<P> {
        self.cells
    }

    /// [`Cells::moore`], round its cell.
    #[inline]
    pub fn moore(&self, radius: u32) -> Neighborhood<'_, P> {
        Neighborhood::new(&self.cells.0, self.lattice, self.place, None, radius, false)
    }

    /// [`Cells::von_neumann`], round its cell.
    #[inline]
    pub fn von_neumann(&self, radius: u32) -> Neighborhood<'_, P> {
        Neighborhood::new(&self.cells.0, self.lattice, self.place, None, radius, true)
    }

    /// Makes it the latest arrival in a cell.
    ///
    /// # Panics
    /// If that is outside a bounded space.
    #[inline]
    #[track_caller]
    pub fn move_to(&mut self, cell: impl Into<IVec2>) {
        self.place = self.lattice.resolve_place(cell.into());
        self.cells.0.relink(self.node, self.place);
    }

    /// Does what [`Cells::move_to_empty`] would.
    #[inline(always)]
    pub fn move_to_empty(&mut self, rng: &mut Rng) -> Option<IVec2> {
        self.place = self.cells.0.move_to_empty(self.node, rng)?;
        Some(self.cell())
    }
}

impl<P: Copy> Cells<P> {
    /// Calls `turn` for each entity of `waiting` in order, and keeps in the list those for which that returns `true`.
    ///
    /// This suits a model whose agents come to rest, since those cost nothing from then on. An entity that is no
    /// occupant leaves the list without a turn.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let (mut world, mut shaft) = (World::new(), stoa::Cells::bounded([1, 9]));
    /// let mut falling = vec![world.spawn(()), world.spawn(())];
    /// shaft.insert(falling[0], [0, 2], ());
    /// shaft.insert(falling[1], [0, 0], ());
    ///
    /// while !falling.is_empty() {
    ///     shaft.take_turns(&mut falling, |mut grain| {
    ///         let below = grain.cells().wrap([0, grain.cell().y + 1]);
    ///         let gap = below.filter(|&below| grain.cells().occupants(below).next().is_none());
    ///         gap.inspect(|&gap| grain.move_to(gap)).is_some()
    ///     });
    /// }
    /// assert!(shaft.iter().map(|(_, cell, ())| cell.y).eq([7, 8]));
    /// ```
    #[inline]
    pub fn take_turns(&mut self, waiting: &mut Vec<Entity>, mut turn: impl FnMut(Occupant<'_, P>) -> bool) {
        let lattice = self.0.lattice;
        let (entities, prefetches, mut kept) = (&mut waiting[..], self.0.is_large(), 0);
        for position in 0..entities.len() {
            if prefetches {
                self.prefetch_turns(&entities[position..]);
            }
            if self.occupant(lattice, entities[position]).is_some_and(&mut turn) {
                // A swap, so that a panic leaves each entity in the list once.
                entities.swap(kept, position);
                kept += 1;
            }
        }
        waiting.truncate(kept);
    }

    #[inline(always)]
    fn occupant(&mut self, lattice: Lattice, entity: Entity) -> Option<Occupant<'_, P>> {
        let node = self.0.find(entity)?;
        let (payload, place) = (self.0.nodes[node].payload?, self.0.nodes[node].place as usize);
        Some(Occupant { cells: self, lattice, entity, payload, node, place })
    }

    /// An occupant's node leads to its cell, and to the rows of payloads round that.
    #[inline(never)]
    fn prefetch_turns(&self, coming: &[Entity]) {
        let (lists, Some(coming)) = (&self.0, coming.first_chunk::<{ 2 * LEAD + 1 }>()) else { return };
        lists.prefetch_node(coming[2 * LEAD]);

        let Some(place) = lists.find(coming[LEAD]).map(|node| lists.nodes[node].place as usize) else { return };
        lists.prefetch_head(place);
        let (center, stride) = (lists.payloads.as_ptr().wrapping_add(place), lists.lattice.stride() as isize);
        (-MARGIN..MARGIN + 1).for_each(|row| prefetch(center.wrapping_offset(row as isize * stride)));
    }
}
