//! A replay as a file. `docs/saves.md` specifies the format, and a file that loads must always load.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Replay, Track};
use crate::app::Settings;
use crate::file::{BinaryReader, BinaryWriter, FileError, FileFormat, Signature};
use crate::input::ActionState;

const FORMAT: FileFormat = FileFormat { noun: "replay", version: 1, max_size: Replay::MAX_FILE_SIZE };
const SIGNATURE: Signature = *b"\x89STOAR\r\n";

/// The most notes, and the most tracks.
const MAX_NAMES: usize = 4096;

impl Replay {
    /// The largest replay, in bytes: 64 MiB, which is a stick in constant motion for 30 hours.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// Reads a file.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        FORMAT.load(path.as_ref(), Self::from_bytes)
    }

    /// Writes a file, whole or not at all, and makes its folder if need be.
    ///
    /// # Errors
    /// As [`to_bytes`](Self::to_bytes), or if the file cannot be written. An old file is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        FORMAT.save(path.as_ref(), self.to_bytes())
    }

    /// Reads the content of a file.
    ///
    /// # Errors
    /// If it is not a replay, or is cut short, damaged, over a limit or of a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let mut body = BinaryReader::open(bytes, &FORMAT, SIGNATURE)?;
        let (tick_rate, ticks) = (body.number()?, body.number()?);
        if !(1..=Settings::MAX_TICK_RATE).contains(&tick_rate) {
            return Err(FileError::invalid(format!("no app has a tick rate of {tick_rate}")));
        }

        let mut notes = BTreeMap::new();
        for _ in 0..read_count(&mut body, "notes")? {
            let (name, value) = (body.string()?, body.string()?);
            if notes.insert(name.to_owned(), value.to_owned()).is_some() {
                return Err(FileError::invalid(format!("the note `{name}` appears twice")));
            }
        }

        let tracks = (0..read_count(&mut body, "actions")?).map(|_| read_track(&mut body, ticks));
        let mut tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        tracks.sort_by(|a, b| a.names().cmp(&b.names()));
        if let Some([Track { context, action, .. }, _]) = tracks.array_windows().find(|[a, b]| a.names() == b.names()) {
            return Err(FileError::invalid(format!("the action `{context}::{action}` appears twice")));
        }
        body.finish()?;
        Ok(Self { tick_rate, ticks, notes, tracks })
    }

    /// The content of a file.
    ///
    /// # Errors
    /// If that would be over [`MAX_FILE_SIZE`](Self::MAX_FILE_SIZE), or hold over 4,096 notes or actions.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        FORMAT.check_count(self.notes.len(), MAX_NAMES, "notes")?;
        FORMAT.check_count(self.tracks.len(), MAX_NAMES, "actions")?;

        let mut body = BinaryWriter::default();
        body.number(self.tick_rate);
        body.number(self.ticks);
        body.count(self.notes.len());
        for (name, value) in &self.notes {
            body.string(name);
            body.string(value);
        }
        body.count(self.tracks.len());
        for Track { context, action, changes } in &self.tracks {
            body.string(context);
            body.string(action);
            body.count(changes.len());
            let mut previous = 0;
            for &(tick, state) in changes {
                body.number(tick - std::mem::replace(&mut previous, tick));
                body.bytes(&state.to_bytes());
            }
        }
        body.into_file(&FORMAT, SIGNATURE)
    }
}

fn read_count(body: &mut BinaryReader<'_>, things: &str) -> Result<usize, FileError> {
    let count = body.count(things)?;
    FORMAT.check_count(count, MAX_NAMES, things).map(|()| count)
}

fn read_track(body: &mut BinaryReader<'_>, ticks: u64) -> Result<Track, FileError> {
    let (context, action) = (body.string()?.to_owned(), body.string()?.to_owned());
    let (mut changes, mut tick) = (Vec::new(), 0);
    for _ in 0..body.count("changes")? {
        let gap: u64 = body.number()?;
        if !(1..=ticks - tick).contains(&gap) {
            return Err(FileError::invalid(format!(
                "`{context}::{action}` changes twice in a tick, or after the last"
            )));
        }
        tick += gap;
        changes.push((tick, ActionState::from_bytes(body.array()?)));
    }
    Ok(Track { context, action, changes })
}
