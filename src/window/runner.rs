//! The event loop, which opens the window, hands it its events and ends the app.

use std::borrow::BorrowMut;
use std::panic::catch_unwind;

use glam::DVec2;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

#[cfg(not(target_family = "wasm"))]
use super::desktop::Host;
use super::open_window::{MaybeExit, OpenWindow};
use super::opening::{self, Opened, no_window};
#[cfg(target_family = "wasm")]
use super::web::{Host, report};
use super::{Window, quit};
use crate::app::{App, AppExit, RunError};
use crate::input::InputEvent;
use crate::render::Renderer;
use crate::schedule::panic_message;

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
