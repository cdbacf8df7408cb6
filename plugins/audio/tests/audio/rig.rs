//! An offline app, and measurements of what it plays.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::time::Duration;

use stoa::prelude::*;
use stoa_audio::{Audio, AudioPlugin, Mixer, Playback, Recording, Sound};

pub const RATE: f32 = Recording::SAMPLE_RATE as f32;

/// One tick, rounded up so that each frame has one.
pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// What the next frame plays, and what each frame keeps playing.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Script {
    pub once: Vec<Playback>,
    pub kept: Vec<Playback>,
}

pub struct Rig {
    pub app: App,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(AudioPlugin::offline())
    }

    pub fn with(plugin: AudioPlugin) -> Self {
        let mut app = App::new();
        app.add_plugin(plugin).init_resource::<Script>().add_systems(
            Update,
            |audio: Audio, mut script: ResMut<Script>| {
                script.once.drain(..).for_each(|playback| audio.play(playback));
                script.kept.iter().for_each(|playback| audio.keep_playing(playback.clone()));
            },
        );
        Self { app }
    }

    pub fn assets(&self) -> &Assets {
        self.app.world().resource()
    }

    pub fn mixer(&mut self) -> &mut Mixer {
        self.app.world_mut().resource_mut()
    }

    pub fn script(&mut self) -> &mut Script {
        self.app.world_mut().resource_mut()
    }

    pub fn tone(&self, hertz: f32, amplitude: f32, seconds: f32) -> Handle<Sound> {
        let samples = (0..(seconds * RATE) as u32).map(|n| amplitude * (n as f32 * hertz / RATE * TAU).sin());
        self.assets().add(format!("{hertz} Hz"), Sound::mono(Recording::SAMPLE_RATE, samples))
    }

    pub fn play(&mut self, playback: impl Into<Playback>) -> &mut Self {
        self.script().once.push(playback.into());
        self
    }

    /// Keeps this playing, and nothing else.
    pub fn keep(&mut self, playback: impl Into<Playback>) -> &mut Self {
        self.script().kept = vec![playback.into()];
        self
    }

    pub fn record(&mut self, frames: u32) -> Stereo {
        (0..frames).for_each(|_| self.app.step(FRAME));
        let samples = self.app.world_mut().resource_mut::<Recording>().take();
        let (left, right) = samples.into_iter().map(|[left, right]| (left, right)).unzip();
        Stereo { left, right }
    }

    /// A tenth of a second, once changes have taken effect.
    pub fn settled(&mut self) -> Stereo {
        self.record(5);
        self.record(6)
    }
}

pub struct Stereo {
    pub left: Vec<f32>,
    pub right: Vec<f32>,
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/audio/fixtures").join(name)
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The amplitude of one frequency. Over a tenth of a second, those that differ by a multiple of 10 Hz do not mix.
pub fn level(samples: &[f32], hertz: f32) -> f32 {
    phasor(samples, hertz).length()
}

/// What is left of the samples without the steady tone that fits them best.
pub fn residue(samples: &[f32], hertz: f32) -> Vec<f32> {
    let tone = phasor(samples, hertz);
    samples.iter().enumerate().map(|(n, sample)| sample - tone.dot(turn(n, hertz))).collect()
}

fn phasor(samples: &[f32], hertz: f32) -> Vec2 {
    samples.iter().enumerate().map(|(n, &sample)| turn(n, hertz) * sample).sum::<Vec2>() * 2.0 / samples.len() as f32
}

fn turn(sample: usize, hertz: f32) -> Vec2 {
    Vec2::from_angle((sample as f64 * f64::from(hertz) / f64::from(RATE)).fract() as f32 * TAU)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.01, "{found} should be {expected}");
}
