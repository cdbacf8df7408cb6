//! Keeps a texture equal to a map's cells.
//!
//! Changes are scattered all over a map, and a copy command for each would be slow. So they are sent
//! as one list, and drawn into the texture as points.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use super::TileMap;
use super::map::BLOCK_CELLS;
use crate::render::Gpu;
use crate::render::census::Counted;
use crate::render::kind::Preparation;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R16Uint;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Change {
    /// The middle of the cell's texel, from 0 to `u16::MAX` across the texture.
    at: [u16; 2],
    tile: u32,
}

pub struct Mirror {
    texture: Counted<wgpu::Texture>,
    pub view: wgpu::TextureView,
    /// What the texture holds, and the fingerprints that the map had of that.
    cells: Vec<u16>,
    fingerprints: Vec<u64>,
    fingerprint: u64,
    changes: Vec<Change>,
    buffer: Option<Counted<wgpu::Buffer>>,
}

impl Mirror {
    /// A new texture is all zeroes, so this mirrors an unpainted map with no upload.
    pub fn new(map: &TileMap, gpu: &Gpu) -> Result<Self, String> {
        let (size @ UVec2 { x, y }, limit) = (map.size(), gpu.longest_side());
        if size.max_element() > limit {
            return Err(format!("the map has {x}x{y} cells, and this device takes {limit} on a side"));
        }
        let texture = gpu.texture("cells", size.into(), 1, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
        Ok(Self {
            view: texture.create_view(&Default::default()),
            texture,
            cells: vec![TileMap::UNPAINTED; map.cells().len()],
            fingerprints: vec![0; map.fingerprints.len()],
            fingerprint: 0,
            changes: Vec::new(),
            buffer: None,
        })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    pub fn update(&mut self, map: &TileMap, scatter: &wgpu::RenderPipeline, frame: &mut Preparation<'_>) {
        if std::mem::replace(&mut self.fingerprint, map.fingerprint) == map.fingerprint {
            return;
        }
        // Past this, the list would be larger than the whole map, or than a buffer can be.
        let most_bytes = frame.gpu.device.limits().max_buffer_size.min(size_of_val(map.cells()) as u64);
        let most = most_bytes as usize / size_of::<Change>();
        self.catch_up(map, most + 1);
        if self.changes.len() > most {
            let (cells, stride) = (bytemuck::cast_slice(map.cells()), map.size().x * size_of::<u16>() as u32);
            frame.uploader.texture(&self.texture, 0, [0, 0], map.size().into(), cells, stride);
        } else {
            self.draw_changes(most_bytes, scatter, frame);
        }
    }

    /// Makes `cells` equal to the map's, and lists the first `limit` differences.
    fn catch_up(&mut self, map: &TileMap, limit: usize) {
        self.changes.clear();
        let size = map.size();
        let ours = self.cells.chunks_mut(BLOCK_CELLS).zip(&mut self.fingerprints);
        let theirs = map.cells().chunks(BLOCK_CELLS).zip(&map.fingerprints);
        for (block, ((old, old_print), (new, new_print))) in ours.zip(theirs).enumerate() {
            if std::mem::replace(old_print, *new_print) == *new_print {
                continue;
            }
            let cells = ((block * BLOCK_CELLS) as u32..).zip(old.iter().zip(new));
            let changes = cells.filter(|(_, (old, new))| old != new).map(|(index, (_, &tile))| {
                let at = (UVec2::new(index % size.x, index / size.x) * 2 + 1) * u32::from(u16::MAX) / (size * 2);
                Change { at: [at.x as u16, at.y as u16], tile: tile.into() }
            });
            self.changes.extend(changes.take(limit - self.changes.len()));
            old.copy_from_slice(new);
        }
    }

    fn draw_changes(&mut self, most_bytes: u64, scatter: &wgpu::RenderPipeline, frame: &mut Preparation<'_>) {
        let needed = size_of_val(self.changes.as_slice()) as u64;
        self.buffer.take_if(|buffer| buffer.size() < needed);
        let buffer = self.buffer.get_or_insert_with(|| {
            frame.gpu.buffer("changed cells", needed.next_power_of_two().min(most_bytes), wgpu::BufferUsages::VERTEX)
        });
        frame.uploader.copy(buffer, 0, &self.changes);

        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view: &self.view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        let mut pass = frame.uploader.encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(scatter);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..self.changes.len() as u32, 0..1);
    }
}

/// The pipeline that draws changes.
pub fn scatter_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("scatter.wgsl"));
    let buffers = &[Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Change>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Unorm16x2, 1 => Uint32],
    })];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("changed cells"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
