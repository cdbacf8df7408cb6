//! A grid in a file: its entries in the order that searches find them.

use glam::Vec2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SpatialGrid;
use super::hash::CellLayout;

#[derive(Serialize, Deserialize)]
#[serde(rename = "SpatialGrid", deny_unknown_fields)]
struct SavedGrid<P> {
    cell_size: f32,
    /// With the entries' order, this decides the order of what a search finds.
    buckets: usize,
    entries: Vec<(Vec2, P)>,
}

impl<P: Copy + Serialize> Serialize for SpatialGrid<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (layout, entries) =
            (self.hash.layout, self.hash.entries.iter().map(|entry| (entry.position, entry.payload)));
        SavedGrid { cell_size: layout.size, buckets: layout.buckets(), entries: entries.collect() }
            .serialize(serializer)
    }
}

impl<'de, P: Copy + Deserialize<'de>> Deserialize<'de> for SpatialGrid<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedGrid { cell_size, buckets, entries } = SavedGrid::deserialize(deserializer)?;
        // Entities that were left out for their position had buckets too.
        if !(cell_size.is_finite() && cell_size > 0.0) || buckets > entries.len().saturating_mul(64).max(1 << 22) {
            let cause = format_args!("no grid has {buckets} buckets of size {cell_size} for {} entries", entries.len());
            return Err(D::Error::custom(cause));
        }
        let (mut grid, layout) = (Self::new(cell_size), CellLayout::new(cell_size, buckets));
        let hash = &mut grid.hash;
        hash.layout = layout;
        hash.entries.extend(entries.into_iter().filter_map(|(position, payload)| layout.entry(position, payload)));
        hash.entries.sort_by_key(|entry| entry.bucket);
        hash.bounds = vec![0; layout.buckets() + 1];
        hash.entries.iter().for_each(|entry| hash.bounds[entry.bucket as usize + 1] += 1);
        (1..hash.bounds.len()).for_each(|bucket| hash.bounds[bucket] += hash.bounds[bucket - 1]);
        Ok(grid)
    }
}
