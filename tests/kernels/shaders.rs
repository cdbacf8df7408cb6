//! With `STOA_SHADERS=folder`, saves the shaders that these tests compile. `scripts/web --test` shows them to Chromium.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::LazyLock;

use log::{LevelFilter, Log, Metadata, Record};

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("STOA_SHADERS").map(PathBuf::from));

pub fn save(wgsl: &str) {
    let Some(folder) = &*FOLDER else { return };
    let mut hasher = DefaultHasher::new();
    wgsl.hash(&mut hasher);
    std::fs::write(folder.join(format!("{:016x}.wgsl", hasher.finish())), wgsl).unwrap();
}

/// Saves those that the library compiles from now on.
pub fn listen() {
    if FOLDER.is_some() && log::set_logger(&Listener).is_ok() {
        log::set_max_level(LevelFilter::Trace);
    }
}

struct Listener;

impl Log for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "stoa::wgsl"
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            save(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}
