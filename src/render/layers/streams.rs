//! The vertex buffers of one layer, split into pages where the device's buffers are too small.

use std::ops::Range;

use crate::gpu::{Counted, Gpu, Uploader};

/// Parallel arrays with an item for each instance. Each page of them is one draw call.
pub struct Streams {
    /// The bytes of an item, for each stream.
    strides: Vec<usize>,
    /// A buffer for each stream, for each page.
    pages: Vec<Vec<Counted<wgpu::Buffer>>>,
    page_len: usize,
    usage: wgpu::BufferUsages,
}

/// Instances that one call can draw, since they lie in one buffer for each stream.
pub struct Batch {
    pub streams: Vec<StreamSlice>,
    /// Counted from the start of the slices.
    pub instances: Range<u32>,
}

/// Some items of a buffer, which it keeps alive.
#[derive(Clone)]
pub struct StreamSlice {
    pub buffer: wgpu::Buffer,
    pub bytes: Range<u64>,
}

#[cfg(feature = "kernels")]
impl Batch {
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        for (slot, stream) in (0..).zip(&self.streams) {
            pass.set_vertex_buffer(slot, stream.buffer.slice(stream.bytes.clone()));
        }
        pass.draw(0..4, self.instances.clone());
    }
}

impl StreamSlice {
    pub fn new(buffer: &wgpu::Buffer, items: Range<usize>, stride: usize) -> Self {
        Self { buffer: buffer.clone(), bytes: items.start as u64 * stride as u64..items.end as u64 * stride as u64 }
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        let (buffer, offset, size) = (&self.buffer, self.bytes.start, wgpu::BufferSize::new(self.size()));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
    }
}

impl Streams {
    pub fn new(strides: Vec<usize>, usage: wgpu::BufferUsages) -> Self {
        Self { strides, pages: Vec::new(), page_len: 1, usage }
    }

    /// Makes room for `needed` instances, and not far more. Returns whether the contents were lost.
    pub fn fit(&mut self, needed: usize, name: &str, gpu: &Gpu) -> bool {
        // The slack keeps a count that hovers about zero from allocating every frame.
        const SLACK: usize = 64;
        if (needed..=(needed + SLACK) * 4).contains(&(self.pages.len() * self.page_len)) {
            return false;
        }
        let widest = self.strides.iter().copied().fold(1, usize::max);
        let most = (gpu.device.limits().max_buffer_size / widest as u64).clamp(1, u32::MAX.into()) as usize;
        let capacity = needed + needed / 4 + SLACK;
        let page_count = capacity.div_ceil(most).min(needed.div_ceil(most).max(1));
        self.page_len = capacity.min(most);
        self.pages.clear();
        self.pages.resize_with(page_count, || {
            let buffer = |stride| gpu.buffer(name, self.page_len as u64 * stride as u64, self.usage);
            self.strides.iter().copied().map(buffer).collect()
        });
        true
    }

    /// Overwrites the items of one stream from the `first` on.
    pub fn write(&self, stream: usize, first: usize, mut bytes: &[u8], uploader: &mut Uploader<'_>) {
        let stride = self.strides[stream];
        for (page, items) in self.by_page(first..first + bytes.len() / stride) {
            let part;
            (part, bytes) = bytes.split_at(items.len() * stride);
            uploader.copy(&page[stream], items.start * stride, part);
        }
    }

    /// As [`Uploader::stage`], for some instances of one stream. The pieces come in order, each with its length.
    pub fn stage(
        &self,
        stream: usize,
        instances: Range<usize>,
        uploader: &mut Uploader<'_>,
        mut fill: impl FnMut(usize, wgpu::BufferViewMut),
    ) {
        for (page, items) in self.by_page(instances) {
            uploader.stage(&page[stream], items, self.strides[stream], |piece, staging| fill(piece.len(), staging));
        }
    }

    /// All of `instances`, if there are any and they lie in the first page.
    pub fn batch(&self, instances: Range<usize>) -> Option<Batch> {
        let page = self.pages.first().filter(|_| (1..=self.page_len).contains(&instances.end))?;
        let slices =
            page.iter().zip(&self.strides).map(|(buffer, &stride)| StreamSlice::new(buffer, 0..instances.end, stride));
        Some(Batch { streams: slices.collect(), instances: instances.start as u32..instances.end as u32 })
    }

    /// Sets items of a stream of `u32`s. Zeroes cost no upload.
    pub fn fill(&self, stream: usize, instances: Range<usize>, value: u32, uploader: &mut Uploader<'_>) {
        for (page, items) in self.by_page(instances) {
            match value {
                0 => uploader.clear::<u32>(&page[stream], items),
                _ => uploader.pack(&page[stream], items, std::iter::repeat(value)),
            }
        }
    }

    /// Draws a quad for each of `instances`, and returns the number of calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: Range<usize>) -> u32 {
        let mut calls = 0;
        for (page, items) in self.by_page(instances) {
            (0..).zip(page).for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
            pass.draw(0..4, items.start as u32..items.end as u32);
            calls += 1;
        }
        calls
    }

    /// The pages that have some of `instances`, and where in each they are.
    fn by_page(&self, instances: Range<usize>) -> impl Iterator<Item = (&[Counted<wgpu::Buffer>], Range<usize>)> {
        let mut rest = instances;
        std::iter::from_fn(move || {
            let (page, first) = (rest.start / self.page_len, rest.start % self.page_len);
            let len = rest.len().min(self.page_len - first);
            rest.start += len;
            (len > 0).then(|| (&self.pages[page][..], first..first + len))
        })
    }
}
