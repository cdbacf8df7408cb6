//! A layer of tiles on the GPU.

use std::iter::{once, repeat};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Tiles;
use super::cells::{GpuTileMap, TilePage, scatter_pipeline};
use crate::gpu::{Counted, Gpu};
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::layers::texture::ImageTexture;
use crate::render::view::{PipelineDescriptor, Pipelines, View};
use crate::values::Color;
use crate::world::World;

const PALETTE_COLUMNS: u32 = 256;

const CELLS: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// The shader's `Map`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MapUniform {
    origin: Vec2,
    tileset_grid: [u32; 2],
    cell_size: f32,
    grid_color: Color,
    page_side: u32,
    page_columns: u32,
}

pub struct TilePainter {
    layer: Tiles,
    pipeline: wgpu::RenderPipeline,
    scatter: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    uniform: Counted<wgpu::Buffer>,
    /// What `uniform` holds.
    written: MapUniform,
    shown: Option<MapResources>,
}

/// What there is on the GPU only while there is a map.
struct MapResources {
    cells: GpuTileMap,
    tileset_version: u64,
    /// One for each page.
    groups: Vec<wgpu::BindGroup>,
    _textures: (Counted<wgpu::Texture>, Arc<ImageTexture>),
}

impl TilePainter {
    pub fn new(layer: Tiles, pipelines: &Pipelines) -> Result<Self, String> {
        let gpu = &pipelines.gpu;
        let layout = gpu.group_layout("tiles", &[CELLS, Gpu::TEXTURE, Gpu::TEXTURE, Gpu::UNIFORM]);
        let look = if layer.wgsl.is_some() {
            "stoa_premultiplied(shade(stoa_page_corner + at, cell_pixels))"
        } else {
            "stoa_squares(at, cell_pixels)"
        };
        let built_in = include_str!("tiles.wgsl").replace("LOOK", look);
        let wgsl = &[layer.wgsl.as_deref().unwrap_or_default(), &built_in].join("\n");
        let blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        Ok(Self {
            layer,
            pipeline: pipelines.build(PipelineDescriptor {
                name: "tiles",
                wgsl,
                buffers: &[],
                group: Some(&layout),
                blend,
            })?,
            scatter: scatter_pipeline(gpu),
            layout,
            uniform: gpu.buffer("tiles", size_of::<MapUniform>() as u64, wgpu::BufferUsages::UNIFORM),
            written: MapUniform::zeroed(),
            shown: None,
        })
    }

    fn show(&self, cells: GpuTileMap, tileset_version: u64, context: &mut PrepareContext<'_>) -> MapResources {
        let image = self.layer.tileset.as_ref().map(|(image, _)| image).filter(|_| tileset_version > 0);
        let tileset = context.textures.get(image, context.gpu, &mut context.uploader);
        let palette = self.upload_palette(context);
        let [palette_view, tileset_view] = [&palette, &tileset.pixels].map(|it| it.create_view(&Default::default()));
        let group = |page: &TilePage| {
            let views = [&page.view, &palette_view, &tileset_view].map(wgpu::BindingResource::TextureView);
            context.gpu.group(&self.layout, views.into_iter().chain([self.uniform.as_entire_binding()]))
        };
        let groups = cells.pages.iter().map(group).collect();
        MapResources { cells, tileset_version, groups, _textures: (palette, tileset) }
    }

    fn upload_palette(&self, context: &mut PrepareContext<'_>) -> Counted<wgpu::Texture> {
        let Tiles { background, colors, .. } = &self.layer;
        let entries = colors.len() as u32 + 2;
        let size @ [columns, rows] = [entries.min(PALETTE_COLUMNS), entries.div_ceil(PALETTE_COLUMNS)];
        let texels = once(background).chain(colors).chain(repeat(&Color::WHITE)).take((columns * rows) as usize);
        let texels: Vec<Color> = texels.copied().collect();
        let palette =
            context.gpu.texture("palette", size, 1, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::empty());
        context.uploader.texture(&palette, 0, [0, 0], size, bytemuck::cast_slice(&texels), columns * 4);
        palette
    }
}

impl Painter for TilePainter {
    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let Some(map) = (self.layer.find)(world) else { return Ok(self.shown.take().is_some()) };
        let bytes_before = context.uploader.bytes;
        let version = self.layer.tileset.as_ref().map_or(0, |(image, _)| image.version());
        let tileset_grid = self.layer.tileset.as_ref().map(|(_, grid)| *grid).filter(|_| version > 0);

        let mut shown = match self.shown.take().filter(|shown| shown.cells.size == map.size()) {
            Some(shown) if shown.tileset_version == version => shown,
            Some(shown) => self.show(shown.cells, version, context),
            None => self.show(GpuTileMap::new(map, context.gpu), version, context),
        };
        shown.cells.update(map, &self.scatter, context);

        let uniform = MapUniform {
            origin: map.origin(),
            tileset_grid: tileset_grid.unwrap_or([1, 1]),
            cell_size: map.cell_size(),
            grid_color: self.layer.grid_color,
            page_side: shown.cells.page_side,
            page_columns: shown.cells.page_columns(),
        };
        self.shown = Some(shown);
        if bytemuck::bytes_of(&std::mem::replace(&mut self.written, uniform)) != bytemuck::bytes_of(&uniform) {
            context.uploader.copy(&self.uniform, 0, &[uniform]);
        }
        Ok(context.uploader.bytes > bytes_before)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        let Some(shown) = &self.shown else { return 0 };
        pass.set_pipeline(&self.pipeline);
        for (page, group) in (0..).zip(&shown.groups) {
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..4, page..page + 1);
        }
        shown.groups.len() as u32
    }
}
