use crate::gpu::{Counted, Gpu};

/// A texture that one pass draws and a later one reads.
pub struct Picture {
    pub view: wgpu::TextureView,
    texture: Counted<wgpu::Texture>,
}

impl Picture {
    /// The `old` one, if it has that size and format.
    pub fn reuse(old: Option<Self>, gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        let suits =
            |Self { texture, .. }: &Self| [texture.width(), texture.height()] == size && texture.format() == format;
        old.filter(suits).unwrap_or_else(|| {
            let texture = gpu.texture("picture", size, 1, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            Self { view: texture.create_view(&Default::default()), texture }
        })
    }
}
