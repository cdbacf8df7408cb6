//! One frame: the game's hooks, the ticks that are due, and the per-frame stages.

use std::time::Duration;

use super::error::unhandled;
use super::{App, Phase, RunError, Settings, Time};
use crate::schedule::Trace;
use crate::world::Pace;

impl App {
    /// Runs one frame, as if `delta` had passed since the last. The first call boots the app, and waits for
    /// [`WarmUp`](super::WarmUp).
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

    pub(crate) fn try_step(&mut self, delta: Duration) -> Result<(), RunError> {
        self.start()?;
        if self.phase() == Phase::Hibernating {
            return Ok(());
        }
        if self.awaits_device() {
            return Ok(());
        }
        if !std::mem::take(&mut self.is_mid_frame) {
            self.begin_frame(delta)?;
        }
        while self.world.resource_mut::<Time>().take_due_tick() {
            self.run_pass(Pace::Fixed, &mut Trace::default())?;
            self.is_mid_frame = self.awaits_device();
            if self.is_mid_frame {
                return Ok(());
            }
        }
        self.run_pass(Pace::Frame, &mut Trace::default())
    }

    #[cfg(not(feature = "kernels"))]
    fn awaits_device(&self) -> bool {
        false
    }

    fn begin_frame(&mut self, delta: Duration) -> Result<(), RunError> {
        self.run_frame_hooks()?;
        self.ticks_without_frame = 0;
        let (&Settings { max_delta, manual_ticks, .. }, unfocused_pause) =
            (self.world.resource(), self.is_paused_by_focus());
        self.world.resource_mut::<Time>().begin_frame(delta, max_delta, unfocused_pause, manual_ticks);
        Ok(())
    }
}
