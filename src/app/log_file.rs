//! Writes what goes through the `log` facade to a file.
//!
//! That facade has one logger for the whole process, so ours writes to the files of all living apps.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use log::{LevelFilter, Log, Metadata, Record};

static LOGGER: Logger = Logger(Mutex::new(Vec::new()));

/// Receives the log for as long as it lives.
pub struct LogFile(Arc<File>);

impl LogFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        static INSTALLED: OnceLock<bool> = OnceLock::new();
        let file = Arc::new(OpenOptions::new().create(true).append(true).open(path)?);
        if !INSTALLED.get_or_init(install) {
            return Err(io::Error::other("the program has installed another logger, which would get every message"));
        }
        LOGGER.files().push(Arc::clone(&file));
        Ok(Self(file))
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        LOGGER.files().retain(|file| !Arc::ptr_eq(file, &self.0));
    }
}

fn install() -> bool {
    let installed = log::set_logger(&LOGGER).is_ok();
    if installed && log::max_level() == LevelFilter::Off {
        log::set_max_level(LevelFilter::Info);
    }
    installed
}

struct Logger(Mutex<Vec<Arc<File>>>);

impl Logger {
    fn files(&self) -> MutexGuard<'_, Vec<Arc<File>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Log for Logger {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        !self.files().is_empty()
    }

    /// Nothing is buffered, so that a crash loses no line.
    fn log(&self, record: &Record<'_>) {
        let now = TimeOfDay(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        // Formatted before the lock is taken, because an argument's `Display` may log too.
        let line = format!("{now} {:<5} {}: {}\n", record.level(), record.target(), record.args());
        for file in self.files().iter() {
            // A full disk is no reason to end a game, and there is nowhere left to report it.
            _ = (&**file).write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}

/// A time since the Unix epoch, shown as the time of day in UTC.
struct TimeOfDay(Duration);

impl std::fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (seconds, millis) = (self.0.as_secs(), self.0.subsec_millis());
        write!(f, "{:02}:{:02}:{:02}.{millis:03}Z", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, TimeOfDay};

    #[test]
    fn the_time_of_day_is_in_utc() {
        assert_eq!(TimeOfDay(Duration::from_millis(1_000_000_000_007)).to_string(), "01:46:40.007Z");
    }
}
