//! Rewinding, pausing and quitting. They act between ticks, so the rules know nothing of them.

use std::collections::VecDeque;

use stoa::prelude::*;
use stoa::{Snapshot, SnapshotError};

use crate::rules::controls::Session;
use crate::rules::scene::Scene;

const TICKS_APART: u64 = 60;
/// A rewind goes to the latest snapshot that is at least this old.
const REWIND_TICKS: u64 = 3 * TICKS_APART;
const SNAPSHOTS_KEPT: usize = 12;

pub fn plugin(app: &mut App) {
    let mut past = Past::default();
    app.between_frames(move |app| past.keep_or_rewind(app)).add_systems(Update, pause_or_quit);
}

/// Snapshots of the match that is on, oldest first.
#[derive(Default)]
struct Past(VecDeque<Snapshot>);

impl Past {
    fn keep_or_rewind(&mut self, app: &mut App) -> Result<(), SnapshotError> {
        let world = app.world();
        let time = world.resource::<Time>();
        let now = time.fixed().steps();
        if world.resource::<State<Scene>>().get() != Scene::Match {
            // The HUD is cosmetic, so a restore could not bring back that of another scene.
            self.0.clear();
        } else if world.resource::<Actions<Session>>().just_pressed(Session::Rewind) {
            self.rewind(app, now)?;
        } else if !time.is_paused() && self.0.back().is_none_or(|last| now >= last.tick() + TICKS_APART) {
            self.keep(app)?;
        }
        Ok(())
    }

    fn keep(&mut self, app: &mut App) -> Result<(), SnapshotError> {
        let oldest = if self.0.len() == SNAPSHOTS_KEPT { self.0.pop_front() } else { None };
        let mut snapshot = oldest.unwrap_or_default();
        app.snapshot_into(&mut snapshot).map(|()| self.0.push_back(snapshot))
    }

    fn rewind(&mut self, app: &mut App, now: u64) -> Result<(), SnapshotError> {
        let old_enough = self.0.partition_point(|snapshot| snapshot.tick() + REWIND_TICKS <= now);
        self.0.truncate(old_enough.max(1));
        self.0.back().map_or(Ok(()), |snapshot| app.restore(snapshot))
    }
}

fn pause_or_quit(actions: Res<Actions<Session>>, mut time: ResMut<Time>, mut exit: EventWriter<AppExit>) {
    if actions.just_pressed(Session::Pause) {
        let paused = time.is_paused();
        time.set_paused(!paused);
    }
    if actions.just_pressed(Session::Quit) {
        exit.send(AppExit::SUCCESS);
    }
}
