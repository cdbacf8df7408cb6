//! Reads tilesets, and finds the tile that a global id stands for.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use stoa::glam::{UVec2, Vec2};
use stoa::{Anchor, Clip, SpriteFrame, SpriteSheet};

use super::element::Element;
use super::fault::{Fault, Result};
use super::images::LoadedImage;
use super::objects::Scope;
use super::{ORIENTATIONS, Reader, cell_size, resolve};
use crate::tiled::{Cell, Grid, Orientation, Tile, TileDetails, Tileset};

/// The tilesets of a map or a template: the index of each among those that have been read, by its first global id.
#[derive(Default)]
pub struct FirstGids(BTreeMap<u32, usize>);

const ALIGNMENTS: &[(&str, Option<Anchor>)] = &[
    ("unspecified", None),
    ("topleft", Some(Anchor::TOP_LEFT)),
    ("top", Some(Anchor::TOP)),
    ("topright", Some(Anchor::TOP_RIGHT)),
    ("left", Some(Anchor::LEFT)),
    ("center", Some(Anchor::CENTER)),
    ("right", Some(Anchor::RIGHT)),
    ("bottomleft", Some(Anchor::BOTTOM_LEFT)),
    ("bottom", Some(Anchor::BOTTOM)),
    ("bottomright", Some(Anchor::BOTTOM_RIGHT)),
];

/// Where a tile's picture is.
#[derive(Clone)]
struct Picture {
    image: LoadedImage,
    min: UVec2,
    size: UVec2,
}

impl Reader<'_> {
    pub fn tilesets(&mut self, parent: &Element, file: &Path) -> Result<FirstGids> {
        let mut first_gids = FirstGids::default();
        for element in parent.all("tileset") {
            let index = match element.get("source") {
                Some(source) => self.external_tileset(&resolve(file, source))?,
                None => self.tileset(element, file).map_err(|fault| {
                    fault.within(format_args!("tileset `{}`", element.get("name").unwrap_or_default()))
                })?,
            };
            first_gids.0.insert(element.integer("firstgid")?.unwrap_or(1), index);
        }
        Ok(first_gids)
    }

    /// `None` for an empty cell, and for a tile that no tileset has, of which the first is reported.
    pub fn cell(&mut self, gid: u32, first_gids: &FirstGids) -> Option<Cell> {
        let (number, flips) = Cell::split_gid(gid);
        if number == 0 {
            return None;
        }
        let found = first_gids.0.range(..=number).next_back().and_then(|(first, &tileset)| {
            let (id, tiles) = (number - first, &self.tilesets[tileset].tiles);
            let index = tiles.start.checked_add(id).filter(|index| tiles.contains(index))?;
            (self.tiles[index as usize].size != Vec2::ZERO).then(|| Cell::new(index, flips))
        });
        if found.is_none() {
            self.unknown_gid.get_or_insert(number);
        }
        found
    }

    fn external_tileset(&mut self, path: &Path) -> Result<usize> {
        if let Some(&index) = self.tileset_files.get(path) {
            return Ok(index);
        }
        let index = self.with_file(path, "tileset", |reader, element| reader.tileset(element, path))?;
        self.tileset_files.insert(path.to_owned(), index);
        Ok(index)
    }

    fn tileset(&mut self, element: &Element, file: &Path) -> Result<usize> {
        let mut pictures = self.cut_image(element, file)?;
        for tile in element.all("tile") {
            let Some(picture) = self.own_picture(tile, file)? else { continue };
            let id = tile.required::<u32>("id")? as usize;
            if id >= pictures.len() {
                self.tile_count.spend((id - pictures.len()) as u64 + 1)?;
                pictures.resize(id + 1, None);
            }
            pictures[id] = Some(picture);
        }

        let (index, first) = (self.tilesets.len(), self.tiles.len());
        let sizes =
            pictures.iter().map(|picture| picture.as_ref().map_or(Vec2::ZERO, |picture| picture.size.as_vec2()));
        let mut tiles: Vec<_> =
            sizes.zip(0..).map(|(size, id)| Tile { tileset: index, id, size, details: None }).collect();
        let mut sheet = sheet_of(&pictures);
        let grid = match element.child("grid") {
            Some(grid) if grid.choice("orientation", ORIENTATIONS)? == Some(Orientation::Isometric) => {
                Grid::new(Orientation::Isometric, cell_size(grid, ["width", "height"])?, 1)
            }
            _ => Grid::new(Orientation::Orthogonal, UVec2::ONE, 1),
        };
        for described in element.all("tile") {
            let id: u32 = described.required("id")?;
            // Tiled keeps what it knew of tiles that a smaller image has lost.
            let Some(tile) = tiles.get_mut(id as usize) else { continue };
            let details = self
                .tile_details(described, file, grid, tile.size, &pictures)
                .map_err(|fault| fault.within(format_args!("tile {id}")))?;
            if let Some(clip) = &details.animation {
                sheet = sheet.clip(tile.clip_name(), clip.clone());
            }
            tile.details = Some(Box::new(details));
        }

        let name = element.get("name").unwrap_or_default();
        let label = self.label(&format!("tileset {name}"));
        let offset = element.child("tileoffset").map(|offset| offset.vector(["x", "y"], Vec2::ZERO)).transpose()?;
        self.tiles.extend(tiles);
        self.tilesets.push(Tileset {
            name: name.to_owned(),
            sheet: self.context.add(&label, sheet),
            tiles: first as u32..self.tiles.len() as u32,
            offset: offset.unwrap_or_default(),
            alignment: element.choice("objectalignment", ALIGNMENTS)?.flatten(),
            fills_cell: element.choice("tilerendersize", &[("tile", false), ("grid", true)])?.unwrap_or(false),
            keeps_aspect: element.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?
                == Some(true),
        });
        Ok(index)
    }

    /// As in Tiled, the image decides how many tiles there are, whatever the file says of its size.
    fn cut_image(&mut self, tileset: &Element, file: &Path) -> Result<Vec<Option<Picture>>> {
        let Some(image) = self.image(tileset, file, [false; 2])? else { return Ok(Vec::new()) };
        let size = cell_size(tileset, ["tilewidth", "tileheight"])?;
        let gap = |name| Ok::<_, Fault>(UVec2::splat(tileset.integer::<u16>(name)?.unwrap_or(0).into()));
        let (margin, spacing) = (gap("margin")?, gap("spacing")?);
        let count = (image.size + spacing).saturating_sub(margin) / (size + spacing);
        self.tile_count.spend(count.element_product().into())?;
        let corner = |id| margin + UVec2::new(id % count.x, id / count.x) * (size + spacing);
        Ok((0..count.element_product())
            .map(|id| Some(Picture { image: image.clone(), min: corner(id), size }))
            .collect())
    }

    /// That of a tile in a collection of images, which may be a part of one.
    fn own_picture(&mut self, tile: &Element, file: &Path) -> Result<Option<Picture>> {
        let Some(image) = self.image(tile, file, [false; 2])? else { return Ok(None) };
        let min = UVec2::new(tile.integer("x")?.unwrap_or(0), tile.integer("y")?.unwrap_or(0));
        let side = |name, whole| Ok::<_, Fault>(tile.integer(name)?.filter(|&side| side > 0).unwrap_or(whole));
        let size = UVec2::new(side("width", image.size.x)?, side("height", image.size.y)?);
        if min.saturating_add(size).cmpgt(image.size).any() {
            return Err(tile.fault(format_args!("reaches outside its image of {}x{}", image.size.x, image.size.y)));
        }
        Ok(Some(Picture { image, min, size }))
    }

    fn tile_details(
        &mut self,
        tile: &Element,
        file: &Path,
        grid: Grid,
        size: Vec2,
        pictures: &[Option<Picture>],
    ) -> Result<TileDetails> {
        let mut frames = Vec::new();
        for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
            let id: u32 = frame.required("tileid")?;
            if pictures.get(id as usize).is_none_or(Option::is_none) {
                self.warn(
                    frame.fault(format_args!("shows tile {id}, which its tileset lacks, and is left out")).reason,
                );
                continue;
            }
            frames.push((id, Duration::from_millis(frame.integer::<u32>("duration")?.unwrap_or(0).into())));
        }
        // Tiled stops at a frame that has no duration.
        let last = frames.iter().position(|(_, duration)| duration.is_zero());
        let animation = match last {
            Some(last) => {
                frames[last].1 = Duration::from_millis(1);
                Some(Clip::timed(frames.drain(..=last)).once())
            }
            None => (!frames.is_empty()).then(|| Clip::timed(frames)),
        };

        // An isometric grid lies at the bottom of the picture.
        let lowered = if grid.orientation == Orientation::Isometric { size.y - grid.cell_size.y } else { 0.0 };
        let first_gids = FirstGids::default();
        let scope = Scope { file, first_gids: &first_gids, grid, offset: Vec2::Y * lowered, is_in_tileset: true };
        let mut colliders = Vec::new();
        for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let object = self.object(object, &scope)?;
            colliders.extend(object.collider().filter(|_| object.properties().flag("solid") != Some(false)));
        }
        let properties = self.properties(tile, file)?;
        self.check_settings(&properties, "a tile");
        let class = tile.class().unwrap_or_default().into();
        let weight = tile.all("properties").map(Element::weight).sum();
        Ok(TileDetails { class, properties, animation, colliders, weight })
    }
}

/// A frame for each id. Those that a collection skips are empty.
fn sheet_of(pictures: &[Option<Picture>]) -> SpriteSheet {
    let frame = |picture: &Picture| {
        SpriteFrame::new(picture.image.handle.clone()).rect(picture.min.into(), picture.size.into())
    };
    let empty = pictures.iter().flatten().next().map(|picture| frame(picture).rect([0, 0], [0, 0]));
    SpriteSheet::new(pictures.iter().filter_map(|picture| picture.as_ref().map(frame).or_else(|| empty.clone())))
        .nearest()
}
