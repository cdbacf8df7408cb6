/// Why the device could not be opened or used. The renderer's error has the same variants, with their messages.
#[derive(Debug)]
pub enum GpuError {
    NoAdapter(String),
    /// The driver refused something, or the device was lost.
    Device(String),
    /// The call would block, which a browser does not allow.
    CannotWait,
}

impl GpuError {
    pub fn device(error: impl ToString) -> Self {
        Self::Device(error.to_string())
    }
}
