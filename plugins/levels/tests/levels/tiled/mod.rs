//! Tiled maps, from files that the tests make.

mod drawing;
mod objects;
mod reading;
mod refusals;
mod shapes;
mod state;

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, Rgba, RgbaImage};
use stoa::prelude::*;
use stoa::{AssetError, RenderPlugin};
use stoa_levels::{Level, LevelPlugin, TiledMap};

/// Pictures are written with a letter for each pixel. A space is clear, and is drawn as a dot.
const PALETTE: [(char, [u8; 4]); 10] = [
    (' ', [0, 0, 0, 0]),
    ('.', [0, 0, 0, 255]),
    ('R', [255, 0, 0, 255]),
    ('G', [0, 255, 0, 255]),
    ('B', [0, 0, 255, 255]),
    ('Y', [255, 255, 0, 255]),
    ('C', [0, 255, 255, 255]),
    ('M', [255, 0, 255, 255]),
    ('W', [255, 255, 255, 255]),
    // Half of white, in linear light.
    ('h', [188, 188, 188, 255]),
];

/// Four tiles of 2x2: one with a colour for each corner, then red, green and blue.
const TILES: &str =
    r#"<tileset firstgid="1" name="tiles" tilewidth="2" tileheight="2"><image source="tiles.png"/></tileset>"#;

fn image(rows: &[&str], format: ImageFormat) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let letter = rows[y as usize].as_bytes()[x as usize] as char;
        Rgba(PALETTE.iter().find(|(known, _)| *known == letter).unwrap().1)
    };
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(rows: &[&str]) -> Vec<u8> {
    image(rows, ImageFormat::Png)
}

/// An orthogonal map with cells of 2x2 pixels.
fn map([width, height]: [u32; 2], attributes: &str, content: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="2" tileheight="2""#);
    format!(r#"<map orientation="orthogonal" {size} {attributes}>{content}</map>"#)
}

/// An isometric map with cells of 4x2 pixels.
fn isometric(size: [u32; 2], attributes: &str, content: &str) -> String {
    map(size, attributes, content).replacen("orthogonal", "isometric", 1).replacen(
        r#"tilewidth="2""#,
        r#"tilewidth="4""#,
        1,
    )
}

fn layer(attributes: &str, csv: &str) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{csv}</data></layer>"#)
}

fn tileset(attributes: &str, source: &str, content: &str) -> String {
    format!(r#"<tileset firstgid="1" {attributes}><image source="{source}"/>{content}</tileset>"#)
}

/// Takes `name type value` for each.
fn properties(list: &[&str]) -> String {
    let property = |text: &&str| {
        let [name, kind, value] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{text}") };
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    format!("<properties>{}</properties>", list.iter().map(property).collect::<String>())
}

/// An app whose assets are in memory.
struct Game {
    app: App,
    maps: u32,
}

impl Game {
    fn new(plugin: LevelPlugin) -> Self {
        let mut game = Self { app: App::new(), maps: 0 };
        game.app.threads(1).add_plugin(plugin);
        game.file("tiles.png", png(&["YCRRGGBB", "MWRRGGBB"]));
        game
    }

    fn headless() -> Self {
        Self::new(LevelPlugin::new())
    }

    fn drawn() -> Self {
        let mut game = Self::headless();
        game.app.add_plugin(RenderPlugin::offscreen([16, 16]).unwrap());
        game.camera().background = Color::BLACK;
        game
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn camera(&mut self) -> &mut Camera {
        self.world().resource_mut()
    }

    fn file(&mut self, path: &str, content: impl Into<Vec<u8>>) -> &mut Self {
        self.world().resource_mut::<Assets>().embed([(path, content.into())]);
        self
    }

    fn level(&mut self, text: impl Into<Vec<u8>>) -> Level {
        self.maps += 1;
        let path = format!("map{}.tmx", self.maps);
        Level::new(self.file(&path, text).world().resource::<Assets>().load_as(path))
    }

    fn load(&mut self, text: impl Into<Vec<u8>>) -> Result<Arc<TiledMap>, AssetError> {
        self.level(text).map().wait()
    }

    fn spawn(&mut self, text: &str) -> Entity {
        self.level(text).spawn(self.world()).unwrap()
    }

    fn named(&mut self, name: &str) -> Entity {
        self.world().query::<(Entity, &Name)>().iter().find(|(_, found)| found.as_str() == name).unwrap().0
    }
}
