//! The app's lifecycle, its states and its time.
//!
//! An [`App`] is a world and a schedule for each group of [`stages`]. It [`boot`]s once. After that each frame runs the
//! fixed schedule once for each tick that the [`time`] makes due, and then the per-frame schedule. One run of either
//! is a *pass*. States change between passes ([`transitions`]), and a [`runner`] is a loop of frames.

#![forbid(unsafe_code)]

mod boot;
mod cleanup;
mod companions;
mod debugging;
mod frame;
mod frame_hooks;
mod inspect;
#[cfg(feature = "serde")]
mod loading;
mod log_file;
#[cfg(feature = "kernels")]
mod offloading;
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
use std::time::Duration;

#[cfg(feature = "window-core")]
pub(crate) use boot::WARM_UP_REST;
pub use boot::WarmUpStatus;
pub use companions::companions;
pub use debugging::Rerun;
pub use inspect::Profiler;
pub use phase::Phase;
pub use plugin::Plugin;
pub use runner::{AppExit, HeadlessPlugin, RunError};
pub use settings::{Backend, Settings};
pub use snapshot::{Restored, Snapshot, SnapshotError};
pub use stages::{Draw, FixedUpdate, Startup, Update, WarmUp};
pub use states::{DespawnOnExit, NextState, OnEnter, OnExit, State, States, in_state};
#[cfg(feature = "serde")]
pub(crate) use time::SavedTime;
pub use time::{Clock, Time, every};

use crate::schedule::{IntoObserver, IntoSystems, Schedule, Stage, StageLabel, SystemError, TickStep, Trace};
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
    on_error: Option<ErrorHandler>,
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

type ErrorHandler = Box<dyn FnMut(&mut World, SystemError) + Send>;

/// This many calls of `tick` in a row expire events as a frame does. Otherwise an app that runs no frames would keep
/// every event for ever.
const TICKS_AS_FRAME: u32 = 64;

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

    /// Gives `handler` the errors that systems return, in system order, after each tick or frame. Those of observers and
    /// of queued one-shot systems follow.
    ///
    /// Without one, the first error ends [`run`](Self::run) and makes [`step`](Self::step) panic.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Player;
    /// fn cheer(players: Query<Entity, With<Player>>) -> Result<(), QueryError> {
    ///     println!("go, {}!", players.single()?);
    ///     Ok(())
    /// }
    ///
    /// App::new().on_error(|_, error| eprintln!("{error}")).add_systems(FixedUpdate, cheer).tick();
    /// ```
    pub fn on_error(&mut self, handler: impl FnMut(&mut World, SystemError) + Send + 'static) -> &mut Self {
        self.on_error = Some(Box::new(handler));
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

    /// Runs one frame, as if `delta` had passed since the last. The first call boots the app, and waits for [`WarmUp`].
    ///
    /// # Panics
    /// If a system panics, or returns an error that nothing [handles](Self::on_error). The first
    /// call also panics on conflicting parameters, on a cycle in the ordering, and on what
    /// would be an error from [`run`](Self::run).
    ///
    /// The app stays usable after a panic, but its state may then depend on the thread count: later
    /// systems that share nothing with the one that panicked may have run already.
    #[track_caller]
    pub fn step(&mut self, delta: Duration) {
        if let Err(error) = self.try_step(delta) {
            unhandled(&error);
        }
    }

    /// Runs the fixed stages once, after [`Startup`] if that has not run.
    ///
    /// So that events do not pile up, 64 calls in a row age them as one frame does, and per-frame
    /// readers miss those that expire meanwhile.
    ///
    /// # Panics
    /// As [`step`](Self::step) does.
    #[track_caller]
    pub fn tick(&mut self) {
        self.run_tick(&mut Trace::default());
    }

    #[track_caller]
    fn run_tick(&mut self, trace: &mut Trace<'_>) {
        self.ticks_without_frame = (self.ticks_without_frame + 1) % TICKS_AS_FRAME;
        if self.ticks_without_frame == 0 {
            self.world.begin_pass(Pace::Frame);
        }
        if let Err(error) = self.start().and_then(|()| self.run_pass(Pace::Fixed, trace)) {
            unhandled(&error);
        }
    }

    /// Calls `hook` before each *pass*: the fixed stages of one tick, or the per-frame stages of one frame.
    ///
    /// It is for a plugin that collects what systems ask for, such as particles or sounds, and must know which tick
    /// asked. [`Time`] already counts the tick that is about to run, so a number that does not rise means that the app
    /// has been restored. A hook is no system, so it does not change which systems run together. It should leave the
    /// simulation alone.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Resource, Default)]
    /// #[resource(transient)]
    /// struct TicksRun(Vec<u64>);
    ///
    /// let mut app = App::new();
    /// app.init_resource::<TicksRun>().on_pass(|world, pace| {
    ///     if pace == stoa::Pace::Fixed {
    ///         let tick = world.resource::<Time>().fixed().steps();
    ///         world.resource_mut::<TicksRun>().0.push(tick);
    ///     }
    /// });
    /// let start = app.snapshot()?;
    /// app.tick();
    /// app.restore(&start)?;
    /// app.tick();
    /// assert_eq!(app.world().resource::<TicksRun>().0, [1, 1]);
    /// # Ok::<(), stoa::SnapshotError>(())
    /// ```
    pub fn on_pass(&mut self, hook: fn(&mut World, Pace)) -> &mut Self {
        self.pass_hooks.push(hook);
        self
    }

    fn run_pass(&mut self, pace: Pace, trace: &mut Trace<'_>) -> Result<(), RunError> {
        let tick = self.world.resource_mut::<Time>().begin_pass(pace);
        self.world.resource_mut::<Random>().tick = tick;
        self.world.begin_pass(pace);
        self.pass_hooks.iter().for_each(|hook| hook(&mut self.world, pace));
        trace.show(&self.world, TickStep::Begin);
        let schedule = match pace {
            Pace::Fixed => &mut self.fixed,
            Pace::Frame => &mut self.frame,
        };
        let profiling = self.world.resource::<Profiler>().is_enabled();
        let simulating = (pace == Pace::Fixed).then(|| self.world.start_simulating());
        schedule.run(&mut self.world, profiling, &mut self.errors, trace);
        drop(simulating);
        if profiling {
            self.publish_stats();
        }
        self.handle_errors()?;
        if pace == Pace::Frame {
            return Ok(());
        }
        self.is_cut_short = false;
        self.apply_transitions(trace)
    }

    #[inline]
    fn handle_errors(&mut self) -> Result<(), SystemError> {
        self.world.take_stored_errors(&mut self.errors);
        if self.errors.is_empty() { Ok(()) } else { self.handle_each_error() }
    }

    #[cold]
    fn handle_each_error(&mut self) -> Result<(), SystemError> {
        for error in self.errors.drain(..) {
            match &mut self.on_error {
                Some(handler) => {
                    log::error!("{error}");
                    handler(&mut self.world, error);
                }
                None => return Err(error),
            }
        }
        Ok(())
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

#[track_caller]
fn unhandled(error: &RunError) -> ! {
    log::error!("{error}");
    match error {
        RunError::System(_) => panic!("{error}; to carry on after errors, set a handler with `App::on_error`"),
        _ => panic!("{error}"),
    }
}
