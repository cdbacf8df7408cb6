//! Moving an app through time, and asking about its past. It knows nothing of widgets.
//!
//! The [`history`] has snapshots, and the input of the ticks between them. The [`timeline`] adds to it while the app
//! runs, and shows any moment of it by [`playback`]. An [`inquiry`] or a [`watch`] reads values on the way, and the
//! [`debugger`] carries out what the user asks of them all between two frames.

mod deaths;
mod debugger;
mod history;
mod inquiry;
mod playback;
mod recheck;
mod timeline;
mod watch;
mod why;

pub use deaths::{Deaths, Toll};
pub use debugger::{Debugger, Mode, Request};
pub use inquiry::Inquiry;
pub use playback::Moment;
pub use recheck::{Constructor, Recheck};
pub use watch::{Stop, Watch, Watches};
pub use why::{Subject, Why};

use stoa::Value;

use crate::values::first_difference;

/// Whether a value has come, gone or changed.
pub fn differ(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => first_difference(a, b).is_some(),
        _ => a.is_some() != b.is_some(),
    }
}

/// In the binary unit that suits it.
pub fn memory(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
