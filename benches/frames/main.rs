//! Whole 1080p frames of the bouncing balls, beside a baseline that packs structs and calls `write_buffer`.
//!
//! `cargo bench --bench frames [-- --help]`. The `quads`, `splat` and `gpu` rows are the example's own reports.
//!
//! A frame is one tick, its upload and its draw, offscreen. In every row it ends with a wait for the GPU
//! to finish the frame before, so one frame is in flight and the slower of CPU and GPU sets the pace.
//! That wait is part of `draw`. All rows of a crowd must end with the same checksum.

#[path = "../../examples/bouncing_balls/balls.rs"]
mod balls;
mod baseline;
#[path = "../../examples/common/report.rs"]
mod common;
#[path = "../../examples/bouncing_balls/population.rs"]
mod population;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use balls::{Body, Field, Render};
use clap::Parser;
use population::{MAX_BALLS, Radius};
use serde_json::Value;
use stoa::prelude::*;

const SCREEN: [u32; 2] = [1920, 1080];

/// A number of balls, and their radius unless it is the example's own choice.
type Crowd = (u32, Option<f32>);
const CROWDS: [Crowd; 4] = [(300_000, None), (300_000, Some(1.5)), (2_500_000, Some(1.5)), (16_000_000, Some(1.5))];
const MOST_SPRITES: u32 = 1_000_000;

const DOT: &[u8] =
    br#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle cx="4" cy="4" r="4" fill="white"/></svg>"#;

/// In the form that the example's `--report` has.
type Report = Result<Value, Box<dyn Error>>;

/// Times whole frames of the bouncing balls, beside a baseline.
#[derive(Parser)]
struct Options {
    /// Measure this crowd alone [default: from 300,000 to 16 million]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_BALLS as i64))]
    balls: Option<u32>,

    /// The radius of that crowd's balls [default: as in the example]
    #[arg(long, value_name = "R", requires = "balls", value_parser = population::parse_radius)]
    radius: Option<f32>,

    /// The frames in each row
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,

    /// The example, built already [default: cargo builds it]
    #[arg(long, value_name = "FILE")]
    example: Option<PathBuf>,

    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options { balls, radius, frames, example, .. } = Options::parse();
    let example = &example.map_or_else(build_example, Ok)?;
    let gpu = baseline::Gpu::open()?;
    println!("{}, {} threads, {frames} frames a row", gpu.name, std::thread::available_parallelism()?);
    println!("Medians in ms, and the 95th percentile of the whole frame\n");
    println!("|      balls | radius | drawn by | simulate | upload |   draw |  frame |    p95 | MB sent | calls |");
    println!("|-----------:|-------:|----------|---------:|-------:|-------:|-------:|-------:|--------:|------:|");

    for crowd in balls.map_or(CROWDS.into(), |balls| vec![(balls, radius)]) {
        let baseline = gpu.run(simulation(crowd), frames)?;
        let row = |method, report: &Value| {
            print_row(crowd, method, report);
            assert_eq!(report["checksum"], baseline["checksum"], "`{method}` simulated something else");
        };
        row("baseline", &baseline);
        row("quads", &run_example(example, crowd, frames, &[])?);
        let splat = run_example(example, crowd, frames, &["--splat"])?;
        row(if splat["splatted_layers"] == 0 { "fallback" } else { "splat" }, &splat);
        let resident = run_example(example, crowd, frames, &["--splat", "--gpu"])?;
        row(if resident["gpu_systems"] == 0 { "fallback" } else { "gpu" }, &resident);
        if crowd.0 <= MOST_SPRITES {
            row("sprites", &run_sprites(crowd, frames)?);
        }
    }
    Ok(())
}

fn print_row((balls, radius): Crowd, method: &str, report: &Value) {
    let radius = radius.map_or("varied".into(), |radius| radius.to_string());
    let [simulate, upload, draw, frame, slow, bytes, calls] =
        ["sim_ms", "upload_ms", "draw_ms", "frame_ms", "frame_p95_ms", "upload_bytes", "draw_calls"]
            .map(|key| report[key].as_f64().expect("a report has every figure"));
    print!("| {balls:>10} | {radius:>6} | {method:<8} | {simulate:>8.2} | {upload:>6.2} | {draw:>6.2} ");
    println!("| {frame:>6.2} | {slow:>6.2} | {:>7.1} | {calls:>5} |", bytes / 1e6);
}

fn build_example() -> Result<PathBuf, Box<dyn Error>> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "--example", "bouncing_balls", "--message-format=json-render-diagnostics"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()?;
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    Ok(messages
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .ok_or("the example did not build")?)
}

fn run_example(example: &Path, (balls, radius): Crowd, frames: u64, flags: &[&str]) -> Report {
    let (report, [width, height]) = (tempfile::NamedTempFile::new()?.into_temp_path(), SCREEN);
    let status = Command::new(example)
        .args(format!("--headless --size {width}x{height} --balls {balls} --frames {frames} --report").split(' '))
        .arg(&report)
        .args(radius.map(|radius| format!("--radius={radius}")))
        .args(flags)
        .status()
        .map_err(|error| format!("cannot run {}: {error}", example.display()))?;
    if !status.success() {
        return Err(format!("the example failed with {status}").into());
    }
    Ok(serde_json::from_slice(&std::fs::read(report)?)?)
}

/// The same balls as tinted, textured sprites of the same size.
fn run_sprites(crowd: Crowd, frames: u64) -> Report {
    let mut app = simulation(crowd);
    app.add_plugin(RenderPlugin::offscreen(SCREEN)?);
    let dot = app.world().resource::<Assets>().load_bytes("dot.svg", DOT);
    let sprites = Sprites::at_xy(field!(Body, x), field!(Body, y)).atlas(dot).hue(field!(Render, hue));
    app.add_layer(sprites.fixed_size([2.0, 2.0]).scale(field!(Body, size)));
    app.add_plugin(common::record_frames).add_plugin(HeadlessPlugin::frames(frames)).run()?;
    Ok(serde_json::from_str(&common::to_json(app.world()))?)
}

/// The example's balls and their tick, with nothing to draw them.
fn simulation((count, radius): Crowd) -> App {
    let mut app = App::new();
    let [width, height] = SCREEN.map(|side| side as f32);
    app.world_mut().spawn(Field { width, height });
    app.insert_resource(radius.map_or(Radius::Shrinking, Radius::Fixed)).insert_resource(Random::new(0));
    population::resize(app.world_mut(), count as usize);
    app.add_systems(FixedUpdate, ((balls::fall, balls::advance, balls::bounce).chain(), balls::change_color));
    app
}
