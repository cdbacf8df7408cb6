//! Keeps a window that Wayland does not show from stopping the game.
//!
//! With vsync, presenting blocks until the compositor has asked for another frame, which for a hidden window it never
//! does. So a frame is drawn only once it has asked, and meanwhile the app is stepped by a timer, unseen.

use std::time::Duration;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::event_loop::ControlFlow;
use winit::window::Window;

/// How long the compositor may take to ask for a frame, before the app goes on without it.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct FramePacer {
    is_wayland: bool,
    /// Whether winit holds back redraws until the compositor asks for a frame.
    is_subscribed: bool,
    awaits_compositor: bool,
}

impl FramePacer {
    pub fn new(window: &Window) -> Self {
        let is_wayland = window.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Wayland(_)));
        Self { is_wayland, is_subscribed: false, awaits_compositor: false }
    }

    pub fn redraw_requested(&mut self) {
        (self.is_subscribed, self.awaits_compositor) = (false, false);
    }

    /// Returns whether the frame may be drawn. `subscribe` is winit's `pre_present_notify`.
    pub fn begin_frame(&mut self, vsync: bool, subscribe: impl FnOnce()) -> bool {
        let may_draw = !self.awaits_compositor;
        // To subscribe while waiting would make winit forget an answer that it has not yet passed on.
        if self.is_wayland && vsync && may_draw {
            self.is_subscribed = true;
            subscribe();
        }
        may_draw
    }

    /// The compositor learns of a subscription only with a frame, so one that is skipped leaves nothing to wait for.
    pub fn frame_drawn(&mut self) {
        self.awaits_compositor = self.is_subscribed;
    }

    /// How long to wait for a redraw that has been requested.
    pub fn wait(&self) -> ControlFlow {
        if self.is_subscribed { ControlFlow::wait_duration(PATIENCE) } else { ControlFlow::Wait }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pacer(is_wayland: bool) -> FramePacer {
        FramePacer { is_wayland, is_subscribed: false, awaits_compositor: false }
    }

    /// Whether the frame may be drawn, and whether it subscribed.
    fn begin(pacer: &mut FramePacer, vsync: bool) -> [bool; 2] {
        let mut subscribed = false;
        [pacer.begin_frame(vsync, || subscribed = true), subscribed]
    }

    #[test]
    fn after_one_that_is_drawn_frames_are_skipped_until_the_compositor_asks() {
        let mut pacer = pacer(true);
        assert_eq!([begin(&mut pacer, true), begin(&mut pacer, true)], [[true; 2]; 2]);
        pacer.frame_drawn();
        assert_ne!(pacer.wait(), ControlFlow::Wait);
        assert_eq!(begin(&mut pacer, true), [false; 2]);
        pacer.redraw_requested();
        assert_eq!(begin(&mut pacer, true), [true; 2]);
    }

    #[test]
    fn elsewhere_or_without_vsync_every_frame_is_drawn() {
        for (mut pacer, vsync) in [(pacer(false), true), (pacer(true), false)] {
            begin(&mut pacer, vsync);
            pacer.frame_drawn();
            assert_eq!((pacer.wait(), begin(&mut pacer, vsync)), (ControlFlow::Wait, [true, false]));
        }
    }
}
