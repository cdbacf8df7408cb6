//! Reads `.tmj`, `.tsj` and `.tj` files into the elements that the same file would have in XML.

use serde_json::{Map, Value};

use super::element::Element;
use super::fault::{Budget, Fault, Result};

type Members = Map<String, Value>;

/// A value takes 32 bytes, however short it is in the file.
const MAX_VALUES: usize = 1 << 23;

pub fn parse(text: &str, expected_tag: &str, budget: &mut Budget) -> Result<Element> {
    let count = |wanted: u8| text.bytes().filter(|&byte| byte == wanted).count();
    budget.spend((count(b':') + count(b'[') + 3 * count(b'{')) as u64)?;
    if count(b',') > MAX_VALUES {
        return Err(Fault::too_large(format!(
            "it passes the limit of {MAX_VALUES} JSON values: use Base64 for layers"
        )));
    }
    let root: Members =
        serde_json::from_str(text).map_err(|error| Fault::invalid(format!("it is not valid JSON: {error}")))?;
    convert(root.get("type").and_then(Value::as_str).unwrap_or(expected_tag), &root)
}

fn convert(tag: &str, members: &Members) -> Result<Element> {
    let mut element = Element::new(tag);
    for (name, value) in members {
        let children = &mut element.children;
        match (&**name, value) {
            ("type", _) if !matches!(tag, "object" | "tile") => {}
            ("layers", Value::Array(layers)) => {
                for layer in layers.iter().filter_map(Value::as_object) {
                    let kind = layer.get("type").and_then(Value::as_str).unwrap_or("tilelayer");
                    children.push(if kind == "tilelayer" { tile_layer(layer)? } else { convert(kind, layer)? });
                }
            }
            ("tilesets", Value::Array(items)) => children.extend(convert_all("tileset", items)?),
            ("objects", Value::Array(items)) => children.extend(convert_all("object", items)?),
            ("tiles", Value::Array(items)) => children.extend(convert_all("tile", items)?),
            ("tiles", Value::Object(_)) | ("tileproperties", _) => {
                return Err(
                    element.fault("is in the JSON of Tiled 1.1 or older, which is not supported: save it again")
                );
            }
            ("animation", Value::Array(frames)) => {
                children.push(Element { children: convert_all("frame", frames)?, ..Element::new(name) });
            }
            ("polygon" | "polyline", Value::Array(points)) => {
                let points: Vec<_> = points.iter().map(|point| format!("{},{}", point["x"], point["y"])).collect();
                children.push(with_attributes(name, [("points", points.join(" "))]));
            }
            ("ellipse" | "capsule" | "point", Value::Bool(true)) => children.push(Element::new(name)),
            ("text", Value::Object(text)) => {
                children
                    .push(Element { text: text.get("text").map(plain).unwrap_or_default(), ..convert(name, text)? });
            }
            ("image", Value::String(source)) => {
                let transparent = members.get("transparentcolor").map(plain).unwrap_or_default();
                children.push(with_attributes(name, [("source", source.clone()), ("trans", transparent)]));
            }
            ("properties", _) => children.push(properties(value)),
            ("grid" | "object" | "objectgroup" | "tileoffset" | "tileset", Value::Object(inner)) => {
                children.push(convert(name, inner)?);
            }
            ("data", _) | (_, Value::Array(_) | Value::Object(_)) => {}
            _ => element.attributes.push((name.clone(), plain(value))),
        }
    }
    Ok(element)
}

fn convert_all(tag: &str, items: &[Value]) -> Result<Vec<Element>> {
    items.iter().filter_map(Value::as_object).map(|members| convert(tag, members)).collect()
}

fn tile_layer(members: &Members) -> Result<Element> {
    let (mut layer, mut data) = (convert("layer", members)?, Element::new("data"));
    if layer.get("encoding") == Some("base64") {
        data.attributes.clone_from(&layer.attributes);
    }
    fill(&mut data, members)?;
    for members in members.get("chunks").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object) {
        let mut chunk = convert("chunk", members)?;
        fill(&mut chunk, members)?;
        data.children.push(chunk);
    }
    layer.children.push(data);
    Ok(layer)
}

fn fill(cells: &mut Element, members: &Members) -> Result<()> {
    match members.get("data") {
        Some(Value::String(text)) => cells.text.clone_from(text),
        Some(Value::Array(gids)) => {
            let gids = gids.iter().map(|gid| gid.as_u64()?.try_into().ok()).collect::<Option<_>>();
            cells.gids = gids.ok_or_else(|| cells.fault("has a cell that is not the number of a tile"))?;
        }
        _ => {}
    }
    Ok(())
}

/// A list of typed properties or, for the members of a class, a plain object.
fn properties(value: &Value) -> Element {
    let children = match value {
        Value::Array(list) => list.iter().map(|typed| typed_property("property", typed)).collect(),
        Value::Object(members) => members.iter().map(|(name, value)| property("property", name, None, value)).collect(),
        _ => Vec::new(),
    };
    Element { children, ..Element::new("properties") }
}

fn typed_property(tag: &str, typed: &Value) -> Element {
    let mut element = property(tag, &plain(&typed["name"]), typed["type"].as_str(), &typed["value"]);
    element.attributes.push(("propertytype".into(), plain(&typed["propertytype"])));
    element
}

fn property(tag: &str, name: &str, kind: Option<&str>, value: &Value) -> Element {
    let kind = kind.unwrap_or(match value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int",
        Value::Number(_) => "float",
        Value::Array(_) => "list",
        Value::Object(_) => "class",
        Value::String(_) | Value::Null => "string",
    });
    let mut element = with_attributes(tag, [("name", name.into()), ("type", kind.into())]);
    match value {
        Value::Object(_) => element.children.push(properties(value)),
        Value::Array(items) => element.children.extend(items.iter().map(|item| typed_property("item", item))),
        _ => element.attributes.push(("value".into(), plain(value))),
    }
    element
}

fn with_attributes<const N: usize>(tag: &str, attributes: [(&str, String); N]) -> Element {
    Element { attributes: attributes.map(|(name, value)| (name.to_owned(), value)).into(), ..Element::new(tag) }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value.to_string(),
    }
}
