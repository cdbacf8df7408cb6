//! The event loop, which steps the app whenever the window can take a frame.

use std::borrow::BorrowMut;
use std::panic::catch_unwind;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, ElementState, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::Window;
use super::cursor::AppliedCursor;
#[cfg(not(target_family = "wasm"))]
use super::desktop::Host;
use super::events::Translator;
use super::handle::AppliedSettings;
use super::minimized::MinimizedProbe;
use super::opening::{self, NewWindow, Opened, no_window};
use super::pacing::FramePacer;
use super::quit::{self, QuitShortcut};
#[cfg(target_family = "wasm")]
use super::web::{Host, report};
use crate::app::{App, AppExit, Phase, RunError, Settings, Time, WARM_UP_REST};
use crate::input::InputEvent;
use crate::render::{Renderer, fit_camera};
use crate::schedule::panic_message;

/// A frame that is not shown waits for no display, and would spin without this.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);

/// A new window is told that it lacks the focus just before it gets it, which must not pause the game.
const FIRST_FOCUS_WAIT: Duration = Duration::from_millis(500);

/// `Ok(None)` means that the app goes on.
type MaybeExit = Result<Option<AppExit>, RunError>;

pub fn run(app: &mut App) -> Result<AppExit, RunError> {
    // A second run must fail for want of an event loop, and not go on unseen without a window.
    app.set_runner(run);
    // winit panics off the main thread, and when a system library is missing.
    let event_loop = catch_unwind(|| {
        let mut builder = EventLoop::with_user_event();
        quit::remove_menu(&mut builder);
        builder.build()
    });
    let event_loop = event_loop.map_err(|payload| no_window(panic_message(&*payload)))?;
    #[cfg(feature = "gamepad")]
    match crate::input::GamepadProvider::new() {
        Ok(gamepads) => _ = app.add_input_provider(gamepads),
        Err(error) => crate::warning::report!(Warn, "{error}"),
    }
    Host::run(event_loop.map_err(no_window)?, app)
}

/// `A` is the app, or a borrow of it.
pub struct WindowRunner<A> {
    app: A,
    /// `None` once the window has been asked for.
    host: Option<Host>,
    open: Option<OpenWindow>,
    pub outcome: Option<Result<AppExit, RunError>>,
}

struct OpenWindow {
    window: Arc<winit::window::Window>,
    applied: AppliedSettings,
    cursor: AppliedCursor,
    input: Translator,
    quit: QuitShortcut,
    probe: MinimizedProbe,
    pacer: FramePacer,
    has_area: bool,
    suspended: bool,
    awaits_first_focus: bool,
    /// `None` while booting and hibernating, which are not game time.
    last_frame: Option<Instant>,
}

impl OpenWindow {
    fn new(app: &mut App, NewWindow { window, applied, renderer }: NewWindow) -> Self {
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

    fn handle(&mut self, app: &mut App, event_loop: &ActiveEventLoop, event: &WindowEvent) -> MaybeExit {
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
    fn update_phase(&mut self, app: &mut App, event_loop: &ActiveEventLoop) -> MaybeExit {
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

    fn advance(&mut self, app: &mut App, event_loop: &ActiveEventLoop) -> MaybeExit {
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

impl<A: BorrowMut<App>> WindowRunner<A> {
    pub fn new(app: A, host: Host) -> Self {
        Self { app, host: Some(host), open: None, outcome: None }
    }

    /// Does something with the window if the app is still going, and ends the loop if that was the end of it.
    fn proceed(&mut self, event_loop: &ActiveEventLoop, action: impl FnOnce(&mut OpenWindow, &mut App) -> MaybeExit) {
        if let (Some(open), None) = (&mut self.open, &self.outcome) {
            self.outcome = action(open, self.app.borrow_mut()).transpose();
        }
        if self.outcome.is_some() {
            event_loop.exit();
        }
    }
}

impl<A: BorrowMut<App>> ApplicationHandler<Opened> for WindowRunner<A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let settings = self.app.borrow().world().resource();
        if let Some(opened) = self.host.take().and_then(|host| host.complete(opening::open(settings, event_loop))) {
            return self.user_event(event_loop, opened);
        }
        self.proceed(event_loop, |open, app| {
            open.suspended = false;
            open.update_phase(app, event_loop)
        });
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, opened: Opened) {
        match opened {
            Ok(window) => self.open = Some(OpenWindow::new(self.app.borrow_mut(), window)),
            Err(error) => self.outcome = Some(Err(error)),
        }
        self.proceed(event_loop, |open, app| open.update_phase(app, event_loop));
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.proceed(event_loop, |open, app| {
            open.suspended = true;
            open.update_phase(app, event_loop)
        });
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        // Not through a redraw, which a hidden window may never get: the loop would spin on the past deadline.
        if let StartCause::ResumeTimeReached { .. } = cause {
            self.proceed(event_loop, |open, app| open.advance(app, event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.proceed(event_loop, |open, app| open.handle(app, event_loop, &event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && self.open.as_ref().is_some_and(|open| open.cursor.is_grabbed())
        {
            self.app.borrow_mut().send_input(InputEvent::MouseMotion(DVec2::from(delta).as_vec2()));
        }
    }

    /// Terminates here, while the window is still open, and because on macOS the loop may never return.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let app = self.app.borrow_mut();
        if let Err(error) = app.terminate() {
            self.outcome = self.outcome.take().filter(Result::is_err).or(Some(Err(error)));
        }
        #[cfg(target_family = "wasm")]
        if let Some(Err(error)) = &self.outcome {
            report(error);
        }
        let world = app.world_mut();
        world.remove_resource::<Window>();
        if let Some(renderer) = world.get_resource_mut::<Renderer>() {
            renderer.release_window();
        }
        self.open = None;
    }
}
