//! Streams one dataset to one file.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stoa::World;

use crate::dataset::{Dataset, tick_of};
use crate::error::{AtPath, Result, invalid};
use crate::row::Row;

/// How many recorded ticks a rollback can take back.
const HISTORY: usize = 1 << 16;

/// Writes a [`Dataset`] to a CSV file while an app runs.
///
/// Call [`record`](Self::record) after each tick. Each call hands its rows to the operating system, so there is
/// nothing to close, and other programs can follow the file.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa_experiments::{Dataset, Recorder};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("count.csv");
///
/// let mut recorder = Recorder::create(&path, Dataset::model().every(2).column("entities", |world| world.len()))?;
/// let mut app = App::new();
/// for _ in 0..4 {
///     app.world_mut().spawn(());
///     app.tick();
///     recorder.record(app.world_mut())?;
/// }
/// assert_eq!(std::fs::read_to_string(&path)?, "\u{feff}tick,entities\n2,2\n4,4\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder {
    path: PathBuf,
    dataset: Dataset,
    file: Arc<File>,
    /// `None` once a call has failed, since the file then lacks a tick.
    writer: Option<BufWriter<Arc<File>>>,
    row: Row,
    header: Header,
    /// The latest ticks that have rows, and where those begin.
    starts: VecDeque<(u64, u64)>,
    /// The last tick that has left `starts`.
    forgotten: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Header {
    Missing,
    /// Written while there is no agent, so that the file can be read. It does not list the fields of structs.
    Provisional,
    Final,
}

impl Recorder {
    /// Creates the file, or empties it if it exists.
    ///
    /// # Errors
    /// If it cannot be created, or two columns have one name.
    pub fn create(path: impl AsRef<Path>, dataset: Dataset) -> Result<Self> {
        let (path, row) = (path.as_ref().to_owned(), Row::default());
        row.header_with(dataset.names())?;
        let file = Arc::new(File::create(&path).at(&path)?);
        let (writer, starts) = (Some(BufWriter::new(file.clone())), VecDeque::with_capacity(HISTORY));
        Ok(Self { path, dataset, file, writer, row, header: Header::Missing, starts, forgotten: None })
    }

    /// Writes the rows of the present tick, if it is [due](Dataset::every).
    ///
    /// Any rows of this tick or a later one are first cut from the file. So after a rollback it holds each tick once, as
    /// it was last played.
    ///
    /// # Errors
    /// If the file cannot be written, a value cannot be recorded, or a rollback goes back over more than 65,536
    /// recorded ticks. The file keeps its whole ticks, and every later call fails too.
    pub fn record(&mut self, world: &mut World) -> Result<()> {
        let Some(mut writer) = self.writer.take() else {
            return Err(invalid!("the recording to {} has stopped at an earlier error", self.path.display()));
        };
        let tick = tick_of(world)?;
        self.take_back(tick)?;
        if self.dataset.is_due(tick)
            && let Err(error) = self.write_tick(world, tick, &mut writer)
        {
            // Dropping it writes what it holds, so that comes first. The error to report is the one that began this.
            drop(writer);
            _ = self.take_back(tick);
            return Err(error);
        }
        self.writer = Some(writer);
        Ok(())
    }

    fn take_back(&mut self, tick: u64) -> Result<()> {
        if self.forgotten.is_some_and(|forgotten| forgotten >= tick) {
            let path = self.path.display();
            return Err(invalid!("{path} cannot go back to tick {tick}: that is over {HISTORY} recorded ticks ago"));
        }
        let kept = self.starts.partition_point(|&(recorded, _)| recorded < tick);
        let Some(&(_, start)) = self.starts.get(kept) else { return Ok(()) };
        self.starts.truncate(kept);
        cut(&self.file, start).at(&self.path)
    }

    fn write_tick(&mut self, world: &mut World, tick: u64, writer: &mut BufWriter<Arc<File>>) -> Result<()> {
        let Self { path, dataset, file, row, header, starts, forgotten, .. } = self;
        dataset.sample(world, row, &mut |row| {
            if let Some(names) = row.take_header()? {
                if std::mem::replace(header, Header::Final) == Header::Provisional {
                    cut(file, 0).at(path)?;
                }
                file.write_all(&names).at(path)?;
            }
            if starts.back().is_none_or(|&(latest, _)| latest != tick) {
                if starts.len() == HISTORY {
                    *forgotten = starts.pop_front().map(|(oldest, _)| oldest);
                }
                // A pipe has no position. That is no error until `cut` needs one.
                starts.push_back((tick, file.stream_position().unwrap_or(0)));
            }
            row.write(writer).at(path)
        })?;
        if *header == Header::Missing {
            file.write_all(&row.header_with(dataset.names())?).at(path)?;
            *header = Header::Provisional;
        }
        writer.flush().at(path)
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("path", &self.path).field("dataset", &self.dataset).finish_non_exhaustive()
    }
}

fn cut(mut file: &File, len: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(len))?;
    file.set_len(len)
}
