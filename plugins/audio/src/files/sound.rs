//! Audio that is held in memory as samples.

use std::fmt;
use std::time::Duration;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use stoa::{Asset, AssetErrorKind, LoadContext, LoadError};

use super::reader::{Reader, SAMPLE_RATES, frame};

/// An asset that is decoded whole when it loads, so that it starts at once and any number of times: an effect.
///
/// It is read from WAV, Ogg Vorbis, MP3 or FLAC, or made from samples.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::Sound;
/// fn load(assets: Res<Assets>) {
///     let hit: Handle<Sound> = assets.load_as("sounds/hit.wav");
///     let beep = assets.add("beep", Sound::mono(48_000, (0..4800).map(|n| (n as f32 * 0.1).sin() * 0.3)));
/// }
/// ```
#[derive(Clone)]
pub struct Sound(pub(crate) StaticSoundData);

impl Sound {
    /// The most samples to a channel that a file may have: 11 minutes at 48 kHz, which take 256 MiB.
    pub const MAX_LENGTH: u64 = 1 << 25;

    /// Makes one from samples between -1 and 1.
    ///
    /// # Panics
    /// If `sample_rate` is not from 1,000 to 384,000.
    #[track_caller]
    pub fn mono(sample_rate: u32, samples: impl IntoIterator<Item = f32>) -> Self {
        Self::stereo(sample_rate, samples.into_iter().map(|sample| [sample; 2]))
    }

    /// Makes one from pairs of a left and a right sample, between -1 and 1.
    ///
    /// # Panics
    /// If `sample_rate` is not from 1,000 to 384,000.
    #[track_caller]
    pub fn stereo(sample_rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Self {
        assert!(SAMPLE_RATES.contains(&sample_rate), "a sample rate of {sample_rate} Hz is outside {SAMPLE_RATES:?}");
        Self::new(sample_rate, samples.into_iter().map(frame).collect())
    }

    /// How long it lasts at a pitch of 1.
    pub fn duration(&self) -> Duration {
        self.0.duration()
    }

    fn new(sample_rate: u32, mut frames: Vec<Frame>) -> Self {
        // kira would never finish looping over nothing.
        frames.resize(frames.len().max(1), Frame::ZERO);
        Self(StaticSoundData { sample_rate, frames: frames.into(), settings: Default::default(), slice: None })
    }
}

impl Asset for Sound {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        let within_limit = |length: u64| {
            if length <= Self::MAX_LENGTH {
                return Ok(length as usize);
            }
            let limit = Self::MAX_LENGTH;
            let reason = format!("it has {length} samples, and at most {limit} can be decoded whole");
            let cure = if cfg!(target_family = "wasm") { "" } else { ": load it as `Music`" };
            Err(context.error(AssetErrorKind::TooLarge, reason + cure))
        };
        let reader = Reader::open(context.file())?;
        within_limit(reader.stated_length.unwrap_or(0))?;
        let mut frames = Vec::with_capacity(within_limit(reader.measure()?)?);

        let mut reader = Reader::open(context.file())?;
        while reader.decode(&mut frames)? {
            within_limit(frames.len() as u64)?;
        }
        Ok(Self::new(reader.sample_rate, frames))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("duration", &self.duration()).finish_non_exhaustive()
    }
}
