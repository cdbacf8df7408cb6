//! Audio that is decoded while it plays.

use std::time::Duration;

use stoa::{Asset, LoadContext, LoadError};

/// An asset that is decoded while it plays, so that it takes little memory however long it is.
///
/// It is read from WAV, Ogg Vorbis, MP3 or FLAC. On the web it is decoded whole, as a [`Sound`](crate::Sound) is.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::Music;
/// fn load(assets: Res<Assets>) {
///     let theme: Handle<Music> = assets.load_as("music/theme.ogg");
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Music {
    #[cfg(target_family = "wasm")]
    pub(crate) sound: super::Sound,
    #[cfg(not(target_family = "wasm"))]
    file: stoa::AssetFile,
    #[cfg(not(target_family = "wasm"))]
    sample_rate: u32,
    #[cfg(not(target_family = "wasm"))]
    length: u64,
}

impl Music {
    /// How long it lasts at a pitch of 1.
    pub fn duration(&self) -> Duration {
        #[cfg(target_family = "wasm")]
        return self.sound.duration();
        #[cfg(not(target_family = "wasm"))]
        return Duration::from_secs(self.length) / self.sample_rate;
    }
}

#[cfg(target_family = "wasm")]
impl Asset for Music {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        Ok(Self { sound: super::Sound::load(context)? })
    }
}

#[cfg(not(target_family = "wasm"))]
mod streaming {
    use std::collections::VecDeque;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use kira::Frame;
    use kira::sound::streaming::Decoder;

    use super::{Asset, LoadContext, LoadError, Music};
    use crate::files::reader::Reader;

    impl Asset for Music {
        fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
            let reader = Reader::open(context.file())?;
            Ok(Self { file: context.file().clone(), sample_rate: reader.sample_rate, length: reader.measure()? })
        }
    }

    impl Music {
        /// `progress` follows the number of frames that kira has queued.
        pub(crate) fn stream(
            &self,
            is_looped: bool,
            progress: Arc<AtomicUsize>,
        ) -> impl Decoder<Error = String> + use<> {
            Stream { music: self.clone(), is_looped, reader: None, decoded: VecDeque::new(), delivered: 0, progress }
        }
    }

    /// Runs on a thread of kira's. It loops by opening the file again, which is exact to the sample as seeking is not.
    struct Stream {
        music: Music,
        is_looped: bool,
        reader: Option<Reader>,
        decoded: VecDeque<Frame>,
        delivered: usize,
        progress: Arc<AtomicUsize>,
    }

    impl Stream {
        const CHUNK: usize = 1024;

        fn refill(&mut self) -> Result<(), LoadError> {
            let mut has_opened = false;
            while self.decoded.is_empty() {
                let reader = match &mut self.reader {
                    Some(reader) => reader,
                    None if has_opened => return Err("it has no samples".into()),
                    None => {
                        has_opened = true;
                        self.reader.insert(Reader::open(&self.music.file)?)
                    }
                };
                match reader.decode(&mut self.decoded)? {
                    true => {}
                    false if self.is_looped => self.reader = None,
                    // The file has shrunk since it was measured, and kira asks until it has the whole length.
                    false => self.decoded.resize(Self::CHUNK, Frame::ZERO),
                }
            }
            Ok(())
        }
    }

    impl Decoder for Stream {
        type Error = String;

        fn sample_rate(&self) -> u32 {
            self.music.sample_rate
        }

        fn num_frames(&self) -> usize {
            usize::try_from(self.music.length).ok().filter(|_| !self.is_looped).unwrap_or(usize::MAX)
        }

        fn decode(&mut self) -> Result<Vec<Frame>, String> {
            self.progress.store(self.delivered, Ordering::Release);
            if let Err(error) = self.refill() {
                // No more will come, so nothing should wait for it.
                self.progress.store(usize::MAX, Ordering::Release);
                return Err(format!("`{}` stopped playing: {error}", self.music.file.path().display()));
            }
            let count = self.decoded.len().min(Self::CHUNK);
            self.delivered += count;
            Ok(self.decoded.drain(..count).collect())
        }

        /// It is only ever asked for the start, before the first frame.
        fn seek(&mut self, _: usize) -> Result<usize, String> {
            Ok(self.delivered)
        }
    }
}
