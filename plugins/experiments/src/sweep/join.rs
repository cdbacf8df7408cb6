//! Turns the journals of all shards into the CSV files.

use std::io::Write;

use super::failures::Failures;
use super::folder::Folder;
use super::journal::{Index, Reader};
use super::replacement::Replacement;
use super::shard::Shard;
use super::{RUNS_FILE, Sweep};
use crate::error::{AtPath, ExperimentError, Result, invalid};

/// The file of one dataset.
struct Output {
    csv: Replacement,
    /// The first run that has rows, and its header.
    first: Option<(u64, Vec<u8>)>,
}

impl Sweep {
    pub(super) fn write_results(&self, folder: &Folder) -> Result<()> {
        let shards = self.finished_shards(folder)?;
        let outputs = (self.datasets.iter())
            .map(|(file, _)| Ok(Output { csv: folder.replace(folder.path.join(file))?, first: None }));
        let mut outputs = outputs.collect::<Result<Vec<_>>>()?;
        let mut summary = folder.replace(folder.path.join(RUNS_FILE))?;
        summary.file.write_all(&self.summary_header()?).at(&summary.target)?;
        let mut failures = Failures::default();

        // One journal is open at a time, since there may be more shards than a process can have files.
        let mut open = None;
        for (run, (shard, index)) in (0..self.grid.runs()).zip(shards.iter().cycle()) {
            let path = folder.journal(*shard);
            let reader = match &mut open {
                Some(reader) if shards.len() == 1 => reader,
                _ => open.insert(Reader::open(&path).at(&path)?),
            };
            let (point, (last_tick, failure)) =
                (self.grid.point(run)?, reader.outcome(index.starts[shard.slot(run)]).at(&path)?);
            let row = point.summary(failure.is_empty().then_some(last_tick).ok_or(&failure))?;
            row.write(&mut summary.file).at(&summary.target)?;
            if failure.is_empty() {
                outputs.iter_mut().try_for_each(|output| output.append(run, reader))?;
            } else {
                failures.add(&point, &failure);
            }
        }

        for (Output { mut csv, first }, (_, dataset)) in outputs.into_iter().zip(&self.datasets) {
            if first.is_none() {
                let header = self.grid.point(0)?.varied_columns()?.header_with(dataset.names())?;
                csv.file.write_all(&header).at(&csv.target)?;
            }
            csv.commit()?;
        }
        summary.commit()?;
        failures.into_result(self.grid.runs())
    }

    pub(super) fn summary_header(&self) -> Result<Vec<u8>> {
        self.grid.point(0)?.summary(Ok(0))?.header_with([])
    }

    fn finished_shards(&self, folder: &Folder) -> Result<Vec<(Shard, Index)>> {
        let (mut finished, mut unfinished, mut missing_runs) = (Vec::new(), Vec::new(), 0);
        for shard in (1..=folder.shards).map(|number| Shard { number, count: folder.shards }) {
            let index = Index::read(folder, shard, self.grid.runs())?;
            match index.starts.iter().filter(|&&start| start == 0).count() {
                0 => finished.push((shard, index)),
                missing => {
                    unfinished.push(shard.number);
                    missing_runs += missing as u64;
                }
            }
        }
        if unfinished.is_empty() {
            return Ok(finished);
        }
        Err(ExperimentError::Unfinished { shards: unfinished, count: folder.shards, runs: missing_runs })
    }
}

impl Output {
    /// Takes the next two sections of a record.
    fn append(&mut self, run: u64, reader: &mut Reader) -> Result<()> {
        let (Replacement { file, target, .. }, mut header) = (&mut self.csv, Vec::new());
        reader.copy_section(&mut header).at(target)?;
        match &self.first {
            _ if header.is_empty() => {}
            Some((_, expected)) if *expected == header => {}
            Some((first, _)) => {
                let target = target.display();
                return Err(invalid!(
                    "runs {first} and {run} have different columns for {target}, so the program changed between them: \
                     run the sweep again in another folder"
                ));
            }
            None => {
                file.write_all(&header).at(target)?;
                self.first = Some((run, header));
            }
        }
        reader.copy_section(file).at(target)
    }
}
