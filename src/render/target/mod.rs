//! What frames are drawn on: a texture offscreen, or the surface of a window.
//!
//! Either way the pixels are sRGB, and colours are blended in linear light.

mod picture;
mod srgb;
#[cfg(feature = "window-core")]
mod surface;
#[cfg(feature = "window-core")]
mod swapchain;

use std::sync::Arc;

pub use picture::Picture;
pub use srgb::{linear_to_srgb, srgb_to_linear};
#[cfg(feature = "window-core")]
pub use surface::Surface;

use super::error::RenderError;
use crate::gpu::{Counted, Gpu};

pub enum RenderTarget {
    Offscreen {
        picture: Offscreen,
        scale_factor: f32,
    },
    #[cfg(feature = "window-core")]
    Window(Box<Surface>),
}

/// The shape of a target's pixels.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub size: [u32; 2],
    /// Always sRGB, so that blending is done in linear light.
    pub format: wgpu::TextureFormat,
    /// Pixels to a logical pixel.
    pub scale_factor: f32,
}

/// One frame's picture.
pub struct Frame {
    pub view: wgpu::TextureView,
    pub to_present: Option<wgpu::SurfaceTexture>,
}

impl RenderTarget {
    pub fn canvas(&self) -> Canvas {
        match self {
            &Self::Offscreen { ref picture, scale_factor } => {
                Canvas { size: picture.size(), format: picture.0.format(), scale_factor }
            }
            #[cfg(feature = "window-core")]
            Self::Window(surface) => surface.canvas,
        }
    }

    /// The picture to draw, or `None` if this frame cannot be shown.
    #[cfg_attr(not(feature = "window-core"), expect(unused_variables, reason = "only a window has a display"))]
    pub fn next_frame(&mut self, vsync: bool) -> Result<Option<Frame>, RenderError> {
        match self {
            Self::Offscreen { picture, .. } => Ok(Some(Frame { view: picture.view(), to_present: None })),
            #[cfg(feature = "window-core")]
            Self::Window(surface) => surface.next_frame(vsync),
        }
    }
}

#[derive(Clone)]
pub struct Offscreen(pub Arc<Counted<wgpu::Texture>>);

impl Offscreen {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Result<Self, RenderError> {
        let limit = gpu.longest_side();
        if !size.iter().all(|side| (1..=limit).contains(side)) {
            return Err(RenderError::Size { size, limit });
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.texture("offscreen", size, 1, format, usage);
        gpu.check()?;
        Ok(Self(Arc::new(texture)))
    }

    pub fn size(&self) -> [u32; 2] {
        [self.0.width(), self.0.height()]
    }

    pub fn view(&self) -> wgpu::TextureView {
        self.0.create_view(&Default::default())
    }
}

/// Begins a pass that draws on `view` alone.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}
