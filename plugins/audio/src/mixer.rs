//! The buses, with their volumes and pauses.

use std::collections::BTreeMap;

use stoa::Resource;

use crate::playback::usable_volume;

/// A group of sounds that share a volume and a pause in the [`Mixer`].
///
/// ```
/// # use stoa_audio::Bus;
/// const SPEECH: Bus = Bus::new("speech");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bus(&'static str);

impl Bus {
    /// All sound goes through this, after its own bus.
    pub const MASTER: Self = Self("master");
    /// Where [`Music`](crate::Music) goes.
    pub const MUSIC: Self = Self("music");
    /// Where a [`Sound`](crate::Sound) goes. It is the only bus that pauses with the game at first.
    pub const EFFECTS: Self = Self("effects");
    /// For the sounds of menus, which must be heard while the game is paused.
    pub const UI: Self = Self("ui");

    /// The bus of this name. It needs no registering.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }
}

/// The resource with the volume and the pause of each [`Bus`]. It is outside of snapshots, checksums and saves.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::{Bus, Mixer};
/// fn quieten(mut mixer: ResMut<Mixer>) {
///     mixer.set_volume(Bus::MUSIC, 0.25);
/// }
/// ```
#[derive(Resource, Debug)]
#[resource(transient)]
pub struct Mixer {
    buses: BTreeMap<Bus, BusSettings>,
    pub(crate) voices: usize,
    pub(crate) has_output: bool,
}

#[derive(Clone, Copy, Debug)]
struct BusSettings {
    volume: f32,
    is_paused: bool,
    pauses_with_game: bool,
}

const UNTOUCHED: BusSettings = BusSettings { volume: 1.0, is_paused: false, pauses_with_game: false };

impl Mixer {
    /// The factor on the amplitude of a bus, which is 1 at first.
    pub fn volume(&self, bus: Bus) -> f32 {
        self.settings(bus).volume
    }

    /// Sets it, to between 0 and 16. Sounds that are playing follow without a click.
    pub fn set_volume(&mut self, bus: Bus, volume: f32) {
        self.settings_mut(bus).volume = usable_volume(volume);
    }

    /// Whether [`set_paused`](Self::set_paused) has paused a bus.
    pub fn is_paused(&self, bus: Bus) -> bool {
        self.settings(bus).is_paused
    }

    /// Holds the sounds of a bus where they are, or lets them go on. Those that start meanwhile wait too.
    pub fn set_paused(&mut self, bus: Bus, is_paused: bool) {
        self.settings_mut(bus).is_paused = is_paused;
    }

    /// Sets whether a bus is also held while `Time` is paused, and while the app pauses for want of focus or hibernates.
    pub fn set_pauses_with_game(&mut self, bus: Bus, pauses: bool) {
        self.settings_mut(bus).pauses_with_game = pauses;
    }

    /// How many sounds were playing or paused as the last frame ended, apart from those that were fading out.
    pub fn voices(&self) -> usize {
        self.voices
    }

    /// Whether the last frame had a device or a [`Recording`](crate::Recording) to play to.
    pub fn has_output(&self) -> bool {
        self.has_output
    }

    pub(crate) fn new() -> Self {
        let effects = BusSettings { pauses_with_game: true, ..UNTOUCHED };
        Self { buses: [(Bus::EFFECTS, effects)].into(), voices: 0, has_output: false }
    }

    pub(crate) fn gain(&self, bus: Bus) -> f32 {
        self.volume(bus) * if bus == Bus::MASTER { 1.0 } else { self.volume(Bus::MASTER) }
    }

    pub(crate) fn holds(&self, bus: Bus, is_game_paused: bool) -> bool {
        let holds = |bus: BusSettings| bus.is_paused || bus.pauses_with_game && is_game_paused;
        holds(self.settings(bus)) || holds(self.settings(Bus::MASTER))
    }

    fn settings(&self, bus: Bus) -> BusSettings {
        self.buses.get(&bus).copied().unwrap_or(UNTOUCHED)
    }

    fn settings_mut(&mut self, bus: Bus) -> &mut BusSettings {
        self.buses.entry(bus).or_insert(UNTOUCHED)
    }
}
