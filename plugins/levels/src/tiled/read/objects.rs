//! Reads objects, with what they inherit from their templates and tiles.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use stoa::glam::Vec2;
use stoa::{Anchor, Color, Transform};

use super::element::{Element, parse_number};
use super::fault::Result;
use super::tilesets::FirstGids;
use super::{Reader, resolve};
use crate::tiled::{Cell, Grid, MapObject, ObjectShape, Properties};

/// What the objects of one layer, or of one tile, have in common.
pub struct Scope<'a> {
    pub file: &'a Path,
    pub first_gids: &'a FirstGids,
    pub grid: Grid,
    pub offset: Vec2,
    pub is_in_tileset: bool,
}

/// What an `<object>` says over what its template says. Large parts are shared, since a template has many instances.
#[derive(Clone, Default)]
pub struct Description {
    name: Option<Arc<str>>,
    class: Option<Arc<str>>,
    size: Vec2,
    degrees: f32,
    opacity: Option<f32>,
    is_hidden: bool,
    /// A rectangle if there is none.
    shape: Option<ObjectShape>,
    cell: Option<Cell>,
    properties: Properties,
    weight: u64,
}

impl Reader<'_> {
    pub fn object(&mut self, element: &Element, scope: &Scope<'_>) -> Result<MapObject> {
        let template = match element.get("template") {
            Some(source) => Description::clone(&*self.template(&resolve(scope.file, source), scope.is_in_tileset)?),
            None => Description::default(),
        };
        self.inherited.spend(template.weight)?;
        let mut own = self.describe(element, scope.file, scope.first_gids, template)?;
        if let Some(tile) = own.cell.map(|cell| &self.tiles[cell.tile()]) {
            own.size = Vec2::select(own.size.cmpeq(Vec2::ZERO), tile.size, own.size);
            if let Some(details) = &tile.details {
                self.inherited.spend(details.weight)?;
                own.class.get_or_insert_with(|| details.class.clone());
                own.properties = own.properties.over(&details.properties);
            }
        }
        self.check_settings(&own.properties, "an object");
        let stored = element.vector(["x", "y"], Vec2::ZERO)?;
        let translation = scope.grid.object_to_world(stored) + scope.offset;
        Ok(MapObject {
            id: element.integer("id")?.unwrap_or(0),
            name: own.name.unwrap_or_default(),
            class: own.class.unwrap_or_default(),
            layer_name: Arc::default(),
            transform: Transform { translation, rotation: own.degrees.to_radians(), scale: Vec2::ONE },
            size: own.size,
            shape: own.shape.unwrap_or(ObjectShape::Rectangle),
            properties: own.properties,
            projection: scope.grid.object_projection(),
            stored_y: stored.y,
            cell: own.cell,
            opacity: own.opacity.unwrap_or(1.0),
            is_hidden: own.is_hidden,
            tile_area: None,
        })
    }

    fn describe(&mut self, element: &Element, file: &Path, gids: &FirstGids, base: Description) -> Result<Description> {
        let (mut shape, mut cell) = (base.shape, base.cell);
        for child in &element.children {
            shape = Some(match &*child.tag {
                "ellipse" => ObjectShape::Ellipse,
                "capsule" => ObjectShape::Capsule,
                "point" => ObjectShape::Point,
                "polygon" => ObjectShape::Polygon(self.points_of(child)?),
                "polyline" => ObjectShape::Polyline(self.points_of(child)?),
                "text" => text_of(child)?,
                _ => continue,
            });
        }
        if let Some(gid) = element.integer("gid")?.filter(|&gid| gid != 0) {
            (shape, cell) = (Some(ObjectShape::Tile), self.cell(gid, gids));
        }
        Ok(Description {
            name: element.get("name").map(Arc::from).or(base.name),
            class: element.class().map(Arc::from).or(base.class),
            size: element.vector(["width", "height"], base.size)?,
            degrees: element.number("rotation")?.unwrap_or(base.degrees),
            opacity: element.number("opacity")?.or(base.opacity),
            is_hidden: element.flag("visible")?.map_or(base.is_hidden, |visible| !visible),
            shape,
            cell,
            properties: self.properties(element, file)?.over(&base.properties),
            weight: element.weight(),
        })
    }

    fn points_of(&mut self, element: &Element) -> Result<Arc<[Vec2]>> {
        let pairs = element.get("points").unwrap_or_default().split_ascii_whitespace();
        self.points.spend(pairs.clone().count() as u64)?;
        let point = |pair: &str| {
            let point = pair.split_once(',').and_then(|(x, y)| Some(Vec2::new(parse_number(x)?, parse_number(y)?)));
            point
                .ok_or_else(|| element.fault(format_args!("has \"{pair:.60}\", which is not a point within the limit")))
        };
        pairs.map(point).collect()
    }

    /// The shape of a tile has no use for its template's tileset, which could lead back to that tile.
    fn template(&mut self, path: &Path, is_in_tileset: bool) -> Result<Rc<Description>> {
        let key = (path.to_owned(), is_in_tileset);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let description = self.with_file(path, "template", |reader, template| {
            let object = template.child("object").ok_or_else(|| template.fault("has no object"))?;
            if object.get("template").is_some() {
                return Err(object.fault("has a template of its own, which a template cannot have"));
            }
            let first_gids = if is_in_tileset { FirstGids::default() } else { reader.tilesets(template, path)? };
            reader.describe(object, path, &first_gids, Description::default())
        })?;
        Ok(self.templates.entry(key).or_insert(Rc::new(description)).clone())
    }
}

fn text_of(element: &Element) -> Result<ObjectShape> {
    let x = element.choice("halign", &[("left", 0.0), ("center", 0.5), ("right", 1.0), ("justify", 0.0)])?;
    let y = element.choice("valign", &[("top", 0.0), ("center", 0.5), ("bottom", 1.0)])?;
    Ok(ObjectShape::Text {
        text: element.text.as_str().into(),
        color: element.color("color")?.unwrap_or(Color::BLACK),
        font_size: element.number("pixelsize")?.unwrap_or(16.0),
        anchor: Anchor(Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))),
    })
}
