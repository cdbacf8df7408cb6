//! How systems ask for sounds.

use std::fmt;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use stoa::prelude::{Res, Resource, SystemParam};
use stoa::warn;

use crate::Playback;

/// The system parameter that plays sounds, in any stage.
///
/// It conflicts with no other parameter and tells the system nothing, so it cannot change the simulation. A sound that a
/// tick asks for plays once, however often a rollback runs that tick, provided that each catches up within a frame.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::{Audio, Music, Sound};
/// # #[derive(Resource)] struct Sounds { thunder: Handle<Sound>, rain: Handle<Music> }
/// # #[derive(Resource)] struct Weather { is_raining: bool, has_struck: bool }
/// fn storm(audio: Audio, sounds: Res<Sounds>, weather: Res<Weather>) {
///     if weather.has_struck {
///         audio.play(&sounds.thunder);
///     }
///     if weather.is_raining {
///         audio.keep_playing(&sounds.rain);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Audio<'w> {
    inbox: Option<Res<'w, Inbox>>,
}

impl Audio<'_> {
    /// Plays a sound once, to its end. It takes a [`Playback`], or a reference to a handle.
    pub fn play(&self, playback: impl Into<Playback>) {
        let playback = playback.into().once();
        self.request(|requests| requests.one_shots.push(playback));
    }

    /// Loops a sound for as long as this is called in each frame, or in each tick. Then it fades out.
    ///
    /// Calls are for the same loop if they have the same asset and [follow](Playback::follow) the same entity, or none.
    /// The loop takes on the volume, pitch, pan and place of each.
    pub fn keep_playing(&self, playback: impl Into<Playback>) {
        let playback = playback.into();
        self.request(|requests| requests.kept.push(playback));
    }

    fn request(&self, add: impl FnOnce(&mut Requests)) {
        static WARNING: Once = Once::new();
        match &self.inbox {
            Some(inbox) => add(&mut inbox.lock()),
            None => WARNING.call_once(|| warn("a system plays sounds that nothing mixes: add an `AudioPlugin`")),
        }
    }
}

impl fmt::Debug for Audio<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}

/// The requests of the pass that is running. Systems only read this resource, so that they can run together.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Inbox(Mutex<Requests>);

#[derive(Default)]
pub struct Requests {
    pub one_shots: Vec<Playback>,
    pub kept: Vec<Playback>,
}

impl Inbox {
    pub fn lock(&self) -> MutexGuard<'_, Requests> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
