//! What kernels need of a device: a [`recorder`] of commands, and the [`store`] of the tables' lanes.
//!
//! Nothing here knows what a kernel computes, so the renderer and passes that are written by hand use it too.

mod download;
mod faults;
mod recorder;
mod store;
mod uniforms;

use std::pin::Pin;
use std::sync::atomic::AtomicU64;
use std::task::{Context, Poll, Waker};

pub use download::{Download, StoredRows};
pub use recorder::Recorder;
pub use store::{Chunk, LaneKey, Store};

use crate::gpu::GpuError;

/// The rows of a workgroup. Every device that has compute shaders allows this many.
pub const GROUP_ROWS: u32 = 256;

/// Why kernels cannot run on the GPU.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unavailable {
    #[error("no graphics adapter was found ({0})")]
    NoAdapter(String),
    #[error("the graphics device has no compute shaders")]
    NoComputeShaders,
    #[error("the graphics device has no memory for {0} more bytes")]
    NoMemory(u64),
    #[error("the graphics device was not found to give the CPU's bits: {0}")]
    Inexact(String),
    #[error("the graphics device cannot take {0}")]
    Unsupported(String),
    #[error("the graphics device failed: {0}")]
    Failed(String),
    #[error("a web page cannot wait for the GPU: ask for the components with `Kernels::fetch` first")]
    CannotWait,
    #[error("the app ended before the browser could offer a device, as it does under `HeadlessPlugin`")]
    NotAnswered,
}

impl From<GpuError> for Unavailable {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::NoAdapter(cause) => Self::NoAdapter(cause),
            GpuError::Device(cause) => Self::Failed(cause),
            GpuError::CannotWait => Self::CannotWait,
        }
    }
}

/// What has been done on any device, since the app began.
#[derive(Default)]
pub struct Counters {
    pub dispatches: AtomicU64,
    pub submissions: AtomicU64,
    pub upload_bytes: AtomicU64,
    pub download_bytes: AtomicU64,
}

/// What a device answers at once, but a browser only between frames.
pub struct Answer<T>(Pin<Box<dyn Future<Output = T> + Send>>);

impl<T> Answer<T> {
    pub fn new(future: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Box::pin(future))
    }

    /// Waits, except on the web. It must not be called again once it has returned the answer.
    pub fn take(&mut self) -> Option<T> {
        if cfg!(not(target_family = "wasm")) {
            return Some(pollster::block_on(&mut self.0));
        }
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => Some(answer),
            Poll::Pending => None,
        }
    }
}
