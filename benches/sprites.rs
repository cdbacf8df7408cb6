//! Whole 1080p frames of moving, animated sprites from 50 sheets, sorted by y.
//!
//! `cargo bench --bench sprites [-- --help]`
//!
//! A frame is one tick, its upload and its draw, offscreen. It ends with a wait for the GPU to finish the frame before,
//! so one frame is in flight and the slower of CPU and GPU sets the pace. That wait is part of `draw`.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use stoa::prelude::*;
use stoa::{Animation, Clip, Sprite, SpriteLayer, SpriteSheet};

const SCREEN: [u32; 2] = [1920, 1080];
const SHEETS: u32 = 50;
const FRAMES_IN_A_CLIP: u32 = 8;
const CLIPS: [&str; 4] = ["attack", "idle", "run", "walk"];
const TICK: Duration = Duration::from_nanos(16_666_667);
const WARM_UP_FRAMES: usize = 30;

/// Times whole frames of moving, animated sprites.
#[derive(Parser)]
struct Options {
    /// How many there are
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    sprites: u64,

    /// The frames in each row
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,

    /// The threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Measure only the first so many scenes
    #[arg(long, value_name = "N", default_value_t = SCENES.len())]
    scenes: usize,

    /// Save the last frame of the first row as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,

    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Scene {
    name: &'static str,
    /// The pixels on a side of a sprite.
    side: u32,
    /// The world is this many screens wide and high.
    screens: f32,
    interpolates: bool,
    is_nearest: bool,
    is_still: bool,
}

const ALL_IN_VIEW: Scene =
    Scene { name: "all in view", side: 16, screens: 1.0, interpolates: false, is_nearest: false, is_still: false };
const SCENES: [Scene; 6] = [
    ALL_IN_VIEW,
    Scene { name: "nearest", is_nearest: true, ..ALL_IN_VIEW },
    Scene { name: "interpolated", interpolates: true, ..ALL_IN_VIEW },
    Scene { name: "1% in view", screens: 10.0, ..ALL_IN_VIEW },
    Scene { name: "still", is_still: true, ..ALL_IN_VIEW },
    Scene { side: 32, ..ALL_IN_VIEW },
];

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Velocity(Vec2);

#[derive(Resource, Clone)]
struct WorldSize(Vec2);

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::parse();
    for (row, scene) in SCENES.into_iter().take(options.scenes).enumerate() {
        let mut app = crowd(scene, &options)?;
        if row == 0 {
            println!("{} sprites on {}", options.sprites, app.world().resource::<Renderer>().adapter());
            println!("Medians in ms, and the 95th percentile of the whole frame\n");
            println!("| scene        | side | simulate | upload |  draw | frame |   p95 | MB sent | calls |");
            println!("|--------------|-----:|---------:|-------:|------:|------:|------:|--------:|------:|");
        }
        measure(scene, &mut app, options.frames as usize);
        if let Some(path) = options.screenshot.take() {
            app.world().resource::<Renderer>().capture()?.save_png(path)?;
        }
    }
    Ok(())
}

fn crowd(scene: Scene, options: &Options) -> Result<App, Box<dyn Error>> {
    let mut app = App::new();
    if let Some(threads) = options.threads {
        app.threads(threads);
    }
    let layer = if scene.interpolates { SpriteLayer::new().interpolate(64.0) } else { SpriteLayer::new() };
    app.add_plugin(RenderPlugin::offscreen(SCREEN)?).add_layer(layer);
    let size = app.world().resource::<Camera>().viewport() * scene.screens;
    let sheets = Vec::from_iter((0..SHEETS).map(|number| sheet(number, scene.side, app.world().resource())));

    for index in 0..options.sprites {
        let mut rng = Random::new(0).keyed(index);
        let mut sprite = Sprite::new(sheets[rng.range(0..sheets.len())].clone());
        sprite.nearest = scene.is_nearest;
        let at = Transform::from_translation(Vec2::new(rng.fraction(), rng.fraction()) * size);
        let animation = Animation::new(CLIPS[rng.range(0..CLIPS.len())]).speed(rng.range(0.7..1.3));
        match scene.is_still {
            true => app.world_mut().spawn((sprite, at)),
            false => app.world_mut().spawn((sprite, at, animation, Velocity(rng.direction() * rng.range(20.0..200.0)))),
        };
    }
    app.insert_resource(WorldSize(size)).add_systems(FixedUpdate, bounce);
    Ok(app)
}

/// A row of frames for each clip, in each of which a disc has another size.
fn sheet(number: u32, side: u32, assets: &Assets) -> Handle<SpriteSheet> {
    let (mut rng, grid) = (Random::new(1).keyed(number.into()), [FRAMES_IN_A_CLIP, CLIPS.len() as u32]);
    let (color, [width, height]) = ([(); 3].map(|()| rng.bits() as u8), grid.map(|count| count * side));
    let pixel = |index: u32| {
        let (x, y) = (index % width, index / width);
        let from_middle = Vec2::new((x % side) as f32, (y % side) as f32) / side as f32 - 0.5;
        let [red, green, blue] = color.map(|channel| (f32::from(channel) * (0.5 - from_middle.y)) as u8);
        Color::rgba(red, green, blue, if from_middle.length() < 0.5 - 0.02 * (x / side) as f32 { 255 } else { 0 })
    };
    let image = Image::new([width, height], Vec::from_iter((0..width * height).map(pixel)));
    let sheet = SpriteSheet::grid(assets.add(format!("image {number}"), image), grid).pivot(Anchor::BOTTOM);
    let clip = |row: u32| Clip::new(row * FRAMES_IN_A_CLIP..(row + 1) * FRAMES_IN_A_CLIP, Duration::from_millis(100));
    let sheet = (0..).zip(CLIPS).fold(sheet, |sheet, (row, name)| sheet.clip(name, clip(row)));
    assets.add(format!("sheet {number}"), sheet)
}

fn bounce(mut movers: Query<(&mut Transform, &mut Velocity)>, size: Res<WorldSize>, time: Res<Time>) {
    let (size, delta) = (size.0, time.delta_secs());
    movers.for_each(|(mut at, mut velocity)| {
        let next = at.translation + velocity.0 * delta;
        velocity.0 = Vec2::select(next.cmplt(Vec2::ZERO) | next.cmpgt(size), -velocity.0, velocity.0);
        at.translation += velocity.0 * delta;
    });
}

fn measure(scene: Scene, app: &mut App, frames: usize) {
    let frame = |_| {
        let start = Instant::now();
        app.step(TICK);
        (start.elapsed(), app.world().resource::<Renderer>().stats())
    };
    let costs = Vec::from_iter((0..WARM_UP_FRAMES + frames).map(frame)).split_off(WARM_UP_FRAMES);
    let percentile = |percent: usize, part: fn(&(Duration, stoa::RenderStats)) -> Duration| {
        let mut times = Vec::from_iter(costs.iter().map(part));
        times.select_nth_unstable(frames * percent / 100).1.as_secs_f64() * 1e3
    };
    let simulate = percentile(50, |(frame, stats)| frame.saturating_sub(stats.upload_time + stats.draw_time));
    let (upload, draw) = (percentile(50, |cost| cost.1.upload_time), percentile(50, |cost| cost.1.draw_time));
    let ([frame, slow], (_, last)) = ([50, 95].map(|percent| percentile(percent, |cost| cost.0)), costs[frames - 1]);
    print!("| {:<12} | {:>4} | {simulate:>8.2} | {upload:>6.2} | {draw:>5.2} ", scene.name, scene.side);
    println!("| {frame:>5.2} | {slow:>5.2} | {:>7.2} | {:>5} |", last.upload_bytes as f64 / 1e6, last.draw_calls);
}
