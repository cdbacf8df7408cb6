//! `--checkpoint` and `--resume`.

use std::path::PathBuf;

use stoa::prelude::*;

use super::Outcome;

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Checkpoints {
    /// At exit, write all that is needed to resume. Needs the `serde` feature.
    #[arg(long, value_name = "FILE", value_parser = super::parse_output)]
    checkpoint: Option<PathBuf>,

    /// Go on from a checkpoint, from which `--frames` then counts. Needs the `serde` feature.
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

#[cfg(feature = "serde")]
impl Checkpoints {
    pub fn resume(&self, app: &mut App, has_window: bool) -> Outcome {
        let mut checkpoint = self.resume.as_ref().map(stoa::Checkpoint::read).transpose()?;
        let mut resume_once =
            move |app: &mut App| checkpoint.take().map_or(Ok(()), |checkpoint| app.resume(&checkpoint));
        if has_window {
            // The app cannot boot until `run` has opened that.
            app.between_frames(resume_once);
            return Ok(());
        }
        Ok(resume_once(app)?)
    }

    pub fn write(&self, app: &mut App) -> Outcome {
        Ok(self.checkpoint.iter().try_for_each(|path| app.checkpoint()?.write(path))?)
    }
}

#[cfg(not(feature = "serde"))]
impl Checkpoints {
    pub fn resume(&self, _: &mut App, _: bool) -> Outcome {
        let is_wanted = self.checkpoint.is_some() || self.resume.is_some();
        if is_wanted {
            Err("checkpoints need the `serde` feature: build with `--features serde`".into())
        } else {
            Ok(())
        }
    }

    pub fn write(&self, _: &mut App) -> Outcome {
        Ok(())
    }
}
