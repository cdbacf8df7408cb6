//! Tells whether a file has changed, without reading it.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// Longer than a step of the clock that dates files.
const CLOCK_STEP: Duration = Duration::from_millis(20);

#[derive(PartialEq, Eq)]
pub struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and when it changed. These tell of a copy that keeps its date, and of new permissions.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl FileStamp {
    /// `None` if there is no such file. Links are followed.
    pub fn of(location: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let metadata = location.metadata().ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    /// Waits, if the file is very new, until any further write is sure to give it another stamp.
    pub fn settle(&self) {
        if let Some(age) = self.modified.and_then(|time| time.elapsed().ok()) {
            std::thread::sleep(CLOCK_STEP.saturating_sub(age));
        }
    }
}
