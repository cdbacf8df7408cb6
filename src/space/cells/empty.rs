//! The empty cells, as a list to draw from.

use glam::IVec2;

use super::lattice::{Lattice, PackedCell};

/// It costs each move a few stores, so it is kept only from the first draw on. Its order is simulation state.
#[derive(Default)]
pub struct EmptyCells {
    list: Vec<PackedCell>,
    /// For each place, where its cell is in the list, if it is. There are none until the list is kept.
    positions: Vec<u32>,
}

impl EmptyCells {
    #[inline]
    pub fn list(&self) -> Option<&[PackedCell]> {
        (!self.positions.is_empty()).then_some(&self.list)
    }

    /// The list by the cells' indexes, as files and checksums have it.
    pub fn indexes(&self, lattice: Lattice) -> Option<impl Iterator<Item = u32>> {
        Some(self.list()?.iter().map(move |cell| lattice.index(cell.get()) as u32))
    }

    /// Starts to keep the list.
    #[cold]
    pub fn start(&mut self, lattice: Lattice, empty: impl Iterator<Item = IVec2>) {
        self.positions.resize(lattice.places(), 0);
        self.list.reserve_exact(lattice.places());
        empty.for_each(|cell| self.add(lattice, cell));
    }

    #[inline]
    pub fn add(&mut self, lattice: Lattice, cell: IVec2) {
        self.positions[lattice.place(cell)] = self.list.len() as u32;
        self.list.push(PackedCell::new(cell));
    }

    #[inline]
    pub fn remove(&mut self, lattice: Lattice, cell: IVec2) {
        let (position, last) = (self.positions[lattice.place(cell)], self.list[self.list.len() - 1]);
        self.positions[lattice.place(last.get())] = position;
        self.list.swap_remove(position as usize);
    }

    /// Lists `cell` instead of the one at a position, as adding it and then removing that one would.
    #[inline]
    pub fn replace(&mut self, lattice: Lattice, position: usize, cell: PackedCell) -> PackedCell {
        self.positions[lattice.place(cell.get())] = position as u32;
        std::mem::replace(&mut self.list[position], cell)
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.positions.clone_from(&source.positions);
        self.list.clear();
        self.list.reserve_exact(source.positions.len());
        self.list.extend(&source.list);
    }
}
