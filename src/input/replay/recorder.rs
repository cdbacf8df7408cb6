//! Records a run that may be rewound. The changes go into the [`ReplayPosition`], which snapshots hold.

use std::collections::BTreeMap;

use stoa_derive::Resource;

use super::{Replay, ReplayPosition, Track, for_each_action};
use crate::app::{App, Time};
use crate::world::World;

#[derive(Resource, Default)]
#[resource(transient)]
struct Recorder {
    /// The number of each action in the history, by the names of its context and of itself.
    numbers: BTreeMap<(&'static str, &'static str), u16>,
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
        let Recorder { numbers } = self.get_resource()?;
        let &ReplayPosition { ticks, ref history } = self.get_resource()?;
        let mut changes = vec![Vec::new(); numbers.len()];
        history.changes().for_each(|(tick, action, state)| changes[usize::from(action)].push((tick, state)));

        let tracks = numbers.iter().map(|(&(context, action), &number)| {
            let changes = std::mem::take(&mut changes[usize::from(number)]);
            Track { context: context.into(), action: action.into(), changes }
        });
        let tracks = tracks.filter(|track| !track.changes.is_empty()).collect();
        Some(Replay { tick_rate: self.resource::<Time>().tick_rate(), ticks, notes: BTreeMap::new(), tracks })
    }
}

pub(super) fn record(world: &mut World) {
    if world.get_resource::<Recorder>().is_none() {
        return;
    }
    world.resource_scope(|world, Recorder { numbers }| {
        world.resource_scope(|world, ReplayPosition { ticks, history }| {
            for_each_action(world, |context, action, &mut state| {
                let next = u16::try_from(numbers.len()).expect("a game has fewer than 65,536 actions");
                history.set(*ticks, *numbers.entry((context, action)).or_insert(next), state);
            });
        });
    });
}
