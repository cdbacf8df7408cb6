//! Where sound goes: to a `device`, to a `recording`, or nowhere.
//!
//! Either has an `engine`, which is kira with a `limiter` at its end. Each sound in it has a `channel`. The `native` and
//! `web` modules decide when the device is opened.

mod channel;
mod device;
mod engine;
mod limiter;
#[cfg(not(target_family = "wasm"))]
mod native;
mod recording;
#[cfg(target_family = "wasm")]
mod web;

use std::time::Duration;

pub use channel::{Channel, Levels, SMOOTHING};
pub use engine::Engine;
pub use recording::Recording;

use crate::voices::Voices;
use device::Device;
use recording::Recorder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Device,
    Recording,
    Nowhere,
}

pub enum Output {
    Device(Box<Device>),
    Recorder(Box<Recorder>),
    Nowhere,
}

impl Output {
    pub fn new(destination: Destination, max_voices: usize) -> Self {
        match destination {
            Destination::Device => Self::Device(Box::new(Device::new(max_voices))),
            Destination::Recording => Self::Recorder(Box::new(Recorder::new(max_voices))),
            Destination::Nowhere => Self::Nowhere,
        }
    }

    /// Takes in the news of the device. Returns whether it has been lost, and all channels with it.
    pub fn poll(&mut self) -> bool {
        match self {
            Self::Device(device) => device.poll(),
            _ => false,
        }
    }

    /// Whether there is an engine, or is about to be one.
    pub fn is_expected(&self) -> bool {
        match self {
            Self::Device(device) => device.is_expected,
            Self::Recorder(_) => true,
            Self::Nowhere => false,
        }
    }

    pub fn engine(&mut self) -> Option<&mut Engine> {
        match self {
            Self::Device(device) => device.engine.as_mut(),
            Self::Recorder(recorder) => Some(&mut recorder.engine),
            Self::Nowhere => None,
        }
    }

    /// The samples of a frame of this length, if they are being recorded.
    pub fn render(&mut self, delta: Duration, voices: &Voices) -> Option<&[[f32; 2]]> {
        let Self::Recorder(recorder) = self else { return None };
        Some(recorder.render(delta, || voices.channels().for_each(Channel::wait_for_decoder)))
    }
}
