use crate::gpu::GpuError;

/// Why a frame could not be drawn or captured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// No graphics driver offers a device.
    #[error(
        "no graphics adapter was found. Install your GPU's driver, or for software rendering on \
         Debian and Ubuntu the packages `mesa-vulkan-drivers` and `libvulkan1` ({0})"
    )]
    NoAdapter(String),

    /// The driver refused something, or the device was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),

    /// The picture would be empty, or larger than the device can draw.
    #[error("cannot draw {}x{} pixels: each side must be from 1 to {limit}", size[0], size[1])]
    #[non_exhaustive]
    Size {
        /// What was asked for.
        size: [u32; 2],
        /// The device's longest side.
        limit: u32,
    },

    /// A layer's shader has an error, or the layer needs more than the device has.
    #[error("cannot draw the layer `{layer}`: {reason}")]
    #[non_exhaustive]
    Layer {
        /// The layer's name.
        layer: String,
        /// What is wrong with it.
        reason: String,
    },

    /// A post effect's shader has an error, or its passes do not fit together.
    #[error("cannot draw the post effect `{effect}`: {reason}")]
    #[non_exhaustive]
    PostEffect {
        /// The effect's name.
        effect: String,
        /// What is wrong with it.
        reason: String,
    },

    /// The call would block until the GPU answers, which a browser does not allow.
    #[error("a web page cannot wait for the GPU, so it can neither draw offscreen nor capture a frame")]
    CannotWait,
}

impl RenderError {
    pub(super) fn device(error: impl ToString) -> Self {
        Self::Device(error.to_string())
    }
}

impl From<GpuError> for RenderError {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::NoAdapter(reason) => Self::NoAdapter(reason),
            GpuError::Device(reason) => Self::Device(reason),
            GpuError::CannotWait => Self::CannotWait,
        }
    }
}
