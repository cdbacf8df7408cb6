//! The word in which a shader says that it would have panicked. It comes back without a wait.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::gpu::{Counted, Gpu};

pub struct Faults {
    word: Counted<wgpu::Buffer>,
    /// Whether a dispatch of this submission has bound it.
    is_bound: bool,
    raised: Sender<u32>,
    /// Buffers that have been read, and may carry the word again.
    spare: (Sender<Counted<wgpu::Buffer>>, Receiver<Counted<wgpu::Buffer>>),
}

impl Faults {
    /// Each word that is not 0 will be sent to `raised`.
    pub fn new(gpu: &Gpu, raised: Sender<u32>) -> Self {
        let word = gpu.buffer("kernel faults", 4, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        Self { word, is_bound: false, raised, spare: channel() }
    }

    pub fn bind(&mut self) -> wgpu::Buffer {
        self.is_bound = true;
        self.word.clone()
    }

    /// Has the word read and cleared at the end of a submission.
    pub fn collect(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if !std::mem::take(&mut self.is_bound) {
            return;
        }
        let (raised, spare) = (self.raised.clone(), self.spare.0.clone());
        let copy = self.spare.1.try_recv();
        let copy = copy.unwrap_or_else(|_| gpu.buffer("kernel faults", 4, wgpu::BufferUsages::MAP_READ));
        encoder.copy_buffer_to_buffer(&self.word, 0, &copy, 0, 4);
        encoder.clear_buffer(&self.word, 0, None);
        encoder.map_buffer_on_submit(&copy.clone(), wgpu::MapMode::Read, .., move |_| {
            // Mapping fails only if the device is lost, which is reported anyway.
            let Ok(word) = copy.get_mapped_range(..).map(|bytes| bytemuck::pod_read_unaligned(&bytes)) else { return };
            copy.unmap();
            // Nobody listens once the app has gone.
            if word != 0 {
                _ = raised.send(word);
            }
            _ = spare.send(copy);
        });
    }
}
