//! Checks each file of a map against the limits, and writes it again in the form that the `tiled` crate takes.
//!
//! Each tileset, template and image gets a label in place of its path, so the crate opens nothing that was not checked.

mod cells;
mod element;
mod images;
mod mend;
mod xml;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use stoa::glam::{IVec2, UVec2, Vec2};

use super::Loading;
use super::fault::{Budget, Fault, Result};
use crate::tiled::{Grid, Orientation};
use element::Element;
use images::ImageKey;
pub use images::LoadedImage;

/// The label of the map's own file.
pub const MAP: &str = "map";

/// How many files may lead to one.
const MAX_CHAIN: usize = 8;

const ORIENTATIONS: &[(&str, Orientation)] =
    &[("orthogonal", Orientation::Orthogonal), ("isometric", Orientation::Isometric)];

/// The files and images by their labels, and what the crate would not read.
pub struct Prepared {
    pub files: HashMap<PathBuf, File>,
    pub images: HashMap<PathBuf, LoadedImage>,
    pub grid: Grid,
    /// The cell at which each tile layer begins, in the order of the file.
    pub layer_positions: Vec<Vec2>,
}

pub struct File {
    /// For messages.
    pub name: String,
    pub xml: String,
    /// That of a tileset whose collision shapes are isometric.
    pub grid: Option<Grid>,
}

/// Paths are relative to the map's folder.
struct Pass<'a, 'c> {
    loading: &'a mut Loading<'c>,
    prepared: Prepared,
    size: UVec2,
    is_infinite: bool,
    /// The files that lead to the present one, which is the last.
    chain: Vec<PathBuf>,
    file_labels: HashMap<(PathBuf, &'static str), String>,
    image_labels: HashMap<ImageKey, String>,

    cells: Budget,
    elements: Budget,
    inherited: Budget,

    layers: Budget,
    pixels: Budget,
    points: Budget,
    tilesets: Budget,
}

pub fn prepare(loading: &mut Loading<'_>, text: String) -> Result<Prepared> {
    let mut elements = Budget::ELEMENTS;
    let mut map = root_of(text, "map", &mut elements)?;
    let orientation = map.choice("orientation", ORIENTATIONS)?.ok_or_else(|| map.fault("has no `orientation`"))?;
    let size = UVec2::new(map.required("width")?, map.required("height")?);
    let grid = Grid::new(orientation, map.cell_size(["tilewidth", "tileheight"])?, size.y);
    cells::check_reach(grid, IVec2::ZERO, size)?;

    let mut pass = Pass {
        loading,
        prepared: Prepared { files: HashMap::new(), images: HashMap::new(), grid, layer_positions: Vec::new() },
        size,
        is_infinite: map.get("infinite") == Some("1"),
        chain: Vec::new(),
        file_labels: HashMap::new(),
        image_labels: HashMap::new(),
        cells: Budget::CELLS,
        elements,
        inherited: Budget::INHERITED,

        layers: Budget::LAYERS,
        pixels: Budget::PIXELS,
        points: Budget::POINTS,
        tilesets: Budget::TILESETS,
    };
    map.supply("version", "1.0");
    // The crate takes a tile that no tileset has for an empty cell. It finds this tileset instead, so that can be reported.
    map.children.insert(0, Element::new("tileset"));
    pass.add_file(MAP, String::new(), map)?;
    Ok(pass.prepared)
}

fn root_of(text: String, tag: &str, budget: &mut Budget) -> Result<Element> {
    if text.trim_start().starts_with('{') {
        return Err(Fault::invalid(format!(
            "it is JSON, which is not supported: save the {tag} in Tiled's XML format"
        )));
    }
    let root = xml::parse(&text, budget)?;
    if root.tag != tag {
        return Err(Fault::invalid(format!("it holds a `{:.60}`, and not a Tiled {tag}", root.tag)));
    }
    Ok(root)
}

impl Pass<'_, '_> {
    fn add_file(&mut self, label: &str, name: String, mut root: Element) -> Result<()> {
        let grid = match root.child("grid") {
            Some(grid) if grid.choice("orientation", ORIENTATIONS)? == Some(Orientation::Isometric) => {
                Some(Grid::new(Orientation::Isometric, grid.cell_size(["width", "height"])?, 1))
            }
            _ => None,
        };
        self.mend_root(&mut root)?;
        let mut xml = String::new();
        xml::write(&root, &mut xml);
        self.prepared.files.insert(label.into(), File { name, xml, grid });
        Ok(())
    }

    /// Prepares a file that the present one names, unless that has been done. Returns its label.
    fn add_related_file(&mut self, source: &str, tag: &'static str) -> Result<String> {
        let path = self.resolve(source);
        if let Some(label) = self.file_labels.get(&(path.clone(), tag)) {
            return Ok(label.clone());
        }
        let (label, name) = (self.loading.label(tag), path.display().to_string());
        if self.chain.contains(&path) || self.chain.len() == MAX_CHAIN {
            return Err(Fault::invalid(format!("{name} refers to itself, or is more than {MAX_CHAIN} files away")));
        }
        let text = self.loading.context.related_file(&path).text()?;
        self.chain.push(path.clone());
        let outcome = root_of(text, tag, &mut self.elements).and_then(|root| self.add_file(&label, name.clone(), root));
        outcome.map_err(|fault| fault.within(name))?;
        self.chain.pop();
        self.file_labels.insert((path, tag), label.clone());
        Ok(label)
    }

    /// The path of a file that the present one names.
    fn resolve(&self, source: &str) -> PathBuf {
        beside(self.chain.last().map_or(Path::new(""), |file| file), Path::new(&source.replace('\\', "/")))
    }
}

/// A path that is relative to the folder of `file`, in one spelling.
fn beside(file: &Path, relative: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.parent().unwrap_or(file).join(relative).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}
