//! Shows a Tiled map or an Aseprite sprite in a window, or writes it as a PNG.

mod screenshot;
mod subject;
mod window;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use stoa::prelude::*;

/// Shows a Tiled map or an Aseprite sprite, and loads it again whenever it is saved.
///
/// Drag to pan, and turn the wheel to zoom. F fits it to the window, the left and right arrows choose a clip, and
/// Escape quits.
#[derive(Parser)]
struct Options {
    /// A .tmx map, an .aseprite or .ase file, or a .json sheet.
    file: PathBuf,
    /// Opens no window, and writes the whole map, or the first frame, at one pixel to a pixel.
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// What lies behind. Without it, a screenshot is transparent there.
    #[arg(long, value_name = "RRGGBB", value_parser = parse_color)]
    background: Option<Color>,
}

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let Options { file, screenshot, background } = Options::parse();
    let outcome = match screenshot {
        Some(output) => screenshot::write(&file, &output, background.unwrap_or(Color::TRANSPARENT)),
        None => window::show(&file, background),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // The asset cache has printed its own errors.
    if !error.is::<stoa::AssetError>() {
        eprintln!("error: {error}");
    }
    ExitCode::FAILURE
}

fn parse_color(text: &str) -> Result<Color, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok(Color::rgb(red, green, blue)),
        _ => Err("it must be six hexadecimal digits, such as 1e90ff"),
    }
}
