//! The run condition that follows a clock.

use std::time::Duration;

use super::Time;
use crate::schedule::{Local, Res};
use crate::world::Pace;

/// Makes a run condition that holds once in each `period` of game time, without drift.
///
/// It holds at most once a tick or frame, so periods that a long step covers count as one.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// fn send_wave(mut commands: Commands) {
///     commands.spawn(());
/// }
///
/// let mut app = App::new();
/// app.add_systems(FixedUpdate, send_wave.run_if(every(Duration::from_millis(500))));
/// (0..60).for_each(|_| app.tick());
/// assert_eq!(app.world().len(), 2);
/// ```
pub fn every(period: Duration) -> impl FnMut(Res<'_, Time>, Local<'_, u128>, Local<'_, u32>) -> bool {
    move |time, mut periods_seen, mut loads_seen| {
        let Some(periods) = time.elapsed().as_nanos().checked_div(period.as_nanos()) else { return true };
        let (loads, loaded_at) = time.loads;
        if time.pace == Pace::Fixed && std::mem::replace(&mut *loads_seen, loads) != loads {
            // The saved game had seen the periods up to its save.
            *periods_seen = loaded_at.as_nanos() / period.as_nanos();
        }
        if time.manual_ticks && time.pace == Pace::Frame {
            // A restore turns the `Local` back, but not this clock.
            *periods_seen = (time.elapsed() - time.delta()).as_nanos() / period.as_nanos();
        }
        std::mem::replace(&mut *periods_seen, periods) != periods
    }
}
