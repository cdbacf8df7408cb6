//! The player's settings and best scores.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use stoa::Settings;
use stoa_audio::{Bus, Mixer};

use super::*;

/// That of the file. A new field needs no new version, since an old file gets its default.
const VERSION: u32 = 1;

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[resource(transient)]
#[serde(default)]
pub struct Profile {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub name: String,
    /// The five best, from the top down.
    pub scores: Vec<(String, u32)>,
    /// The volumes are in percent.
    pub music: u8,
    pub effects: u8,
    pub shakes: bool,
    pub fullscreen: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: String::new(),
            scores: Vec::new(),
            music: 75,
            effects: 90,
            shakes: true,
            fullscreen: false,
        }
    }
}

fn known_version<'de, D: Deserializer<'de>>(file: D) -> Result<u32, D::Error> {
    match u32::deserialize(file)? {
        ..=VERSION => Ok(VERSION),
        newer => Err(D::Error::custom(format!("it is in version {newer}, and this game reads up to {VERSION}"))),
    }
}

pub fn apply(profile: Res<Profile>, mut mixer: ResMut<Mixer>, mut settings: ResMut<Settings>) {
    for (bus, percent) in [(Bus::MUSIC, profile.music), (Bus::EFFECTS, profile.effects)] {
        mixer.set_volume(bus, (f32::from(percent.min(100)) / 100.0).powi(2));
    }
    settings.fullscreen = profile.fullscreen;
}
