//! What to play, and how.

use std::time::Duration;

use stoa::prelude::{Entity, Handle, Vec2};

use crate::{Bus, Music, Sound};

/// A [`Sound`] or a piece of [`Music`], with the way that [`Audio`](crate::Audio) is to play it.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::{Audio, Playback, Sound};
/// fn thud(audio: &Audio, sound: &Handle<Sound>, place: Vec2) {
///     audio.play(Playback::new(sound).volume(0.5).pitch(0.8).at(place));
/// }
/// ```
#[must_use = "a playback does nothing until it is given to `Audio`"]
#[derive(Clone, Debug)]
pub struct Playback {
    pub(crate) source: Source,
    pub(crate) bus: Bus,
    pub(crate) volume: f32,
    pub(crate) pitch: f32,
    pub(crate) pan: f32,
    pub(crate) fade_in: Duration,
    pub(crate) fade_out: Duration,
    pub(crate) place: Option<Vec2>,
    pub(crate) entity: Option<Entity>,
    pub(crate) priority: i8,
    pub(crate) repeats: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Sound(Handle<Sound>),
    Music(Handle<Music>),
}

impl Source {
    /// It is 0 until the asset has loaded, and rises with each reload.
    pub fn version(&self) -> u64 {
        match self {
            Self::Sound(sound) => sound.version(),
            Self::Music(music) => music.version(),
        }
    }

    pub fn has_failed(&self) -> bool {
        match self {
            Self::Sound(sound) => !sound.is_loaded() && sound.error().is_some(),
            Self::Music(music) => !music.is_loaded() && music.error().is_some(),
        }
    }
}

impl Playback {
    /// Plays a `&Handle<Sound>` on [`Bus::EFFECTS`], or a `&Handle<Music>` on [`Bus::MUSIC`], as it was recorded.
    pub fn new(source: impl Into<Self>) -> Self {
        source.into()
    }

    /// Multiplies the amplitude, by 0 to 16.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: usable_volume(volume), ..self }
    }

    /// Multiplies the speed and the frequency, by 1/8 to 8. So 2 is an octave higher and half as long.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: if pitch.is_nan() { 1.0 } else { pitch.clamp(0.125, 8.0) }, ..self }
    }

    /// Moves it to the left (-1) or to the right (1), at constant power. This adds to the pan of its place.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) }, ..self }
    }

    /// Makes it rise from silence.
    pub fn fade_in(self, duration: Duration) -> Self {
        Self { fade_in: duration, ..self }
    }

    /// Sets how long it takes to fall silent when it is no longer kept playing, or its tick is abandoned. That is
    /// 50 ms at first.
    pub fn fade_out(self, duration: Duration) -> Self {
        Self { fade_out: duration, ..self }
    }

    /// Puts it at a place in the world, which the [`Listener`](crate::Listener) turns into a volume and a pan.
    pub fn at(self, place: impl Into<Vec2>) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    /// Moves it with an entity, by that entity's `Transform` or by [`AudioPlugin::positions`](crate::AudioPlugin::positions).
    ///
    /// While the entity has no position or is gone, the sound stays where it last was, or where [`at`](Self::at) has put it.
    pub fn follow(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Sends it through another bus.
    pub fn bus(self, bus: Bus) -> Self {
        Self { bus, ..self }
    }

    /// When voices run out, those of the lowest priority give way. It is 0 for a `Sound` and 100 for `Music` at first.
    pub fn priority(self, priority: i8) -> Self {
        Self { priority, ..self }
    }

    /// Keeps [`Audio::keep_playing`](crate::Audio::keep_playing) from looping it: for speech that can be cut off, say.
    pub fn once(self) -> Self {
        Self { repeats: false, ..self }
    }

    fn of(source: Source, bus: Bus, priority: i8) -> Self {
        Self {
            source,
            bus,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            fade_in: Duration::ZERO,
            fade_out: Duration::from_millis(50),
            place: None,
            entity: None,
            priority,
            repeats: true,
        }
    }
}

impl From<&Handle<Sound>> for Playback {
    fn from(sound: &Handle<Sound>) -> Self {
        Self::of(Source::Sound(sound.clone()), Bus::EFFECTS, 0)
    }
}

impl From<&Handle<Music>> for Playback {
    fn from(music: &Handle<Music>) -> Self {
        Self::of(Source::Music(music.clone()), Bus::MUSIC, 100)
    }
}

pub fn usable_volume(volume: f32) -> f32 {
    if volume > 0.0 { volume.min(16.0) } else { 0.0 }
}
