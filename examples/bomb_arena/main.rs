//! Bomb arena: four teams race to paint a map. docs/bomb-arena.md is the guide to this code.
//!
//! WASD or the arrows move, Space drops a bomb, R rewinds, P pauses, F3 shows the frame rate and Esc quits.

#[path = "../common/mod.rs"]
mod common;
mod launch;
mod rules;
mod session;
#[cfg(test)]
mod tests;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use launch::{Bots, Launch, Seconds};
use stoa::Replay;
use stoa::prelude::*;

/// Four teams race to paint a map. Headless, it goes straight into a match with a bot in your place.
#[derive(Parser)]
#[command(name = "bomb_arena", allow_negative_numbers = true)]
struct Options {
    /// How many bots there are besides you. The map grows with them
    #[arg(long, value_name = "N", default_value = "100")]
    bots: Bots,

    /// How long a match lasts
    #[arg(long, value_name = "N", default_value = "60")]
    seconds: Seconds,

    /// Save a replay at exit
    #[arg(long, value_name = "FILE", value_parser = common::parse_output, conflicts_with = "resume")]
    record: Option<PathBuf>,

    /// Play a replay. Headless, it runs to its end; in a window, you can play on from there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bots", "seconds", "seed", "resume"])]
    replay: Option<PathBuf>,

    #[command(flatten)]
    checkpoints: common::Checkpoints,

    #[command(flatten)]
    common: common::Options,
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(Options { bots, seconds, record, replay, checkpoints, mut common }: Options) -> common::Outcome {
    let replay = replay.map(Replay::load).transpose()?;
    let launch = match &replay {
        Some(replay) => Launch::noted_in(replay)?,
        None => Launch { seed: common.seed, bots, seconds, autopilot: common.is_headless() },
    };
    common.seed = launch.seed;

    let mut app = App::new();
    app.add_plugin(launch.rules());
    if common.renders() {
        app.add_plugin(view::plugin).add_plugin(session::plugin);
    }
    let mut ending = None;
    if let Some(replay) = replay {
        ending = Some((replay.ticks(), replay.get::<u64>("checksum")?));
        common.frames = common.frames.or(common.is_headless().then_some(replay.ticks()));
        app.replay(replay)?;
    }
    if record.is_some() {
        app.record();
    }

    let outcome = common.run(&mut app, view::TITLE, &checkpoints);
    // What was played is kept whatever went wrong, but a run that never began replaces no file.
    if let Some((path, recording)) = record.zip(app.world().recording())
        && (outcome.is_ok() || recording.ticks() > 0)
    {
        launch.note_in(recording).with("checksum", app.world().checksum()).save(path)?;
    }
    outcome.and_then(|()| ending.map_or(Ok(()), |ending| check_ending(app.world(), ending)))
}

/// A replay holds only actions, so with other rules it plays another match.
fn check_ending(world: &World, (ticks, checksum): (u64, u64)) -> common::Outcome {
    if world.resource::<Time>().fixed().steps() == ticks && world.checksum() != checksum {
        return Err("the replay did not end as it was recorded: is it from another version of the game?".into());
    }
    Ok(())
}
