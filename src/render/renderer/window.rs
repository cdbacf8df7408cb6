//! The renderer of a window.

use std::sync::Arc;

use super::Renderer;
use crate::app::Backend;
use crate::render::error::RenderError;
use crate::render::target::{RenderTarget, Surface};

impl Renderer {
    /// A renderer that draws nothing until it is told its [size](Self::resize).
    pub(crate) async fn for_window(
        display: impl wgpu::wgt::WgpuHasDisplayHandle + Clone,
        window: Arc<dyn wgpu::WindowHandle>,
        preferred: Option<Backend>,
    ) -> Result<Self, RenderError> {
        let (gpu, surface) = Surface::open(display, window, preferred).await?;
        Ok(Self::new(gpu, RenderTarget::Window(Box::new(surface))))
    }

    pub(crate) fn resize(&mut self, size: [u32; 2], scale_factor: f32) {
        if let RenderTarget::Window(surface) = &mut self.target {
            surface.resize(size, scale_factor, &self.gpu);
        }
    }

    /// Frames are skipped while the window is busy.
    pub(crate) fn set_window_busy(&mut self, is_busy: bool) {
        if let RenderTarget::Window(surface) = &mut self.target {
            surface.is_busy = is_busy;
        }
    }

    /// Lets the window go. The last frame can still be captured.
    pub(crate) fn release_window(&mut self) {
        if let RenderTarget::Window(surface) = &mut self.target {
            surface.release_window();
        }
    }
}
