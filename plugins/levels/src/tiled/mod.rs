//! A Tiled map as plain data, which knows nothing of entities. `read` makes one from its files.

mod bounds;
mod chunks;
mod grid;
mod layer;
mod object;
mod placement;
mod properties;
mod read;
mod tile;

use std::collections::HashMap;
use std::fmt;

use stoa::glam::{IVec2, Vec2};
use stoa::{Asset, Color, LoadContext, LoadError, Rect};

pub(crate) use bounds::bounds;
pub(crate) use chunks::{Cell, Chunks, Flips};
pub(crate) use grid::{Grid, Orientation};
pub(crate) use layer::{Content, Layer, Look};
pub use object::{MapObject, ObjectShape};
pub use properties::{Properties, Property};
pub use tile::MapTile;
pub(crate) use tile::{Tile, TileDetails, Tileset};

/// A map from the Tiled editor, in a `.tmx` file, with its tilesets, templates and images.
///
/// A [`Level`](crate::Level) puts one in the world, where a unit is one of the map's pixels.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa_levels::TiledMap;
///
/// const MAP: &[u8] = br#"<map orientation="orthogonal" width="10" height="5" tilewidth="16" tileheight="16">
///     <objectgroup><object id="1" name="start" x="40" y="24"><point/></object></objectgroup>
/// </map>"#;
///
/// let mut app = App::new();
/// let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let map = assets.load_bytes_as::<TiledMap>("cave.tmx", MAP).wait()?;
/// assert_eq!(map.bounds().size(), Vec2::new(160.0, 80.0));
/// assert_eq!(map.world_to_cell(map.objects()[0].transform().translation), Vec2::new(2.5, 1.5));
/// # Ok::<(), stoa::AssetError>(())
/// ```
pub struct TiledMap {
    pub(crate) grid: Grid,
    bounds: Rect,
    /// Whether x and y rise or fall as the cells are drawn.
    pub(crate) render_order: IVec2,
    pub(crate) parallax_origin: Vec2,
    background: Option<Color>,
    pub(crate) class: String,
    properties: Properties,
    tilesets: Vec<Tileset>,
    /// Those of all tilesets, one after another.
    pub(crate) tiles: Vec<Tile>,
    /// From the bottom up.
    pub(crate) layers: Vec<Layer>,
    objects: Vec<MapObject>,
    pub(crate) object_indices: HashMap<u32, usize>,
    warnings: Vec<String>,
}

impl Asset for TiledMap {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        read::read(context)
    }
}

impl TiledMap {
    /// The part of the world that holds every cell, with room for the offsets of layers. It suits `Camera::bounds`.
    ///
    /// As in an image that Tiled exports, objects, image layers and tall tiles may stick out of it.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The background colour, if the map has one. Nothing draws it unless it is given to the camera.
    pub fn background(&self) -> Option<Color> {
        self.background
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.grid.cell_size
    }

    /// The point of the world at a place that is counted in cells. The middle of the first cell is (0.5, 0.5).
    pub fn cell_to_world(&self, cell: impl Into<Vec2>) -> Vec2 {
        self.grid.cell_to_world(cell.into())
    }

    /// The opposite of [`cell_to_world`](Self::cell_to_world).
    pub fn world_to_cell(&self, point: impl Into<Vec2>) -> Vec2 {
        self.grid.world_to_cell(point.into())
    }

    /// The tile whose cell holds a point of the world, in the lowest tile layer of that name.
    pub fn tile_at(&self, layer: &str, point: impl Into<Vec2>) -> Option<MapTile<'_>> {
        let (look, chunks) = self.layers.iter().find_map(|found| match &found.content {
            Content::Tiles(chunks) if *found.name == *layer => Some((found.look, chunks)),
            _ => None,
        })?;
        let cell = chunks.get(self.world_to_cell(point.into() - look.origin()).floor().as_ivec2())?;
        let tile = &self.tiles[cell.tile()];
        let class = tile.details.as_ref().map_or("", |details| &details.class);
        Some(MapTile { tileset: &self.tilesets[tile.tileset].name, id: tile.id, class, properties: tile.properties() })
    }

    /// The objects of all layers, in the order of the file.
    pub fn objects(&self) -> &[MapObject] {
        &self.objects
    }

    /// The object that has this [id](MapObject::id).
    pub fn object(&self, id: u32) -> Option<&MapObject> {
        self.object_indices.get(&id).map(|&index| &self.objects[index])
    }

    /// The map's own properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The name and the properties of each layer, from the bottom up. A group comes after its layers.
    pub fn layers(&self) -> impl Iterator<Item = (&str, &Properties)> {
        self.layers.iter().map(|layer| (&*layer.name, &layer.properties))
    }

    /// What in the map is not drawn as Tiled draws it. Each has been logged too.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Debug for TiledMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledMap").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
