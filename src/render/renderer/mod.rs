//! Draws a frame: builds a painter for each new layer, has them all upload and draw, and submits the result.
//!
//! The [`Renderer`] owns the device, the target and the scene. `systems` ties it to an app.

mod capture;
mod compositor;
#[cfg(feature = "kernels")]
mod downloads;
mod painters;
mod plugin;
mod scene;
mod screenshot;
mod systems;
#[cfg(feature = "window-core")]
mod window;

use std::time::Duration;

use glam::{UVec2, Vec2};
pub use plugin::RenderPlugin;
pub use screenshot::Screenshot;
use stoa_derive::Resource;
#[cfg(feature = "window-core")]
pub(crate) use systems::fit_camera;
pub use systems::render;
use web_time::Instant;
use wgpu::util::StagingBelt;

use super::error::RenderError;
use super::layers::AnyLayer;
use super::target::{Offscreen, RenderTarget};
use super::view::Screen;
use crate::app::Settings;
use crate::gpu::{Gpu, GpuMemory, Uploader, staging_bytes};
use crate::world::World;
use scene::Scene;

/// What the last frame cost.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(RenderPlugin::offscreen([64, 64])?).add_layer(Circles::at_transform());
/// app.world_mut().spawn_batch([Transform::from_xy(16.0, 32.0), Transform::from_xy(48.0, 32.0)]);
/// app.step(std::time::Duration::ZERO);
/// assert_eq!(app.world().resource::<Renderer>().stats().draw_calls, 1);
/// # Ok::<(), stoa::RenderError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Whether it was drawn. A frame is skipped while the window cannot show it.
    pub drawn: bool,
    /// Whether the [`Minimap`](crate::Minimap)'s picture was drawn again.
    pub minimap_redrawn: bool,
    /// One for each layer that had something to show, in each view that was drawn, for each pass of a post effect,
    /// and for each picture that was laid on another, such as the minimap's.
    pub draw_calls: u32,
    /// The layers that were drawn by [compute shaders](crate::Circles::splat). Each is one of the draw calls.
    pub splatted_layers: u32,
    /// The layers' data that was sent to the GPU, textures included.
    pub upload_bytes: u64,
    /// The time spent finding and copying that data.
    pub upload_time: Duration,
    /// The rest of the render system's time, with its waits for the display and for the GPU to
    /// finish the frame before.
    pub draw_time: Duration,
}

/// The GPU and what is on it. A window or a [`RenderPlugin`](crate::RenderPlugin) adds this resource.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(RenderPlugin::offscreen([64, 64])?);
/// let renderer = app.world().resource::<Renderer>();
/// println!("{} holds {} bytes", renderer.adapter(), renderer.memory().bytes);
/// # Ok::<(), stoa::RenderError>(())
/// ```
#[derive(Resource)]
#[resource(transient)]
pub struct Renderer {
    gpu: Gpu,
    target: RenderTarget,
    screen: Screen,
    scene: Scene,
    belt: StagingBelt,
    in_flight: Option<wgpu::SubmissionIndex>,
    stats: RenderStats,
}

opaque_debug!(Renderer);

impl Renderer {
    /// The name of the GPU and of the graphics API.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// What the last frame cost.
    pub fn stats(&self) -> RenderStats {
        self.stats
    }

    /// What is on the GPU now.
    pub fn memory(&self) -> GpuMemory {
        self.gpu.memory.total()
    }

    /// Pixels to a logical pixel: 2 on a typical HiDPI display.
    pub fn scale_factor(&self) -> f32 {
        self.target.canvas().scale_factor
    }

    /// The size of the window, or of the offscreen picture, in its logical pixels.
    pub fn window_size(&self) -> Vec2 {
        UVec2::from(self.target.canvas().size).as_vec2() / self.scale_factor()
    }

    /// The size of the screen that cameras share: the [`VirtualResolution`](crate::VirtualResolution) if there is one,
    /// or else the window's.
    pub fn screen_size(&self) -> Vec2 {
        self.screen.size
    }

    /// Where a point of the screen, such as the mouse's position, is in [`Views::Window`](crate::Views::Window).
    pub fn screen_to_window(&self, screen: impl Into<Vec2>) -> Vec2 {
        self.screen.mapping().to_window(screen.into())
    }

    /// Blocks until the GPU has drawn every frame so far, as a measurement must.
    ///
    /// # Errors
    /// If the GPU fails, and on the web.
    pub fn wait(&self) -> Result<(), RenderError> {
        Ok(self.gpu.wait_for(None)?)
    }

    fn new(gpu: Gpu, target: RenderTarget) -> Self {
        Self {
            scene: Scene::new(gpu.clone(), target.canvas().format),
            belt: StagingBelt::new(gpu.device.clone(), staging_bytes(&gpu) as u64),
            screen: Screen::new(target.canvas(), None),
            gpu,
            target,
            in_flight: None,
            stats: RenderStats::default(),
        }
    }

    /// Draws the layers that can be drawn, and returns the first error of the others.
    fn render(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        let start = Instant::now();
        self.stats = RenderStats::default();
        let Some(frame) = self.target.next_frame(world.resource::<Settings>().vsync)? else {
            return self.check_device();
        };
        let (submission, outcome) = self.submit(world, layers, &frame.view);
        if let Some(texture) = frame.to_present {
            self.gpu.queue.present(texture);
        }
        // The GPU draws this frame while the next is simulated, and may get no further behind.
        if let previous @ Some(_) = std::mem::replace(&mut self.in_flight, submission) {
            self.gpu.keep_pace(previous)?;
        }

        self.stats.drawn = true;
        self.stats.draw_time = start.elapsed() - self.stats.upload_time;
        outcome.and(self.check_device())
    }

    /// Does all that a first frame would. It draws too, because some drivers compile a shader only then.
    fn warm_up(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        // At full size, because a split screen or a letterbox is placed in the target's pixels.
        let canvas = self.target.canvas();
        let picture = Offscreen::new(&self.gpu, canvas.size, canvas.format)?;
        let (submission, outcome) = self.submit(world, layers, &picture.view());
        self.stats = RenderStats::default();
        self.gpu.keep_pace(submission)?;
        outcome.and(self.check_device())
    }

    fn check_device(&self) -> Result<(), RenderError> {
        Ok(self.gpu.check()?)
    }

    fn submit(
        &mut self,
        world: &mut World,
        layers: &[AnyLayer],
        target: &wgpu::TextureView,
    ) -> (Option<wgpu::SubmissionIndex>, Result<(), RenderError>) {
        let built = self.scene.build(world, layers);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());

        let start = Instant::now();
        let uploader = Uploader::new(&self.gpu, &mut self.belt, &mut encoder);
        let (bytes, uploaded) = self.scene.upload(world, layers, self.target.canvas(), uploader);
        (self.stats.upload_bytes, self.stats.upload_time) = (bytes, start.elapsed());

        self.stats.splatted_layers = self.scene.splat(&mut encoder);
        let image_calls = self.scene.draw_images(&mut encoder);
        let minimap_calls = self.scene.redraw_minimap(&mut encoder);
        self.stats.minimap_redrawn = minimap_calls.is_some();
        self.stats.draw_calls = image_calls + minimap_calls.unwrap_or(0) + self.scene.draw(&mut encoder, target);
        self.belt.finish_and_recall_on_submit(&encoder);
        (self.gpu.queue.submit([encoder.finish()]), built.and(uploaded))
    }
}
