use std::fmt;
use std::sync::Arc;

use stoa_derive::Resource;

use super::Handle;
use super::handle::AssetSlot;
use super::state::Status;

/// Keeps a set of assets in memory, and tells how far their loading has got.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Preload;
/// fn begin(assets: Res<Assets>, mut commands: Commands) {
///     let preload = assets.preload(["hero.png", "tiles.png"]).with(assets.load_svg("logo.svg", [512, 256]));
///     commands.insert_resource(preload);
/// }
///
/// fn show(preload: Res<Preload>) {
///     println!("{:.0}%", preload.progress().fraction() * 100.0);
/// }
///
/// let mut app = App::new();
/// app.add_plugin(AssetPlugin).add_systems(Startup, begin).add_systems(Update, show).step(Default::default());
/// assert_eq!(app.world().resource::<Preload>().progress().total(), 3);
/// ```
#[derive(Resource, Clone, Default)]
#[resource(transient)]
#[must_use = "the assets are freed when this is dropped"]
pub struct Preload(Vec<Arc<AssetSlot>>);

impl fmt::Debug for Preload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Preload").field(&self.progress()).finish()
    }
}

impl Preload {
    /// Adds an asset of any kind to the set.
    pub fn with<A: Send + Sync + 'static>(mut self, handle: Handle<A>) -> Self {
        self.0.push(handle.slot);
        self
    }

    /// How far the set has got. An asset is pending while any that its loader asked for is.
    pub fn progress(&self) -> Progress {
        Progress::of(self.0.iter().map(|slot| slot.state.status().filter(|_| !slot.state.has_pending_dependency())))
    }
}

/// How many assets are in each state.
///
/// ```
/// # use stoa::prelude::*;
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let level = assets.preload(["no/such.png"]);
/// assets.wait();
/// let progress = level.progress();
/// assert_eq!((progress.failed, progress.fraction()), (1, 1.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Those that are waiting, or being read.
    pub pending: usize,
    /// Those that have loaded.
    pub loaded: usize,
    /// Those that could not be loaded.
    pub failed: usize,
}

impl Progress {
    /// How many there are in all.
    pub fn total(self) -> usize {
        self.pending + self.loaded + self.failed
    }

    /// Whether each has loaded or failed.
    pub fn is_done(self) -> bool {
        self.pending == 0
    }

    /// The share that has loaded or failed, from 0 to 1. Of no assets, it is 1.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { (self.loaded + self.failed) as f32 / self.total() as f32 }
    }

    pub(super) fn of<'a>(statuses: impl Iterator<Item = Status<'a>>) -> Self {
        let mut progress = Self::default();
        for status in statuses {
            match status {
                None => progress.pending += 1,
                Some(Ok(())) => progress.loaded += 1,
                Some(Err(_)) => progress.failed += 1,
            }
        }
        progress
    }
}
