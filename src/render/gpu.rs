use std::sync::{Arc, Mutex, PoisonError};

use super::RenderError;

/// An open graphics device.
#[derive(Clone)]
pub struct Gpu {
    #[cfg(feature = "window")]
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that the device has reported since the last check. wgpu would otherwise panic.
    failure: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        // The default limits are far below what most adapters can do.
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(RenderError::device)?;

        let failure = Arc::new(Mutex::new(None));
        let record = {
            let failure = Arc::clone(&failure);
            move |message| _ = failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message)
        };
        let record_loss = record.clone();
        device.set_device_lost_callback(move |_, message| record_loss(format!("it was lost: {message}")));
        device.on_uncaptured_error(Arc::new(move |error| record(error.to_string())));
        Ok(Self {
            #[cfg(feature = "window")]
            instance,
            adapter,
            device,
            queue,
            failure,
        })
    }

    pub fn check(&self) -> Result<(), RenderError> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map(RenderError::Device).map_or(Ok(()), Err)
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Waits for one submission, or for all so far.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), RenderError> {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        self.device.poll(wait).map(drop).map_err(RenderError::device)
    }
}
