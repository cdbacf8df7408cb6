//! Which device kernels run on.

use stoa_derive::Resource;

use crate::app::Backend;
use crate::gpu::Gpu;
use crate::kernel::device::{Recorder, Unavailable};
use crate::kernel::ops::{self, Precision};

/// The renderer's device. Kernels use it rather than open another, so that layers can draw from their buffers.
#[derive(Resource)]
#[resource(transient)]
pub struct RendererGpu(pub Gpu);

/// The renderer's device or else a new one, if kernels can run on that.
pub async fn open_device(
    renderer: Option<Gpu>,
    backend: Option<Backend>,
    precision: Precision,
) -> Result<Gpu, Unavailable> {
    let open = |backend| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= Gpu::backends(backend);
        Gpu::open(wgpu::Instance::new(descriptor), None, |limits| limits)
    };
    let gpu = match renderer {
        Some(gpu) => gpu,
        None => match open(backend).await {
            Err(_) if backend.is_some() => open(None).await?,
            opened => opened?,
        },
    };
    Recorder::require_compute_shaders(&gpu)?;
    if precision == Precision::Exact {
        ops::probe(gpu.clone()).await.map_err(Unavailable::Inexact)?;
    }
    Ok(gpu)
}
