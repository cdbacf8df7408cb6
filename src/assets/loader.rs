//! Reads and decodes on threads of its own, so that a slow disk never holds up a system.

use std::borrow::Cow;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, Weak};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::handle::Outcome;
use super::{AssetError, AssetErrorKind, Assets, Fault};
use crate::file;
use crate::warning::report;

const MAX_THREADS: usize = 4;

/// SVG is parsed and drawn by recursion, to a depth of 1,024.
const STACK_BYTES: usize = 32 << 20;

pub trait Asset: Sized + Send + Sync + 'static {
    /// `size` is the number of pixels that was asked for, if any was. `warnings` gets what will not look as it should.
    fn decode(bytes: Cow<'static, [u8]>, size: Option<[u32; 2]>, warnings: &mut Vec<String>) -> Result<Self, Fault>;
}

pub enum Source {
    File,
    Bytes(Cow<'static, [u8]>),
}

pub struct Job<A> {
    pub path: PathBuf,
    pub location: PathBuf,
    pub source: Source,
    pub size: Option<[u32; 2]>,
    /// Weak, so that an asset that is freed before its turn is never read.
    pub outcome: Weak<Outcome<A>>,
}

/// The threads start with the first job. Where none can start, jobs run on the caller's.
#[derive(Default)]
pub struct Loader(OnceLock<Option<ThreadPool>>);

impl Loader {
    pub fn start<A: Asset>(&self, job: Job<A>) {
        let pool = self.0.get_or_init(|| {
            let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            let builder = ThreadPoolBuilder::new().num_threads(spare_cores.clamp(1, MAX_THREADS));
            builder.stack_size(STACK_BYTES).thread_name(|index| format!("stoa-assets-{index}")).build().ok()
        });
        match pool {
            Some(pool) => pool.spawn_fifo(|| job.run()),
            None => job.run(),
        }
    }
}

impl<A: Asset> Job<A> {
    fn run(self) {
        let Self { path, location, source, size, outcome } = self;
        let Some(outcome) = outcome.upgrade() else { return };
        let mut warnings = Vec::new();
        let decode = AssertUnwindSafe(|| A::decode(source.into_bytes(&path, &location)?, size, &mut warnings));
        let decoded = catch_unwind(decode).unwrap_or_else(|_| Err(Fault::invalid("its decoder panicked")));
        warnings.iter().for_each(|warning| report!(Warn, "in {}, {warning}", path.display()));
        outcome.get_or_init(|| decoded.map_err(|fault| AssetError { path, fault }));
    }
}

impl Source {
    fn into_bytes(self, path: &Path, location: &Path) -> Result<Cow<'static, [u8]>, Fault> {
        let bytes = match self {
            Self::File => read(path, location)?.into(),
            Self::Bytes(bytes) => bytes,
        };
        check_length(bytes.len() as u64)?;
        if bytes.is_empty() { Err(Fault::invalid("it is empty")) } else { Ok(bytes) }
    }
}

fn read(path: &Path, location: &Path) -> Result<Vec<u8>, Fault> {
    const ROOT_HINT: &str = ". To look in another folder, call `Assets::set_root` or `Assets::set_root_beside_program`";
    let unreadable = |error: io::Error| {
        let hint = if error.kind() == io::ErrorKind::NotFound && path.is_relative() { ROOT_HINT } else { "" };
        Fault::new(AssetErrorKind::Unreadable, format!("{error}, at {}{hint}", location.display()))
    };
    let metadata = location.metadata().map_err(unreadable)?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(unreadable(io::Error::other("it is not a file")));
    }
    check_length(metadata.len())?;
    let bytes = file::read(location, Assets::MAX_FILE_SIZE).map_err(unreadable)?;
    bytes.ok_or_else(|| Fault::new(AssetErrorKind::TooLarge, "it grew past the limit as it was read"))
}

fn check_length(bytes: u64) -> Result<(), Fault> {
    if bytes <= Assets::MAX_FILE_SIZE as u64 {
        return Ok(());
    }
    let reason = format!("it has {bytes} bytes, and the limit is {} MiB", Assets::MAX_FILE_SIZE >> 20);
    Err(Fault::new(AssetErrorKind::TooLarge, reason))
}
