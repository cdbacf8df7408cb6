//! Restores and replays the recorded stretches, and judges whether they come out as they did.

use std::ops::ControlFlow::Continue;

use stoa::LoopOrder;
use stoa::prelude::*;

use super::history::{History, Stretch};
use super::moment::Moment;
use crate::cause::Blame;
use crate::script::{Script, now};

/// Goes to the start of a stretch, with the edits that were made there.
pub fn begin(app: &mut App, stretch: &Stretch) {
    restore(app, &stretch.start.snapshot);
    stretch.script.edit(app.world_mut());
}

pub fn restore(app: &mut App, snapshot: &Snapshot) {
    keeping_speed(app, |app| app.restore(snapshot)).expect("the snapshot is of this app");
}

pub fn jump<R>(app: &mut App, travel: impl FnOnce(&mut App) -> R) -> R {
    keeping_speed(app, |app| app.jump(travel))
}

/// The game's pause and speed belong with its menus, which do not travel.
pub fn keeping_speed<R>(app: &mut App, travel: impl FnOnce(&mut App) -> R) -> R {
    let (before, result) = (*app.world().resource::<Time>(), travel(app));
    let time = app.world_mut().resource_mut::<Time>();
    time.set_paused(before.is_paused());
    time.set_scale(before.scale());
    result
}

/// Runs the script from the present tick, up to another and its edits.
pub fn play(app: &mut App, script: &Script, until: u64) {
    for tick in now(app.world()) + 1..=until {
        script.rerun(app, tick, App::tick);
        script.edit(app.world_mut());
    }
}

/// Whether a stretch replays. The first time, that leaves the world at its end.
pub fn verify(app: &mut App, history: &mut History, position: usize) -> bool {
    history.present.stretches[position].replays.unwrap_or_else(|| {
        let stretch = &history.present.stretches[position];
        begin(app, stretch);
        play(app, &stretch.script, stretch.script.end());
        judge(history, position, app.world())
    })
}

/// Runs a stretch's next tick step by step, and shows `visit` the first moment that shows each.
pub fn trace(app: &mut App, script: &Script, mut visit: impl FnMut(&World, Moment, &Blame)) {
    let (tick, mut blame) = (now(app.world()) + 1, Blame::default());
    let mut moment = Moment::after(tick - 1);
    script.trace(app, tick, LoopOrder::Parallel, |world, step| {
        blame.follow(world, step);
        moment = moment.past(step, tick);
        // What the tick's beginning changes first shows after one step.
        visit(world, moment.max(Moment { tick: tick - 1, steps: 1 }), &blame);
        Continue(())
    });
}

/// Notes whether a stretch that has just been replayed came out as it was recorded.
pub fn judge(history: &mut History, position: usize, world: &World) -> bool {
    let stretches = &mut history.present.stretches;
    let replays = stretches.get(position + 1).map(|next| next.start.checksum() == world.checksum());
    // One miss is enough: a stretch that came out right once may have been lucky.
    stretches[position].replays = replays.map(|replays| replays && stretches[position].replays != Some(false));
    stretches[position].replays != Some(false)
}
