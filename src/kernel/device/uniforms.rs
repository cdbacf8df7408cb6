//! The small values that each dispatch of one submission reads.

use crate::gpu::{Counted, Gpu};

/// Words in a page. A slice may be as long, since every device can bind that much.
pub const PAGE_WORDS: usize = 4096;

/// Pages of slices. They are written just before a submission, and so can all be used again for the next.
#[derive(Default)]
pub struct Uniforms {
    pages: Vec<Page>,
    /// The page that is being filled.
    current: usize,
}

struct Page {
    buffer: Counted<wgpu::Buffer>,
    words: Vec<u32>,
}

/// Some words in a uniform buffer, until the next submission.
pub struct UniformSlice {
    buffer: wgpu::Buffer,
    offset: u64,
    size: u64,
}

impl UniformSlice {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(self.size);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: self.offset, size })
    }
}

impl Uniforms {
    pub fn add(&mut self, gpu: &Gpu, words: &[u32]) -> UniformSlice {
        // No device asks for a coarser alignment than 256 bytes.
        let len = words.len().next_multiple_of(64);
        assert!((1..=PAGE_WORDS).contains(&len), "a uniform cannot have {} words", words.len());
        if self.pages.get(self.current).is_some_and(|page| page.words.len() + len > PAGE_WORDS) {
            self.current += 1;
        }
        if self.current == self.pages.len() {
            let buffer = gpu.buffer("kernel uniforms", 4 * PAGE_WORDS as u64, wgpu::BufferUsages::UNIFORM);
            self.pages.push(Page { buffer, words: Vec::new() });
        }
        let page = &mut self.pages[self.current];
        let start = page.words.len();
        page.words.extend(words);
        page.words.resize(start + len, 0);
        UniformSlice { buffer: page.buffer.clone(), offset: 4 * start as u64, size: 4 * len as u64 }
    }

    pub fn write(&mut self, gpu: &Gpu) {
        for page in self.pages.iter_mut().take_while(|page| !page.words.is_empty()) {
            gpu.queue.write_buffer(&page.buffer, 0, bytemuck::cast_slice(&page.words));
            page.words.clear();
        }
        self.current = 0;
    }
}
