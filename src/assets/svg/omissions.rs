//! Finds what resvg would leave out of a picture, or draw in black, without a word.
//!
//! It visits only what would be drawn, so metadata, hidden elements and unused definitions never count.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::StyleSheet;
use svgtypes::{Color, Paint, Transform};

use super::style;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

/// Elements that are drawn only where another refers to them, or never.
const INDIRECT: &[&str] = &[
    "clipPath",
    "defs",
    "desc",
    "filter",
    "linearGradient",
    "marker",
    "mask",
    "metadata",
    "pattern",
    "radialGradient",
    "script",
    "style",
    "symbol",
    "title",
];

const OUTLINE: &str = "convert text to paths";
const EMBED: &str = "it refers to another file, so embed that";

pub struct Omission {
    pub message: String,
    /// Whether the image is refused for it. Otherwise the rest is drawn, with a warning.
    pub is_fatal: bool,
}

/// The first omission of each kind.
pub fn find(document: &Document<'_>) -> Vec<Omission> {
    let styles = document.descendants().filter(|node| is_svg(*node) && node.has_tag_name("style"));
    let styles =
        Vec::from_iter(styles.map(|node| (node, String::from_iter(node.children().filter_map(|it| it.text())))));
    let mut search = Search { sheet: StyleSheet::new(), ids: BTreeMap::new(), pending: Vec::new(), found: Vec::new() };
    for (node, css) in &styles {
        search.sheet.parse_more(css);
        search.check_css(*node, css);
    }
    search.ids.extend(document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))));

    search.pending.push((document.root_element(), true));
    let mut visited = HashSet::new();
    while let Some((node, is_visible)) = search.pending.pop() {
        if visited.insert((node.id(), is_visible)) {
            search.visit(node, is_visible);
        }
    }
    search.found.into_iter().map(|(_, omission)| omission).collect()
}

struct Search<'a, 'input> {
    sheet: StyleSheet<'a>,
    ids: BTreeMap<&'a str, Node<'a, 'input>>,
    /// Elements to visit, each with the visibility that it inherits.
    pending: Vec<(Node<'a, 'input>, bool)>,
    /// Each with its cure, which tells the kinds apart.
    found: Vec<(&'static str, Omission)>,
}

impl<'a, 'input> Search<'a, 'input> {
    fn visit(&mut self, node: Node<'a, 'input>, inherited: bool) {
        let properties = style::properties(node, &self.sheet);
        let property = |name| properties.get(name).copied();
        if property("display") == Some("none") || property("opacity").is_some_and(|value| value.parse() == Ok(0.0)) {
            return;
        }
        let is_visible = match property("visibility") {
            Some("hidden" | "collapse") => false,
            Some("visible") => true,
            _ => inherited,
        };
        if is_visible {
            self.check_element(node);
            properties.iter().for_each(|(name, value)| self.check_property(node, name, value));
        }

        let linked = href(node).filter(|_| !node.has_tag_name("a")).and_then(|href| href.strip_prefix('#'));
        let painted = properties.values().flat_map(|value| urls(value)).filter_map(|url| url.strip_prefix('#'));
        let referenced = linked.into_iter().chain(painted.filter(|_| is_visible));
        self.pending.extend(referenced.filter_map(|id| self.ids.get(id)).map(|&target| (target, is_visible)));

        let mut children =
            node.children().filter(|&child| is_svg(child) && !INDIRECT.contains(&child.tag_name().name()));
        if node.has_tag_name("switch") {
            self.pending.extend(children.find(|&child| is_chosen_by_switch(child)).map(|child| (child, is_visible)));
        } else {
            self.pending.extend(children.rev().map(|child| (child, is_visible)));
        }
    }

    fn check_element(&mut self, node: Node<'_, '_>) {
        let has_letters = |child: Node<'_, '_>| child.is_text() && child.text().is_some_and(|it| !it.trim().is_empty());
        if node.children().any(has_letters)
            && let Some(text) = node.ancestors().find(|it| it.has_tag_name("text") || it.has_tag_name("flowRoot"))
        {
            self.note(text, None, OUTLINE, text.has_tag_name("text"));
        }
        let is_outside = href(node).is_some_and(|href| !href.starts_with('#') && !href.starts_with("data:"));
        match node.tag_name().name() {
            tag @ ("image" | "feImage" | "use") if is_outside => self.note(node, None, EMBED, tag == "image"),
            "foreignObject" if node.has_children() => self.note(node, None, "convert its content to paths", false),
            _ => {}
        }
    }

    fn check_property(&mut self, node: Node<'_, '_>, name: &str, value: &str) {
        if value == "inherit" || self.check_css(node, value) {
            return;
        }
        const COLOR: &str = "write the colour as #rrggbb or #rrggbbaa";
        let cure = match name {
            "fill" | "stroke" | "clip-path" | "mask" | "filter" if urls(value).any(|url| !url.starts_with('#')) => {
                EMBED
            }
            "fill" | "stroke" if Paint::from_str(value).is_err() => COLOR,
            "color" | "stop-color" | "flood-color" | "lighting-color"
                if value != "currentColor" && Color::from_str(value).is_err() =>
            {
                COLOR
            }
            "transform" if value != "none" && Transform::from_str(value).is_err() => "write it with no units",
            _ => return,
        };
        self.note(node, Some(&format!("{name}: {value}")), cure, false);
    }

    /// It searches the text, because the parser drops a whole rule that it cannot read. Returns whether it found any.
    fn check_css(&mut self, node: Node<'_, '_>, css: &str) -> bool {
        const FEATURES: [(&str, &str); 3] = [
            ("var(", "replace CSS variables with their values"),
            ("calc(", "replace it with its result"),
            ("@import", "copy those rules into the file"),
        ];
        let used = FEATURES.into_iter().filter(|(feature, _)| css.contains(feature));
        used.map(|(feature, cure)| self.note(node, Some(&feature.replace('(', "()")), cure, false)).count() > 0
    }

    fn note(&mut self, node: Node<'_, '_>, feature: Option<&str>, cure: &'static str, is_fatal: bool) {
        if self.found.iter().all(|(other, omission)| (*other, omission.is_fatal) != (cure, is_fatal)) {
            let (tag, line) = (node.tag_name().name(), node.document().text_pos_at(node.range().start).row);
            let feature = feature.map(|feature| format!("`{feature}` in ")).unwrap_or_default();
            let message = format!("{feature}the <{tag}> on line {line} cannot be drawn: {cure}");
            self.found.push((cure, Omission { message, is_fatal }));
        }
    }
}

fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG))
}

/// Editors put what only they or a browser can draw first, and a fallback after it.
fn is_chosen_by_switch(node: Node<'_, '_>) -> bool {
    let is_english = |languages: &str| languages.split(',').any(|it| it.trim().split('-').next() == Some("en"));
    !node.has_tag_name("foreignObject")
        && !node.has_attribute("requiredExtensions")
        && node.attribute("systemLanguage").is_none_or(is_english)
}

fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute("href").or(node.attribute((XLINK, "href"))).map(str::trim)
}

/// What each `url(...)` in a value holds.
fn urls(value: &str) -> impl Iterator<Item = &str> {
    value.split("url(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.trim_matches([' ', '"', '\''])))
}
