//! Saving the simulation, and going back to it.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use stoa_derive::Event;

use super::boot::Boot;
use super::{App, RunError, Time};
use crate::schedule::{SavedSystems, ScheduleSnapshot};
use crate::world::{Difference, World, WorldSnapshot};

/// The state of an app's simulation at one moment. [`App::snapshot`] takes it.
///
/// The default one is empty: a buffer for [`App::snapshot_into`].
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Resource, Clone)]
/// struct Lives(u32);
///
/// let mut app = App::new();
/// let checkpoint = app.insert_resource(Lives(3)).snapshot()?;
/// app.world_mut().resource_mut::<Lives>().0 = 0;
/// app.restore(&checkpoint)?;
/// assert_eq!(app.world().resource::<Lives>().0, 3);
/// # Ok::<(), stoa::SnapshotError>(())
/// ```
#[derive(Default)]
pub struct Snapshot {
    pub(crate) world: WorldSnapshot,
    /// The lock only makes it `Sync`, which a `Local` need not be.
    schedules: Mutex<Vec<ScheduleSnapshot>>,
    stored: Mutex<SavedSystems>,
    tick: u64,
    ticks_without_frame: u32,
}

impl Snapshot {
    /// How many ticks had run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What [`World::checksum`] was.
    pub fn checksum(&self) -> u64 {
        self.world.checksum()
    }

    /// About how much memory it holds.
    ///
    /// What components and resources own on the heap counts only in the fields that the checksum covers, and is found
    /// by walking them. Events and `Local`s do not count.
    pub fn memory_bytes(&self) -> usize {
        self.world.bytes()
    }

    /// The first difference in what the checksum covers. The two may be of different apps.
    ///
    /// Entities come first, in this snapshot's row order, then their order, then the resources.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component, Clone)]
    /// struct Health(u32);
    ///
    /// let mut app = App::new();
    /// let hero = app.world_mut().spawn(Health(10));
    /// let before = app.snapshot()?;
    /// app.world_mut().insert(hero, Health(9))?;
    /// let difference = before.diff(&app.snapshot()?).unwrap();
    /// assert!(difference.to_string().ends_with("Health` of entity 0v1 differs"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        self.world.diff(&other.world)
    }
}

#[cfg(feature = "serde")]
impl Snapshot {
    /// One in which no system has run yet, for a checkpoint to fill in.
    pub(crate) fn of_world(world: WorldSnapshot, ticks_without_frame: u32) -> Self {
        Self { world, ticks_without_frame, ..Self::default() }
    }

    pub(crate) fn stored_mut(&mut self) -> &mut SavedSystems {
        self.stored.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the schedule at this position in [`App::world_and_schedules`].
    pub(crate) fn schedule_mut(&mut self, position: usize) -> &mut ScheduleSnapshot {
        let schedules = self.schedules.get_mut().unwrap_or_else(PoisonError::into_inner);
        schedules.resize_with(schedules.len().max(position + 1), ScheduleSnapshot::default);
        &mut schedules[position]
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick).finish_non_exhaustive()
    }
}

/// Why a snapshot could not be taken or restored.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::SnapshotError;
/// #[derive(Resource)]
/// struct Lives(u32);
///
/// let error = App::new().insert_resource(Lives(3)).snapshot().unwrap_err();
/// assert!(matches!(error, SnapshotError::NotClone(name) if name.ends_with("Lives")));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The named type is on a simulation entity, is a resource or is a pending event, and is not `Clone`.
    #[error(
        "cannot take a snapshot, because `{0}` is not `Clone`: derive that (a generic type needs a `Clone` bound too), \
         or leave it out with `#[component(transient)]`, `#[resource(transient)]` or `#[event(transient)]`"
    )]
    NotClone(&'static str),

    /// The snapshot is another app's, or is empty.
    #[error("the snapshot was not taken of this app")]
    Foreign,

    /// The app had to boot first, and could not.
    #[error(transparent)]
    Boot(#[from] RunError),
}

/// Sent by [`App::restore`], so that what is only for show can catch up with a simulation that has jumped.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Restored;
/// # use std::time::Duration;
/// fn tidy(mut restores: EventReader<Restored>, trails: Query<Entity, With<Cosmetic>>, mut commands: Commands) {
///     if restores.read().len() > 0 {
///         trails.iter().for_each(|trail| commands.despawn(trail));
///     }
/// }
///
/// let mut app = App::new();
/// let start = app.add_systems(Update, tidy).snapshot()?;
/// let trail = app.world_mut().spawn(Cosmetic);
/// app.restore(&start)?;
/// app.step(Duration::ZERO);
/// assert!(!app.world().contains(trail));
/// # Ok::<(), stoa::SnapshotError>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[event(transient)]
#[non_exhaustive]
pub struct Restored {
    /// The [tick](Snapshot::tick) that it went to.
    pub tick: u64,
}

impl App {
    /// Copies the simulation, after [`Startup`](super::Startup) if that has not run.
    ///
    /// That is all but cosmetic entities, transient types and [`Scratch`](crate::Scratch) values. Input
    /// devices, the window, the camera, the renderer and the assets are transient.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// fn rain(mut commands: Commands) {
    ///     commands.spawn(());
    /// }
    ///
    /// let mut app = App::new();
    /// let dry = app.add_systems(FixedUpdate, rain).snapshot()?;
    /// app.tick();
    /// let wet = app.world().checksum();
    ///
    /// app.restore(&dry)?;
    /// assert!(app.world().is_empty());
    /// app.tick();
    /// assert_eq!(app.world().checksum(), wet);
    /// # Ok::<(), stoa::SnapshotError>(())
    /// ```
    ///
    /// # Errors
    /// If something in the simulation is not `Clone`, or the app cannot boot.
    ///
    /// # Panics
    /// If a `Clone` does, and on what would make the first [`step`](Self::step) panic.
    pub fn snapshot(&mut self) -> Result<Snapshot, SnapshotError> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// Takes a [`snapshot`](Self::snapshot) over an old one. It reuses the memory, and of the `Copy`
    /// components it copies only the blocks that have changed.
    ///
    /// # Errors
    /// As for `snapshot`. The old one is then intact.
    ///
    /// # Panics
    /// As `snapshot` does. The old one can then no longer be restored.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot) -> Result<(), SnapshotError> {
        if self.boot < Boot::Done || !self.startup.is_empty() {
            self.start()?;
        }
        self.prepare_schedules();
        if let Some(name) = self.world.find_uncloneable() {
            return Err(SnapshotError::NotClone(name));
        }

        let memories = snapshot.schedules.get_mut().unwrap_or_else(PoisonError::into_inner);
        let stored = snapshot.stored.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !snapshot.world.is_of(&self.world) {
            memories.clear();
        }
        memories.resize_with(2 + self.transitions.len(), ScheduleSnapshot::default);
        let schedules = [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions);
        self.world.save(&mut snapshot.world, |world| {
            schedules.zip(memories).for_each(|(schedule, to)| schedule.save(to));
            world.save_stored_systems(stored);
        });
        snapshot.tick = self.world.resource::<Time>().fixed().steps();
        snapshot.ticks_without_frame = self.ticks_without_frame;
        Ok(())
    }

    /// Puts the simulation back as it was, so that the same inputs give the same future, bit for bit.
    ///
    /// No observer runs, and no hook or state's stage for the simulation. A cosmetic entity whose parent is taken
    /// away is despawned. A snapshot can be restored any number of times, in any order with others. A
    /// [`jump`](Self::jump) does run the stages of states.
    ///
    /// # Errors
    /// If the snapshot is not of this app.
    ///
    /// # Panics
    /// If a `Clone` or a destructor does. If that is a component's `Clone`, nothing has changed.
    /// Otherwise all else has been restored.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        if !snapshot.world.is_of(&self.world) {
            return Err(SnapshotError::Foreign);
        }
        if self.jumping.is_held() {
            self.restore_through_states(snapshot);
        } else {
            self.restore_then(snapshot, |_| {});
        }
        Ok(())
    }

    /// Restores a snapshot of this app, and lets `finish` add to it before anything hears of that.
    pub(crate) fn restore_then(&mut self, snapshot: &Snapshot, finish: impl FnOnce(&mut World)) {
        self.prepare_schedules();
        let time = *self.world.resource::<Time>();
        let memories = snapshot.schedules.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = snapshot.stored.lock().unwrap_or_else(PoisonError::into_inner);
        let _muted = self.world.mute_observers();
        self.world.restore(&snapshot.world, |world, panics| {
            world.restore_stored_systems(&stored, panics);
            let schedules = [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions);
            schedules.enumerate().for_each(|(position, schedule)| schedule.restore(memories.get(position), panics));
            (self.ticks_without_frame, self.is_cut_short) = (snapshot.ticks_without_frame, false);
            world.resource_mut::<Time>().keep_real_time(&time);
            finish(world);
            announce_restore(world, &self.restore_hooks);
        });
    }

    #[cfg_attr(
        not(feature = "render-core"),
        expect(dead_code, reason = "only the renderer keeps data from earlier ticks")
    )]
    pub(crate) fn on_restore(&mut self, hook: fn(&mut World)) {
        self.restore_hooks.push(hook);
    }
}

pub(super) fn announce_restore(world: &mut World, hooks: &[fn(&mut World)]) {
    world.send_event(Restored { tick: world.resource::<Time>().fixed().steps() });
    hooks.iter().for_each(|hook| hook(world));
}
