//! kira's two halves: the manager, which the game talks to, and the renderer, which makes the samples.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Capacities};

use super::channel::{Channel, Levels};
use super::limiter::Limiter;
use crate::Playback;

/// How many frames kira mixes at a time.
pub const BLOCK: usize = 128;

/// The lock only makes it `Sync`, which a renderer is not.
pub struct Engine(Mutex<AudioManager<Detached>>);

impl Engine {
    pub fn new(sample_rate: u32, max_voices: usize) -> (Self, Renderer) {
        // Sounds that are fading out have no voice, but still need room.
        let track =
            MainTrackBuilder::new().sound_capacity(3 * max_voices + 8).with_built_effect(Box::new(Limiter::new()));
        let Ok(mut manager) = AudioManager::<Detached>::new(AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: track,
            internal_buffer_size: BLOCK,
            backend_settings: sample_rate,
        });
        let renderer = manager.backend_mut().0.take().expect("a new manager starts its backend");
        (Self(Mutex::new(manager)), renderer)
    }

    /// Starts a sound, unless it has not loaded or there is no room.
    pub fn play(&mut self, playback: &Playback, levels: Levels) -> Option<Channel> {
        let track = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).main_track();
        (track.num_sounds() < track.sound_capacity()).then(|| Channel::start(track, playback, levels))?
    }
}

/// A backend that only hands the renderer over. kira's own needs a device that takes floats, gives up on one that is
/// unplugged, and on the web cannot be resumed.
struct Detached(Option<Renderer>);

impl Backend for Detached {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
