//! What each kind of element needs before the crate reads it.

use std::mem;
use std::path::Path;

use super::element::{Element, parse_number};
use super::{Pass, beside};
use crate::tiled::Cell;
use crate::tiled::read::fault::{Fault, Result};

/// The attributes that the crate would let be infinite.
const NUMBERS: [&str; 12] = [
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "opacity",
    "offsetx",
    "offsety",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
];

impl Pass<'_, '_> {
    pub fn mend_root(&mut self, root: &mut Element) -> Result<()> {
        match &*root.tag {
            "tileset" => mend_tileset(root)?,
            "template" => mend_template(root)?,
            _ => {}
        }
        // The crate wants the tilesets first, and in the order of their tiles.
        root.children.sort_by_key(|child| match child.integer::<u32>("firstgid") {
            Ok(first) if child.tag == "tileset" => first.unwrap_or(0),
            _ => u32::MAX,
        });
        self.mend_content(root)
    }

    fn mend_content(&mut self, element: &mut Element) -> Result<()> {
        NUMBERS.iter().try_for_each(|name| element.number(name).map(drop))?;
        let repeat = ["repeatx", "repeaty"].map(|name| element.get(name) == Some("1"));
        // An image layer that has no image may still have the element.
        element
            .children
            .retain(|child| child.tag != "image" || child.get("source").is_some() || child.child("data").is_some());
        for child in &mut element.children {
            // The shapes of a tile are an object group too, and do not count.
            if is_layer(child) && element.tag != "tile" {
                self.layers.spend(1)?;
            }
            let place = place_of(child);
            let outcome = match &*child.tag {
                "data" => Ok(()),
                "image" => self.mend_image(child, repeat),
                "tileset" => self.mend_tileset_reference(child),
                _ => self.mend(child).and_then(|()| self.mend_content(child)),
            };
            outcome.map_err(|fault| place.iter().fold(fault, Fault::within))?;
        }
        Ok(())
    }

    fn mend(&mut self, element: &mut Element) -> Result<()> {
        match &*element.tag {
            _ if is_layer(element) => self.mend_layer(element)?,
            "object" => self.mend_object(element)?,
            "polygon" | "polyline" => self.mend_points(element)?,
            "property" | "item" => self.mend_property(element)?,
            "tileoffset" => ["x", "y"].iter().for_each(|axis| element.supply(axis, 0)),
            "frame" => element.supply("duration", 0),
            _ => {}
        }
        Ok(())
    }

    /// An embedded tileset becomes a file of its own, since the crate would hide its errors.
    fn mend_tileset_reference(&mut self, element: &mut Element) -> Result<()> {
        self.tilesets.spend(1)?;
        let first_gid: u32 = element.integer("firstgid")?.unwrap_or(1);
        let tileset = mem::replace(element, Element::new("tileset"));
        let label = if let Some(source) = tileset.get("source") {
            self.add_related_file(source, "tileset")?
        } else {
            let (label, name) =
                (self.loading.label("tileset"), format!("tileset `{}`", tileset.get("name").unwrap_or_default()));
            self.add_file(&label, name.clone(), tileset).map_err(|fault| fault.within(name))?;
            label
        };
        element.set("firstgid", first_gid);
        element.set("source", label);
        Ok(())
    }

    fn mend_layer(&mut self, layer: &mut Element) -> Result<()> {
        if layer.get("tintcolor").is_some_and(|tint| !tint.starts_with('#')) {
            layer.take("tintcolor");
            let name = layer.get("name").unwrap_or_default();
            self.loading
                .warn(format!("the tint of layer `{name}` does not begin with `#`, so it is ignored, as in Tiled"));
        }
        // Old files have `x` and `y`: in cells for a tile layer, and in pixels for an image.
        let position = layer.position()?;
        if layer.tag == "layer" {
            self.prepared.layer_positions.push(position);
            self.mend_cells(layer)?;
        } else if layer.tag == "imagelayer" && layer.get("offsetx").or(layer.get("offsety")).is_none() {
            layer.set("offsetx", position.x);
            layer.set("offsety", position.y);
        }
        Ok(())
    }

    fn mend_object(&mut self, object: &mut Element) -> Result<()> {
        // Tiled 1.9 wrote `class`, which the crate would let a template's `type` override.
        if let Some(class) = object.take("class") {
            object.set("type", class);
        }
        if let Some(source) = object.take("template") {
            let label = self.add_related_file(&source, "template")?;
            // The crate copies a template for each instance.
            self.inherited.spend(self.prepared.files[Path::new(&label)].xml.len() as u64)?;
            object.set("template", label);
        }
        Ok(())
    }

    fn mend_points(&mut self, shape: &mut Element) -> Result<()> {
        let pairs = shape.get("points").unwrap_or("0,0").split_ascii_whitespace();
        self.points.spend(pairs.clone().count() as u64)?;
        let is_point =
            |pair: &&str| pair.split_once(',').is_some_and(|(x, y)| parse_number(x).and(parse_number(y)).is_some());
        if let Some(pair) = pairs.clone().find(|pair| !is_point(pair)) {
            return Err(shape.fault(format_args!("has \"{pair:.60}\", which is not a point within the limit")));
        }
        let points = pairs.collect::<Vec<_>>().join(" ");
        shape.set("points", points);
        Ok(())
    }

    /// The crate refuses a value that is not set, and would not say which property is wrong.
    fn mend_property(&mut self, property: &mut Element) -> Result<()> {
        property.supply("name", "");
        let unset = match property.get("type").unwrap_or("string") {
            "bool" => property.parse("value", "true or false", |text| text.parse::<bool>().ok()).map(|_| "false")?,
            "int" => property.integer::<i32>("value").map(|_| "0")?,
            "object" => property.integer::<u32>("value").map(|_| "0")?,
            "float" => property.parse("value", "a number", |text| text.parse::<f32>().ok()).map(|_| "0")?,
            "color" => {
                property.parse("value", "a colour", |text| text.parse::<::tiled::Color>().ok()).map(|_| "#00000000")?
            }
            "string" | "class" | "list" => return Ok(()),
            "file" => {
                if let Some(source) = property.take("value") {
                    property.set("value", beside(self.loading.context.file().path(), &self.resolve(&source)).display());
                }
                return Ok(());
            }
            other => {
                self.loading
                    .warn(format!("the type of property `{other:.60}` is not supported, and is read as a string"));
                property.take("type");
                return Ok(());
            }
        };
        property.supply("value", unset);
        Ok(())
    }
}

fn mend_tileset(tileset: &mut Element) -> Result<()> {
    if tileset.child("image").is_some() {
        tileset.cell_size(["tilewidth", "tileheight"])?;
    }
    for gap in ["margin", "spacing"] {
        tileset.integer::<u16>(gap)?;
    }
    tileset.supply("tilewidth", 0);
    tileset.supply("tileheight", 0);
    // The image decides both. The crate would take memory for as many tiles as the file claims.
    tileset.set("tilecount", 0);
    tileset.set("columns", 0);
    // They are for the editor, and the crate refuses their older form.
    tileset.children.retain(|child| child.tag != "wangsets");
    Ok(())
}

/// The crate takes a template's tileset to begin at 1.
fn mend_template(template: &mut Element) -> Result<()> {
    let first = template.child("tileset").map(|tileset| tileset.integer::<u32>("firstgid")).transpose()?;
    for object in template.children.iter_mut().filter(|child| child.tag == "object") {
        if let Some(gid) = object.integer::<u32>("gid")?.filter(|&gid| gid != 0) {
            let before =
                first.map(|first| first.unwrap_or(1).saturating_sub(1)).filter(|&before| before < gid & Cell::NUMBER);
            let before = before.ok_or_else(|| object.fault("has a tile that the template has no tileset for"))?;
            object.set("gid", gid - before);
        }
    }
    Ok(())
}

fn is_layer(element: &Element) -> bool {
    matches!(&*element.tag, "layer" | "objectgroup" | "imagelayer" | "group")
}

/// What an error calls the element, if it is one that a user can find in Tiled.
fn place_of(element: &Element) -> Option<String> {
    match &*element.tag {
        _ if is_layer(element) => Some(format!("layer `{}`", element.get("name")?)),
        "property" => Some(format!("property `{}`", element.get("name")?)),
        "object" | "tile" => Some(format!("{} {}", element.tag, element.get("id")?)),
        _ => None,
    }
}
