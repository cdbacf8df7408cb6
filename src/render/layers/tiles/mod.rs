//! Draws a grid of tiles as one quad, whose shader looks each pixel's cell up in a texture.
//!
//! `cells` keeps that texture equal to the map, and `painter` draws it.

mod cells;
mod painter;

use std::borrow::Cow;

use super::atlas::assert_grid_fits;
use super::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use crate::app::App;
use crate::assets::{Handle, Image};
use crate::render::view::{Pipelines, Views};
use crate::space::TileMap;
use crate::values::Color;
use crate::world::{Resource, World};
use painter::TilePainter;

/// A layer that draws a [`TileMap`] in one call, and uploads only the cells that have changed.
///
/// While there is no map it draws nothing and holds no cells, so a scene can bring its own.
///
/// ```
/// # use stoa::prelude::*;
/// let teams = [Color::rgb(240, 80, 70), Color::rgb(60, 140, 250)];
/// App::new()
///     .insert_resource(TileMap::new([500, 500], 32.0))
///     .add_layer(Tiles::new().background(Color::rgb(30, 30, 40)).colors(teams).views(Views::WorldAndMinimap));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone, Debug)]
pub struct Tiles {
    find: fn(&World) -> Option<&TileMap>,
    background: Color,
    colors: Vec<Color>,
    tileset: Option<(Handle<Image>, [u32; 2])>,
    wgsl: Option<Cow<'static, str>>,
    grid_color: Color,
    views: Views,
}

impl Tiles {
    /// Draws the [`TileMap`] resource: painted cells in white, and the others not at all.
    pub fn new() -> Self {
        Self::of::<TileMap>()
    }

    /// Draws the map that is inside a resource of your own, which is how to have several.
    pub fn of<R: Resource + AsRef<TileMap>>() -> Self {
        Self {
            find: |world| world.get_resource::<R>().map(R::as_ref),
            background: Color::TRANSPARENT,
            colors: Vec::new(),
            tileset: None,
            wgsl: None,
            grid_color: Color::TRANSPARENT,
            views: Views::default(),
        }
    }

    /// Sets the colour of unpainted cells.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets the colours of tiles 1, 2, 3 and so on. Those past the last are white.
    pub fn colors(self, colors: impl IntoIterator<Item = Color>) -> Self {
        Self { colors: colors.into_iter().take(u16::MAX.into()).collect(), ..self }
    }

    /// Cuts an image into columns and rows, and shows the pieces as tiles 1, 2, 3 and so on, row by row.
    ///
    /// Each is tinted with its tile's colour. Past the last piece they begin again.
    ///
    /// # Panics
    /// Unless there are from 1 to [`Image::MAX_SIDE`] columns, and as many rows.
    #[track_caller]
    pub fn tileset(self, image: Handle<Image>, grid: [u32; 2]) -> Self {
        assert_grid_fits("a tileset", grid);
        Self { tileset: Some((image, grid)), ..self }
    }

    /// Colours the map with a shader of your own, in place of squares and a tileset.
    ///
    /// The WGSL defines `fn shade(at: vec2f, cell_pixels: f32) -> vec4f`: the linear colour, with straight
    /// alpha, of a point that is counted in cells from the map's top left. A cell is `cell_pixels` wide in
    /// the view that is being drawn. It can use `camera` and `to_linear` as a [`Layer`](crate::Layer) does, and these:
    ///
    /// | Item | Meaning |
    /// |---|---|
    /// | `tile_at(cell: vec2i) -> u32` | A cell's tile. Off the map, that of the nearest cell. So too across the seams of a map that is larger than a texture |
    /// | `tile_color(tile: u32) -> vec4f` | Its linear [colour](Self::colors), or for 0 the [background](Self::background) |
    ///
    /// Names that begin with `stoa_` are reserved.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// const DOTS: &str = "
    ///     fn shade(at: vec2f, cell_pixels: f32) -> vec4f {
    ///         let inside = saturate((0.4 - distance(fract(at), vec2f(0.5))) * cell_pixels);
    ///         return mix(tile_color(0u), tile_color(tile_at(vec2i(at))), inside);
    ///     }
    /// ";
    /// App::new().add_layer(Tiles::new().shader(DOTS));
    /// ```
    pub fn shader(self, wgsl: impl Into<Cow<'static, str>>) -> Self {
        Self { wgsl: Some(wgsl.into()), ..self }
    }

    /// Draws a line of one pixel along the top and left of each cell. It fades out as the cells get small.
    pub fn grid_lines(self, grid_color: Color) -> Self {
        Self { grid_color, ..self }
    }

    /// Sets where it is drawn: in the world, on the screen, or in the minimap.
    pub fn views(self, views: Views) -> Self {
        Self { views, ..self }
    }
}

impl Default for Tiles {
    fn default() -> Self {
        Self::new()
    }
}

impl IntoLayer for Tiles {
    fn into_layer(self, _: &mut App) -> AnyLayer {
        AnyLayer::new(self)
    }
}

impl LayerKind for Tiles {
    fn name(&self) -> &str {
        "tiles"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, _: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(TilePainter::new(self.clone(), pipelines)?))
    }
}
