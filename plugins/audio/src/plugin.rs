//! Adds sound to an app.

use std::fmt;
use std::sync::Arc;

use stoa::prelude::{App, Component, OnEnter, Plugin, Vec2, World};
use stoa::{AssetPlugin, Draw, Phase};

use crate::locators::Locators;
use crate::output::{Destination, Output};
use crate::player::Player;
use crate::requests::Inbox;
use crate::voices::Voices;
use crate::{Listener, Mixer, Recording};

/// Plays what systems ask of [`Audio`](crate::Audio), and adds the [`Mixer`], the [`Listener`] and the assets.
///
/// The default one plays on the system's default device, which it opens in the first frame. Without a device it warns
/// once, and the game goes on. If the plugin is added again, the later one's settings hold.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::AudioPlugin;
/// # let is_headless = true;
/// App::new().add_plugin(if is_headless { AudioPlugin::silent() } else { AudioPlugin::default() });
/// ```
#[must_use = "a plugin does nothing until it is given to `App::add_plugin`"]
#[derive(Clone)]
pub struct AudioPlugin {
    destination: Destination,
    max_voices: usize,
    locators: Locators,
}

impl Default for AudioPlugin {
    fn default() -> Self {
        Self { destination: Destination::Device, max_voices: 32, locators: Locators::default() }
    }
}

impl AudioPlugin {
    /// Plays nothing and opens no device: for servers, bots and tests.
    pub fn silent() -> Self {
        Self { destination: Destination::Nowhere, ..Self::default() }
    }

    /// Opens no device, and mixes each frame's worth of sound into the [`Recording`] resource.
    pub fn offline() -> Self {
        Self { destination: Destination::Recording, ..Self::default() }
    }

    /// Sets how many sounds can play at once, from 1 to 256. That is 32 at first.
    pub fn max_voices(self, count: usize) -> Self {
        Self { max_voices: count.clamp(1, 256), ..self }
    }

    /// Lets a sound [follow](crate::Playback::follow) entities that have their position in a `C`, rather than in a
    /// `Transform`. Call it for each such component.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component)]
    /// struct Body { at: Vec2 }
    ///
    /// App::new().add_plugin(stoa_audio::AudioPlugin::default().positions(|body: &Body| body.at));
    /// ```
    pub fn positions<C: Component>(mut self, position: fn(&C) -> Vec2) -> Self {
        self.locators.0.push(Arc::new(move |world, entity| world.get::<C>(entity).map(|found| position(&found))));
        self
    }
}

impl Plugin for AudioPlugin {
    fn build(&self, app: &mut App) {
        let (output, voices) = (Output::new(self.destination, self.max_voices), Voices::new(self.max_voices));
        app.add_plugin(install).insert_resource(Player::new(output, voices, self.locators.clone()));
        if self.destination == Destination::Recording {
            app.init_resource::<Recording>();
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

impl fmt::Debug for AudioPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { destination, max_voices, .. } = self;
        let mut fields = f.debug_struct("AudioPlugin");
        fields.field("destination", destination).field("max_voices", max_voices).finish_non_exhaustive()
    }
}

fn install(app: &mut App) {
    app.add_plugin(AssetPlugin).insert_resource(Mixer::new()).init_resource::<Listener>().init_resource::<Inbox>();
    app.on_pass(Player::before_pass).add_systems(Draw, mix_audio).add_systems(OnEnter(Phase::Hibernating), pause_audio);
}

fn mix_audio(world: &mut World) {
    world.resource_scope(|world, player: &mut Player| player.end_frame(world));
}

fn pause_audio(world: &mut World) {
    world.resource_scope(|world, player: &mut Player| player.hibernate(world));
}
