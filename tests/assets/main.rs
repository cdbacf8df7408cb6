//! Assets, the player's files and the tracking of columns. Only a few tests, which say so, need a GPU.

#![cfg(feature = "assets")]

mod bad_files;
mod cache;
mod columns;
mod custom;
mod formats;
mod memory;
mod player_files;
mod reloading;
mod reports;
mod saved;
mod sketch;
mod stderr;
mod svg;

use std::io::Cursor;
use std::time::{Duration, Instant};

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use stoa::AssetError;
use stoa::prelude::*;

const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const WHITE: Color = Color::WHITE;

/// 4 by 2 pixels: red on the left and blue on the right.
const FLAG_SVG: &str = r#"<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">
  <rect width="2" height="2" fill="red"/>
  <rect x="2" width="2" height="2" fill="blue"/>
</svg>"#;

/// Keeps the many loads that fail on purpose off the terminal.
struct Discard;

impl log::Log for Discard {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }
    fn log(&self, _: &log::Record) {}
    fn flush(&self) {}
}

fn new_app() -> App {
    if !stderr::is_child() {
        _ = log::set_logger(&Discard);
        log::set_max_level(log::LevelFilter::Error);
    }
    let mut app = App::new();
    app.add_plugin(AssetPlugin);
    app
}

fn assets(app: &App) -> &Assets {
    app.world().resource()
}

fn channels(color: Color) -> [u8; 4] {
    stoa::bytemuck::cast(color)
}

/// Red on the left and blue on the right.
fn flag(width: u32, height: u32) -> DynamicImage {
    RgbaImage::from_fn(width, height, |x, _| Rgba(channels(if x < width / 2 { RED } else { BLUE }))).into()
}

fn encode(image: DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn outcome(load: impl FnOnce(&Assets) -> Handle<Image>) -> Result<Image, AssetError> {
    let app = new_app();
    let handle = load(assets(&app));
    assets(&app).wait();
    handle.error().cloned().map_or_else(|| Ok(assets(&app).get(&handle).clone()), Err)
}

fn decode(bytes: impl Into<Vec<u8>>) -> Result<Image, AssetError> {
    outcome(|assets| assets.load_bytes("art/thing", bytes.into()))
}

/// Runs frames until something holds that another thread brings about.
#[track_caller]
fn step_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done(app) {
        assert!(Instant::now() < deadline, "it did not happen within a minute");
        std::thread::sleep(Duration::from_millis(2));
        app.step(Duration::from_millis(2));
    }
}
