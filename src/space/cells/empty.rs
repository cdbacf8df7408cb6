//! The empty cells, as a list to draw from.

/// It costs each move a few stores, so it is kept only from the first draw on. Its order is simulation state.
#[derive(Default)]
pub struct EmptyCells {
    /// By their index.
    list: Vec<u32>,
    /// Where each cell is in the list, if it is. There are none until the list is kept.
    places: Vec<u32>,
}

impl EmptyCells {
    #[inline]
    pub fn list(&self) -> Option<&[u32]> {
        (!self.places.is_empty()).then_some(&self.list)
    }

    /// Starts to keep the list, of a space with so many cells.
    #[cold]
    pub fn start(&mut self, cells: usize, empty: impl Iterator<Item = u32>) {
        self.places.resize(cells, 0);
        self.list.reserve_exact(cells);
        empty.for_each(|index| self.add(index as usize));
    }

    #[inline]
    pub fn add(&mut self, index: usize) {
        self.places[index] = self.list.len() as u32;
        self.list.push(index as u32);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        let (place, last) = (self.places[index], self.list[self.list.len() - 1]);
        self.places[last as usize] = place;
        self.list.swap_remove(place as usize);
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.places.clone_from(&source.places);
        self.list.clear();
        self.list.reserve_exact(source.places.len());
        self.list.extend(&source.list);
    }
}
