//! Reading a frame back from the GPU.

use std::path::Path;

use super::target::{Canvas, Offscreen};
use super::{Color, RenderError, Renderer};

/// A frame's pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    size: [u32; 2],
    pixels: Vec<Color>,
}

impl Screenshot {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel, row by row from the top left.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// Writes a PNG file, whatever the path's extension.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        let (path, [width, height]) = (path.as_ref(), self.size);
        let bytes = bytemuck::cast_slice(&self.pixels);
        image::save_buffer_with_format(path, bytes, width, height, image::ColorType::Rgba8, image::ImageFormat::Png)
            .map_err(|error| RenderError::Save { path: path.to_owned(), reason: error.to_string() })
    }
}

impl Renderer {
    /// The last frame that was drawn, in a window or not. It waits for the GPU.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn capture(&self) -> Result<Screenshot, RenderError> {
        // A window's pixels cannot be read, so the frame is drawn again from what is on the GPU.
        let Canvas { size: size @ [width, height], format, .. } = self.target.canvas();
        let picture = Offscreen::new(&self.gpu, size, format)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.encode_pass(&mut encoder, &picture.view());

        let row_bytes = width * size_of::<Color>() as u32;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.buffer("capture", u64::from(stride) * u64::from(height), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            picture.0.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            picture.0.size(),
        );
        // A failure to map shows when the range is asked for.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.gpu.wait_for(self.gpu.queue.submit([encoder.finish()]))?;
        self.gpu.check()?;

        let bytes = buffer.get_mapped_range(..).map_err(RenderError::device)?;
        let rows = bytes.chunks(stride as usize).map(|row| bytemuck::cast_slice(&row[..row_bytes as usize]));
        let mut pixels: Vec<Color> = rows.flatten().copied().collect();
        if format == wgpu::TextureFormat::Bgra8UnormSrgb {
            pixels.iter_mut().for_each(|pixel| std::mem::swap(&mut pixel.red, &mut pixel.blue));
        }
        Ok(Screenshot { size, pixels })
    }
}
