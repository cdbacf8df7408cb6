//! An array texture, and which parts of its pages are taken.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;

use super::cutting::Piece;
use super::quad::{Fill, Texels};
use crate::gpu::{Counted, Gpu, Uploader};

/// What every WebGL2 device can do.
const MAX_SIDE: u32 = 2048;
const MAX_PAGES: u32 = 64;

/// Pieces start and end on multiples of this, so that even in the last mip level no texel lies in two.
const ALIGNMENT: u32 = 1 << (Pages::LEVELS - 1);

pub struct Pages {
    pub texture: Counted<wgpu::Texture>,
    side: u32,
    allocators: Vec<AtlasAllocator>,
}

/// The part of a page that a piece has taken.
#[derive(Clone, Copy)]
pub struct Space {
    page: u16,
    at: [u32; 2],
    id: AllocId,
}

impl Pages {
    pub const LEVELS: u32 = 4;

    /// The smallest there can be, on which nothing fits.
    pub fn empty(gpu: &Gpu) -> Self {
        Self::new(ALIGNMENT, 1, gpu)
    }

    fn new(side: u32, count: u32, gpu: &Gpu) -> Self {
        let texture =
            gpu.array_texture("sprite pages", [side; 2], count, Self::LEVELS, wgpu::TextureFormat::Rgba8UnormSrgb);
        let allocators = (0..count).map(|_| AtlasAllocator::new(size2(side as i32, side as i32))).collect();
        Self { texture, side, allocators }
    }

    /// Whether a piece is small enough to go on a page.
    pub fn takes(size: UVec2, gpu: &Gpu) -> bool {
        padded(size).max_element() <= max_side(gpu) / 2
    }

    /// Empty pages with room for what is on these and pieces of `sizes` too, or `None` if there can be no larger.
    pub fn larger(&self, sizes: impl Iterator<Item = UVec2>, gpu: &Gpu) -> Option<Self> {
        let (area, longest) = sizes.map(padded).fold((self.taken(), 0), |(area, longest), size| {
            (area + u64::from(size.element_product()), size.max_element().max(longest))
        });
        let wanted = (area + area / 4).max(self.capacity() * 3 / 2);
        let side = (wanted.isqrt().min(MAX_SIDE.into()) as u32).max(longest).next_power_of_two().min(max_side(gpu));
        let most = MAX_PAGES.min(gpu.device.limits().max_texture_array_layers);
        let count = wanted.div_ceil(u64::from(side * side)).min(most.into()) as u32;
        (side > self.side || count as usize > self.allocators.len()).then(|| Self::new(side, count, gpu))
    }

    pub fn is_mostly_empty(&self) -> bool {
        self.side > ALIGNMENT && self.taken() < self.capacity() / 16
    }

    pub fn allocate(&mut self, size: UVec2) -> Option<Space> {
        let size = padded(size).as_ivec2();
        (0..).zip(&mut self.allocators).find_map(|(page, allocator)| {
            let etagere::Allocation { id, rectangle } = allocator.allocate(size2(size.x, size.y))?;
            Some(Space { page, at: rectangle.min.to_u32().to_array(), id })
        })
    }

    pub fn free(&mut self, space: Space) {
        self.allocators[usize::from(space.page)].deallocate(space.id);
    }

    /// Uploads so many mip levels of a piece.
    pub fn write(&self, space: Space, piece: &Piece, levels: u32, uploader: &mut Uploader<'_>) -> Texels {
        let Space { page, at: [x, y], .. } = space;
        let first = piece.pixels(if levels > 1 { padded(piece.size) } else { piece.size });
        for (index, level) in (0..levels).zip(first.and_smaller()) {
            let at = [x >> index, y >> index, page.into()];
            uploader.array_texture(&self.texture, index, at, level.size, level.bytes(), level.size[0] * 4);
        }
        Texels { fill: Fill::Page, texture: page, rect: [x, y, piece.size.x, piece.size.y].map(|number| number as u16) }
    }

    fn taken(&self) -> u64 {
        self.allocators.iter().map(|allocator| allocator.allocated_space() as u64).sum()
    }

    fn capacity(&self) -> u64 {
        u64::from(self.side * self.side) * self.allocators.len() as u64
    }
}

fn max_side(gpu: &Gpu) -> u32 {
    1 << MAX_SIDE.min(gpu.longest_side()).ilog2()
}

fn padded(size: UVec2) -> UVec2 {
    size.map(|side| side.next_multiple_of(ALIGNMENT))
}
