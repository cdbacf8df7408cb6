//! What snapshots, the checksum and `Debug` see of a grid.

use std::fmt;

use super::sorted::reserve_total;
use super::{Coordinates, NeighborGrid};
use crate::world::{Checksum, Digest};

/// Not derived, so that a snapshot reuses its memory.
impl<V: Coordinates, P: Copy> Clone for NeighborGrid<V, P> {
    fn clone(&self) -> Self {
        let mut clone = Self::empty(self.sorted.layout);
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.sorted.copy_from(&source.sorted);
        reserve_total(&mut self.payloads, self.sorted.most_slots());
        self.payloads.clone_from(&source.payloads);
        self.order_hash = source.order_hash;
    }
}

/// Covers the space, the positions and their order, but not the payloads, which may be of any type.
impl<V: Coordinates, P: Copy> Checksum for NeighborGrid<V, P> {
    fn feed(&self, digest: &mut Digest) {
        let (sorted, layout) = (&self.sorted, &self.sorted.layout);
        (layout.min, layout.max, layout.is_periodic, layout.cell_size, sorted.drift).feed(digest);
        (&sorted.origins, &sorted.positions, &sorted.indices).feed(digest);
        digest.note_heap(size_of_val(&*self.payloads));
    }
}

impl<V: Coordinates, P: Copy> fmt::Debug for NeighborGrid<V, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = &self.sorted.layout;
        f.debug_struct("NeighborGrid")
            .field("bounds", &(layout.min..layout.max))
            .field("periodic", &layout.is_periodic)
            .field("cell_size", &layout.cell_size)
            .field("entries", &self.len())
            .finish_non_exhaustive()
    }
}
