//! Tilesets, each of which becomes a sheet of sprites.

use std::time::Duration;

use ::tiled::{FillMode, ObjectAlignment, TileData, TileRenderSize};
use stoa::glam::{IVec2, UVec2, Vec2};
use stoa::{Anchor, Clip, SpriteFrame, SpriteSheet};

use super::Converter;
use crate::tiled::read::fault::{Fault, Result};
use crate::tiled::read::prepare::LoadedImage;
use crate::tiled::{Cell, Flips, Grid, Orientation, Tile, TileDetails, Tileset};

/// Where a tile's picture is.
#[derive(Clone, Copy)]
struct Picture<'a> {
    image: &'a LoadedImage,
    min: UVec2,
    size: UVec2,
}

impl<'a> Converter<'a, '_> {
    /// `None` for a tile that its tileset lacks, of which the first is reported.
    pub fn cell(&mut self, tileset: usize, id: u32, flips: Flips) -> Option<Cell> {
        let tiles = &self.tilesets[tileset].tiles;
        let index = tiles.start.saturating_add(id);
        if index < tiles.end && self.tiles[index as usize].size != Vec2::ZERO {
            return Some(Cell::new(index, flips));
        }
        self.unknown_tile.get_or_insert((tileset, id));
        None
    }

    /// Converts it, unless that has been done. Returns its index.
    pub fn tileset(&mut self, source: &::tiled::Tileset) -> Result<usize> {
        if let Some(&index) = self.tileset_indices.get(&source.source) {
            return Ok(index);
        }
        let (file, index, first) = (&self.prepared.files[&source.source], self.tilesets.len(), self.tiles.len());
        let mut described: Vec<_> = source.tiles().collect();
        described.sort_unstable_by_key(|(id, _)| *id);
        let pictures = self.pictures(source, &described).map_err(|fault| fault.within(&file.name))?;

        let sizes = pictures.iter().map(|picture| picture.map_or(Vec2::ZERO, |picture| picture.size.as_vec2()));
        let mut tiles: Vec<_> =
            sizes.zip(0..).map(|(size, id)| Tile { tileset: index, id, size, details: None }).collect();
        let mut sheet = sheet_of(&pictures);
        for (id, data) in &described {
            // Tiled keeps what it knew of tiles that a smaller image has lost.
            let Some(tile) = tiles.get_mut(*id as usize) else { continue };
            let animation = self.animation(data, &pictures, &file.name);
            if let Some(clip) = &animation {
                sheet = sheet.clip(tile.clip_name(), clip.clone());
            }
            let (class, properties) = (data.user_type.as_str().into(), self.properties(&data.properties, "a tile"));
            let colliders = self.colliders(data, tile.size, file.grid);
            tile.details = Some(Box::new(TileDetails { class, properties, animation, colliders }));
        }

        let label = self.loading.label(&format!("sheet {}", source.name));
        self.tiles.extend(tiles);
        self.tilesets.push(Tileset {
            name: source.name.clone(),
            sheet: self.loading.context.add(&label, sheet),
            tiles: first as u32..self.tiles.len() as u32,
            offset: IVec2::new(source.offset_x, source.offset_y).as_vec2(),
            alignment: anchor_of(source.object_alignment),
            fills_cell: source.tile_render_size == TileRenderSize::Grid,
            keeps_aspect: source.fill_mode == FillMode::PreserveAspectFit,
        });
        self.tileset_indices.insert(source.source.clone(), index);
        Ok(index)
    }

    /// One for each id. As in Tiled, the image decides how many there are, whatever the file says of its size.
    fn pictures(
        &mut self,
        source: &::tiled::Tileset,
        described: &[(u32, ::tiled::Tile<'_>)],
    ) -> Result<Vec<Option<Picture<'a>>>> {
        let (images, mut pictures) = (&self.prepared.images, Vec::new());
        if let Some(image) = source.image.as_ref().map(|image| &images[&image.source]) {
            let size = UVec2::new(source.tile_width, source.tile_height);
            let count =
                (image.size + source.spacing).saturating_sub(UVec2::splat(source.margin)) / (size + source.spacing);
            self.tile_count.spend(count.element_product().into())?;
            let corner = |id| UVec2::new(id % count.x, id / count.x) * (size + source.spacing) + source.margin;
            pictures.extend((0..count.element_product()).map(|id| Some(Picture { image, min: corner(id), size })));
        }
        for (id, tile) in described {
            let (Some(image), Some(part)) = (&tile.image, tile.image_rect) else { continue };
            let image = &images[&image.source];
            let (min, size) = (IVec2::new(part.x, part.y), IVec2::new(part.width, part.height));
            if min.min(size).min_element() < 0 || (min + size).cmpgt(image.size.as_ivec2()).any() {
                return Err(Fault::invalid(format!(
                    "tile {id} reaches outside its image of {}x{}",
                    image.size.x, image.size.y
                )));
            }
            self.tile_count.spend((u64::from(*id) + 1).saturating_sub(pictures.len() as u64))?;
            pictures.resize(pictures.len().max(*id as usize + 1), None);
            let size = if size.min_element() == 0 { image.size - min.as_uvec2() } else { size.as_uvec2() };
            pictures[*id as usize] = Some(Picture { image, min: min.as_uvec2(), size });
        }
        Ok(pictures)
    }

    fn animation(&mut self, tile: &TileData, pictures: &[Option<Picture<'_>>], file: &str) -> Option<Clip> {
        let mut frames = Vec::new();
        for &::tiled::Frame { tile_id, duration } in tile.animation.as_ref()? {
            if pictures.get(tile_id as usize).is_none_or(Option::is_none) {
                self.loading
                    .warn(format!("an animation in {file} shows tile {tile_id}, which does not exist and is left out"));
                continue;
            }
            frames.push((tile_id, Duration::from_millis(duration.max(1).into())));
            // Tiled stops at a frame that has no duration.
            if duration == 0 {
                return Some(Clip::timed(frames).once());
            }
        }
        (!frames.is_empty()).then(|| Clip::timed(frames))
    }

    /// An isometric grid lies at the bottom of the tile's picture.
    fn colliders(&mut self, tile: &TileData, size: Vec2, isometric: Option<Grid>) -> Vec<crate::Collider> {
        let offset = Vec2::new(0.0, isometric.map_or(0.0, |grid| size.y - grid.cell_size.y));
        let grid = isometric.unwrap_or(Grid::new(Orientation::Orthogonal, UVec2::ONE, 1));
        let shapes = tile.collision.iter().flat_map(|shapes| shapes.object_data());
        let objects = shapes.map(|shape| self.object(shape, grid, offset));
        objects
            .filter(|object| object.properties.flag("solid") != Some(false))
            .filter_map(|object| object.collider())
            .collect()
    }
}

/// A frame for each id. Those that a collection skips are empty.
fn sheet_of(pictures: &[Option<Picture<'_>>]) -> SpriteSheet {
    let empty = pictures.iter().flatten().next().map(|&picture| Picture { size: UVec2::ZERO, ..picture });
    let frame = |Picture { image, min, size }| SpriteFrame::new(image.handle.clone()).rect(min.into(), size.into());
    SpriteSheet::new(pictures.iter().filter_map(|picture| picture.or(empty)).map(frame)).nearest()
}

fn anchor_of(alignment: ObjectAlignment) -> Option<Anchor> {
    Some(match alignment {
        ObjectAlignment::Unspecified => return None,
        ObjectAlignment::TopLeft => Anchor::TOP_LEFT,
        ObjectAlignment::Top => Anchor::TOP,
        ObjectAlignment::TopRight => Anchor::TOP_RIGHT,
        ObjectAlignment::Left => Anchor::LEFT,
        ObjectAlignment::Center => Anchor::CENTER,
        ObjectAlignment::Right => Anchor::RIGHT,
        ObjectAlignment::BottomLeft => Anchor::BOTTOM_LEFT,
        ObjectAlignment::Bottom => Anchor::BOTTOM,
        ObjectAlignment::BottomRight => Anchor::BOTTOM_RIGHT,
    })
}
