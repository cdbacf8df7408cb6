//! The window while it is open: its events, and when it takes a frame.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};

use super::Window;
use super::cursor::AppliedCursor;
use super::events::Translator;
use super::handle::AppliedSettings;
use super::minimized::MinimizedProbe;
use super::opening::NewWindow;
use super::pacing::FramePacer;
use super::quit::QuitShortcut;
use crate::app::{App, AppExit, Phase, RunError, Settings, Time, WARM_UP_REST};
use crate::render::{Renderer, fit_camera};

/// A frame that is not shown waits for no display, and would spin without this.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);

/// A new window is told that it lacks the focus just before it gets it, which must not pause the game.
const FIRST_FOCUS_WAIT: Duration = Duration::from_millis(500);

/// `Ok(None)` means that the app goes on.
pub type MaybeExit = Result<Option<AppExit>, RunError>;

pub struct OpenWindow {
    window: Arc<winit::window::Window>,
    applied: AppliedSettings,
    pub cursor: AppliedCursor,
    input: Translator,
    quit: QuitShortcut,
    probe: MinimizedProbe,
    pacer: FramePacer,
    has_area: bool,
    pub suspended: bool,
    awaits_first_focus: bool,
    /// `None` while booting and hibernating, which are not game time.
    last_frame: Option<Instant>,
}

impl OpenWindow {
    pub fn new(app: &mut App, NewWindow { window, applied, renderer }: NewWindow) -> Self {
        app.install_renderer(renderer);
        let (probe, pacer) = (MinimizedProbe::new(&window), FramePacer::new(&window));
        let mut open = Self {
            window,
            applied,
            cursor: AppliedCursor::default(),
            input: Translator::default(),
            quit: QuitShortcut::default(),
            probe,
            pacer,
            has_area: true,
            suspended: false,
            awaits_first_focus: true,
            last_frame: None,
        };
        // Not every platform sends a first `Resized`.
        open.resize(app);
        open
    }

    fn resize(&mut self, app: &mut App) {
        let measured = Window::measure(&self.window);
        self.has_area = !measured.physical_size().contains(&0);
        let world = app.world_mut();
        world.resource_mut::<Renderer>().resize(measured.physical_size(), measured.scale_factor());
        fit_camera(world);
        world.insert_resource(measured);
    }

    fn report_focus(&mut self, app: &mut App, focused: bool) {
        self.awaits_first_focus = false;
        app.set_focused(focused);
        self.cursor.follow(*app.world().resource(), &self.window);
    }

    fn check_if_minimized(&mut self, app: &mut App) {
        app.set_minimized(self.suspended || !self.has_area || self.probe.is_minimized(&self.window));
    }

    pub fn handle(&mut self, app: &mut App, event_loop: &ActiveEventLoop, event: &WindowEvent) -> MaybeExit {
        if self.quit.is_pressed_by(event) {
            return Ok(Some(AppExit::SUCCESS));
        }
        self.input.translate(event, self.window.scale_factor(), |input| _ = app.send_input(input));
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(Some(AppExit::SUCCESS)),
            WindowEvent::RedrawRequested => {
                self.pacer.redraw_requested();
                return self.advance(app, event_loop);
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.resize(app),
            WindowEvent::Focused(false) if self.awaits_first_focus => {}
            WindowEvent::Focused(focused) => self.report_focus(app, focused),
            WindowEvent::Occluded(_) => {}
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } if self.cursor.is_grabbed() => {
                self.cursor.grab(&self.window);
                return Ok(None);
            }
            _ => return Ok(None),
        }
        self.update_phase(app, event_loop)
    }

    /// Acts on a change to the window at once, because one that is minimized may get no redraw.
    pub fn update_phase(&mut self, app: &mut App, event_loop: &ActiveEventLoop) -> MaybeExit {
        self.check_if_minimized(app);
        if self.prepare_frame(app, event_loop)? {
            // A timer that is already set stays, because a hidden window may get no redraw.
            if event_loop.control_flow() == ControlFlow::Wait {
                event_loop.set_control_flow(self.pacer.wait());
            }
            self.window.request_redraw();
        }
        Ok(app.take_exit())
    }

    /// Boots a little further and settles the phase. Returns whether a frame can run, and if not, sets the wait.
    fn prepare_frame(&mut self, app: &mut App, event_loop: &ActiveEventLoop) -> Result<bool, RunError> {
        // One round at a time, so that the window can be moved and closed during a long warm-up.
        let wait = match app.advance_boot()? {
            false => ControlFlow::wait_duration(WARM_UP_REST),
            true if app.phase() == Phase::Hibernating => ControlFlow::Wait,
            true => return Ok(true),
        };
        self.last_frame = None;
        event_loop.set_control_flow(wait);
        Ok(false)
    }

    pub fn advance(&mut self, app: &mut App, event_loop: &ActiveEventLoop) -> MaybeExit {
        if self.awaits_first_focus && app.world().resource::<Time>().real().elapsed() >= FIRST_FOCUS_WAIT {
            self.report_focus(app, self.window.has_focus());
        }
        // A window that has just been minimized cannot have the focus.
        if app.phase() == Phase::Hibernating || !self.window.has_focus() && self.probe.is_due() {
            self.check_if_minimized(app);
        }
        if self.prepare_frame(app, event_loop)? {
            if let Some(exit) = app.take_exit() {
                return Ok(Some(exit));
            }
            let vsync = app.world().resource::<Settings>().vsync;
            let may_draw = self.pacer.begin_frame(vsync, || self.window.pre_present_notify());
            app.world_mut().resource_mut::<Renderer>().set_window_busy(!may_draw);
            let now = Instant::now();
            app.try_step(self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last))?;
            if app.world().resource::<Renderer>().stats().drawn {
                self.pacer.frame_drawn();
                event_loop.set_control_flow(self.pacer.wait());
                self.window.request_redraw();
            } else {
                event_loop.set_control_flow(ControlFlow::WaitUntil(now + HIDDEN_FRAME));
            }
        }
        self.cursor.follow(*app.world().resource(), &self.window);
        if self.applied.follow(app.world().resource(), &self.window) {
            self.resize(app);
        }
        Ok(app.take_exit())
    }
}
