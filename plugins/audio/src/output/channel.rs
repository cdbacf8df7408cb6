//! One sound in the engine, whether it is in memory or streamed.

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::MainTrackHandle;
use kira::{Decibels, Easing, Panning, PlaybackRate, Tween};

use crate::playback::Source;
use crate::{Playback, Sound};

/// The time that a change takes, so that it makes no click.
pub const SMOOTHING: Duration = Duration::from_millis(12);

#[derive(Clone, Copy, PartialEq)]
pub struct Levels {
    pub volume: f32,
    pub pan: f32,
    pub pitch: f32,
}

pub struct Channel {
    handle: Handle,
    levels: Levels,
    duration: Duration,
    /// That of the asset when it started.
    pub version: u64,
}

enum Handle {
    Static(StaticSoundHandle),
    #[cfg(not(target_family = "wasm"))]
    Streaming(streaming::Stream),
}

/// kira's two handles have the same methods, and no trait for them.
macro_rules! either {
    ($handle:expr, $name:ident => $body:expr) => {
        match $handle {
            Handle::Static($name) => $body,
            #[cfg(not(target_family = "wasm"))]
            Handle::Streaming(streaming::Stream { handle: $name, .. }) => $body,
        }
    };
}

/// Nor have its two kinds of data.
macro_rules! configured {
    ($data:expr, $playback:expr, $levels:expr) => {
        $data
            .volume(decibels($levels.volume))
            .panning(Panning($levels.pan))
            .playback_rate(PlaybackRate($levels.pitch.into()))
            .fade_in_tween((!$playback.fade_in.is_zero()).then(|| rise($playback.fade_in)))
    };
}

impl Channel {
    pub fn start(track: &mut MainTrackHandle, playback: &Playback, levels: Levels) -> Option<Self> {
        let version = playback.source.version();
        let mut play_whole = |sound: &Sound| {
            let data = if playback.repeats { sound.0.loop_region(..) } else { sound.0.clone() };
            Some((Handle::Static(track.play(configured!(data, playback, levels)).ok()?), sound.duration()))
        };
        let (handle, duration) = match &playback.source {
            Source::Sound(sound) => play_whole(&*sound.get()?)?,
            #[cfg(target_family = "wasm")]
            Source::Music(music) => play_whole(&music.get()?.sound)?,
            #[cfg(not(target_family = "wasm"))]
            Source::Music(music) => {
                let music = music.get()?;
                (Handle::Streaming(streaming::Stream::start(track, &music, playback, levels)?), music.duration())
            }
        };
        Some(Self { handle, levels, duration, version })
    }

    pub fn set(&mut self, levels: Levels, is_paused: bool) {
        let has_changed = std::mem::replace(&mut self.levels, levels) != levels;
        either!(&mut self.handle, handle => {
            if has_changed {
                let glide = Tween { duration: SMOOTHING, ..Tween::default() };
                handle.set_volume(decibels(levels.volume), glide);
                handle.set_panning(Panning(levels.pan), glide);
                handle.set_playback_rate(PlaybackRate(levels.pitch.into()), glide);
            }
            // By kira's state rather than by what was last asked, since it reads a pause and a resume in a fixed order.
            match (is_paused, matches!(handle.state(), PlaybackState::Pausing | PlaybackState::Paused)) {
                (true, false) => handle.pause(fall(SMOOTHING)),
                (false, true) => handle.resume(rise(SMOOTHING)),
                _ => {}
            }
        });
    }

    pub fn stop(&mut self, fade: Duration) {
        either!(&mut self.handle, handle => handle.stop(fall(fade.max(SMOOTHING))));
    }

    /// Also reports the error that has ended a stream.
    pub fn has_ended(&mut self) -> bool {
        let has_ended = either!(&self.handle, handle => handle.state() == PlaybackState::Stopped);
        #[cfg(not(target_family = "wasm"))]
        if let (true, Handle::Streaming(stream)) = (has_ended, &mut self.handle) {
            stream.handle.pop_error().into_iter().for_each(stoa::warn);
        }
        has_ended
    }

    pub fn fraction_left(&self) -> f32 {
        let played = either!(&self.handle, handle => handle.position());
        (1.0 - played / self.duration.as_secs_f64()).max(0.0) as f32
    }

    /// Blocks until a stream has enough for the next block. A recording is made faster than a device would play it.
    pub fn wait_for_decoder(&self) {
        #[cfg(not(target_family = "wasm"))]
        if let Handle::Streaming(stream) = &self.handle {
            stream.wait_for_decoder();
        }
    }
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

/// kira fades in decibels. With these curves the amplitude is near to linear, so a cross-fade has no hole.
fn rise(duration: Duration) -> Tween {
    Tween { duration, easing: Easing::OutPowi(4), ..Tween::default() }
}

fn fall(duration: Duration) -> Tween {
    Tween { duration, easing: Easing::InPowi(4), ..Tween::default() }
}

#[cfg(not(target_family = "wasm"))]
mod streaming {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Arc, Weak};

    use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};

    use super::{Duration, Levels, MainTrackHandle, Panning, Playback, PlaybackRate, decibels, rise};
    use crate::Music;

    /// kira queues 16,384 frames, so a decoder can always get this far ahead.
    const LEAD: f64 = 12_288.0;

    pub struct Stream {
        pub handle: StreamingSoundHandle<String>,
        sample_rate: u32,
        /// How many frames have been queued. It is gone once the decoder's thread has ended.
        progress: Weak<AtomicUsize>,
    }

    impl Stream {
        pub fn start(track: &mut MainTrackHandle, music: &Music, playback: &Playback, levels: Levels) -> Option<Self> {
            let counter = Arc::default();
            let progress = Arc::downgrade(&counter);
            let decoder = music.stream(playback.repeats, counter);
            let sample_rate = decoder.sample_rate();
            let handle = track.play(configured!(StreamingSoundData::from_decoder(decoder), playback, levels)).ok()?;
            Some(Self { handle, sample_rate, progress })
        }

        pub fn wait_for_decoder(&self) {
            let needed = (self.handle.position() * f64::from(self.sample_rate) + LEAD) as usize;
            let is_behind = |queued: Arc<AtomicUsize>| queued.load(Ordering::Acquire) < needed;
            while self.progress.upgrade().is_some_and(is_behind) {
                std::thread::sleep(Duration::from_micros(100));
            }
        }
    }
}
