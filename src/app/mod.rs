//! The app's lifecycle, its states and its time.
//!
//! An [`App`] is a world and a schedule for each group of [`stages`]. It [`boot`]s once. After that each frame runs the
//! fixed schedule once for each tick that the [`time`] makes due, and then the per-frame schedule. One run of either
//! is a [`pass`]. States change between passes ([`transitions`]), and a [`runner`] is a loop of frames.

#![forbid(unsafe_code)]

mod boot;
mod cleanup;
mod companions;
mod debugging;
mod error;
mod frame;
mod frame_hooks;
mod inspect;
#[cfg(feature = "serde")]
mod loading;
mod log_file;
#[cfg(feature = "kernels")]
mod offloading;
mod pass;
mod phase;
mod plugin;
mod runner;
mod settings;
mod snapshot;
mod stages;
mod states;
mod time;
mod transitions;

use std::any::TypeId;
use std::fmt;

#[cfg(feature = "window-core")]
pub(crate) use boot::WARM_UP_REST;
pub use boot::WarmUpStatus;
pub use companions::companions;
pub use debugging::Rerun;
pub use error::RunError;
pub use inspect::Profiler;
pub use phase::Phase;
pub use plugin::Plugin;
pub use runner::{AppExit, HeadlessPlugin};
pub use settings::{Backend, Settings};
pub use snapshot::{Restored, Snapshot, SnapshotError};
pub use stages::{Draw, FixedUpdate, Startup, Update, WarmUp};
pub use states::{DespawnOnExit, NextState, OnEnter, OnExit, State, States, in_state};
#[cfg(feature = "serde")]
pub(crate) use time::SavedTime;
pub use time::{Clock, Time, every};

use crate::schedule::{IntoObserver, IntoSystems, Schedule, Stage, StageLabel, SystemError};
use crate::storage::HashSet;
use crate::tasks::Workers;
use crate::values::Random;
use crate::world::{BusyFlag, BusyGuard, Event, Pace, Resource, World};

/// A world and the systems that run on it.
///
/// A frame runs the fixed stages once for each tick that is due, and then the per-frame stages. The
/// result is the same at any thread count.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(Resource)]
/// struct Ticks(u32);
///
/// fn count(mut ticks: ResMut<Ticks>) {
///     ticks.0 += 1;
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Ticks(0)).add_systems(FixedUpdate, count);
/// app.step(std::time::Duration::from_millis(50));
/// assert_eq!(app.world().resource::<Ticks>().0, 3);
/// ```
pub struct App {
    world: World,
    startup: Schedule,
    warm_up: Schedule,
    fixed: Schedule,
    frame: Schedule,
    /// One for each `OnEnter` and `OnExit` that has systems.
    transitions: Vec<Schedule>,
    transition_fns: Vec<transitions::TransitionFn>,
    leave_fns: Vec<transitions::LeaveFn>,
    plugins: HashSet<TypeId>,
    /// Called at the start of each tick, and of the per-frame stages.
    pass_hooks: Vec<fn(&mut World, Pace)>,
    restore_hooks: Vec<fn(&mut World)>,
    frame_hooks: Vec<Option<frame_hooks::FrameHook>>,
    ticks_without_frame: u32,
    /// Whether the last frame stopped between two passes, to wait for a device.
    is_mid_frame: bool,
    /// Whether the last tick was traced and stopped. What it has asked of the states then waits.
    is_cut_short: bool,
    /// Held during a [`jump`](Self::jump).
    jumping: BusyFlag,
    boot: boot::Boot,
    window_status: phase::WindowStatus,
    errors: Vec<SystemError>,
    on_error: Option<error::ErrorHandler>,
    /// Tells the world that the errors of its observers will be collected.
    _collects_errors: BusyGuard,
    runner: Option<runner::RunnerFn>,
    exits_seen: u64,
    /// Last, so that it is still open while the rest is dropped.
    log_file: Option<log_file::LogFile>,
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("world", &self.world).finish_non_exhaustive()
    }
}

impl App {
    /// An app with [`Time`], [`Random`] and the default [`Settings`], and no window.
    pub fn new() -> Self {
        Self::from(World::new())
    }

    /// Uses exactly `count` threads, rather than one for each core. With 1, all runs on the caller's,
    /// as it always does on the web.
    ///
    /// # Panics
    /// Unless `count` is from 1 to 1,024.
    #[track_caller]
    pub fn threads(&mut self, count: usize) -> &mut Self {
        assert!((1..=1024).contains(&count), "an app can have from 1 to 1024 threads, not {count}");
        self.world.set_workers(Workers::new(count));
        self
    }

    /// Adds a system, or a tuple of them, to a stage.
    ///
    /// # Panics
    /// If the stage is the game's own and has not been added, or there is a set among `systems`.
    #[track_caller]
    pub fn add_systems<M>(&mut self, stage: impl Stage, systems: impl IntoSystems<M>) -> &mut Self {
        let (stage, systems) = (StageLabel::of(stage), systems.into_systems());
        if let Some(set) = systems.first_set() {
            panic!("`{set}` is a set, not a system: give it to `configure_sets`, or to `in_set`, `before` or `after`");
        }
        self.schedule_of(stage).0.add_systems(stage, systems);
        self
    }

    /// Gives ordering, conditions or enclosing sets to a [`SystemSet`](trait@crate::SystemSet), or to a tuple of them.
    ///
    /// That applies to the set's members in this stage, whether they are added before or after. Further calls add to it.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Resource)] struct Paused;
    /// # #[derive(Resource)] struct Height(i32);
    /// # fn fall(mut height: ResMut<Height>) { height.0 -= 1 }
    /// #[derive(SystemSet)]
    /// enum Step { Simulation, Physics, Rules }
    ///
    /// let mut app = App::new();
    /// app.configure_sets(FixedUpdate, Step::Simulation.run_unless(resource_exists::<Paused>));
    /// app.configure_sets(FixedUpdate, (Step::Physics, Step::Rules).chain().in_set(Step::Simulation));
    /// app.insert_resource(Height(9)).add_systems(FixedUpdate, fall.in_set(Step::Physics)).tick();
    /// app.insert_resource(Paused).tick();
    /// assert_eq!(app.world().resource::<Height>().0, 8);
    /// ```
    ///
    /// # Panics
    /// If the stage is the game's own and has not been added, or there is a system among `sets`.
    #[track_caller]
    pub fn configure_sets<M>(&mut self, stage: impl Stage, sets: impl IntoSystems<M>) -> &mut Self {
        let (stage, sets) = (StageLabel::of(stage), sets.into_systems());
        if let Some(system) = sets.first_system() {
            panic!("`{system}` is a system, not a set: give it to `add_systems`, and put it in a set with `in_set`");
        }
        self.schedule_of(stage).0.add_systems(stage, sets);
        self
    }

    /// See [`World::insert_non_send`](crate::World::insert_non_send).
    ///
    /// # Panics
    /// If there is such a value already, which belongs to another thread.
    #[track_caller]
    pub fn insert_non_send<T: 'static>(&mut self, value: T) -> &mut Self {
        self.world.insert_non_send(value);
        self
    }

    /// See [`World::add_observer`].
    pub fn add_observer<M>(&mut self, observer: impl IntoObserver<M>) -> &mut Self {
        self.world.add_observer(observer);
        self
    }

    /// See [`World::insert_resource`].
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> &mut Self {
        self.world.insert_resource(resource);
        self
    }

    /// See [`World::init_resource`].
    pub fn init_resource<R: Resource + Default>(&mut self) -> &mut Self {
        self.world.init_resource::<R>();
        self
    }

    /// Sets up an event type now, rather than on its first use.
    pub fn add_event<E: Event>(&mut self) -> &mut Self {
        self.world.event_queue::<E>();
        self
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for changing in place. An app refuses to run on another.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// An app around a world that was filled beforehand. Its clocks and settings start afresh, and a [`Random`] keeps its seed.
impl From<World> for App {
    fn from(mut world: World) -> Self {
        // The world may have been another app's, whose schedules and snapshots must no longer match it.
        let id = world.renew_id();
        let mut app = Self {
            startup: stages::startup(id),
            warm_up: stages::warm_up(id),
            fixed: stages::fixed(id),
            frame: stages::per_frame(id),
            _collects_errors: world.join_app(),
            world,
            transitions: Vec::new(),
            transition_fns: Vec::new(),
            leave_fns: Vec::new(),
            plugins: HashSet::default(),
            pass_hooks: Vec::new(),
            restore_hooks: Vec::new(),
            frame_hooks: Vec::new(),
            ticks_without_frame: 0,
            is_mid_frame: false,
            is_cut_short: false,
            jumping: BusyFlag::default(),
            boot: boot::Boot::NotStarted,
            window_status: phase::WindowStatus::FOCUSED,
            errors: Vec::new(),
            on_error: None,
            runner: None,
            exits_seen: 0,
            log_file: None,
        };
        app.insert_resource(cleanup::Cleanups::default()).insert_resource(State::new(Phase::NotStarted));
        app.insert_resource(Settings::default()).insert_resource(Profiler::default());
        let random = app.world.remove_resource().map_or(Random::new(0), Random::rewound);
        app.insert_resource(Time::new()).insert_resource(random).add_event::<AppExit>();
        app
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}
