use std::fmt::{Display, Write};
use std::sync::Arc;

use glam::Vec2;
use stoa_derive::Component;

use super::font::Font;
use super::layout::TextLayout;
use crate::assets::Handle;
use crate::render::view::Anchor;
use crate::space::Transform;
use crate::values::Color;

/// Words that a [`Texts`](crate::Texts) layer draws at the entity's [`Transform`].
///
/// ```
/// # use stoa::prelude::*;
/// let title = Text::new("Game over").size(48.0).anchor(Anchor::CENTER).shadow(Color::BLACK);
/// assert_eq!(title.measure().y, 48.0 * Text::LINE_HEIGHT);
///
/// let mut app = App::new();
/// app.add_layer(Texts::new()).world_mut().spawn((title, Transform::from_xy(640.0, 360.0)));
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Text {
    /// What it says. A line break starts a new line.
    pub string: String,
    /// The default font stands in for it until it has loaded, and for the characters that it lacks.
    pub font: Option<Handle<Font>>,
    /// The size of the font's em, in the layer's units. Nothing is drawn unless it is above 0.
    pub size: f32,
    /// The width at which lines are broken, between words where possible. Spaces at their ends do not count.
    pub wrap: Option<f32>,
    /// The point of the text's box that is at its position. Lines are aligned to the same side.
    pub anchor: Anchor,
    /// The colour of the letters. A colour emoji takes only its alpha.
    pub color: Color,
    /// The colour of a copy that lies behind, a sixteenth of the size down and to the right.
    /// It is never more opaque than the letters, so it fades with them.
    pub shadow: Option<Color>,
    /// The colour of a panel that lies behind, and reaches a quarter of the size beyond the box.
    pub background: Option<Color>,
}

impl Text {
    /// The height of a line, as a multiple of the size.
    pub const LINE_HEIGHT: f32 = 1.25;

    /// The most bytes that a text's string can have. A longer one is an error of its layer, and measures nothing.
    pub const MAX_BYTES: usize = 1 << 16;

    /// White text of size 16 in the default font, anchored at its top left.
    pub fn new(string: impl Into<String>) -> Self {
        Self {
            string: string.into(),
            font: None,
            size: 16.0,
            wrap: None,
            anchor: Anchor::TOP_LEFT,
            color: Color::WHITE,
            shadow: None,
            background: None,
        }
    }

    /// Sets the [`font`](field@Self::font).
    #[must_use]
    pub fn font(self, font: Handle<Font>) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Sets the [`size`](field@Self::size).
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets the width to [`wrap`](field@Self::wrap) at.
    #[must_use]
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Sets the [`anchor`](field@Self::anchor).
    #[must_use]
    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// Sets the [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Adds a [`shadow`](field@Self::shadow).
    #[must_use]
    pub fn shadow(self, color: Color) -> Self {
        Self { shadow: Some(color), ..self }
    }

    /// Adds a [`background`](field@Self::background).
    #[must_use]
    pub fn background(self, color: Color) -> Self {
        Self { background: Some(color), ..self }
    }

    /// Replaces the string in the memory that it has, so that a score or a clock can be set every frame.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut clock = Text::new("3:00");
    /// clock.rewrite(format_args!("{}:{:02}", 2, 5));
    /// assert_eq!(clock.string, "2:05");
    /// ```
    pub fn rewrite(&mut self, words: impl Display) {
        self.string.clear();
        // Writing to a string cannot fail.
        _ = write!(self.string, "{words}");
    }

    /// The size of the text's box: its widest line, by the height of all its lines. It needs no GPU.
    pub fn measure(&self) -> Vec2 {
        TextLayout::of(self, &self.loaded_font()).size
    }

    pub(super) fn loaded_font(&self) -> Arc<Font> {
        self.font.as_ref().and_then(Handle::get).unwrap_or_else(Font::built_in)
    }
}
