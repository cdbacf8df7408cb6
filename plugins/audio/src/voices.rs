//! The sounds that are playing, and the choice of which give way when there are too many.

use std::time::Duration;

use stoa::World;

use crate::locators::Locators;
use crate::output::{Channel, Engine, Levels, SMOOTHING};
use crate::timeline::{Changes, Cue};
use crate::{Listener, Mixer, Playback};

/// The most voices that one asset may have.
pub const VOICES_PER_SOUND: usize = 8;

/// A one-shot that cannot start within this time is dropped, since it would no longer match the picture.
pub const PATIENCE: Duration = Duration::from_secs(1);

/// A loop must be this much louder than the voice that it displaces, or two could take turns in every frame.
const LOOP_MARGIN: f32 = 1.25;

/// What asked for a voice.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Frame,
    Tick(Cue),
    Kept,
}

pub struct Voices {
    limit: usize,
    /// The oldest first.
    live: Vec<Voice>,
    fading: Vec<Channel>,
}

struct Voice {
    playback: Playback,
    origin: Origin,
    state: State,
}

#[expect(clippy::large_enum_variant, reason = "most voices are playing, and a box would allocate for each")]
enum State {
    /// It has waited so long for its asset or for an output. The time that its bus is paused does not count.
    Waiting(Duration),
    Playing(Channel),
    /// One that is still kept must not start again, unless its asset gets a version other than this.
    Ended(u64),
}

/// What the voices need to know of a frame.
pub struct Scene<'a> {
    pub world: &'a World,
    pub locators: &'a Locators,
    pub is_game_paused: bool,
    pub delta: Duration,
}

impl Voices {
    pub fn new(limit: usize) -> Self {
        Self { limit, live: Vec::new(), fading: Vec::new() }
    }

    pub fn playing(&self) -> usize {
        self.live.iter().filter(|voice| matches!(voice.state, State::Playing(_))).count()
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        let live = self.live.iter().filter_map(|voice| match &voice.state {
            State::Playing(channel) => Some(channel),
            _ => None,
        });
        live.chain(&self.fading)
    }

    pub fn clear(&mut self) {
        self.live.clear();
        self.fading.clear();
    }

    /// Fades out the sounds of abandoned ticks, and moves those that a corrected tick has moved.
    pub fn correct(&mut self, changes: &Changes) {
        self.fade_out_unless(|voice| {
            let Origin::Tick(cue) = voice.origin else { return true };
            if let Some(corrected) = changes.repeated.get(&cue) {
                (voice.playback.place, voice.playback.entity) = (corrected.place, corrected.entity);
            }
            !changes.abandons(cue)
        });
    }

    pub fn is_looping(&self, playback: &Playback) -> bool {
        self.live.iter().any(|voice| voice.origin == Origin::Kept && is_same_loop(playback, &voice.playback))
    }

    /// Brings the loops that are `wanted` up to date, and fades out the others.
    pub fn keep(&mut self, wanted: &[Playback]) {
        self.fade_out_unless(|voice| {
            if voice.origin != Origin::Kept {
                return true;
            }
            let same = wanted.iter().find(|playback| is_same_loop(playback, &voice.playback));
            same.map(|playback| voice.playback.clone_from(playback)).is_some()
        });
    }

    /// Gives a sound a voice, if there is one to spare or one that matters less.
    pub fn admit(&mut self, playback: Playback, origin: Origin, listener: &Listener) {
        if playback.source.has_failed() {
            return;
        }
        let new = Voice { playback, origin, state: State::Waiting(Duration::ZERO) };
        let is_twin = |voice: &Voice| voice.playback.source == new.playback.source;
        let has_many_twins = self.live.iter().filter(|voice| is_twin(voice)).count() >= VOICES_PER_SOUND;
        if has_many_twins || self.live.len() >= self.limit {
            let rivals = self.live.iter().enumerate().filter(|(_, voice)| !has_many_twins || is_twin(voice));
            let ranks = rivals.map(|(index, voice)| (index, voice.rank(listener, 1.0)));
            let weakest = ranks.reduce(|weakest, next| if next.1 < weakest.1 { next } else { weakest });
            let rank = new.rank(listener, if origin == Origin::Kept { LOOP_MARGIN.recip() } else { 1.0 });
            let Some((index, _)) = weakest.filter(|&(_, weakest)| weakest < rank) else { return };
            self.fading.extend(self.live.remove(index).stop(SMOOTHING));
        }
        self.live.push(new);
    }

    /// Starts what can start, and tells each channel its levels.
    pub fn update(&mut self, mut engine: Option<&mut Engine>, scene: &Scene) {
        for voice in &mut self.live {
            voice.update(engine.as_deref_mut(), scene, &mut self.fading);
        }
        self.live.retain(|voice| voice.origin == Origin::Kept || !matches!(voice.state, State::Ended(_)));
        self.fading.retain_mut(|channel| !channel.has_ended());
    }

    fn fade_out_unless(&mut self, mut stays: impl FnMut(&mut Voice) -> bool) {
        for voice in self.live.extract_if(.., |voice| !stays(voice)) {
            let fade_out = voice.playback.fade_out;
            self.fading.extend(voice.stop(fade_out));
        }
    }
}

impl Voice {
    fn update(&mut self, engine: Option<&mut Engine>, scene: &Scene, fading: &mut Vec<Channel>) {
        let (listener, mixer) = (scene.world.resource::<Listener>(), scene.world.resource::<Mixer>());
        if self.origin != Origin::Kept {
            // Once its entity is gone it lets go, because a restore may give the id to another.
            self.playback.entity = self.playback.entity.filter(|&entity| scene.world.contains(entity));
        }
        scene.locators.update(&mut self.playback, scene.world);
        let playback = &self.playback;
        let (volume, pan) = listener.hear(playback);
        let levels = Levels { volume: volume * mixer.gain(playback.bus), pan, pitch: playback.pitch };
        let (is_held, is_kept) = (mixer.holds(playback.bus, scene.is_game_paused), self.origin == Origin::Kept);
        let version = playback.source.version();

        match &mut self.state {
            State::Waiting(_) if is_held => {}
            State::Waiting(waited) => match engine.and_then(|engine| engine.play(playback, levels)) {
                Some(channel) => self.state = State::Playing(channel),
                None if !is_kept && *waited > PATIENCE => self.state = State::Ended(version),
                None => *waited = waited.saturating_add(scene.delta),
            },
            State::Playing(channel) => {
                if channel.has_ended() {
                    self.state = State::Ended(channel.version);
                } else if is_kept && channel.version != version {
                    fading.extend(std::mem::replace(&mut self.state, State::Waiting(Duration::ZERO)).stop(SMOOTHING));
                } else {
                    channel.set(levels, is_held);
                }
            }
            State::Ended(played) if *played != version => self.state = State::Waiting(Duration::ZERO),
            State::Ended(_) => {}
        }
    }

    /// The voice of the lowest rank gives way. A one-shot counts for less as it nears its end.
    fn rank(&self, listener: &Listener, factor: f32) -> (i8, bool, f32) {
        let loudness = listener.loudness(&self.playback) * factor;
        let is_kept = self.origin == Origin::Kept;
        let left = match &self.state {
            State::Playing(channel) if !is_kept => channel.fraction_left(),
            _ => 1.0,
        };
        (self.playback.priority, is_kept && loudness > 0.0, loudness * left)
    }

    fn stop(self, fade: Duration) -> Option<Channel> {
        self.state.stop(fade)
    }
}

impl State {
    fn stop(self, fade: Duration) -> Option<Channel> {
        let Self::Playing(mut channel) = self else { return None };
        channel.stop(fade);
        Some(channel)
    }
}

pub fn is_same_loop(one: &Playback, other: &Playback) -> bool {
    one.source == other.source && one.entity == other.entity
}
