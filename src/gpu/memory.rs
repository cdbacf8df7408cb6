//! Counts the buffers and textures that are alive, so that a leak can be seen.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

/// What the renderer holds on the GPU, apart from a window's own pictures and the memory that uploads pass through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuMemory {
    /// The number of buffers.
    pub buffers: u32,
    /// The number of textures.
    pub textures: u32,
    /// The size of them all.
    pub bytes: u64,
}

#[derive(Clone, Default)]
pub struct MemoryCounter(Arc<Mutex<GpuMemory>>);

impl MemoryCounter {
    pub fn total(&self) -> GpuMemory {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds `share` to the total for as long as `object` lives.
    pub fn count<T>(&self, object: T, share: GpuMemory) -> Counted<T> {
        let mut total = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        total.buffers += share.buffers;
        total.textures += share.textures;
        total.bytes += share.bytes;
        Counted { object, share, memory: self.clone() }
    }
}

/// A buffer or a texture. Keep it for as long as any view or bind group of it.
pub struct Counted<T> {
    object: T,
    share: GpuMemory,
    memory: MemoryCounter,
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> Drop for Counted<T> {
    fn drop(&mut self) {
        let mut total = self.memory.0.lock().unwrap_or_else(PoisonError::into_inner);
        total.buffers -= self.share.buffers;
        total.textures -= self.share.textures;
        total.bytes -= self.share.bytes;
    }
}
