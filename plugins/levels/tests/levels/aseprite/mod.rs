//! Aseprite's files and JSON sheets.

mod bad_files;
mod flattening;
mod sheets;
mod viewer;
mod writer;

use std::sync::Arc;

use stoa::prelude::*;
use stoa::{Asset, AssetError, SpriteSheet};
use stoa_levels::AsepritePlugin;
use writer::File;

type Pixel = [u8; 4];

const CLEAR: Pixel = [0; 4];
const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];
const WHITE: Pixel = [255; 4];

fn app() -> App {
    let mut app = App::new();
    app.add_plugin(AsepritePlugin);
    app
}

fn load<A: Asset>(file: &File) -> Result<Arc<A>, AssetError> {
    app().world().resource::<Assets>().load_bytes_as("test.aseprite", file.bytes()).wait()
}

fn channels(pixels: &[Color]) -> Vec<Pixel> {
    pixels.iter().map(|pixel| [pixel.red, pixel.green, pixel.blue, pixel.alpha]).collect()
}

/// The pixels of each frame.
fn flatten(file: &File) -> Vec<Vec<Pixel>> {
    let sheet = load::<SpriteSheet>(file).unwrap();
    sheet.frames().iter().map(|frame| channels(frame.image().get().unwrap().pixels())).collect()
}
