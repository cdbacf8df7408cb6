//! Draws the subject piece by piece, since a map may be larger than any texture.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use stoa::glam::UVec2;
use stoa::prelude::*;

use super::Outcome;
use super::subject::Subject;

/// Every device can draw this much at once.
const MAX_PIECE: u32 = 2048;
const MAX_SIDE: u32 = 65_536;
const MAX_PIXELS: u64 = 1 << 28;

pub fn write(file: &Path, output: &Path, background: Color) -> Outcome {
    let mut app = App::new();
    let bounds = Subject::spawn(&mut app, file, true)?.0.bounds();
    let size @ UVec2 { x: width, y: height } = bounds.size().as_uvec2();
    if size.min_element() == 0 || size.max_element() > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        let limits = format!("from 1 to {MAX_SIDE} on a side and at most {MAX_PIXELS} in all");
        return Err(format!("{} is {width}x{height} pixels, and a screenshot has {limits}", file.display()).into());
    }
    let piece = size.map(|side| side.div_ceil(side.div_ceil(MAX_PIECE)));
    let (report, errors) = mpsc::channel();
    app.add_plugin(RenderPlugin::offscreen(piece.into())?).on_error(move |_, error| _ = report.send(error.to_string()));
    app.world_mut().resource_mut::<Camera>().background = background;

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    for top in (0..height).step_by(piece.y as usize) {
        let mut band = Vec::new();
        for left in (0..width).step_by(piece.x as usize) {
            app.world_mut().resource_mut::<Camera>().origin = bounds.min + UVec2::new(left, top).as_vec2();
            app.step(Duration::ZERO);
            if let Ok(error) = errors.try_recv() {
                return Err(error.into());
            }
            band.push(app.world().resource::<Renderer>().capture()?);
        }
        for y in 0..piece.y.min(height - top) as usize {
            let row = band.iter().flat_map(|capture| &capture.pixels()[y * piece.x as usize..][..piece.x as usize]);
            rows.write_all(&row.take(width as usize).flat_map(|&pixel| straight(pixel)).collect::<Vec<_>>())?;
        }
    }
    rows.finish()?;
    writer.finish()?;
    let saved = output.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(output, png));
    Ok(saved.map_err(|error| format!("cannot write {}: {error}", output.display()))?)
}

/// A capture's colours are multiplied by their alpha, in linear light. Those of a PNG are not.
fn straight(Color { red, green, blue, alpha }: Color) -> [u8; 4] {
    static LEVELS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
        (0..=u8::MAX).map(|alpha| std::array::from_fn(|level| unmultiplied(level as u8, alpha))).collect()
    });
    let levels = &LEVELS[usize::from(alpha)];
    [levels[usize::from(red)], levels[usize::from(green)], levels[usize::from(blue)], alpha]
}

fn unmultiplied(level: u8, alpha: u8) -> u8 {
    let level = f32::from(level) / 255.0;
    let light = if level <= 0.040_45 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    let light = if alpha == 0 { 0.0 } else { light * 255.0 / f32::from(alpha) };
    let level = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (level * 255.0).round() as u8
}
