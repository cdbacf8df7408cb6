//! The event loop, which steps the app whenever the window can take a frame.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::{Window, events};
use crate::app::{App, AppExit, RunError};
use crate::render::{Camera, Renderer};

/// A frame that is not shown waits for no display, and would spin without this.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);

pub fn run(app: &mut App, size: [u32; 2]) -> Result<AppExit, RunError> {
    let event_loop = EventLoop::new().map_err(no_window)?;
    let mut runner = Runner { app, size, window: None, title: String::new(), last_frame: None, outcome: None };
    let looped = event_loop.run_app(&mut runner);
    runner
        .outcome
        .unwrap_or_else(|| looped.map(|()| AppExit::SUCCESS).map_err(|error| RunError::Platform(error.into())))
}

fn no_window(cause: impl Error) -> RunError {
    // winit prefixes its messages with the place in its own source that they come from.
    let cause = cause.to_string();
    let cause =
        cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(cause.as_str(), |(_, cause)| cause);
    RunError::Platform(format!("cannot open a window: {cause}").into())
}

struct Runner<'a> {
    app: &'a mut App,
    size: [u32; 2],
    window: Option<Arc<winit::window::Window>>,
    /// What the title bar says now.
    title: String,
    last_frame: Option<Instant>,
    outcome: Option<Result<AppExit, RunError>>,
}

impl Runner<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Option<AppExit>, RunError> {
        self.title.clone_from(&self.app.world().resource::<Window>().title);
        let attributes = winit::window::Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(LogicalSize::<u32>::from(self.size));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let renderer = Renderer::for_window(event_loop.owned_display_handle(), window.clone());
        self.app.install_renderer(renderer.map_err(|error| RunError::Platform(error.into()))?);
        // Not every platform sends a first `Resized`.
        self.resize(&window);
        window.request_redraw();
        self.window = Some(window);

        self.app.start()?;
        Ok(self.app.take_exit())
    }

    fn resize(&mut self, window: &winit::window::Window) {
        let world = self.app.world_mut();
        let renderer = world.resource_mut::<Renderer>();
        renderer.resize(window.inner_size().into(), window.scale_factor() as f32);
        world.resource_mut::<Camera>().viewport = renderer.viewport();
    }

    fn frame(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: &winit::window::Window,
    ) -> Result<Option<AppExit>, RunError> {
        let now = Instant::now();
        self.app.try_step(self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last))?;

        let world = self.app.world();
        let title = &world.resource::<Window>().title;
        if self.title != *title {
            self.title.clone_from(title);
            window.set_title(title);
        }
        if world.resource::<Renderer>().stats().drawn {
            event_loop.set_control_flow(ControlFlow::Wait);
            window.request_redraw();
        } else {
            event_loop.set_control_flow(ControlFlow::WaitUntil(now + HIDDEN_FRAME));
        }
        Ok(self.app.take_exit())
    }

    fn exit_if_done(&mut self, event_loop: &ActiveEventLoop, progress: Result<Option<AppExit>, RunError>) {
        self.outcome = progress.transpose();
        if self.outcome.is_some() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let progress = self.open(event_loop);
            self.exit_if_done(event_loop, progress);
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(window)) = (cause, &self.window) {
            window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone().filter(|_| self.outcome.is_none()) else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let progress = self.frame(event_loop, &window);
                self.exit_if_done(event_loop, progress);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.exit_if_done(event_loop, Ok(Some(AppExit::SUCCESS)))
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.resize(&window),
            _ => events::translate(&event, window.scale_factor())
                .into_iter()
                .for_each(|input| self.app.send_input(input)),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(renderer) = self.app.world_mut().get_resource_mut::<Renderer>() {
            renderer.release_window();
        }
        self.window = None;
    }
}
