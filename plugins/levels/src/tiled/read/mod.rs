//! Reads a map with the tilesets, templates and images that it names.
//!
//! `xml` and `json` turn a file into elements, and the other modules each give [`Reader`] the methods for some of those.

mod data;
mod element;
mod fault;
mod images;
mod json;
mod layers;
mod objects;
mod properties;
mod tilesets;
mod xml;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use stoa::glam::{IVec2, UVec2, Vec2};
use stoa::{LoadContext, LoadError};

use super::{Grid, Layer, MapObject, Orientation, Tile, TiledMap, Tileset, bounds};
use element::Element;
use fault::{Budget, Fault, Result};
use images::{ImageKey, LoadedImage};
use layers::{Frame, Group};
use objects::Description;

const ORIENTATIONS: &[(&str, Orientation)] =
    &[("orthogonal", Orientation::Orthogonal), ("isometric", Orientation::Isometric)];

/// Whether x and y rise as the cells are drawn.
const RENDER_ORDERS: &[(&str, IVec2)] = &[
    ("right-down", IVec2::new(1, 1)),
    ("right-up", IVec2::new(1, -1)),
    ("left-down", IVec2::new(-1, 1)),
    ("left-up", IVec2::new(-1, -1)),
];

const MAX_WARNINGS: usize = 100;

/// A map as far as it has been read. Paths are relative to its folder.
struct Reader<'a> {
    context: &'a mut LoadContext,
    tilesets: Vec<Tileset>,
    tiles: Vec<Tile>,
    layers: Vec<Layer>,
    objects: Vec<MapObject>,
    warnings: Vec<String>,
    /// The first in the present layer.
    unknown_gid: Option<u32>,

    images: HashMap<ImageKey, LoadedImage>,
    tileset_files: HashMap<PathBuf, usize>,
    templates: HashMap<(PathBuf, bool), Rc<Description>>,
    labels: HashMap<String, u32>,

    cells: Budget,
    elements: Budget,
    inherited: Budget,
    layer_count: Budget,
    pixels: Budget,
    points: Budget,
    tile_count: Budget,
}

pub fn read(context: &mut LoadContext) -> std::result::Result<TiledMap, LoadError> {
    let text = context.file().text()?;
    Reader::new(context).map(&text).map_err(|fault| context.error(fault.kind, fault.reason).into())
}

impl<'a> Reader<'a> {
    fn new(context: &'a mut LoadContext) -> Self {
        Self {
            context,
            tilesets: Vec::new(),
            tiles: Vec::new(),
            layers: Vec::new(),
            objects: Vec::new(),
            warnings: Vec::new(),
            unknown_gid: None,
            images: HashMap::new(),
            tileset_files: HashMap::new(),
            templates: HashMap::new(),
            labels: HashMap::new(),
            cells: Budget::CELLS,
            elements: Budget::ELEMENTS,
            inherited: Budget::INHERITED,
            layer_count: Budget::LAYERS,
            pixels: Budget::PIXELS,
            points: Budget::POINTS,
            tile_count: Budget::TILES,
        }
    }

    fn map(mut self, text: &str) -> Result<TiledMap> {
        let (map, file) = (self.parse(text, "map")?, Path::new(""));
        let orientation = map.choice("orientation", ORIENTATIONS)?.ok_or_else(|| map.fault("has no `orientation`"))?;
        let size = UVec2::new(map.required("width")?, map.required("height")?);
        let grid = Grid::new(orientation, cell_size(&map, ["tilewidth", "tileheight"])?, size.y);
        layers::check_reach(grid, IVec2::ZERO, size)?;

        let first_gids = self.tilesets(&map, file)?;
        self.layers(&map, &Group::default(), &Frame { grid, size, first_gids: &first_gids })?;
        let object_indices = self.number_objects();
        let render_order = map.choice("renderorder", RENDER_ORDERS)?.filter(|_| orientation == Orientation::Orthogonal);
        let is_infinite = map.flag("infinite")? == Some(true);
        let mut map = TiledMap {
            grid,
            bounds: bounds(grid, (!is_infinite).then_some(size), &self.layers),
            render_order: render_order.unwrap_or(IVec2::ONE),
            parallax_origin: map.vector(["parallaxoriginx", "parallaxoriginy"], Vec2::ZERO)?,
            background: map.color("backgroundcolor")?,
            class: map.get("class").unwrap_or_default().to_owned(),
            properties: self.properties(&map, file)?,
            tilesets: self.tilesets,
            tiles: self.tiles,
            layers: self.layers,
            objects: self.objects,
            object_indices,
            warnings: self.warnings,
        };
        for index in 0..map.objects.len() {
            map.objects[index].tile_area = map.place_object(&map.objects[index]).map(|placement| placement.area());
        }
        Ok(map)
    }

    /// Gives an id to each object that has none of its own, as in old files. Returns the index of each id.
    fn number_objects(&mut self) -> HashMap<u32, usize> {
        let mut indices = HashMap::new();
        for (index, object) in self.objects.iter().enumerate().filter(|(_, object)| object.id != 0) {
            indices.entry(object.id).or_insert(index);
        }
        let mut free = 1;
        for (index, object) in self.objects.iter_mut().enumerate() {
            if indices.get(&object.id) != Some(&index) {
                while indices.contains_key(&free) {
                    free += 1;
                }
                object.id = free;
                indices.insert(free, index);
            }
        }
        indices
    }

    /// The content tells the format, as `.json` and `.xml` are used for every kind of file.
    fn parse(&mut self, text: &str, tag: &str) -> Result<Element> {
        let root = if text.trim_start().starts_with('{') {
            json::parse(text, tag, &mut self.elements)?
        } else {
            xml::parse(text, &mut self.elements)?
        };
        if root.tag != tag {
            return Err(Fault::invalid(format!("it holds a `{:.60}`, and not a Tiled {tag}", root.tag)));
        }
        Ok(root)
    }

    /// Reads another file, which any fault then names.
    fn with_file<T>(
        &mut self,
        path: &Path,
        tag: &str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T>,
    ) -> Result<T> {
        let text = self.context.related_file(path).text()?;
        let outcome = self.parse(&text, tag).and_then(|root| read(self, &root));
        outcome.map_err(|fault| fault.within(path.display()))
    }

    /// A label for a part of the map that no other has, and that can be a part of a path in a saved game.
    fn label(&mut self, name: &str) -> String {
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let count = self.labels.entry(name.clone()).or_default();
        *count += 1;
        format!("{name}_{count}")
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.context.warn(&warning);
            self.warnings.push(warning);
        }
    }
}

fn cell_size(element: &Element, [width, height]: [&str; 2]) -> Result<UVec2> {
    match [element.required::<u16>(width)?, element.required(height)?] {
        [0, _] | [_, 0] => Err(element.fault(format_args!("has a `{width}` or a `{height}` of 0"))),
        sides => Ok(sides.map(u32::from).into()),
    }
}

/// The path of `source`, which is relative to the folder of `file`, in one spelling.
fn resolve(file: &Path, source: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.parent().unwrap_or(file).join(source.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}
