//! Drawing on a window, of whatever library.

use std::sync::Arc;

use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::swapchain::{Acquired, Presenter, Swapchain, SwapchainConfig, fit_to_device};
use super::{Canvas, Frame};
use crate::app::Backend;
use crate::gpu::Gpu;
use crate::render::error::RenderError;

pub struct Surface {
    pub canvas: Canvas,
    has_area: bool,
    /// Whether the window cannot take a frame now, so that presenting one might block.
    pub is_busy: bool,
    /// `None` once the window has closed.
    presenter: Option<Presenter<WindowSurface>>,
}

struct WindowSurface {
    gpu: Gpu,
    window: Arc<dyn wgpu::WindowHandle>,
    surface: wgpu::Surface<'static>,
    /// What the surface stores, which is the canvas's format or the same format without sRGB.
    format: TextureFormat,
}

impl Surface {
    /// Opens a GPU that can draw on `window`. No frame is drawn until the surface is told its [size](Self::resize).
    pub async fn open(
        display: impl wgpu::wgt::WgpuHasDisplayHandle + Clone,
        window: Arc<dyn wgpu::WindowHandle>,
        preferred: Option<Backend>,
    ) -> Result<(Gpu, Self), RenderError> {
        let open = |backend| WindowSurface::open(display.clone(), Arc::clone(&window), backend);
        let surface = match open(preferred).await {
            Err(_) if preferred.is_some() => open(None).await?,
            opened => opened?,
        };
        let canvas = Canvas { size: [1, 1], format: surface.format.add_srgb_suffix(), scale_factor: 1.0 };
        Ok((
            surface.gpu.clone(),
            Self { canvas, has_area: false, is_busy: false, presenter: Some(Presenter::new(surface)) },
        ))
    }

    pub fn resize(&mut self, size: [u32; 2], scale_factor: f32, gpu: &Gpu) {
        // The canvas of a minimized window stays as it was, so that the camera's view does too.
        self.has_area = !size.contains(&0);
        if self.has_area {
            let (size, shrink) = fit_to_device(size, gpu.longest_side());
            self.canvas = Canvas { size, scale_factor: scale_factor * shrink, ..self.canvas };
        }
    }

    pub fn release_window(&mut self) {
        self.presenter = None;
    }

    pub fn next_frame(&mut self, vsync: bool) -> Result<Option<Frame>, RenderError> {
        let Some(presenter) = self.presenter.as_mut().filter(|_| !self.is_busy) else { return Ok(None) };
        let size = if self.has_area { self.canvas.size } else { [0, 0] };
        Ok(presenter.next_picture(SwapchainConfig { size, vsync })?.map(|picture| {
            let descriptor = wgpu::TextureViewDescriptor { format: Some(self.canvas.format), ..Default::default() };
            Frame { view: picture.texture.create_view(&descriptor), to_present: Some(picture) }
        }))
    }
}

impl WindowSurface {
    async fn open(
        display: impl wgpu::wgt::WgpuHasDisplayHandle,
        window: Arc<dyn wgpu::WindowHandle>,
        backend: Option<Backend>,
    ) -> Result<Self, RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        descriptor.backends &= Gpu::backends(backend);
        // A browser may know WebGPU and have no adapter for it, and a canvas that has tried one API refuses the other.
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        // With no driver at all, it is the surface that cannot be made.
        let surface = create_surface(&instance, &window).map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let gpu = Gpu::open(instance, Some(&surface), |limits| limits).await?;

        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let wanted = [
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Bgra8Unorm,
            TextureFormat::Rgba8Unorm,
        ];
        let format = wanted
            .into_iter()
            .find(|format| offered.contains(format))
            .ok_or_else(|| RenderError::device("the window has no 8-bit colour format"))?;
        Ok(Self { gpu, window, surface, format })
    }
}

impl Swapchain for WindowSurface {
    type Picture = wgpu::SurfaceTexture;

    fn configure(
        &mut self,
        SwapchainConfig { size: [width, height], vsync }: SwapchainConfig,
    ) -> Result<(), RenderError> {
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width,
            height,
            // `AutoVsync` would prefer relaxed FIFO, in which a late frame tears.
            present_mode: if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync },
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::from_iter(Some(self.format.add_srgb_suffix()).filter(|&view| view != self.format)),
        };
        self.surface.configure(&self.gpu.device, &configuration);
        Ok(self.gpu.check()?)
    }

    fn acquire(&mut self) -> Acquired<Self::Picture> {
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture) => Acquired::Fine(picture),
            CurrentSurfaceTexture::Suboptimal(picture) => Acquired::Suboptimal(picture),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Acquired::NotNow,
            // The device has recorded the cause of a validation error, for the renderer to report.
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => Acquired::Outdated,
            CurrentSurfaceTexture::Lost => Acquired::Lost,
        }
    }

    fn recreate(&mut self) -> Result<(), RenderError> {
        self.surface = create_surface(&self.gpu.instance, &self.window).map_err(RenderError::device)?;
        Ok(())
    }
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<dyn wgpu::WindowHandle>,
) -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> {
    instance.create_surface(wgpu::SurfaceTarget::from_window_without_display(Arc::clone(window)))
}
