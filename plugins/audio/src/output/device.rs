//! The system's default device, which may be missing and may come and go.

use std::mem::replace;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, PoisonError};

use kira::backend::Renderer;
use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use stoa::warn;

use super::engine::{BLOCK, Engine};
#[cfg(not(target_family = "wasm"))]
use super::native::Supervisor;
#[cfg(target_family = "wasm")]
use super::web::Supervisor;

/// What a supervisor tells the game.
pub enum News {
    Opened(Box<Engine>),
    /// There is no device, for this reason.
    Failed(String),
}

pub struct Device {
    pub engine: Option<Engine>,
    /// Whether it is open, or the first try has yet to end.
    pub is_expected: bool,
    has_warned: bool,
    max_voices: usize,
    /// There is none before the first frame. The lock only makes it `Sync`.
    supervisor: Option<(Supervisor, Mutex<Receiver<News>>)>,
}

impl Device {
    pub fn new(max_voices: usize) -> Self {
        // A page may wait long for its first click, and the sounds from before it should not all play then.
        let is_expected = !cfg!(target_family = "wasm");
        Self { engine: None, is_expected, has_warned: false, max_voices, supervisor: None }
    }

    /// Returns whether the channels that there are, or that are waited for, have been lost.
    pub fn poll(&mut self) -> bool {
        let (_, news) = self.supervisor.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            (Supervisor::start(self.max_voices, sender), Mutex::new(receiver))
        });
        let mut is_lost = false;
        for news in news.get_mut().unwrap_or_else(PoisonError::into_inner).try_iter() {
            match news {
                News::Opened(engine) => {
                    is_lost |= self.engine.replace(*engine).is_some();
                    self.is_expected = true;
                }
                News::Failed(reason) => {
                    (self.engine, self.is_expected, is_lost) = (None, false, true);
                    if !replace(&mut self.has_warned, true) {
                        warn(format_args!("the game goes on without sound until there is a device: {reason}"));
                    }
                }
            }
        }
        is_lost
    }
}

/// Starts a new engine on the default device.
pub fn open(
    max_voices: usize,
    on_error: impl FnMut(cpal::Error) + Send + 'static,
) -> Result<(Engine, Stream), Box<dyn std::error::Error>> {
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let supported = device.default_output_config()?;
    let config = supported.config();
    let (engine, renderer) = Engine::new(config.sample_rate, max_voices);
    let build = match supported.sample_format() {
        SampleFormat::I16 => build_stream::<i16>,
        SampleFormat::I24 => build_stream::<cpal::I24>,
        SampleFormat::I32 => build_stream::<i32>,
        SampleFormat::U16 => build_stream::<u16>,
        _ => build_stream::<f32>,
    };
    let stream = build(&device, config, renderer, Box::new(on_error))?;
    stream.play()?;
    Ok((engine, stream))
}

fn build_stream<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut renderer: Renderer,
    on_error: Box<dyn FnMut(cpal::Error) + Send>,
) -> Result<Stream, cpal::Error> {
    let channels = config.channels;
    let mut mixed = vec![0.0; BLOCK * usize::from(channels)];
    let fill = move |samples: &mut [S], _: &cpal::OutputCallbackInfo| {
        renderer.on_start_processing();
        for block in samples.chunks_mut(mixed.len()) {
            renderer.process(&mut mixed[..block.len()], channels);
            block.iter_mut().zip(&mixed).for_each(|(sample, &value)| *sample = S::from_sample_(value));
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}
