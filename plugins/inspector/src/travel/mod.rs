//! Moving an app through time, and asking about its past. It knows nothing of widgets.
//!
//! The [`history`] has snapshots, and the input of the ticks between them. The [`timeline`] adds to it while the app
//! runs, and shows any moment of it by [`playback`]. An [`inquiry`] or a [`watch`] reads values on the way, and the
//! [`debugger`] carries out what the user asks of them all between two frames.

mod deaths;
mod debugger;
mod history;
mod inquiry;
mod moment;
mod playback;
mod recheck;
mod timeline;
mod watch;
mod why;

pub use deaths::{Deaths, Toll};
pub use debugger::{Debugger, Mode, Request};
pub use inquiry::Inquiry;
pub use moment::Moment;
pub use recheck::{Constructor, Recheck};
pub use watch::{Stop, Watch, Watches};
pub use why::{Subject, Why};
