//! Mixes into memory, at the pace of the app's frames.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use kira::backend::Renderer;
use stoa::Resource;

use super::engine::{BLOCK, Engine};

/// The resource that [`AudioPlugin::offline`](crate::AudioPlugin::offline) mixes into: what a device would have played.
///
/// Each frame adds as much as it lasted in real time, so `App::step` sets the pace. The latest minute is kept.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::{AudioPlugin, Recording};
/// let mut app = App::new();
/// app.add_plugin(AudioPlugin::offline()).step(std::time::Duration::from_millis(10));
/// assert_eq!(app.world_mut().resource_mut::<Recording>().take(), [[0.0; 2]; 480]);
/// ```
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Recording(VecDeque<[f32; 2]>);

const KEPT: Duration = Duration::from_secs(60);

impl Recording {
    /// The samples in a second, for each channel.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// Removes and returns the pairs of a left and a right sample, the oldest first.
    pub fn take(&mut self) -> Vec<[f32; 2]> {
        std::mem::take(&mut self.0).into()
    }

    pub(crate) fn append(&mut self, samples: &[[f32; 2]]) {
        self.0.extend(samples);
        self.0.drain(..self.0.len().saturating_sub(frames_in(KEPT) as usize));
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("len", &self.0.len()).finish()
    }
}

pub struct Recorder {
    pub engine: Engine,
    /// The lock only makes it `Sync`.
    renderer: std::sync::Mutex<Renderer>,
    elapsed: Duration,
    buffer: Vec<[f32; 2]>,
}

impl Recorder {
    pub fn new(max_voices: usize) -> Self {
        let (engine, renderer) = Engine::new(Recording::SAMPLE_RATE, max_voices);
        Self { engine, renderer: renderer.into(), elapsed: Duration::ZERO, buffer: Vec::new() }
    }

    pub fn render(&mut self, delta: Duration, before_block: impl Fn()) -> &[[f32; 2]] {
        let done = frames_in(self.elapsed);
        self.elapsed += delta.min(KEPT);
        self.buffer.resize((frames_in(self.elapsed) - done) as usize, [0.0; 2]);
        let renderer = self.renderer.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner);
        for block in self.buffer.chunks_mut(BLOCK) {
            renderer.on_start_processing();
            before_block();
            renderer.process(block.as_flattened_mut(), 2);
        }
        &self.buffer
    }
}

fn frames_in(time: Duration) -> u64 {
    (time.as_secs_f64() * f64::from(Recording::SAMPLE_RATE)).round() as u64
}
