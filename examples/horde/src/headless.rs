//! The ways to run with no window.

use std::error::Error;

use stoa::Replay;
use stoa::prelude::*;
use web_time::Instant;

use crate::bot;
use crate::rules::{FIELD, Kind, Monster, Run, SECOND, Scene, Sheets, Turn, Upgrade};

/// Has the bot play until it wins or loses.
pub fn play(app: &mut App) {
    app.add_plugin(bot::plugin).tick();
    while app.world().resource::<State<Turn>>().get() != Turn::Over {
        app.tick();
    }
    report(app.world());
}

pub fn replay(app: &mut App, replay: Replay) -> Result<(), Box<dyn Error>> {
    let (ticks, recorded) = (replay.ticks(), replay.get::<u64>("checksum")?);
    app.replay(replay)?;
    (0..ticks).for_each(|_| app.tick());
    report(app.world());
    if app.world().checksum() != recorded {
        return Err(format!("the recording ended on the checksum {recorded:016x}").into());
    }
    Ok(())
}

fn report(world: &World) {
    let run = world.resource::<Run>();
    let (outcome, checksum) = (if run.is_won { "won" } else { "not won" }, world.checksum());
    println!("{outcome} at {}: level {}, {} kills, checksum {checksum:016x}", run.clock(), run.level, run.kills);
}

/// Times 20 seconds in which the bot has every upgrade and cannot die, and each monster that it kills is replaced.
pub fn time(app: &mut App, monsters: usize) {
    let sustain = |mut run: ResMut<Run>| {
        (run.witch.health, run.experience, run.ranks) = (100.0, 0, [Upgrade::MAX_RANK; 8]);
    };
    let replenish = move |alive: Query<&Monster>, sheets: Res<Sheets>, random: Res<Random>, mut commands: Commands| {
        let mut dice = random.stream("replenish").rng();
        for kind in Kind::COMMON.into_iter().cycle().take(monsters.saturating_sub(alive.count())) {
            let at = FIELD.min + FIELD.size() * Vec2::new(dice.fraction(), dice.fraction());
            commands.spawn(kind.monster(at, 1.0, &sheets, &mut dice));
        }
    };
    app.add_plugin(bot::plugin).add_systems(FixedUpdate, (sustain, replenish).run_if(in_state(Scene::Graveyard)));
    (0..SECOND).for_each(|_| app.tick());

    let mut times = Vec::from_iter((0..20 * SECOND).map(|_| {
        let start = Instant::now();
        app.tick();
        start.elapsed()
    }));
    times.sort();
    let [median, high, worst] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    let alive = app.world_mut().query::<&Monster>().count();
    println!("{alive} monsters, a tick: median {median:.2?}, 99th percentile {high:.2?}, worst {worst:.2?}");
    report(app.world());
}
