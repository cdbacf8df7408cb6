//! The app's part in running systems off the CPU.

use super::{App, RunError};
use crate::schedule::Offloading;

impl App {
    /// Comes before the warm-up's systems, so that the renderer finds on the device what will live there.
    pub(super) fn warm_up_offloading(&mut self) -> Result<(), RunError> {
        for schedule in [&mut self.fixed, &mut self.frame].into_iter().chain(&mut self.transitions) {
            schedule.prepare_offloading(&mut self.world, &mut self.errors);
        }
        if let Some(Offloading(offloader)) = self.world.get_resource() {
            offloader.warm_up(&self.world);
        }
        Ok(self.handle_errors()?)
    }

    /// Whether values that the next pass needs are still on their way from a device.
    pub(super) fn awaits_device(&self) -> bool {
        self.world.get_resource().is_some_and(|Offloading(offloader)| !offloader.is_ready(&self.world))
    }
}
