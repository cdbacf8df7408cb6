//! A sweep's folder: whose it is, and who is at work in it.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::replacement::Replacement;
use super::shard::Shard;
use crate::FORMAT_VERSION;
use crate::error::{AtPath, ExperimentError, Result, invalid};

const PLAN: &str = "sweep.txt";
const PROGRESS: &str = "progress";
/// A plan's first line is this and the version, and its last line is the next and the count of shards.
const FORMAT: &str = "stoa-experiments ";
const SHARDS: &str = "shards ";

/// A process that has just been killed holds its locks for a moment longer.
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// A folder that has been found to belong to this sweep, and is locked for as long as this lives.
pub struct Folder {
    pub path: PathBuf,
    pub progress: PathBuf,
    pub shards: u32,
    /// The lines that describe the sweep.
    pub plan: String,
    locks: Vec<File>,
}

impl Folder {
    /// Opens it to run a shard. If it is new, none of the files in `outputs` may be there.
    pub fn for_running(path: &Path, plan: &[String], shard: Shard, outputs: &[String]) -> Result<Self> {
        let mut folder = Self::new(path, plan, shard.count);
        if let Some(taken) = outputs.iter().find(|name| path.join(name).exists())
            && read_plan(path)?.is_none()
        {
            return Err(folder.refusal(format!("it has a {taken}, but no {PLAN}")));
        }
        fs::create_dir_all(&folder.progress).at(&folder.progress)?;

        // Shards that start together take turns here, so that only the first writes the plan.
        let turn = folder.open_lock("plan")?;
        turn.lock().at(&folder.progress)?;
        let settled = folder.settle_plan();
        turn.unlock().at(&folder.progress)?;
        settled?;

        if shard == Shard::WHOLE {
            folder.lock("folder", File::try_lock)?;
        } else {
            folder.lock("folder", File::try_lock_shared)?;
            folder.lock(&format!("shard-{}", shard.number), File::try_lock)?;
        }
        Ok(folder)
    }

    pub fn for_joining(path: &Path, plan: &[String]) -> Result<Self> {
        let found = read_plan(path)?;
        let found =
            found.ok_or_else(|| invalid!("there is no sweep to join in {}: it has no {PLAN}", path.display()))?;
        let shards = found.lines().last().and_then(|line| line.strip_prefix(SHARDS)?.parse().ok());
        let shards = shards.filter(|&count| Shard { number: 1, count }.check().is_ok());
        let mut folder = Self::new(path, plan, shards.unwrap_or(1));
        folder.compare_plan(&found)?;
        fs::create_dir_all(&folder.progress).at(&folder.progress)?;
        folder.lock("folder", File::try_lock)?;
        Ok(folder)
    }

    pub fn journal(&self, shard: Shard) -> PathBuf {
        self.progress.join(format!("shard-{}.journal", shard.number))
    }

    pub fn refusal(&self, difference: String) -> ExperimentError {
        ExperimentError::OtherSweep { folder: self.path.clone(), difference }
    }

    /// Starts a file that will take the place of `target`.
    pub fn replace(&self, target: PathBuf) -> Result<Replacement> {
        Replacement::new(target, &self.progress)
    }

    fn new(path: &Path, plan: &[String], shards: u32) -> Self {
        let plan = format!("{FORMAT}{FORMAT_VERSION}\n{}\n{SHARDS}{shards}\n", plan.join("\n"));
        Self { path: path.into(), progress: path.join(PROGRESS), shards, plan, locks: Vec::new() }
    }

    fn settle_plan(&self) -> Result<()> {
        if let Some(found) = read_plan(&self.path)? {
            return self.compare_plan(&found);
        }
        let mut plan = self.replace(self.path.join(PLAN))?;
        plan.file.write_all(self.plan.as_bytes()).at(&plan.target)?;
        plan.commit()
    }

    fn compare_plan(&self, found: &str) -> Result<()> {
        let (mut theirs, mut ours) = (found.lines(), self.plan.lines());
        loop {
            match (theirs.next(), ours.next()) {
                (None, None) => return Ok(()),
                (theirs, ours) if theirs == ours => {}
                (theirs, ours) => {
                    let [theirs, ours] =
                        [theirs, ours].map(|line| line.map_or("nothing".into(), |it| format!("`{it}`")));
                    return Err(self.refusal(format!("its {PLAN} has {theirs} where this sweep has {ours}")));
                }
            }
        }
    }

    fn open_lock(&self, name: &str) -> Result<File> {
        let path = self.progress.join(format!("{name}.lock"));
        File::options().read(true).write(true).create(true).truncate(false).open(&path).at(&path)
    }

    /// The operating system ends these locks with the process, however that ends.
    fn lock(&mut self, name: &str, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<()> {
        let (file, start) = (self.open_lock(name)?, Instant::now());
        while let Err(error) = try_lock(&file) {
            match error {
                TryLockError::WouldBlock if start.elapsed() < LOCK_WAIT => thread::sleep(LOCK_WAIT / 50),
                TryLockError::WouldBlock => return Err(ExperimentError::Busy { folder: self.path.clone() }),
                TryLockError::Error(error) => return Err(error).at(&self.progress.join(format!("{name}.lock"))),
            }
        }
        self.locks.push(file);
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread has just forked shares the files.
        self.locks.iter().for_each(|lock| _ = lock.unlock());
    }
}

fn read_plan(folder: &Path) -> Result<Option<String>> {
    let path = folder.join(PLAN);
    let plan = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.at(&path)?,
    };
    match plan.lines().next().and_then(|line| line.strip_prefix(FORMAT)?.parse::<u32>().ok()) {
        Some(version) if version > FORMAT_VERSION => {
            Err(ExperimentError::NewerVersion { folder: folder.into(), version })
        }
        _ => Ok(Some(plan)),
    }
}
