//! The memory that a picture is made in.

use wgpu::BufferUsages;

use super::shader::{PLANES, SUM_PLANES, TILE};
use crate::gpu::{Counted, Gpu};
use crate::render::view::Overlay;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The bytes from one span to the next. No device asks for more between the offsets of a uniform.
pub const SPAN_STRIDE: usize = 256;

const WORD: u64 = size_of::<u32>() as u64;
/// Enough that a small count which swings widely makes no new buffers.
const LEAST_SCRATCH: u64 = 1 << 16;

/// What one frame asks for.
#[derive(Clone, Copy)]
pub struct Needs {
    pub size: [u32; 2],
    pub batches: usize,
    pub spans: usize,
    pub longest_round: u32,
}

impl Needs {
    pub fn tiles(self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(TILE))
    }

    /// The start of the scratch buffer: the length of the queue, and the floors of the tiles.
    pub fn header_bytes(self) -> u64 {
        (1 + self.tiles().map(u64::from).iter().product::<u64>()) * WORD
    }

    pub fn largest_buffer(self) -> u64 {
        self.pixel_bytes().max(self.scratch_bytes()).max(self.span_bytes())
    }

    fn pixel_bytes(self) -> u64 {
        let planes = if self.batches > 1 { PLANES + SUM_PLANES } else { PLANES };
        self.size.map(u64::from).iter().product::<u64>() * u64::from(planes) * WORD
    }

    fn scratch_bytes(self) -> u64 {
        self.header_bytes() + u64::from(self.longest_round) * WORD
    }

    fn span_bytes(self) -> u64 {
        (self.spans * SPAN_STRIDE) as u64
    }
}

pub struct SplatBuffers {
    pub spans: Counted<wgpu::Buffer>,
    pub pixels: Counted<wgpu::Buffer>,
    pub scratch: Counted<wgpu::Buffer>,
    picture: Counted<wgpu::Texture>,
    pub view: wgpu::TextureView,
    pub overlay_group: wgpu::BindGroup,
}

impl SplatBuffers {
    /// Leaves room to grow, as far as a buffer of `most_bytes`.
    pub fn new(gpu: &Gpu, overlay: &Overlay, needs: Needs, most_bytes: u64) -> Self {
        let picture = gpu.texture("splat", needs.size, 1, FORMAT, wgpu::TextureUsages::STORAGE_BINDING);
        let view = picture.create_view(&Default::default());
        let scratch_bytes = (needs.scratch_bytes() + needs.scratch_bytes() / 4).max(LEAST_SCRATCH) / WORD * WORD;
        Self {
            spans: gpu.buffer("splat", (needs.span_bytes() * 4).min(most_bytes), BufferUsages::UNIFORM),
            pixels: gpu.buffer("splat", needs.pixel_bytes(), BufferUsages::STORAGE),
            scratch: gpu.buffer("splat", scratch_bytes.min(most_bytes), BufferUsages::STORAGE),
            overlay_group: overlay.bind(&view, gpu),
            picture,
            view,
        }
    }

    pub fn suits(&self, needs: Needs) -> bool {
        [self.picture.width(), self.picture.height()] == needs.size
            && self.pixels.size() >= needs.pixel_bytes()
            && self.spans.size() >= needs.span_bytes()
            && (needs.scratch_bytes()..=(needs.scratch_bytes() + LEAST_SCRATCH) * 4).contains(&self.scratch.size())
    }
}
