//! Horde: a witch holds a graveyard against the dead until the Reaper comes. See docs/horde.md.

mod bot;
mod headless;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use include_dir::{Dir, DirEntry, include_dir};
use stoa::prelude::*;
use stoa::{PlayerFiles, Replay};
use stoa_audio::AudioPlugin;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// A survivors-like. With no flags it opens its title screen.
#[derive(Parser)]
struct Flags {
    /// Lets the bot play one run with no window, and prints how it went
    #[arg(long, group = "mode")]
    bot: bool,
    /// Plays a recording with no window, and fails if it ends on another checksum
    #[arg(long, group = "mode", value_name = "FILE", conflicts_with = "record")]
    replay: Option<PathBuf>,
    /// Times the ticks with so many monsters alive
    #[arg(long, group = "mode", value_name = "MONSTERS", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    time: Option<u32>,
    /// Saves a replay at exit. A saved run cannot be continued meanwhile
    #[arg(long, value_name = "FILE", conflicts_with = "time")]
    record: Option<PathBuf>,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of threads [default: one for each core]
    #[arg(long)]
    threads: Option<usize>,
}

/// The game with nothing to see or hear.
fn game(seed: u64) -> App {
    let mut app = App::new();
    let files = ASSETS.find("**/*").expect("the pattern is valid").filter_map(DirEntry::as_file);
    let assets = app.add_plugin(AssetPlugin).world_mut().resource_mut::<Assets>();
    assets.embed(files.map(|file| (file.path(), file.contents())));
    app.insert_resource(Random::new(seed)).add_plugin(rules::plugin);
    app
}

fn main() -> Result<(), Box<dyn Error>> {
    let flags = Flags::parse();
    let replay = flags.replay.map(Replay::load).transpose()?;
    let mut app = game(replay.as_ref().map_or(Ok(flags.seed), |replay| replay.get("seed"))?);
    if let Some(threads) = flags.threads {
        app.threads(threads);
    }
    if flags.record.is_some() {
        app.record();
    }

    if let Some(replay) = replay {
        headless::replay(&mut app, replay)?;
    } else if let Some(monsters) = flags.time {
        headless::time(&mut app, monsters as usize);
    } else if flags.bot {
        headless::play(&mut app);
    } else {
        app.add_plugin(WindowPlugin::new("Horde")).add_plugin(AudioPlugin::default());
        #[cfg(feature = "inspector")]
        app.add_plugin(stoa_inspector::InspectorPlugin::default().constructor(move || game(flags.seed)));
        app.configure(|settings| settings.pause_when_unfocused = true);
        app.insert_resource(PlayerFiles::new("Stoa", "Horde")?).add_plugin(view::plugin).run()?;
    }

    if let Some((path, recording)) = flags.record.zip(app.world().recording()) {
        recording.with("seed", flags.seed).with("checksum", app.world().checksum()).save(path)?;
    }
    Ok(())
}
