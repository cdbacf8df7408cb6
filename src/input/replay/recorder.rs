//! Records a run that may be rewound.
//!
//! Changes go into a log that only grows and that snapshots leave out. Each names the change before it, so the log
//! is a tree of all the branches that were played. The [`ReplayPosition`] picks one of them.

use std::collections::BTreeMap;
use std::iter::successors;

use stoa_derive::Resource;

use super::{Replay, ReplayPosition, Track, for_each_action};
use crate::app::{App, Time};
use crate::input::ActionState;
use crate::world::World;

/// The names of a context and of one of its actions.
type ActionName = (&'static str, &'static str);

#[derive(Resource, Default)]
#[resource(transient)]
struct Recorder {
    log: Vec<LoggedChange>,
    /// What each action reads on the branch that ends with the last change in the log.
    latest: BTreeMap<ActionName, ActionState>,
}

struct LoggedChange {
    previous: Option<usize>,
    tick: u64,
    names: ActionName,
    state: ActionState,
}

impl App {
    /// Records what the [`Actions`](crate::Actions) of every context read in each tick, for [`World::recording`].
    ///
    /// # Panics
    /// If a tick has run.
    #[track_caller]
    pub fn record(&mut self) -> &mut Self {
        self.world_before_first_tick("record").init_resource::<Recorder>();
        self
    }
}

impl World {
    /// The ticks that led to the present state, if the app [records](App::record). Those that restoring
    /// a snapshot has undone are not among them.
    pub fn recording(&self) -> Option<Replay> {
        let log = &self.get_resource::<Recorder>()?.log;
        let &ReplayPosition { ticks, change } = self.get_resource()?;
        let branch: Vec<_> = successors(change, |&position| log[position].previous).collect();

        let mut tracks = BTreeMap::<ActionName, Vec<_>>::new();
        for &LoggedChange { tick, names, state, .. } in branch.into_iter().rev().map(|position| &log[position]) {
            let changes = tracks.entry(names).or_default();
            if changes.last().map_or(ActionState::IDLE, |&(_, before)| before) != state {
                changes.push((tick, state));
            }
        }
        let used = tracks.into_iter().filter(|(_, changes)| !changes.is_empty());
        let tracks = used
            .map(|((context, action), changes)| Track { context: context.into(), action: action.into(), changes })
            .collect();
        Some(Replay { tick_rate: self.resource::<Time>().tick_rate(), ticks, notes: BTreeMap::new(), tracks })
    }
}

pub(super) fn record(world: &mut World) {
    if world.get_resource::<Recorder>().is_none() {
        return;
    }
    world.resource_scope(|world, Recorder { log, latest }| {
        let ReplayPosition { ticks: tick, change: mut last } = *world.resource();
        // On another branch `latest` means nothing, so every state is logged anew.
        let has_branched = last != log.len().checked_sub(1);
        for_each_action(world, |context, action, &mut state| {
            let names = (context, action);
            if latest.insert(names, state) != Some(state) || has_branched {
                let previous = last.replace(log.len());
                log.push(LoggedChange { previous, tick, names, state });
            }
        });
        world.resource_mut::<ReplayPosition>().change = last;
    });
}
