//! Sound and music for [Stoa](stoa).
//!
//! Add the [`AudioPlugin`], and load each [`Sound`] and piece of [`Music`] as an asset. Any system that takes an [`Audio`]
//! can then play them, as a [`Playback`] describes. The [`Mixer`] has the volume of each [`Bus`].
//!
//! ```
//! use stoa::prelude::*;
//! use stoa_audio::{Audio, AudioPlugin, Sound};
//!
//! #[derive(Resource, Clone)]
//! struct Bell(Handle<Sound>);
//!
//! fn load(assets: Res<Assets>, mut commands: Commands) {
//!     commands.insert_resource(Bell(assets.load_as("bell.ogg")));
//! }
//!
//! fn ring(audio: Audio, bell: Res<Bell>) {
//!     audio.play(&bell.0);
//! }
//!
//! let hourly = every(std::time::Duration::from_secs(3600));
//! App::new().add_plugin(AudioPlugin::default()).add_systems(Startup, load).add_systems(FixedUpdate, ring.run_if(hourly));
//! ```
//!
//! The manual is `docs/audio.md`.

#![forbid(unsafe_code)]

mod files;
mod listener;
mod locators;
mod loudest;
mod mixer;
mod output;
mod playback;
mod player;
mod plugin;
mod requests;
mod timeline;
mod voices;

pub use files::{Music, Sound};
pub use listener::Listener;
pub use mixer::{Bus, Mixer};
pub use output::Recording;
pub use playback::Playback;
pub use plugin::AudioPlugin;
pub use requests::Audio;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/audio.md")]
mod manual {}
