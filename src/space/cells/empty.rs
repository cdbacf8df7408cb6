//! The empty cells, as a list to draw from.
//!
//! An empty cell has no first node, so its head holds a *mark* instead, which says where the cell is in this list.

use super::lattice::{Lattice, MAX_CELLS};

/// It costs each move a few stores, so it is kept only from the first draw on. Its order is simulation state.
#[derive(Default)]
pub struct EmptyCells {
    pub places: Vec<u32>,
    pub is_kept: bool,
}

/// Marks count down from the top, where no node is.
#[inline]
pub fn mark(position: usize) -> u32 {
    !(position as u32)
}

#[inline]
pub fn is_mark(head: u32) -> bool {
    !head < MAX_CELLS
}

impl EmptyCells {
    /// The list by the cells' indexes, as files and checksums have it.
    pub fn indexes(&self, lattice: Lattice) -> Option<impl Iterator<Item = u32>> {
        let index = move |&place: &u32| lattice.index(lattice.cell_of_place(place as usize)) as u32;
        self.is_kept.then(|| self.places.iter().map(index))
    }

    /// Returns the cell's mark.
    #[inline]
    pub fn add(&mut self, place: usize) -> u32 {
        self.places.push(place as u32);
        mark(self.places.len() - 1)
    }

    /// Takes out the cell that had this mark.
    #[inline]
    pub fn remove(&mut self, heads: &mut [u32], mark: u32) {
        let position = !mark as usize;
        self.places.swap_remove(position);
        if let Some(&moved) = self.places.get(position) {
            heads[moved as usize] = mark;
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.is_kept = source.is_kept;
        self.places.clear();
        self.places.reserve_exact(source.places.capacity());
        self.places.extend(&source.places);
    }
}
