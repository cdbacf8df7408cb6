//! A grid in a file: what was sorted, and the moves since, which decide the order of what a search finds.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::NeighborGrid;
use super::coordinates::{Coordinates, Real};
use super::layout::Layout;

#[derive(Serialize, Deserialize)]
#[serde(rename = "NeighborGrid", deny_unknown_fields)]
struct SavedGrid<V, P> {
    min: V,
    max: V,
    periodic: bool,
    cell_size: f64,
    /// By index: where each was sorted, and its payload now.
    entries: Vec<(V, P)>,
    drift: f64,
    drifted: Vec<(u32, V)>,
    /// In the order of their slots. One that has moved again is at NaN.
    strays: Vec<(u32, V)>,
    #[serde(default)]
    order_hash: u64,
}

impl<V: Coordinates + Serialize, P: Copy + Serialize> Serialize for NeighborGrid<V, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (sorted, layout) = (&self.sorted, &self.sorted.layout);
        let entry = |slot: usize| (sorted.indices[slot], sorted.positions[slot]);
        // A zero may have changed only its sign.
        let bits = |position: V| [0, 1, V::AXES - 1].map(|axis| Into::<f64>::into(position[axis]).to_bits());
        let has_drifted = |&(index, position): &(u32, V)| {
            (sorted.slots[index as usize] as usize) < self.len()
                && bits(position) != bits(sorted.origins[index as usize])
        };
        let saved = SavedGrid {
            min: layout.min,
            max: layout.max,
            periodic: layout.is_periodic,
            cell_size: layout.cell_size.into(),
            entries: sorted.origins.iter().enumerate().map(|(index, &origin)| (origin, self.get(index).1)).collect(),
            drift: sorted.drift.into(),
            drifted: sorted.slots_of(0..layout.cells()).map(entry).filter(has_drifted).collect(),
            strays: (self.len()..sorted.positions.len()).map(entry).collect(),
            order_hash: self.order_hash,
        };
        saved.serialize(serializer)
    }
}

impl<'de, V: Coordinates + Deserialize<'de>, P: Copy + Deserialize<'de>> Deserialize<'de> for NeighborGrid<V, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedGrid::deserialize(deserializer)?.into_grid().map_err(D::Error::custom)
    }
}

impl<V: Coordinates, P: Copy> SavedGrid<V, P> {
    fn into_grid(self) -> Result<NeighborGrid<V, P>, String> {
        let layout = Layout::checked(self.min, self.max, self.periodic, V::Scalar::from_f64(self.cell_size))?;
        let mut grid = NeighborGrid::empty(layout);
        grid.unsorted = self.entries.into_iter().map(|(at, load)| (layout.wrap(at), load)).collect();
        grid.sort();
        grid.order_hash = self.order_hash;

        let (entries, drift) = (grid.len(), V::Scalar::from_f64(self.drift));
        if let Some((index, _)) = self.drifted.iter().chain(&self.strays).find(|(index, _)| *index as usize >= entries)
        {
            return Err(format!("a `NeighborGrid` of {entries} entries has no entry {index} to move"));
        }
        grid.sorted.drift = drift;
        let drifts_fit = drift >= V::Scalar::ZERO
            && drift <= grid.sorted.most_drift()
            && self.drifted.iter().all(|&(index, at)| grid.sorted.move_in_place(index as usize, layout.wrap(at)));
        if !drifts_fit || entries + self.strays.len() > grid.sorted.most_slots() {
            return Err("a `NeighborGrid`'s entries have moved more than they can without being sorted".into());
        }
        for (index, position) in self.strays {
            grid.payloads.push(grid.get(index as usize).1);
            grid.sorted.move_as_stray(index as usize, layout.wrap(position));
        }
        Ok(grid)
    }
}
