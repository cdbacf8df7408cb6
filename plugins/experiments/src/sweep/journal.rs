//! The file in which a shard keeps its finished runs.
//!
//! It has a line that identifies the sweep and the shard, and then a record for each run. A record is the length of its
//! body, the body, and the CRC-32 of that. A body is the run's number, its last tick, and *sections*: the message of its
//! panic, and if that is empty, the header and the rows of each dataset. A section is a length and so many bytes.
//! Numbers have 64 bits, little-endian.
//!
//! Records are appended as runs end, and a later one of the same run replaces an earlier. The journal ends before the
//! first record that is torn or damaged.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use tempfile::SpooledTempFile;

use super::folder::Folder;
use super::shard::Shard;
use crate::error::{AtPath, Result};

const NUMBER_BYTES: u64 = 8;

/// What a run leaves behind.
pub struct Record {
    pub run: u64,
    pub last_tick: u64,
    /// Empty if it succeeded.
    pub failure: String,
    /// A header, which is empty if there are no rows, and the rows, with the cursor at their end.
    pub datasets: Vec<(Vec<u8>, SpooledTempFile)>,
}

/// Where each run of a shard is in its journal.
pub struct Index {
    /// By slot. It is 0 for a run that has no record.
    pub starts: Vec<u64>,
    pub succeeded: Vec<bool>,
    records: usize,
    end: u64,
}

impl Index {
    /// Reads and checks the whole journal. One that does not exist has no runs.
    pub fn read(folder: &Folder, shard: Shard, runs: u64) -> Result<Self> {
        let (path, heading, slots) = (folder.journal(shard), heading(folder, shard), shard.share_of(runs));
        let mut index = Self { starts: vec![0; slots], succeeded: vec![false; slots], records: 0, end: 0 };
        let mut input = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(index),
            opened => BufReader::new(opened.at(&path)?),
        };
        let mut found = Vec::new();
        input.by_ref().take(heading.len() as u64).read_to_end(&mut found).at(&path)?;
        if !heading.as_bytes().starts_with(&found) {
            return Err(folder.refusal(format!("{} was written for another sweep or shard", path.display())));
        }
        if found.len() < heading.len() {
            return Ok(index);
        }
        index.end = found.len() as u64;
        loop {
            match check_record(&mut input) {
                Ok(Some((run, succeeded, len))) if run < runs && shard.run(shard.slot(run)) == run => {
                    index.add(shard.slot(run), succeeded, len);
                }
                Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error).at(&path),
                _ => return Ok(index),
            }
        }
    }

    fn add(&mut self, slot: usize, succeeded: bool, body_len: u64) {
        (self.starts[slot], self.succeeded[slot]) = (self.end, succeeded);
        self.end += body_len + 2 * NUMBER_BYTES;
        self.records += 1;
    }
}

/// The run of the next record, whether it succeeded, and the length of the body, unless the record is damaged.
fn check_record(input: &mut impl BufRead) -> io::Result<Option<(u64, bool, u64)>> {
    let (len, mut start) = (read_number(input)?, [0; 3 * NUMBER_BYTES as usize]);
    let Some(rest) = len.checked_sub(start.len() as u64) else { return Ok(None) };
    let mut checked = Checked(io::sink(), Hasher::new());
    input.read_exact(&mut start)?;
    checked.write_all(&start)?;
    copy_exactly(input, rest, &mut checked)?;
    let (run, failure_len) = (read_number(&mut &start[..])?, read_number(&mut &start[16..])?);
    Ok((read_number(input)? == checked.1.finalize().into()).then_some((run, failure_len == 0, len)))
}

/// A journal that is open for appending.
pub struct Journal {
    pub index: Index,
    shard: Shard,
    path: PathBuf,
    file: BufWriter<File>,
}

impl Journal {
    /// Opens or creates it, and cuts off whatever follows the last sound record.
    pub fn open(folder: &Folder, shard: Shard, runs: u64) -> Result<Self> {
        let (mut index, path) = (Index::read(folder, shard, runs)?, folder.journal(shard));
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).at(&path)?;
        file.set_len(index.end).and_then(|()| file.seek(SeekFrom::End(0))).at(&path)?;
        if index.end == 0 {
            let heading = heading(folder, shard);
            file.write_all(heading.as_bytes()).at(&path)?;
            index.end = heading.len() as u64;
        }
        Ok(Self { index, shard, path, file: BufWriter::new(file) })
    }

    pub fn append(&mut self, mut record: Record) -> Result<()> {
        let len = write_record(&mut record, &mut self.file).at(&self.path)?;
        self.index.add(self.shard.slot(record.run), record.failure.is_empty(), len);
        Ok(())
    }

    /// Leaves one record of each run, in order, so that even the journal is the same at any thread count.
    pub fn finish(self, folder: &Folder) -> Result<()> {
        let Self { index, shard, path, file } = self;
        if index.records == index.starts.len() && index.starts.is_sorted() {
            return file.get_ref().sync_all().at(&path);
        }
        drop(file);
        let (mut reader, mut sorted) = (Reader::open(&path).at(&path)?, folder.replace(path.clone())?);
        sorted.file.write_all(heading(folder, shard).as_bytes()).at(&path)?;
        index.starts.iter().try_for_each(|&start| reader.copy_record(start, &mut sorted.file)).at(&path)?;
        drop(reader);
        sorted.commit()
    }
}

/// Returns the length of the body.
fn write_record(record: &mut Record, output: &mut impl Write) -> io::Result<u64> {
    let mut len = 3 * NUMBER_BYTES + record.failure.len() as u64;
    for (header, rows) in &mut record.datasets {
        len += 2 * NUMBER_BYTES + header.len() as u64 + rows.stream_position()?;
    }
    write_number(output, len)?;
    let mut body = Checked(output, Hasher::new());
    write_number(&mut body, record.run)?;
    write_number(&mut body, record.last_tick)?;
    write_number(&mut body, record.failure.len() as u64)?;
    body.write_all(record.failure.as_bytes())?;
    for (header, rows) in &mut record.datasets {
        write_number(&mut body, header.len() as u64)?;
        body.write_all(header)?;
        let rows_len = rows.stream_position()?;
        write_number(&mut body, rows_len)?;
        rows.rewind()?;
        copy_exactly(&mut BufReader::new(rows), rows_len, &mut body)?;
    }
    let Checked(output, checksum) = body;
    write_number(output, checksum.finalize().into())?;
    output.flush().map(|()| len)
}

/// Reads the records that an [`Index`] has found.
pub struct Reader(BufReader<File>);

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(BufReader::new(File::open(path)?)))
    }

    /// The last tick and the failure of the record at `start`. The sections of its datasets come next.
    pub fn outcome(&mut self, start: u64) -> io::Result<(u64, String)> {
        self.go_to(start + 2 * NUMBER_BYTES)?;
        let (last_tick, mut failure) = (read_number(&mut self.0)?, Vec::new());
        self.copy_section(&mut failure)?;
        Ok((last_tick, String::from_utf8_lossy(&failure).into()))
    }

    pub fn copy_section(&mut self, output: &mut impl Write) -> io::Result<()> {
        let len = read_number(&mut self.0)?;
        copy_exactly(&mut self.0, len, output)
    }

    fn copy_record(&mut self, start: u64, output: &mut impl Write) -> io::Result<()> {
        self.go_to(start)?;
        let len = read_number(&mut self.0)?;
        write_number(output, len)?;
        copy_exactly(&mut self.0, len + NUMBER_BYTES, output)
    }

    /// Keeps the buffer if the place is in it, as that of the next short record is.
    fn go_to(&mut self, place: u64) -> io::Result<()> {
        let here = self.0.stream_position()?;
        self.0.seek_relative(place as i64 - here as i64)
    }
}

/// Ties a journal to its sweep, since users gather those of several machines by hand.
fn heading(folder: &Folder, shard: Shard) -> String {
    format!("stoa-experiments {:08x} {shard}\n", crc32fast::hash(folder.plan.as_bytes()))
}

/// Takes the checksum of what passes through.
struct Checked<W>(W, Hasher);

impl<W: Write> Write for Checked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Not `io::copy`, which may go round a reader's buffer and leave it stale for a seek backwards.
fn copy_exactly(input: &mut impl BufRead, len: u64, output: &mut impl Write) -> io::Result<()> {
    let mut input = input.take(len);
    while input.limit() > 0 {
        let bytes = input.fill_buf()?;
        let count = bytes.len();
        if count == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        output.write_all(bytes)?;
        input.consume(count);
    }
    Ok(())
}

fn read_number(input: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; NUMBER_BYTES as usize];
    input.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

fn write_number(output: &mut impl Write, number: u64) -> io::Result<()> {
    output.write_all(&number.to_le_bytes())
}
