//! Keeps a texture equal to a map's cells, or several pages of it where the device's textures are too small.
//!
//! Changes are scattered all over a map, and a copy command for each would be slow. So they are sent
//! as one list, and drawn into the texture as points.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::gpu::{Counted, Gpu, per_vertex};
use crate::render::layers::kind::PrepareContext;
use crate::render::target::begin_pass;
use crate::space::tile_map::{BLOCK_CELLS, TileMap};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R16Uint;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CellChange {
    /// The middle of the cell's texel, from 0 to `u16::MAX` across its page.
    at: [u16; 2],
    tile: u16,
    page: u16,
}

pub struct GpuTileMap {
    pub size: UVec2,
    /// The cells along a side of a whole page.
    pub page_side: u32,
    /// Row by row.
    pub pages: Vec<TilePage>,
    /// What the pages hold, and the fingerprints that the map had of that.
    cells: Vec<u16>,
    fingerprints: Vec<u64>,
    fingerprint: u64,
    changes: Vec<CellChange>,
    buffer: Option<Counted<wgpu::Buffer>>,
}

pub struct TilePage {
    corner: UVec2,
    size: UVec2,
    texture: Counted<wgpu::Texture>,
    pub view: wgpu::TextureView,
}

impl GpuTileMap {
    /// A new texture is all zeroes, so this mirrors an unpainted map with no upload.
    pub fn new(map: &TileMap, gpu: &Gpu) -> Self {
        let (size, page_side) = (map.size(), gpu.longest_side());
        let page = |corner: UVec2| {
            let size = (size - corner).min(UVec2::splat(page_side));
            let texture = gpu.texture("cells", size.into(), 1, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            TilePage { corner, size, view: texture.create_view(&Default::default()), texture }
        };
        let starts = |cells| (0..cells).step_by(page_side as usize);
        Self {
            size,
            page_side,
            pages: starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y))).map(page).collect(),
            cells: vec![TileMap::UNPAINTED; map.cells().len()],
            fingerprints: vec![0; map.fingerprints.len()],
            fingerprint: 0,
            changes: Vec::new(),
            buffer: None,
        }
    }

    pub fn page_columns(&self) -> u32 {
        self.size.x.div_ceil(self.page_side)
    }

    pub fn update(&mut self, map: &TileMap, scatter: &wgpu::RenderPipeline, context: &mut PrepareContext<'_>) {
        if std::mem::replace(&mut self.fingerprint, map.fingerprint) == map.fingerprint {
            return;
        }
        // Past this, the list would be larger than the whole map, or than a buffer can be.
        let most_bytes = context.gpu.device.limits().max_buffer_size.min(size_of_val(map.cells()) as u64);
        let most = most_bytes as usize / size_of::<CellChange>();
        self.copy_changes(map, most + 1);
        if self.changes.len() > most {
            self.upload_whole(context);
        } else {
            self.draw_changes(most_bytes, scatter, context);
        }
    }

    /// Makes `cells` equal to the map's, and lists the first `limit` differences.
    fn copy_changes(&mut self, map: &TileMap, limit: usize) {
        self.changes.clear();
        let page_columns = self.page_columns();
        let change = |index: u32, tile| {
            let cell = UVec2::new(index % self.size.x, index / self.size.x);
            let page = cell.y / self.page_side * page_columns + cell.x / self.page_side;
            let TilePage { corner, size, .. } = self.pages[page as usize];
            let at = ((cell - corner) * 2 + 1) * u32::from(u16::MAX) / (size * 2);
            CellChange { at: [at.x as u16, at.y as u16], tile, page: page as u16 }
        };

        let ours = self.cells.chunks_mut(BLOCK_CELLS).zip(&mut self.fingerprints);
        let theirs = map.cells().chunks(BLOCK_CELLS).zip(&map.fingerprints);
        for (block, ((old, old_print), (new, new_print))) in ours.zip(theirs).enumerate() {
            if std::mem::replace(old_print, *new_print) == *new_print {
                continue;
            }
            let cells = ((block * BLOCK_CELLS) as u32..).zip(old.iter().zip(new));
            let changes = cells.filter(|(_, (old, new))| old != new).map(|(index, (_, &tile))| change(index, tile));
            self.changes.extend(changes.take(limit - self.changes.len()));
            old.copy_from_slice(new);
        }
    }

    fn upload_whole(&self, context: &mut PrepareContext<'_>) {
        let stride = self.size.x * size_of::<u16>() as u32;
        for &TilePage { corner, size, ref texture, .. } in &self.pages {
            let cells = &self.cells[(corner.y * self.size.x + corner.x) as usize..];
            context.uploader.texture(texture, 0, [0, 0], size.into(), bytemuck::cast_slice(cells), stride);
        }
    }

    fn draw_changes(&mut self, most_bytes: u64, scatter: &wgpu::RenderPipeline, context: &mut PrepareContext<'_>) {
        let needed = size_of_val(self.changes.as_slice()) as u64;
        self.buffer.take_if(|buffer| buffer.size() < needed);
        let buffer = self.buffer.get_or_insert_with(|| {
            context.gpu.buffer("changed cells", needed.next_power_of_two().min(most_bytes), wgpu::BufferUsages::VERTEX)
        });
        self.changes.sort_unstable_by_key(|change| change.page);
        context.uploader.copy(buffer, 0, &self.changes);

        let mut points = 0..0;
        for changes in self.changes.chunk_by(|a, b| a.page == b.page) {
            points = points.end..points.end + changes.len() as u32;
            let view = &self.pages[usize::from(changes[0].page)].view;
            let mut pass = begin_pass(context.uploader.encoder, view, wgpu::LoadOp::Load);
            pass.set_pipeline(scatter);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(points.clone(), 0..1);
        }
    }
}

/// The pipeline that draws changes.
pub fn scatter_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let module = gpu.shader("scatter", include_str!("scatter.wgsl"));
    let attributes = wgpu::vertex_attr_array![0 => Unorm16x2, 1 => Uint16x2];
    let buffers = &[Some(per_vertex::<CellChange>(&attributes))];
    gpu.render_pipeline("changed cells", &module, None, buffers, wgpu::PrimitiveTopology::PointList, FORMAT.into())
}
