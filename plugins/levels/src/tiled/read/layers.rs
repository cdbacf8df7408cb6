//! Reads the tree of layers into a list, in which each has taken on what its groups give it.

use std::path::Path;
use std::sync::Arc;

use stoa::glam::{IVec2, UVec2, Vec2, Vec4};

use super::Reader;
use super::data::Encoding;
use super::element::Element;
use super::fault::{Fault, MAX_COORDINATE, Result};
use super::objects::Scope;
use super::tilesets::FirstGids;
use crate::tiled::{Chunks, Content, Grid, Layer, Look, Properties};

/// What a group hands down to its layers.
#[derive(Clone, Default)]
pub struct Group {
    names: Vec<Arc<str>>,
    look: Look,
    is_sorted: Option<bool>,
    is_solid: Option<bool>,
}

/// What is the same for every layer of a map.
pub struct Frame<'a> {
    pub grid: Grid,
    pub size: UVec2,
    pub first_gids: &'a FirstGids,
}

/// Layers are all in the map's own file, which other paths are relative to.
const MAP_FILE: &str = "";

impl Reader<'_> {
    pub fn layers(&mut self, parent: &Element, group: &Group, frame: &Frame<'_>) -> Result<()> {
        for element in &parent.children {
            if matches!(&*element.tag, "layer" | "objectgroup" | "imagelayer" | "group") {
                let name = element.get("name").unwrap_or_default();
                self.layer(element, name, group, frame)
                    .map_err(|fault| fault.within(format_args!("layer `{name}`")))?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, element: &Element, name: &str, parent: &Group, frame: &Frame<'_>) -> Result<()> {
        self.layer_count.spend(1)?;
        if let Some(mode) = element.get("mode").filter(|&mode| mode != "normal") {
            self.warn(format!(
                "layer `{name}` has the blend mode `{mode}`, which is not supported: it is drawn as normal"
            ));
        }
        if has_bare_tint(element) {
            self.warn(format!("the tint of layer `{name}` does not begin with `#`, so it is ignored, as in Tiled"));
        }
        let (name, properties) = (Arc::<str>::from(name), self.properties(element, Path::new(MAP_FILE))?);
        self.check_settings(&properties, format_args!("layer `{name}`"));
        let group = Group {
            names: parent.names.iter().chain([&name]).cloned().collect(),
            look: look_of(element, parent.look, frame.grid)?,
            is_sorted: properties.flag("sorted").or(parent.is_sorted),
            is_solid: properties.flag("solid").or(parent.is_solid),
        };
        let content = match &*element.tag {
            "layer" => Content::Tiles(self.tile_layer(element, frame)?),
            "objectgroup" => self.object_layer(element, &name, group.look.offset, frame)?,
            "imagelayer" => {
                let repeat = [element.flag("repeatx")? == Some(true), element.flag("repeaty")? == Some(true)];
                let image = self.image(element, Path::new(MAP_FILE), repeat)?;
                Content::Image { image: image.map(|image| (image.handle, image.size.as_vec2())), repeat }
            }
            _ => {
                self.layers(element, &group, frame)?;
                Content::Group
            }
        };
        if let Some(gid) = self.unknown_gid.take() {
            self.warn(format!("layer `{name}` uses tiles that no tileset has, such as {gid}: they are left out"));
        }
        let Group { names, look, is_sorted, is_solid } = group;
        self.layers.push(Layer { name, names, look, is_sorted, is_solid, properties, content });
        Ok(())
    }

    fn tile_layer(&mut self, layer: &Element, frame: &Frame<'_>) -> Result<Chunks> {
        let mut chunks = Chunks::default();
        let Some(data) = layer.child("data") else { return Ok(chunks) };
        let encoding = Encoding::of(data)?;
        if data.child("chunk").is_none() && (!data.gids.is_empty() || !data.text.trim().is_empty()) {
            let width = layer.integer("width")?.unwrap_or(frame.size.x);
            let size = UVec2::new(width, layer.integer("height")?.unwrap_or(frame.size.y));
            self.fill(&mut chunks, data, encoding, (IVec2::ZERO, size), frame)?;
        }
        for chunk in data.all("chunk") {
            let min = IVec2::new(chunk.required("x")?, chunk.required("y")?);
            let size = UVec2::new(chunk.required("width")?, chunk.required("height")?);
            self.fill(&mut chunks, chunk, encoding, (min, size), frame)?;
        }
        Ok(chunks)
    }

    fn fill(
        &mut self,
        chunks: &mut Chunks,
        element: &Element,
        encoding: Encoding,
        (min, size): (IVec2, UVec2),
        frame: &Frame<'_>,
    ) -> Result<()> {
        if size.min_element() == 0 {
            return Ok(());
        }
        check_reach(frame.grid, min, size)?;
        // A whole chunk is stored for as little as one cell.
        let spanned = Chunks::containing(min + size.as_ivec2() - 1) - Chunks::containing(min) + 1;
        self.cells.spend(spanned.x as u64 * spanned.y as u64 * Chunks::AREA as u64)?;

        let gids = encoding.decode(element, size.element_product() as usize)?;
        let mut last = (0, None);
        for (row, y) in gids.chunks(size.x as usize).zip(min.y..) {
            chunks.set_row(IVec2::new(min.x, y), row, |gid| {
                if gid != last.0 {
                    last = (gid, self.cell(gid, frame.first_gids));
                }
                last.1
            });
        }
        Ok(())
    }

    fn object_layer(&mut self, layer: &Element, name: &Arc<str>, offset: Vec2, frame: &Frame<'_>) -> Result<Content> {
        let Frame { grid, first_gids, .. } = *frame;
        let scope = Scope { file: Path::new(MAP_FILE), first_gids, grid, offset, is_in_tileset: false };
        let first = self.objects.len();
        for element in layer.all("object") {
            let place =
                |fault: Fault| fault.within(format_args!("object {}", element.get("id").unwrap_or("with no id")));
            let mut object = self.object(element, &scope).map_err(place)?;
            object.layer_name = name.clone();
            self.objects.push(object);
        }
        let is_top_down = layer.choice("draworder", &[("topdown", true), ("index", false)])?.unwrap_or(true);
        Ok(Content::Objects { objects: first..self.objects.len(), is_top_down })
    }
}

fn look_of(layer: &Element, parent: Look, grid: Grid) -> Result<Look> {
    // Old files have `x` and `y`: in cells for a tile layer, and in pixels for an image.
    let position = layer.vector(["x", "y"], Vec2::ZERO)?;
    let offset = match &*layer.tag {
        "imagelayer" if layer.get("offsetx").is_none() && layer.get("offsety").is_none() => position,
        _ => layer.vector(["offsetx", "offsety"], Vec2::ZERO)?,
    };
    let shift =
        if layer.tag == "layer" { grid.cell_to_world(position) - grid.cell_to_world(Vec2::ZERO) } else { Vec2::ZERO };
    let tint = layer.color("tintcolor")?.filter(|_| !has_bare_tint(layer));
    let tint = tint.map_or([255; 4], |tint| [tint.red, tint.green, tint.blue, tint.alpha]);
    let opacity = layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
    Ok(Look {
        offset: parent.offset + offset,
        shift,
        parallax: parent.parallax * layer.vector(["parallaxx", "parallaxy"], Vec2::ONE)?,
        tint: parent.tint * Vec4::from(tint.map(f32::from)) / 255.0 * Vec4::ONE.with_w(opacity),
        is_hidden: parent.is_hidden || layer.flag("visible")? == Some(false),
    })
}

fn has_bare_tint(layer: &Element) -> bool {
    layer.get("tintcolor").is_some_and(|tint| !tint.starts_with('#'))
}

pub fn check_reach(grid: Grid, min: IVec2, size: UVec2) -> Result<()> {
    let area = grid.area_of(min.as_vec2(), size.as_vec2());
    if area.min.abs().max(area.max.abs()).max_element() > MAX_COORDINATE {
        let cells = format!("the {}x{} cells at ({}, {})", size.x, size.y, min.x, min.y);
        return Err(Fault::too_large(format!("{cells} pass the limit of {MAX_COORDINATE} pixels from the origin")));
    }
    Ok(())
}
