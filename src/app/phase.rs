//! Where the app is in its life.

use stoa_derive::States;

use super::boot::Boot;
use super::{App, Settings, State, States, Time};
use crate::schedule::Trace;

/// Where the app is in its life. It is one of the [`States`], but the app sets it, and there is no `NextState`.
///
/// Focus and minimizing come from outside, so a deterministic system must not act on the phase.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Phase;
/// fn save(phase: Res<State<Phase>>) {
///     assert_eq!((phase.previous(), phase.get()), (Some(Phase::Active), Phase::Terminating));
/// }
///
/// App::new().add_systems(OnEnter(Phase::Terminating), save).add_plugin(HeadlessPlugin::frames(1)).run()?;
/// # Ok::<(), RunError>(())
/// ```
#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[states(transient)]
#[non_exhaustive]
pub enum Phase {
    /// No system has run.
    NotStarted,
    /// [`Startup`](super::Startup), the first states' `OnEnter` and [`WarmUp`](super::WarmUp) run.
    Bootstrapping,
    /// Ticks and frames run.
    Active,
    /// Time is paused or the window lacks focus. Frames run, and so do ticks if only the focus is
    /// missing and [`Settings::pause_when_unfocused`] is off.
    Inactive,
    /// The window is minimized or the app is suspended. Nothing runs, and no time passes.
    Hibernating,
    /// [`App::run`] is about to return.
    Terminating,
}

/// What the platform says about the window.
#[derive(Clone, Copy)]
pub(super) struct WindowStatus {
    focused: bool,
    minimized: bool,
}

impl WindowStatus {
    pub const FOCUSED: Self = Self { focused: true, minimized: false };
}

impl App {
    /// The current phase. Systems read it as `Res<State<Phase>>`.
    pub fn phase(&self) -> Phase {
        self.world.resource::<State<Phase>>().get()
    }

    /// Says whether the app has the focus, as a window does. The phase follows in the next [`step`](Self::step).
    pub fn set_focused(&mut self, focused: bool) -> &mut Self {
        self.window_status.focused = focused;
        self
    }

    /// Says whether the app is minimized or suspended, as a window does. While it is, [`step`](Self::step)
    /// makes transitions but runs no frame.
    pub fn set_minimized(&mut self, minimized: bool) -> &mut Self {
        self.window_status.minimized = minimized;
        self
    }

    pub(super) fn is_paused_by_focus(&self) -> bool {
        !self.window_status.focused && self.world.resource::<Settings>().pause_when_unfocused
    }

    /// Enters the phase that the app should be in, and returns its name if that is a change.
    pub(super) fn update_phase(&mut self) -> Option<&'static str> {
        let phase = match self.window_status {
            _ if self.boot < Boot::Done => Phase::Bootstrapping,
            WindowStatus { minimized: true, .. } => Phase::Hibernating,
            WindowStatus { focused, .. } if !focused || self.world.resource::<Time>().is_paused() => Phase::Inactive,
            _ => Phase::Active,
        };
        (phase != self.phase()).then(|| {
            self.change_state(phase, &mut Trace::default());
            Phase::name_of(&phase)
        })
    }
}
