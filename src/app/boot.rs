//! All that comes before the first frame of play.

use std::time::Duration;

use stoa_derive::Resource;

use super::log_file::LogFile;
use super::{App, RunError, Settings, Time};
use crate::schedule::Trace;
use crate::world::Pace;

/// How long to sleep between two rounds of warm-up, so that the threads being waited for get the CPU.
pub(crate) const WARM_UP_REST: Duration = Duration::from_millis(1);

/// How a system in the [`WarmUp`](super::WarmUp) stage asks for another round.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{WarmUp, WarmUpStatus};
/// # use std::thread::{JoinHandle, spawn};
/// #[derive(Resource)]
/// struct Generator(JoinHandle<()>);
///
/// fn wait_for_map(generator: Res<Generator>, mut warm_up: ResMut<WarmUpStatus>) {
///     if !generator.0.is_finished() {
///         warm_up.set_pending();
///     }
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Generator(spawn(|| ()))).add_systems(WarmUp, wait_for_map).tick();
/// assert!(app.world().resource::<Generator>().0.is_finished());
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct WarmUpStatus {
    pending: bool,
}

impl WarmUpStatus {
    /// Holds back the first frame, and has the whole stage run again. It lasts for this round only.
    pub fn set_pending(&mut self) {
        self.pending = true;
    }
}

/// How much of booting is done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Boot {
    NotStarted,
    /// The settings have been acted on.
    Launched,
    /// `Startup` has succeeded and the first states have been entered, so the game's resources exist.
    StartedUp,
    Done,
}

impl App {
    /// Does whatever is left of booting, waits for the warm-up, and makes the pending transitions.
    pub(crate) fn start(&mut self) -> Result<(), RunError> {
        while !self.advance_boot()? && !self.exit_is_requested() {
            // A web page cannot sleep, and has no other thread that could use the time.
            if cfg!(not(target_family = "wasm")) {
                std::thread::sleep(WARM_UP_REST);
            }
        }
        Ok(())
    }

    /// Like `start`, but runs at most one round of warm-up. Returns whether frames can run.
    pub(crate) fn advance_boot(&mut self) -> Result<bool, RunError> {
        self.prepare_schedules();
        if self.boot < Boot::Done || !self.startup.is_empty() || !self.warm_up.is_empty() {
            self.launch()?;
            self.start_up()?;
            if !self.warm_up_once()? {
                return Ok(false);
            }
        }
        self.apply_transitions(&mut Trace::default())?;
        Ok(true)
    }

    pub(super) fn prepare_schedules(&mut self) {
        for schedule in [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions) {
            schedule.prepare(&mut self.world);
        }
    }

    /// Acts on the settings that are read only once.
    pub(super) fn launch(&mut self) -> Result<(), RunError> {
        if self.boot >= Boot::Launched {
            return Ok(());
        }
        let settings = self.world.resource::<Settings>();
        if let Some(path) = &settings.log_file {
            let file = LogFile::open(path).map_err(|error| RunError::LogFile { path: path.clone(), error })?;
            self.log_file = Some(file);
        }
        log::info!("Stoa {} launches with {settings:?}", env!("CARGO_PKG_VERSION"));

        let tick_rate = settings.tick_rate;
        if !(1..=Settings::MAX_TICK_RATE).contains(&tick_rate) {
            return Err(RunError::TickRate(tick_rate));
        }
        self.world.resource_mut::<Time>().set_tick_rate(tick_rate);
        self.world.workers().start().map_err(|error| RunError::Platform(error.into()))?;
        self.boot = Boot::Launched;
        Ok(())
    }

    fn start_up(&mut self) -> Result<(), RunError> {
        self.update_phase();
        self.handle_errors()?;
        self.startup.prepare(&mut self.world);
        Time::set_pace(&mut self.world, Pace::Frame);
        self.startup.take_systems().run(&mut self.world, false, &mut self.errors, &mut Trace::default());
        self.handle_errors()?;
        self.apply_transitions(&mut Trace::default())?;
        self.boot = self.boot.max(Boot::StartedUp);
        Ok(())
    }

    /// Returns whether this round was the last.
    fn warm_up_once(&mut self) -> Result<bool, RunError> {
        #[cfg(feature = "kernels")]
        self.warm_up_offloading()?;
        self.world.insert_resource(WarmUpStatus::default());
        self.warm_up.run(&mut self.world, false, &mut self.errors, &mut Trace::default());
        self.handle_errors()?;
        if self.world.resource::<WarmUpStatus>().pending {
            return Ok(false);
        }
        self.warm_up.take_systems();
        for schedule in [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions) {
            schedule.warm_up(&mut self.world);
        }
        self.boot = Boot::Done;
        Ok(true)
    }
}
