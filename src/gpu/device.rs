use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::error::GpuError;
use super::memory::{Counted, GpuMemory, MemoryCounter};
use crate::app::Backend;

/// An open graphics device.
#[derive(Clone)]
pub struct Gpu {
    #[cfg(feature = "window-core")]
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub memory: MemoryCounter,
    /// The first error that the device has reported since the last check. wgpu would otherwise panic.
    failure: Arc<Mutex<Option<String>>>,
    /// Why it was lost, which no check takes away.
    #[cfg_attr(not(feature = "kernels"), allow(dead_code))]
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The backends that meet a preference.
    pub fn backends(preferred: Option<Backend>) -> wgpu::Backends {
        match preferred {
            None => wgpu::Backends::all(),
            Some(Backend::Vulkan) => wgpu::Backends::VULKAN,
            Some(Backend::Metal) => wgpu::Backends::METAL,
            Some(Backend::Dx12) => wgpu::Backends::DX12,
            Some(Backend::Gl) => wgpu::Backends::GL,
            Some(Backend::WebGpu) => wgpu::Backends::BROWSER_WEBGPU,
        }
    }

    /// `limit` is given the adapter's limits, and returns those to keep to.
    pub async fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        limit: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            instance.request_adapter(&options).await.map_err(|error| GpuError::NoAdapter(error.to_string()))?;
        // The default limits are far below what most adapters can do.
        let descriptor = wgpu::DeviceDescriptor { required_limits: limit(adapter.limits()), ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(GpuError::device)?;

        let failure = Arc::new(Mutex::new(None));
        let record = {
            let failure = Arc::clone(&failure);
            move |message| _ = failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message)
        };
        let loss = Arc::new(OnceLock::<String>::new());
        let (record_loss, cause) = (record.clone(), Arc::clone(&loss));
        device.set_device_lost_callback(move |reason, message| {
            let message = if message.is_empty() { format!("{reason:?}") } else { message };
            record_loss(cause.get_or_init(|| format!("it was lost: {message}")).clone());
        });
        device.on_uncaptured_error(Arc::new(move |error| record(error.to_string())));
        Ok(Self {
            #[cfg(feature = "window-core")]
            instance,
            adapter,
            device,
            queue,
            memory: MemoryCounter::default(),
            failure,
            loss,
        })
    }

    pub fn check(&self) -> Result<(), GpuError> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map(GpuError::Device).map_or(Ok(()), Err)
    }

    #[cfg(feature = "kernels")]
    pub fn loss(&self) -> Option<&str> {
        self.loss.get().map(String::as_str)
    }

    /// A buffer that can be written.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Counted<wgpu::Buffer> {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.memory.count(self.device.create_buffer(&descriptor), GpuMemory { buffers: 1, textures: 0, bytes: size })
    }

    /// The most pixels that a side of a texture can have.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture that can be written and sampled, with `levels` mip levels. Its size must be within the limits.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        levels: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Counted<wgpu::Texture> {
        self.new_texture(label, size, None, levels, format, usage)
    }

    /// As [`texture`](Self::texture), with so many layers. It is bound as an array even if there is one.
    pub fn array_texture(
        &self,
        label: &str,
        size: [u32; 2],
        layers: u32,
        levels: u32,
        format: wgpu::TextureFormat,
    ) -> Counted<wgpu::Texture> {
        self.new_texture(label, size, Some(layers), levels, format, wgpu::TextureUsages::empty())
    }

    fn new_texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        layers: Option<u32>,
        levels: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Counted<wgpu::Texture> {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: layers.unwrap_or(1) };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: layers.map(|_| wgpu::TextureViewDimension::D2Array),
        });
        let bytes = (0..levels)
            .map(|level| format.theoretical_memory_footprint(size.mip_level_size(level, texture.dimension())))
            .sum();
        self.memory.count(texture, GpuMemory { buffers: 0, textures: 1, bytes })
    }

    /// Fails where nothing may block on the GPU.
    pub fn require_waiting() -> Result<(), GpuError> {
        if cfg!(target_family = "wasm") { Err(GpuError::CannotWait) } else { Ok(()) }
    }

    /// Keeps the CPU from getting further ahead than this submission. A browser sees to that itself.
    pub fn keep_pace(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        if cfg!(target_family = "wasm") { Ok(()) } else { self.wait_for(submission_index) }
    }

    /// Waits for one submission, or for all so far.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        Self::require_waiting()?;
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        self.device.poll(wait).map(drop).map_err(GpuError::device)
    }
}
