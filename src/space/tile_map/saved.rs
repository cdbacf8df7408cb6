//! A tile map in a saved game: its cells in row order, as runs of one tile.

use glam::{UVec2, Vec2};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TileMap;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap", deny_unknown_fields)]
struct Saved {
    size: UVec2,
    origin: Vec2,
    cell_size: f32,
    /// Each is a length and a tile.
    runs: Vec<(u32, u16)>,
}

/// As its size, its place and runs of equal cells.
impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let runs = self.cells().chunk_by(u16::eq).map(|run| (run.len() as u32, run[0])).collect();
        Saved { size: self.size(), origin: self.origin(), cell_size: self.cell_size(), runs }.serialize(serializer)
    }
}

/// Its [`revision`](TileMap::revision) starts afresh.
impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { size, origin, cell_size, runs } = Saved::deserialize(deserializer)?;
        Self::check_dimensions(size, cell_size).map_err(D::Error::custom)?;
        let cells: u64 = runs.iter().map(|&(length, _)| u64::from(length)).sum();
        if cells != u64::from(size.element_product()) {
            return Err(D::Error::custom(format_args!(
                "a tile map of {}x{} cells has tiles for {cells}",
                size.x, size.y
            )));
        }

        let mut map = Self::new(size, cell_size).with_origin(origin);
        let tiles = runs.into_iter().flat_map(|(length, tile)| std::iter::repeat_n(tile, length as usize));
        let places = (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| [x, y]));
        map.batch(|map| places.zip(tiles).for_each(|(cell, tile)| _ = map.set(cell, tile)));
        Ok(map)
    }
}
