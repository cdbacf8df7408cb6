use super::Renderer;
use crate::app::{App, Plugin, Settings};
use crate::gpu::Gpu;
use crate::render::error::RenderError;
use crate::render::target::{Offscreen, RenderTarget};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Draws each frame without a window. [`Renderer::capture`] gets the picture.
///
/// To prefer a [backend](Settings::backend), set that before adding this plugin.
///
/// ```no_run
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(RenderPlugin::offscreen([640, 360])?);
/// app.step(std::time::Duration::ZERO);
/// app.world().resource::<Renderer>().capture()?.save_png("frame.png")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RenderPlugin {
    gpu: Gpu,
    target: Offscreen,
    scale_factor: f32,
}

opaque_debug!(RenderPlugin);

impl RenderPlugin {
    /// Opens a GPU, to draw pictures of this many pixels.
    ///
    /// # Errors
    /// If there is no GPU, or it cannot draw that size, and on the web.
    pub fn offscreen(size: [u32; 2]) -> Result<Self, RenderError> {
        Self::open(size, wgpu::Backends::all(), |limits| limits)
    }

    /// As [`offscreen`](Self::offscreen), as if the device were a small one. It is for tests.
    #[doc(hidden)]
    pub fn offscreen_within(
        size: [u32; 2],
        buffer_bytes: u64,
        vertex_buffers: u32,
        texture_side: u32,
    ) -> Result<Self, RenderError> {
        Self::open(size, wgpu::Backends::all(), |limits| wgpu::Limits {
            max_buffer_size: buffer_bytes,
            max_vertex_buffers: vertex_buffers,
            max_texture_dimension_2d: texture_side,
            ..limits
        })
    }

    /// As [`offscreen`](Self::offscreen), within the limits of WebGL2, which has no compute shaders. It is for tests.
    #[doc(hidden)]
    pub fn offscreen_as_webgl2(size: [u32; 2]) -> Result<Self, RenderError> {
        Self::open(size, wgpu::Backends::all(), |_| wgpu::Limits::downlevel_webgl2_defaults())
    }

    /// Draws as for a HiDPI display, with this many pixels to a logical pixel.
    ///
    /// # Panics
    /// Unless it is from 0.25 to 16.
    #[track_caller]
    pub fn scale_factor(self, scale_factor: f32) -> Self {
        assert!((0.25..=16.0).contains(&scale_factor), "a scale factor must be from 0.25 to 16, not {scale_factor}");
        Self { scale_factor, ..self }
    }

    fn open(
        size: [u32; 2],
        backends: wgpu::Backends,
        limit: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Self, RenderError> {
        Gpu::require_waiting()?;
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        let gpu = pollster::block_on(Gpu::open(wgpu::Instance::new(descriptor), None, limit))?;
        Ok(Self { target: Offscreen::new(&gpu, size, FORMAT)?, gpu, scale_factor: 1.0 })
    }
}

impl Plugin for RenderPlugin {
    fn build(&self, app: &mut App) {
        let wanted = Gpu::backends(app.world().resource::<Settings>().backend);
        let preferred = (!wanted.contains(self.gpu.adapter.get_info().backend.into()))
            .then(|| Self::open(self.target.size(), wanted, |limits| limits).ok())
            .flatten();
        let Self { gpu, target, .. } = preferred.as_ref().unwrap_or(self);
        let target = RenderTarget::Offscreen { picture: target.clone(), scale_factor: self.scale_factor };
        app.install_renderer(Renderer::new(gpu.clone(), target));
    }
}
