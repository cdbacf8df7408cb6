//! The command line that the larger examples share, and the running of an app by it.

mod checkpoints;
mod report;
#[cfg(target_family = "wasm")]
mod web;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

pub use checkpoints::Checkpoints;
use stoa::prelude::*;

pub type Outcome = Result<(), Box<dyn Error>>;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Open no window, and make each frame exactly one tick
    #[arg(long)]
    headless: bool,

    /// Run headless, and draw nothing
    #[arg(long, conflicts_with = "screenshot")]
    no_render: bool,

    /// Stop after this many frames [default: 600 if headless]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,

    /// Seed the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Use exactly this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The size of the field and the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size::<16_384>)]
    pub size: [u32; 2],

    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = parse_output)]
    screenshot: Option<PathBuf>,

    /// Save the checksum, and the median costs of a frame
    #[arg(long, value_name = "FILE.json", value_parser = parse_output)]
    report: Option<PathBuf>,
}

impl Options {
    pub fn is_headless(&self) -> bool {
        self.headless || self.no_render
    }

    pub fn renders(&self) -> bool {
        !self.no_render
    }

    /// Runs the app in a window or without one, and then saves what was asked for.
    pub fn run(&self, app: &mut App, title: &str, checkpoints: &Checkpoints) -> Outcome {
        app.add_plugin(InputPlugin).insert_resource(Random::new(self.seed));
        if let Some(threads) = self.threads {
            app.threads(threads.into());
        }
        if self.is_headless() {
            app.add_plugin(HeadlessPlugin::frames(self.frames.unwrap_or(600)));
            if self.renders() {
                app.add_plugin(RenderPlugin::offscreen(self.size)?);
            }
        } else {
            app.add_plugin(WindowPlugin::new(title).size(self.size));
            if let Some(frames) = self.frames {
                app.add_systems(Startup, exit_after(frames)).add_systems(Update, exit_after(frames));
            }
        }
        if self.report.is_some() {
            app.add_plugin(report::record_frames);
        }

        checkpoints.resume(app, !self.is_headless())?;
        app.run()?;
        checkpoints.write(app)?;

        if let Some(path) = &self.report {
            save(path, report::to_json(app.world()))?;
        }
        if let Some(path) = &self.screenshot {
            if self.frames == Some(0) {
                // Draws the start, since no time passes.
                app.step(Duration::ZERO);
            }
            app.world().resource::<Renderer>().capture()?.save_png(path)?;
        }
        Ok(())
    }
}

#[cfg(target_family = "wasm")]
pub fn save(_: &Path, text: String) -> Outcome {
    web::print(&text);
    Ok(())
}

#[cfg(not(target_family = "wasm"))]
pub fn save(path: &Path, text: String) -> Outcome {
    std::fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// Calls `run` with the command line, or with a page's query string, and prints any error.
pub fn main<O: clap::Parser>(run: impl FnOnce(O) -> Outcome) -> ExitCode {
    #[cfg(not(target_family = "wasm"))]
    let outcome = run(O::parse()).inspect_err(|error| eprintln!("error: {error}"));
    #[cfg(target_family = "wasm")]
    let outcome = web::options()
        .map_err(Into::into)
        .and_then(run)
        .inspect_err(|error| web::print_error(&format!("error: {error}")));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Refuses a path that cannot be written before the run, rather than after it.
pub fn parse_output(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.parent() {
        _ if path.is_dir() => Err("that is a folder".into()),
        Some(folder) if folder == "" || folder.is_dir() => Ok(path),
        _ => Err("its folder does not exist".into()),
    }
}

pub fn parse_size<const LONGEST: u32>(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("expected a width and a height from 1 to {LONGEST}, such as 1280x720"))
}

fn exit_after(frames: u64) -> impl FnMut(Res<Time>, EventWriter<AppExit>) {
    move |time, mut exit| {
        if time.real().steps() >= frames {
            exit.send(AppExit::SUCCESS);
        }
    }
}
