//! Cells in a file: the occupants in the order that they are found, and the list of empty cells if that is kept.

use glam::{IVec2, UVec2};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Cells;
use super::lattice::Lattice;
use super::lists::{END, Lists};
use crate::storage::Entity;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cells", deny_unknown_fields)]
struct SavedCells<P> {
    size: UVec2,
    periodic: bool,
    occupants: Vec<(Entity, IVec2, P)>,
    /// By their index. Their order decides which one a draw finds.
    empty: Option<Vec<u32>>,
}

impl<P: Copy + Serialize> Serialize for Cells<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (periodic, empty) = (self.0.lattice.periodic, self.0.empty.indexes(self.0.lattice).map(Vec::from_iter));
        SavedCells { size: self.size(), periodic, occupants: self.iter().collect(), empty }.serialize(serializer)
    }
}

impl<'de, P: Copy + Deserialize<'de>> Deserialize<'de> for Cells<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedCells::deserialize(deserializer)?.into_lists().map(Self).map_err(D::Error::custom)
    }
}

impl<P: Copy> SavedCells<P> {
    fn into_lists(self) -> Result<Lists<P>, String> {
        let lattice = Lattice::new(self.size, self.periodic)?;
        let mut lists = Lists::new(lattice);
        for (entity, cell, payload) in self.occupants.into_iter().rev() {
            if !lattice.contains(cell) || entity.is_cosmetic() {
                return Err(format!("the occupant of {cell} is cosmetic, or outside its `Cells`"));
            }
            let node = lists.node_for(entity);
            if lists.is_in_use(node) {
                return Err(format!("the occupant of {cell} is listed twice"));
            }
            lists.add(node, entity, lattice.place(cell), Some(payload));
        }
        if let Some(empty) = self.empty {
            let mut sorted = empty.clone();
            sorted.sort_unstable();
            let unoccupied = lattice.cells().filter(|&cell| lists.heads[lattice.place(cell)] == END);
            if !unoccupied.map(|cell| lattice.index(cell) as u32).eq(sorted) {
                return Err("`empty` must list each cell that has no occupant, once".into());
            }
            lists.list_empty(empty.into_iter().map(|index| lattice.cell_of_index(index)));
        }
        Ok(lists)
    }
}
