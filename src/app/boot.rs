//! All that comes before the first frame of play.

use std::time::Duration;

use stoa_derive::Resource;

use super::{App, RunError, Settings, Time};
use crate::world::Pace;

/// The rest between two rounds of warm-up, which leaves the core to the threads that are waited for.
pub(crate) const WARM_UP_REST: Duration = Duration::from_millis(1);

/// How a system in the [`WarmUp`](super::WarmUp) stage asks for another round.
///
/// ```
/// # use stoa::prelude::*;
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
pub struct WarmUpStatus {
    pending: bool,
}

impl WarmUpStatus {
    /// Holds back the first frame, and has the whole stage run again. It lasts for this round only.
    pub fn set_pending(&mut self) {
        self.pending = true;
    }
}

impl App {
    /// Does whatever is left of booting, and waits for the warm-up.
    pub(crate) fn start(&mut self) -> Result<(), RunError> {
        while !self.advance_boot()? && !self.exit_is_requested() {
            std::thread::sleep(WARM_UP_REST);
        }
        Ok(())
    }

    /// Boots as far as the end of one round of warm-up. Returns whether frames can run.
    pub(crate) fn advance_boot(&mut self) -> Result<bool, RunError> {
        self.fixed.prepare(&mut self.world);
        self.frame.prepare(&mut self.world);
        if self.booted && self.startup.is_empty() && self.warm_up.is_empty() {
            return Ok(true);
        }
        self.launch()?;
        self.world.pace = Pace::Frame;

        self.startup.prepare(&mut self.world);
        self.startup.take_systems().run(&mut self.world, false, &mut self.errors);
        self.handle_errors()?;

        self.world.insert_resource(WarmUpStatus::default());
        self.warm_up.run(&mut self.world, false, &mut self.errors);
        self.handle_errors()?;
        if self.world.resource::<WarmUpStatus>().pending {
            return Ok(false);
        }
        self.warm_up.take_systems();
        self.fixed.warm_up(&mut self.world);
        self.frame.warm_up(&mut self.world);
        self.booted = true;
        Ok(true)
    }

    /// Acts on the settings that are read only once.
    fn launch(&mut self) -> Result<(), RunError> {
        if self.launched {
            return Ok(());
        }
        let tick_rate = self.world.resource::<Settings>().tick_rate;
        if !(1..=Settings::MAX_TICK_RATE).contains(&tick_rate) {
            return Err(RunError::TickRate(tick_rate));
        }
        self.world.resource_mut::<Time>().set_tick_rate(tick_rate);
        self.world.workers.start().map_err(|error| RunError::Platform(error.into()))?;
        self.launched = true;
        Ok(())
    }
}
