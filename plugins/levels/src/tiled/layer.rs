//! The layers of a map.

use std::ops::Range;
use std::sync::Arc;

use stoa::glam::{Vec2, Vec4};
use stoa::{Color, Handle, Image};

use super::{Chunks, Properties};

pub struct Layer {
    pub name: Arc<str>,
    /// Those of its groups, and its own.
    pub names: Vec<Arc<str>>,
    pub look: Look,
    /// The property `sorted`, of the layer or else of its nearest group that has it.
    pub is_sorted: Option<bool>,
    /// The property `solid`, likewise.
    pub is_solid: Option<bool>,
    pub properties: Properties,
    pub content: Content,
}

pub enum Content {
    Tiles(Chunks),
    /// A range of the map's objects.
    Objects {
        objects: Range<usize>,
        is_top_down: bool,
    },
    /// With its size.
    Image {
        image: Option<(Handle<Image>, Vec2)>,
        repeat: [bool; 2],
    },
    /// Its layers come before it.
    Group,
}

/// How a layer is drawn, with all that its groups add.
#[derive(Clone, Copy)]
pub struct Look {
    pub offset: Vec2,
    /// How far an old file moves the cells. Unlike the offset, it makes the map no larger.
    pub shift: Vec2,
    pub parallax: Vec2,
    /// In sRGB, with the opacity in its alpha.
    pub tint: Vec4,
    pub is_hidden: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, shift: Vec2::ZERO, parallax: Vec2::ONE, tint: Vec4::ONE, is_hidden: false }
    }
}

impl Look {
    /// Where the layer's own origin is, parallax apart.
    pub fn origin(&self) -> Vec2 {
        self.offset + self.shift
    }

    pub fn has_parallax(&self) -> bool {
        self.parallax != Vec2::ONE
    }

    pub fn color(&self, opacity: f32) -> Color {
        let channels = (self.tint * Vec4::ONE.with_w(opacity) * 255.0).round();
        Color::rgba(channels.x as u8, channels.y as u8, channels.z as u8, channels.w as u8)
    }
}

impl Layer {
    /// Whether it, or a group that it is in, has one of these names.
    pub fn is_among(&self, names: &[String]) -> bool {
        self.names.iter().any(|own| names.iter().any(|name| **name == **own))
    }
}
