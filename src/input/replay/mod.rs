//! Replays: what each action read in each tick, from the first.
//!
//! A replay has a track for each action that was ever used, which lists the ticks at which its state changed.
//! Of all this, snapshots hold only the [`ReplayPosition`], and recording and playback both follow that.

mod format;
mod history;
mod recorder;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use stoa_derive::Resource;

use super::{ActionMap, ActionState, InputPlugin};
use crate::app::{App, Time};
use crate::file::FileError;
use crate::world::{Resource, SnapshotInfo, World};
use history::History;

/// The actions of a run, tick by tick, and the game's own notes on how it was launched.
///
/// A game that is set up alike and plays it goes through the same states, provided that its fixed stages take
/// the player's input from [`Actions`](super::Actions) alone, and its per-frame stages leave the simulation alone.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{InputEvent, Replay};
/// #[derive(Action, Clone, Copy)]
/// enum Play { Fire }
///
/// fn fire(actions: Res<Actions<Play>>, mut commands: Commands) {
///     if actions.just_pressed(Play::Fire) {
///         commands.spawn(());
///     }
/// }
///
/// fn game(seed: u64) -> App {
///     let mut app = App::new();
///     app.insert_resource(Random::new(seed)).bind(Play::Fire, KeyCode::Space).add_systems(FixedUpdate, fire);
///     app
/// }
///
/// let mut live = game(7);
/// live.record().send_input(InputEvent::KeyPressed(KeyCode::Space));
/// live.tick();
/// let file = live.world().recording().unwrap().with("seed", 7).to_bytes()?;
///
/// let replay = Replay::from_bytes(&file)?;
/// let mut again = game(replay.get("seed")?);
/// again.replay(replay)?.tick();
/// assert_eq!(again.world().len(), 1);
/// # Ok::<(), stoa::FileError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    tick_rate: u32,
    ticks: u64,
    notes: BTreeMap<String, String>,
    /// Sorted by their names.
    tracks: Vec<Track>,
}

#[derive(Clone, Debug, PartialEq)]
struct Track {
    context: String,
    action: String,
    /// Each new state with the first tick to see it, in order. Before the first, the action is idle.
    changes: Vec<(u64, ActionState)>,
}

impl Replay {
    /// Notes down something that the game needs in order to start alike, such as its seed, in place of any
    /// earlier note of that name.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.notes.insert(name.to_owned(), value.to_string());
        self
    }

    /// Reads a note back.
    ///
    /// # Errors
    /// If there is none of that name, or it does not parse as a `T`.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, FileError> {
        let text = self.notes.get(name).ok_or_else(|| FileError::invalid(format!("the replay has no `{name}`")))?;
        text.parse().map_err(|error| FileError::invalid(format!("the replay's `{name}` is `{text}`: {error}")))
    }

    /// How many ticks it lasts.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn state(&self, context: &str, action: &str, tick: u64) -> Option<ActionState> {
        let position = self.tracks.binary_search_by_key(&(context, action), Track::names).ok()?;
        let changes = &self.tracks[position].changes;
        changes[..changes.partition_point(|&(first, _)| first <= tick)].last().map(|&(_, state)| state)
    }
}

impl Track {
    fn names(&self) -> (&str, &str) {
        (&self.context, &self.action)
    }
}

/// How far the world has come. It is not the fixed clock, which loading a saved game sets.
#[derive(Default)]
struct ReplayPosition {
    ticks: u64,
    /// Empty unless the app records.
    history: History,
}

/// Not derived, so that a snapshot reuses its memory.
impl Clone for ReplayPosition {
    fn clone(&self) -> Self {
        Self { ticks: self.ticks, history: self.history.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.ticks = source.ticks;
        self.history.clone_from(&source.history);
    }
}

/// So that a run has one checksum, whether it is recorded, played back or neither.
impl Resource for ReplayPosition {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::UNCHECKED;
}

#[derive(Resource)]
#[resource(transient)]
struct Playback(Replay);

impl App {
    /// Makes the ticks see a replay's actions, whatever the devices do, and takes over its tick rate. Frames go on
    /// seeing the devices.
    ///
    /// [`Time`] is paused after its last tick. Once that is resumed, the devices take over.
    ///
    /// # Errors
    /// If the replay uses an action that the app lacks. So add the contexts first.
    ///
    /// # Panics
    /// If a tick has run.
    #[track_caller]
    pub fn replay(&mut self, replay: Replay) -> Result<&mut Self, FileError> {
        let world = self.world_before_first_tick("replay");
        let contexts = &world.resource::<ActionMap>().contexts;
        for (context, action) in replay.tracks.iter().map(Track::names) {
            if !contexts.iter().any(|known| known.name == context && known.action_names.contains(&action)) {
                let message = format!("the replay uses the action `{context}::{action}`, which this game lacks");
                return Err(FileError::invalid(message));
            }
        }
        if replay.ticks == 0 {
            world.resource_mut::<Time>().set_paused(true);
        }
        // The settings count only at boot, which may be over.
        world.resource_mut::<Time>().set_tick_rate(replay.tick_rate);
        Ok(self.configure(|settings| settings.tick_rate = replay.tick_rate).insert_resource(Playback(replay)))
    }

    #[track_caller]
    fn world_before_first_tick(&mut self, method: &str) -> &mut World {
        let is_fresh = self.world().resource::<Time>().fixed().steps() == 0;
        assert!(is_fresh, "a replay begins with the first tick: call `App::{method}` before the app runs");
        self.add_plugin(InputPlugin).insert_resource(ReplayPosition::default()).world_mut()
    }
}

/// Plays back or records one tick. It runs after the devices have set the actions.
pub(super) fn begin_tick(world: &mut World) {
    let Some(ReplayPosition { ticks, .. }) = world.get_resource_mut() else { return };
    *ticks += 1;
    let tick = *ticks;
    if world.get_resource().is_some_and(|Playback(replay)| tick <= replay.ticks) {
        world.resource_scope(|world, Playback(replay)| {
            for_each_action(world, |context, action, state| {
                *state = replay.state(context, action, tick).unwrap_or(ActionState::IDLE);
            });
            if tick == replay.ticks {
                world.resource_mut::<Time>().set_paused(true);
            }
        });
    }
    recorder::record(world);
}

/// Visits the state of every action, with the names of its context and of itself.
pub(super) fn for_each_action(world: &mut World, mut visit: impl FnMut(&'static str, &'static str, &mut ActionState)) {
    for position in 0..world.get_resource().map_or(0, |map: &ActionMap| map.contexts.len()) {
        let context = &world.resource::<ActionMap>().contexts[position];
        let (name, actions, output) = (context.name, context.action_names, context.output);
        actions.iter().zip(output(world)).for_each(|(action, state)| visit(name, action, state));
    }
}
