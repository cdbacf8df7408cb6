//! A tile map in a file: its cells in row order, as runs of one tile.

use std::cell::RefCell;

use glam::{UVec2, Vec2};
use serde::de::Error as _;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TileMap;

thread_local! {
    /// Set while a checkpoint is written. That keeps a map's revision, wherever the map is, and a saved game does not.
    pub static KEEPS_REVISION: RefCell<Option<()>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
#[serde(rename = "TileMap", deny_unknown_fields)]
struct Saved {
    size: UVec2,
    origin: Vec2,
    cell_size: f32,
    /// Each is a length and a tile.
    runs: Vec<(u32, u16)>,
    revision: Option<u64>,
}

/// As its size, its place and runs of equal cells.
impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let runs = Vec::from_iter(self.cells().chunk_by(u16::eq).map(|run| (run.len() as u32, run[0])));
        let revision = KEEPS_REVISION.with_borrow(|keeps| keeps.map(|()| self.revision));
        let mut saved = serializer.serialize_struct("TileMap", 4 + usize::from(revision.is_some()))?;
        saved.serialize_field("size", &self.size)?;
        saved.serialize_field("origin", &self.origin)?;
        saved.serialize_field("cell_size", &self.cell_size)?;
        saved.serialize_field("runs", &runs)?;
        if revision.is_some() {
            saved.serialize_field("revision", &revision)?;
        }
        saved.end()
    }
}

/// Its [`revision`](TileMap::revision) starts afresh, except from a checkpoint.
impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { size, origin, cell_size, runs, revision } = Saved::deserialize(deserializer)?;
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
        map.revision = revision.unwrap_or(map.revision);
        Ok(map)
    }
}
