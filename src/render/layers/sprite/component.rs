use glam::Vec2;
use stoa_derive::{Checksum, Component};

use super::SpriteSheet;
use crate::assets::{Handle, Image};
use crate::render::layers::blend::Blend;
use crate::render::view::Anchor;
use crate::space::Transform;
use crate::values::Color;

/// An image, a frame of a [`SpriteSheet`] or a shape, which the [`SpritePlugin`](crate::SpritePlugin) draws.
///
/// It is drawn at the entity's [`Transform`], or if that has a parent at its
/// [`GlobalTransform`](crate::GlobalTransform), with a world unit to a pixel of the image. Nothing is drawn until the
/// image has loaded.
///
/// The sprite with the greater [`z`](field@Self::z) is on top. Of equals it is the one further down the world, then the one
/// with the greater [`order`](field@Self::order), and then the greater [`Entity`](crate::Entity).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Sprite, SpritePlugin};
/// fn plant(assets: Res<Assets>, mut commands: Commands) {
///     let at = Transform::from_xy(200.0, 150.0);
///     commands.spawn((Sprite::new(assets.load("tree.png")).pivot(Anchor::BOTTOM), at));
///     commands.spawn((Sprite::circle(20.0).color(Color::rgba(0, 0, 0, 80)).z(-1.0), at));
/// }
///
/// App::new().add_plugin(SpritePlugin).add_systems(Startup, plant);
/// ```
#[derive(Checksum, Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sprite {
    /// What it shows.
    pub source: SpriteSource,
    /// Which frame of the sheet. One that the sheet lacks is reported, and not drawn. Other sources ignore this.
    pub frame: u32,
    /// The tint by which the image is multiplied, or the colour of the shape.
    #[doc(alias = "tint")]
    pub color: Color,
    /// How white it is, from 0 to 1. A [`Flash`](crate::Flash) sets this.
    pub flash: f32,
    /// Mirrors it left to right.
    pub flip_x: bool,
    /// Mirrors it top to bottom.
    pub flip_y: bool,
    /// Swaps its x and y axes, before the other flips, as tile maps do to turn a tile.
    pub flip_diagonal: bool,
    /// The size to stretch it to, in place of the frame's.
    pub custom_size: Option<Vec2>,
    /// The point of its box that is at its position, which flips leave where it is.
    ///
    /// Without one it has the [frame's pivot](crate::SpriteFrame::pivot), and flips about that, or else the middle.
    pub pivot: Option<Anchor>,
    /// Whether to show the nearest pixel rather than a blend, even if the sheet [does not ask](SpriteSheet::nearest).
    pub nearest: bool,
    /// How it meets what is under it.
    pub blend: Blend,
    /// The first key of its depth. A child's does not depend on its parent's.
    pub z: f32,
    /// What is added to its position's y to make the second key, such as the distance to its feet.
    pub y_offset: f32,
    /// The third key.
    pub order: i32,
}

/// What a [`Sprite`] shows.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Sprite;
/// fn open(mut chest: Single<&mut Sprite>, assets: Res<Assets>) {
///     chest.source = assets.load("open_chest.png").into();
/// }
/// ```
#[derive(Checksum, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum SpriteSource {
    /// All of an image.
    Image(Handle<Image>),
    /// One frame of a sheet.
    Sheet(Handle<SpriteSheet>),
    /// The anti-aliased circle or ellipse that fills the sprite's box, which is 1 by 1 unless it has a custom size.
    Circle,
    /// That box itself, anti-aliased.
    Rectangle,
}

impl From<Handle<Image>> for SpriteSource {
    fn from(image: Handle<Image>) -> Self {
        Self::Image(image)
    }
}

impl From<Handle<SpriteSheet>> for SpriteSource {
    fn from(sheet: Handle<SpriteSheet>) -> Self {
        Self::Sheet(sheet)
    }
}

impl Sprite {
    /// An image, or the first frame of a sheet, as it is.
    pub fn new(source: impl Into<SpriteSource>) -> Self {
        Self {
            source: source.into(),
            frame: 0,
            color: Color::WHITE,
            flash: 0.0,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
            custom_size: None,
            pivot: None,
            nearest: false,
            blend: Blend::Alpha,
            z: 0.0,
            y_offset: 0.0,
            order: 0,
        }
    }

    /// A white circle.
    pub fn circle(radius: f32) -> Self {
        Self::new(SpriteSource::Circle).custom_size(Vec2::splat(2.0 * radius))
    }

    /// A white rectangle.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        Self::new(SpriteSource::Rectangle).custom_size(size)
    }

    /// Sets the [`frame`](field@Self::frame).
    #[must_use]
    pub fn frame(self, frame: u32) -> Self {
        Self { frame, ..self }
    }

    /// Sets the [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets a [`custom_size`](field@Self::custom_size).
    #[must_use]
    pub fn custom_size(self, size: impl Into<Vec2>) -> Self {
        Self { custom_size: Some(size.into()), ..self }
    }

    /// Sets the [`pivot`](field@Self::pivot): from (0, 0) for the top left to (1, 1), or an [`Anchor`].
    #[must_use]
    pub fn pivot(self, pivot: impl Into<Vec2>) -> Self {
        Self { pivot: Some(Anchor(pivot.into())), ..self }
    }

    /// Shows the [`nearest`](field@Self::nearest) pixel, which keeps pixel art sharp.
    #[must_use]
    pub fn nearest(self) -> Self {
        Self { nearest: true, ..self }
    }

    /// Sets the [`blend`](field@Self::blend).
    #[must_use]
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets the [`z`](field@Self::z).
    #[must_use]
    pub fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Sets the [`y_offset`](field@Self::y_offset).
    #[must_use]
    pub fn y_offset(self, y_offset: f32) -> Self {
        Self { y_offset, ..self }
    }

    /// Sets the [`order`](field@Self::order).
    #[must_use]
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }
}
