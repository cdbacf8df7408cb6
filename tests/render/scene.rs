//! What the render tests share.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{RenderError, RenderStats, Screenshot};

pub const SIZE: [u32; 2] = [200, 100];

pub const RED: Color = Color::rgb(255, 0, 0);
pub const GREEN: Color = Color::rgb(0, 255, 0);
pub const BLUE: Color = Color::rgb(0, 0, 255);
pub const WHITE: Color = Color::WHITE;
pub const BLACK: Color = Color::BLACK;

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Ball {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub hue: f32,
}

pub fn ball(x: f32, y: f32, size: f32, hue: f32) -> Ball {
    Ball { x, y, size, hue }
}

pub fn balls() -> Circles {
    Circles::at_xy(field!(Ball, x), field!(Ball, y)).radius(field!(Ball, size)).hue(field!(Ball, hue))
}

/// An app that draws `layer` on black.
pub fn app_with(layer: impl stoa::IntoLayer) -> App {
    let mut app = app_on(RenderPlugin::offscreen(SIZE));
    app.add_layer(layer);
    app
}

/// An app with a black background and no layers.
pub fn app_on(plugin: Result<RenderPlugin, RenderError>) -> App {
    let mut app = App::new();
    app.add_plugin(plugin.unwrap_or_else(|error| panic!("{error}")));
    camera(&mut app).background = BLACK;
    app
}

pub fn camera(app: &mut App) -> &mut Camera {
    app.world_mut().resource_mut()
}

/// Starts to load an image whose pixels `paint` gives.
pub fn painted(app: &App, name: &str, [width, height]: [u32; 2], paint: impl Fn(u32, u32) -> Color) -> Handle<Image> {
    let pixels = image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(stoa::bytemuck::cast(paint(x, y))));
    let mut png = std::io::Cursor::new(Vec::new());
    pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
    app.world().resource::<Assets>().load_bytes(name, png.into_inner())
}

/// Draws a frame in which no time passes.
pub fn draw(app: &mut App) -> RenderStats {
    app.step(Duration::ZERO);
    app.world().resource::<Renderer>().stats()
}

pub struct Picture(pub Screenshot);

impl Picture {
    /// Draws a frame and reads it back. If `STOA_PICTURES` names a folder, each test's last is saved there.
    pub fn of(app: &mut App) -> Self {
        draw(app);
        let screenshot = app.world().resource::<Renderer>().capture().unwrap();
        if let Some(folder) = std::env::var_os("STOA_PICTURES") {
            let test = std::thread::current().name().unwrap_or("picture").replace("::", "-");
            screenshot.save_png(std::path::Path::new(&folder).join(test + ".png")).unwrap();
        }
        Self(screenshot)
    }

    pub fn at(&self, x: u32, y: u32) -> Color {
        self.0.pixels()[(y * self.0.size()[0] + x) as usize]
    }

    /// Drivers round differently, so a channel may be off by a little.
    #[track_caller]
    pub fn expect(&self, x: u32, y: u32, expected: Color) -> &Self {
        let channels = |color: Color| [color.red, color.green, color.blue, color.alpha];
        let found = self.at(x, y);
        let close = channels(found).into_iter().zip(channels(expected)).all(|(a, b)| a.abs_diff(b) <= 2);
        assert!(close, "the pixel at ({x}, {y}) is {found:?}, not {expected:?}");
        self
    }

    /// The light in the red channel, in whole pixels' worth.
    pub fn red_area(&self) -> f32 {
        let linear = |srgb: f32| if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
        self.0.pixels().iter().map(|pixel| linear(f32::from(pixel.red) / 255.0)).sum()
    }
}
