//! Reads a file into elements, and writes them again.

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::Element;
use crate::tiled::read::fault::{Budget, Fault, MAX_DEPTH, Result};

pub fn parse(text: &str, budget: &mut Budget) -> Result<Element> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::<Element>::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = reader.buffer_position() as usize;
        line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let broken = |error: quick_xml::Error| Fault::invalid(format!("line {line} is not valid XML: {error}"));

        let content = match reader.read_event().map_err(broken)? {
            Event::Start(start) => {
                if open.len() == MAX_DEPTH {
                    return Err(Fault::too_large(format!("line {line} is nested past the limit of {MAX_DEPTH}")));
                }
                let mut element =
                    Element { line, ..Element::new(&String::from_utf8_lossy(start.local_name().as_ref())) };
                let is_cell = open.last().is_some_and(|parent| is_cell_of(&element, parent));
                for attribute in attributes(&start) {
                    let (name, value) = attribute.map_err(broken)?;
                    if !is_cell {
                        budget.spend(1)?;
                    } else if name != "gid" || !element.attributes.is_empty() {
                        continue;
                    }
                    // Tiled takes an empty attribute for a missing one.
                    if !value.is_empty() {
                        element.attributes.push((name, value));
                    }
                }
                open.push(element);
                continue;
            }
            Event::End(_) => {
                let element = open.pop().expect("the reader refuses an end that has no start");
                match open.last_mut() {
                    None => return Ok(element),
                    Some(parent) if is_cell_of(&element, parent) => {
                        parent.gids.push(element.integer("gid")?.unwrap_or(0));
                    }
                    Some(parent) => {
                        budget.spend(1)?;
                        parent.children.push(element);
                    }
                }
                continue;
            }
            Event::Text(text) => text.xml10_content().map_err(|error| broken(error.into()))?,
            Event::CData(text) => text.xml10_content().map_err(|error| broken(error.into()))?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&reference).map_err(|error| broken(error.into()))?.into_owned().into()
            }
            Event::Eof => {
                let unclosed = open.last().map(|element| element.fault("is not closed: the file ends early"));
                return Err(unclosed.unwrap_or_else(|| Fault::invalid("it is not XML")));
            }
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text.push_str(&content);
        }
    }
}

/// There may be millions of these, so they are kept as numbers.
fn is_cell_of(element: &Element, parent: &Element) -> bool {
    element.tag == "tile" && matches!(&*parent.tag, "data" | "chunk")
}

fn attributes<'a>(start: &'a BytesStart<'_>) -> impl Iterator<Item = quick_xml::Result<(String, String)>> + 'a {
    start.attributes().map(|attribute| {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        Ok((String::from_utf8_lossy(attribute.key.local_name().as_ref()).into_owned(), value.into_owned()))
    })
}

pub fn write(element: &Element, xml: &mut String) {
    xml.extend(["<", &element.tag]);
    for (name, value) in &element.attributes {
        xml.extend([" ", name, "=\"", &escape(value), "\""]);
    }
    // The crate would take the end tag of a reference to a tileset for the end of the map.
    if element.children.is_empty() && element.text.is_empty() {
        return xml.push_str("/>");
    }
    xml.push('>');
    if element.children.is_empty() {
        xml.push_str(&escape(&element.text));
    }
    element.children.iter().for_each(|child| write(child, xml));
    xml.extend(["</", &element.tag, ">"]);
}
