//! The [`Atlas`] of a layer, as `atlas.wgsl` samples it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::assets::Handle;
use crate::gpu::{Counted, Gpu};
use crate::render::layers::atlas::Atlas;
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::texture::ImageTexture;
use crate::world::World;

/// Finds a layer's atlas, if it has one just now.
pub type AtlasSource = Arc<dyn Fn(&World) -> Option<Atlas> + Send + Sync>;

/// The shader's `stoa_Atlas`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AtlasUniform {
    frame_size: Vec2,
    grid: UVec2,
    last_level: f32,
    padding: [f32; 3],
}

/// A layer's atlas on the GPU.
pub struct AtlasBinding {
    source: AtlasSource,
    layout: wgpu::BindGroupLayout,
    uniform: Counted<wgpu::Buffer>,
    bound: Option<BoundAtlas>,
}

struct BoundAtlas {
    atlas: Atlas,
    version: u64,
    group: wgpu::BindGroup,
    _texture: Arc<ImageTexture>,
}

impl AtlasBinding {
    pub fn new(source: AtlasSource, gpu: &Gpu) -> Self {
        let uniform = gpu.buffer("atlas", size_of::<AtlasUniform>() as u64, wgpu::BufferUsages::UNIFORM);
        let layout = gpu.group_layout("atlas", &[Gpu::TEXTURE, Gpu::SAMPLER, Gpu::UNIFORM]);
        Self { source, layout, uniform, bound: None }
    }

    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    pub fn group(&self) -> Option<&wgpu::BindGroup> {
        self.bound.as_ref().map(|bound| &bound.group)
    }

    /// Follows the source, and the loading of its image. Returns whether anything changed.
    pub fn update(&mut self, world: &World, context: &mut PrepareContext<'_>) -> bool {
        let atlas = (self.source)(world);
        let wanted = atlas.as_ref().map(|atlas| (atlas, atlas.image.version()));
        let changed = wanted != self.bound.as_ref().map(|bound| (&bound.atlas, bound.version));
        if changed {
            self.bound = wanted.map(|(atlas, version)| self.bind(atlas, version, context));
        }
        changed
    }

    fn bind(&self, atlas: &Atlas, version: u64, context: &mut PrepareContext<'_>) -> BoundAtlas {
        let image = (version > 0).then_some(&atlas.image);
        let texture = context.textures.get(image, context.gpu, &mut context.uploader);
        let (size, grid) = image.and_then(Handle::get).map_or(([1, 1], [1, 1]), |image| (image.size(), atlas.grid));
        let last_level = if atlas.smooth { clean_levels(size, grid).saturating_sub(texture.halvings) } else { 0 };
        let (size, grid) = (UVec2::from(size), UVec2::from(grid));
        let frame_size = size.as_vec2() / grid.as_vec2();
        let uniform = AtlasUniform { frame_size, grid, last_level: last_level as f32, padding: [0.0; 3] };
        context.uploader.copy(&self.uniform, 0, &[uniform]);

        let filter = if atlas.smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        let sampler = context.gpu.sampler(filter, wgpu::MipmapFilterMode::Linear);
        let view = texture.pixels.create_view(&Default::default());
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
            self.uniform.as_entire_binding(),
        ];
        BoundAtlas {
            atlas: atlas.clone(),
            version,
            group: context.gpu.group(&self.layout, resources),
            _texture: texture,
        }
    }
}

/// How often the image can be halved before a pixel would lie in two frames.
fn clean_levels([width, height]: [u32; 2], [columns, rows]: [u32; 2]) -> u32 {
    let along = |side: u32, count: u32| match count {
        1 => width.max(height).ilog2(),
        _ if side.is_multiple_of(count) => (side / count).trailing_zeros(),
        _ => 0,
    };
    along(width, columns).min(along(height, rows))
}
