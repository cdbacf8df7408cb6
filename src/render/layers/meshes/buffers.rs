//! Indexed triangles on the GPU.

use bytemuck::Pod;

use crate::gpu::{Counted, Gpu};
use crate::render::layers::kind::PrepareContext;

/// Each mesh has buffers of its own, since WebGL2 has no base vertex, and keeps indices apart from all else.
#[derive(Default)]
pub struct TriangleBuffers {
    vertices: FittedBuffer,
    indices: FittedBuffer,
    index_count: u32,
}

/// A buffer that follows the size of its contents.
#[derive(Default)]
pub struct FittedBuffer(Option<Counted<wgpu::Buffer>>);

impl TriangleBuffers {
    /// Replaces the triangles. After an error there are none.
    pub fn write<V: Pod>(
        &mut self,
        vertices: &[V],
        indices: &[u32],
        context: &mut PrepareContext<'_>,
    ) -> Result<(), String> {
        self.index_count = 0;
        self.vertices.replace(vertices, wgpu::BufferUsages::VERTEX, context)?;
        self.indices.replace(indices, wgpu::BufferUsages::INDEX, context)?;
        self.index_count = u32::try_from(indices.len()).map_err(|_| "a mesh has 2^32 indices or more")?;
        Ok(())
    }

    /// Draws them as one `instance`, with the vertices in slot 0. Returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instance: u32) -> u32 {
        let (Some(vertices), Some(indices), 1..) = (self.vertices.get(), self.indices.get(), self.index_count) else {
            return 0;
        };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, instance..instance + 1);
        1
    }
}

impl FittedBuffer {
    pub fn get(&self) -> Option<&wgpu::Buffer> {
        self.0.as_deref()
    }

    /// Makes room for `needed` bytes, and not far more. Returns whether the contents were lost.
    pub fn fit(&mut self, needed: usize, usage: wgpu::BufferUsages, gpu: &Gpu) -> Result<bool, String> {
        let (needed, size) = (needed as u64, self.get().map_or(0, wgpu::Buffer::size));
        if (needed..=needed * 4).contains(&size) {
            return Ok(false);
        }
        let most = gpu.device.limits().max_buffer_size;
        if needed > most {
            return Err(format!("it needs a buffer of {needed} bytes, and this device takes at most {most}"));
        }
        // Most meshes never change, so only one that has gets room to grow.
        let size = if size == 0 { needed } else { needed.next_power_of_two().min(most) };
        self.0 = (needed > 0).then(|| gpu.buffer("mesh", size, usage));
        Ok(true)
    }

    fn replace<T: Pod>(
        &mut self,
        items: &[T],
        usage: wgpu::BufferUsages,
        context: &mut PrepareContext<'_>,
    ) -> Result<(), String> {
        self.fit(size_of_val(items), usage, context.gpu)?;
        self.get().inspect(|buffer| context.uploader.copy(buffer, 0, items));
        Ok(())
    }
}
