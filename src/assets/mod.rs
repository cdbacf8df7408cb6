//! Loads images and fonts in the background, once each, and frees those that nothing uses.
//!
//! A [`Handle`] shares a slot with the cache. A loader thread fills the slot once, and it never
//! changes again. A slot that only the cache holds is dropped before the next tick or frame.

#![forbid(unsafe_code)]

mod cache;
mod error;
mod format;
mod handle;
mod image;
mod loader;
mod preload;
#[cfg(feature = "raster")]
mod raster;
#[cfg(all(feature = "svg", not(target_family = "wasm")))]
mod svg;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

pub use self::image::Image;
pub(crate) use error::Fault;
pub use error::{AssetError, AssetErrorKind};
pub use handle::Handle;
pub(crate) use loader::{Asset, Source};
pub use preload::{Preload, Progress};
use stoa_derive::Resource;

use crate::app::{App, Plugin, WarmUp, WarmUpStatus};
use crate::schedule::{Res, ResMut};
use crate::world::World;
use cache::Cache;

/// Adds [`Assets`], and makes the [`WarmUp`] wait for what it is loading. A window, a renderer and a layer each add it too.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssetPlugin;

impl Plugin for AssetPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Assets { root: PathBuf::new(), cache: Arc::default() }).add_event::<AssetError>();
        app.add_systems(WarmUp, wait_for_loads).on_pass(|world, _| sweep_cache(world));
    }
}

fn wait_for_loads(assets: Res<'_, Assets>, mut warm_up: ResMut<'_, WarmUpStatus>) {
    if !assets.progress().is_done() {
        warm_up.set_pending();
    }
}

fn sweep_cache(world: &mut World) {
    let errors = world.get_resource::<Assets>().map(|assets| assets.cache.sweep());
    for error in errors.into_iter().flatten() {
        world.send_event(error);
    }
}

/// Loads each asset once, however many ask for it, and off the calling thread.
///
/// When a load ends depends on the machine, so a simulation should not look at it.
///
/// ```
/// # use stoa::prelude::*;
/// const DOT: &[u8] = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 2 2"><circle r="1"/></svg>"#;
///
/// let mut app = App::new();
/// let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let dot = assets.load_svg_bytes("dot.svg", DOT, [64, 64]);
/// let missing = assets.load("no/such.png");
///
/// assets.wait();
/// assert_eq!(assets.get(&dot).size(), [64, 64]);
/// assert_eq!(assets.get(&missing).size(), [1, 1]);
/// assert!(missing.error().unwrap().to_string().contains("such.png"));
/// ```
#[derive(Resource)]
#[resource(transient)]
pub struct Assets {
    root: PathBuf,
    cache: Arc<Cache>,
}

opaque_debug!(Assets);

impl Assets {
    /// The most bytes that an asset's file can have: 64 MiB.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// Sets the folder that relative paths start from. At first it is the working directory.
    pub fn set_root(&mut self, folder: impl Into<PathBuf>) {
        self.root = folder.into();
    }

    /// Sets the root to a folder beside the program, so that it can be started from anywhere.
    ///
    /// Under `cargo run` and `cargo test`, which set `CARGO_MANIFEST_DIR`, the folder is beside `Cargo.toml` instead.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut app = App::new();
    /// app.add_plugin(AssetPlugin).world_mut().resource_mut::<Assets>().set_root_beside_program("assets")?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the system does not tell where the program is, as on the web.
    pub fn set_root_beside_program(&mut self, folder: impl AsRef<Path>) -> io::Result<()> {
        let home = match env::var_os("CARGO_MANIFEST_DIR") {
            Some(package) => PathBuf::from(package),
            None => env::current_exe()?.with_file_name(""),
        };
        self.set_root(home.join(folder));
        Ok(())
    }

    /// Starts to load a PNG, JPEG or SVG file. Its content tells which it is, not its extension.
    pub fn load(&self, path: impl AsRef<Path>) -> Handle<Image> {
        self.request(path.as_ref(), Source::File, None)
    }

    /// As [`load`](Self::load), from bytes such as `include_bytes!` gives.
    ///
    /// The name stands for a path: while an image of that name is in use, it is that which is returned.
    pub fn load_bytes(&self, name: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Handle<Image> {
        self.request(name.as_ref(), Source::Bytes(bytes.into()), None)
    }

    /// Starts to load an SVG file as an image of `size` pixels. The drawing keeps its shape, and is centred.
    pub fn load_svg(&self, path: impl AsRef<Path>, size: [u32; 2]) -> Handle<Image> {
        self.request(path.as_ref(), Source::File, Some(size))
    }

    /// As [`load_svg`](Self::load_svg), from bytes that are named as for [`load_bytes`](Self::load_bytes).
    pub fn load_svg_bytes(
        &self,
        name: impl AsRef<Path>,
        bytes: impl Into<Cow<'static, [u8]>>,
        size: [u32; 2],
    ) -> Handle<Image> {
        self.request(name.as_ref(), Source::Bytes(bytes.into()), Some(size))
    }

    /// Starts to load several images, and keeps them for as long as the result is kept.
    pub fn preload(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Preload {
        paths.into_iter().fold(Preload::default(), |preload, path| preload.with(self.load(path)))
    }

    /// The image, or one white pixel while it is loading and if it has failed.
    pub fn get<'a>(&'a self, handle: &'a Handle<Image>) -> &'a Image {
        handle.loaded().unwrap_or(&Image::STAND_IN)
    }

    /// How far the loading of all the assets in memory has got.
    pub fn progress(&self) -> Progress {
        self.cache.progress()
    }

    /// Blocks until every asset that has been asked for has loaded or failed.
    pub fn wait(&self) {
        self.cache.wait();
    }

    /// A second `Assets` with the same root and cache.
    #[cfg(feature = "serde")]
    pub(crate) fn share(&self) -> Self {
        Self { root: self.root.clone(), cache: Arc::clone(&self.cache) }
    }

    /// The rest of an absolute path that begins with the root.
    #[cfg(feature = "serde")]
    pub(crate) fn below_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(std::path::absolute(self.root.join(".")).ok()?).ok()
    }

    pub(crate) fn request<A: Asset>(&self, path: &Path, source: Source, size: Option<[u32; 2]>) -> Handle<A> {
        // Made absolute, so that two spellings of a path are one asset.
        let location = self.root.join(path);
        self.cache.request(path, std::path::absolute(&location).unwrap_or(location), source, size)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::time::Duration;

    use super::*;

    static GATE: Barrier = Barrier::new(2);
    static DECODED: AtomicU32 = AtomicU32::new(0);

    /// Stays in flight until the test comes to the gate.
    struct Slow;

    impl Asset for Slow {
        fn decode(_: Cow<'static, [u8]>, _: Option<[u32; 2]>, _: &mut Vec<String>) -> Result<Self, Fault> {
            DECODED.fetch_add(1, Ordering::SeqCst);
            GATE.wait();
            Ok(Self)
        }
    }

    #[test]
    fn frames_go_on_while_a_load_is_in_flight_and_it_is_shared() {
        let mut app = App::new();
        app.threads(1).add_plugin(AssetPlugin).tick();
        let request = |app: &App| -> Handle<Slow> {
            app.world().resource::<Assets>().request("slow".as_ref(), Source::Bytes(b"x".into()), None)
        };
        let preload = Preload::default().with(request(&app));
        app.step(Duration::from_millis(50));
        let again = request(&app);
        assert!(!again.is_loaded() && !preload.progress().is_done());
        assert_eq!(preload.progress().fraction(), 0.0);

        GATE.wait();
        app.world().resource::<Assets>().wait();
        assert!(again.is_loaded() && preload.progress().is_done());
        assert_eq!(DECODED.load(Ordering::SeqCst), 1);
    }
}
