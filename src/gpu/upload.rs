//! Writes to GPU buffers by way of a ring of mapped buffers.
//!
//! A frame fills some of them while the GPU still reads those of the frame before. Each is mapped
//! again, without a wait, once its frame has been drawn, and the ring grows if none is free.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::StagingBelt;

use super::device::Gpu;

/// The size of each piece of mapped memory. Longer writes are cut up, so that any piece fits any write.
pub fn staging_bytes(gpu: &Gpu) -> usize {
    1 << gpu.device.limits().max_buffer_size.min(4 << 20).ilog2()
}

/// All positions count items of the type that is written. A write must start and end on a multiple of 4 bytes.
pub struct Uploader<'a> {
    pub queue: &'a wgpu::Queue,
    pub belt: &'a mut StagingBelt,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub piece_bytes: usize,
    pub bytes: u64,
}

impl<'a> Uploader<'a> {
    pub fn new(gpu: &'a Gpu, belt: &'a mut StagingBelt, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self { queue: &gpu.queue, belt, encoder, piece_bytes: staging_bytes(gpu), bytes: 0 }
    }

    pub fn copy<T: Pod>(&mut self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        self.stage(buffer, first..first + items.len(), size_of::<T>(), |piece, mut staging| {
            staging.copy_from_slice(bytemuck::cast_slice(&items[piece.start - first..piece.end - first]));
        });
    }

    /// Writes items that are not stored as an array. There must be one for each of `positions`.
    pub fn pack<T: Pod>(&mut self, buffer: &wgpu::Buffer, positions: Range<usize>, mut items: impl Iterator<Item = T>) {
        self.stage(buffer, positions, size_of::<T>(), |piece, mut staging| {
            let mut rest = staging.slice(..);
            for item in items.by_ref().take(piece.len()) {
                let mut slot;
                (slot, rest) = rest.split_at(size_of::<T>());
                slot.copy_from_slice(bytemuck::bytes_of(&item));
            }
        });
    }

    /// Writes a rectangle of one mip level from `pixels`, in which a row starts every `stride` bytes.
    pub fn texture(
        &mut self,
        texture: &wgpu::Texture,
        level: u32,
        [x, y]: [u32; 2],
        size: [u32; 2],
        pixels: &[u8],
        stride: u32,
    ) {
        self.array_texture(texture, level, [x, y, 0], size, pixels, stride);
    }

    /// As [`texture`](Self::texture), in the layer `z` of an array.
    pub fn array_texture(
        &mut self,
        texture: &wgpu::Texture,
        level: u32,
        [x, y, z]: [u32; 3],
        [width, height]: [u32; 2],
        pixels: &[u8],
        stride: u32,
    ) {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let origin = wgpu::Origin3d { x, y, z };
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let to = wgpu::TexelCopyTextureInfo { origin, mip_level: level, ..texture.as_image_copy() };
        self.queue.write_texture(to, pixels, layout, size);
        self.bytes += texture.format().theoretical_memory_footprint(size);
    }

    /// Zeroes items on the GPU, which uploads nothing.
    pub fn clear<T>(&mut self, buffer: &wgpu::Buffer, positions: Range<usize>) {
        if !positions.is_empty() {
            self.encoder.clear_buffer(buffer, bytes::<T>(positions.start), Some(bytes::<T>(positions.len())));
        }
    }

    /// Gives `fill` the mapped memory for each piece of some items of `stride` bytes.
    ///
    /// It may be filled later and on any thread, but must be dropped before the frame is submitted.
    pub fn stage(
        &mut self,
        buffer: &wgpu::Buffer,
        positions: Range<usize>,
        stride: usize,
        mut fill: impl FnMut(Range<usize>, wgpu::BufferViewMut),
    ) {
        for piece in pieces(positions, self.piece_bytes / stride) {
            let offset = piece.start as u64 * stride as u64;
            let size = wgpu::BufferSize::new((piece.len() * stride) as u64).expect("no piece is empty");
            fill(piece, self.belt.write_buffer(self.encoder, buffer, offset, size));
            self.bytes += size.get();
        }
    }
}

fn bytes<T>(items: usize) -> u64 {
    items as u64 * size_of::<T>() as u64
}

/// Cuts a range into pieces of `size`, and a shorter last one.
pub fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}
