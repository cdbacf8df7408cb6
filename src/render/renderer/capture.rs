//! Reading a frame back from the GPU.

use std::ops::Range;

use super::{Renderer, Screenshot};
use crate::gpu::pieces;
use crate::render::error::RenderError;
use crate::render::target::{Canvas, Offscreen};
use crate::values::Color;

impl Renderer {
    /// The last frame that was drawn, in a window or not. It waits for the GPU.
    ///
    /// # Errors
    /// If the GPU fails, and on the web.
    pub fn capture(&self) -> Result<Screenshot, RenderError> {
        // A window's pixels cannot be read, so the frame is drawn again from what is on the GPU.
        let Canvas { size: size @ [width, height], format, .. } = self.scene.canvas.unwrap_or(self.target.canvas());
        let picture = Offscreen::new(&self.gpu, size, format)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.scene.draw(&mut encoder, &picture.view());
        self.gpu.queue.submit([encoder.finish()]);

        let stride = (width * size_of::<Color>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows_per_band = (self.gpu.device.limits().max_buffer_size / u64::from(stride)).clamp(1, height.into());
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for rows in pieces(0..height as usize, rows_per_band as usize) {
            self.read_band(&picture.0, rows.start as u32..rows.end as u32, stride, &mut pixels)?;
        }
        if format == wgpu::TextureFormat::Bgra8UnormSrgb {
            pixels.iter_mut().for_each(|pixel| std::mem::swap(&mut pixel.red, &mut pixel.blue));
        }
        Ok(Screenshot { size, pixels })
    }

    /// Appends some rows to `pixels`, by way of a buffer in which one starts every `stride` bytes.
    fn read_band(
        &self,
        picture: &wgpu::Texture,
        rows: Range<u32>,
        stride: u32,
        pixels: &mut Vec<Color>,
    ) -> Result<(), RenderError> {
        let height = rows.end - rows.start;
        let buffer = self.gpu.buffer("capture", u64::from(stride) * u64::from(height), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
                ..picture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height, ..picture.size() },
        );
        // A failure to map shows when the range is asked for.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.gpu.wait_for(self.gpu.queue.submit([encoder.finish()]))?;
        self.gpu.check()?;

        for row in buffer.get_mapped_range(..).map_err(RenderError::device)?.chunks(stride as usize) {
            pixels.extend_from_slice(&bytemuck::cast_slice(row)[..picture.width() as usize]);
        }
        Ok(())
    }
}
