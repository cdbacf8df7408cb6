//! Drawing on a window, of whatever library.

use std::sync::Arc;

use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::target::{Canvas, Frame, Target};
use super::{Gpu, RenderError, Renderer};

pub struct Surface {
    pub canvas: Canvas,
    gpu: Gpu,
    /// `None` once the window has closed.
    window: Option<(Arc<dyn wgpu::WindowHandle>, wgpu::Surface<'static>)>,
    /// What the surface stores, which is `canvas.format` or its twin without sRGB.
    storage_format: TextureFormat,
    configured: bool,
    has_area: bool,
}

impl Renderer {
    /// A renderer that draws nothing until it is told its [size](Self::resize).
    pub(crate) fn for_window(
        display: impl wgpu::wgt::WgpuHasDisplayHandle,
        window: Arc<dyn wgpu::WindowHandle>,
    ) -> Result<Self, RenderError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        // With no driver at all, it is the surface that cannot be made.
        let surface = create_surface(&instance, &window).map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let gpu = Gpu::open(instance, Some(&surface))?;

        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let mut wanted = [
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Bgra8Unorm,
            TextureFormat::Rgba8Unorm,
        ]
        .into_iter();
        let storage_format = wanted
            .find(|format| offered.contains(format))
            .ok_or_else(|| RenderError::device("the window has no 8-bit colour format"))?;
        let surface = Surface {
            canvas: Canvas { size: [1, 1], format: storage_format.add_srgb_suffix(), scale_factor: 1.0 },
            gpu: gpu.clone(),
            window: Some((window, surface)),
            storage_format,
            configured: false,
            has_area: false,
        };
        Ok(Self::new(gpu, Target::Window(surface)))
    }

    pub(crate) fn resize(&mut self, size: [u32; 2], scale_factor: f32) {
        let Target::Window(surface) = &mut self.target else { return };
        surface.has_area = !size.contains(&0);
        if surface.has_area {
            let limit = surface.gpu.device.limits().max_texture_dimension_2d;
            surface.canvas = Canvas { size: size.map(|side| side.min(limit)), scale_factor, ..surface.canvas };
            surface.configured = false;
        }
    }

    /// Lets the window go. The last frame can still be captured.
    pub(crate) fn release_window(&mut self) {
        if let Target::Window(surface) = &mut self.target {
            surface.window = None;
        }
    }
}

impl Surface {
    pub fn next_frame(&mut self) -> Result<Option<Frame>, RenderError> {
        let Some((window, surface)) = self.window.as_mut().filter(|_| self.has_area) else { return Ok(None) };
        let Canvas { size: [width, height], format, .. } = self.canvas;
        if !std::mem::replace(&mut self.configured, true) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.storage_format,
                color_space: Default::default(),
                width,
                height,
                present_mode: wgpu::PresentMode::AutoVsync,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::from_iter((format != self.storage_format).then_some(format)),
            };
            surface.configure(&self.gpu.device, &configuration);
        }

        let current = surface.get_current_texture();
        self.configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_) | CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded
        );
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                let view = texture
                    .texture
                    .create_view(&wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() });
                return Ok(Some(Frame { view, to_present: Some(texture) }));
            }
            CurrentSurfaceTexture::Lost => {
                *surface = create_surface(&self.gpu.instance, window).map_err(RenderError::device)?
            }
            // The device has recorded the cause of a validation error, for the renderer to report.
            CurrentSurfaceTexture::Timeout
            | CurrentSurfaceTexture::Occluded
            | CurrentSurfaceTexture::Outdated
            | CurrentSurfaceTexture::Validation => {}
        }
        Ok(None)
    }
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<dyn wgpu::WindowHandle>,
) -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> {
    instance.create_surface(wgpu::SurfaceTarget::from_window_without_display(Arc::clone(window)))
}
