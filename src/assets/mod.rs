//! Loads assets in the background, once each, and frees those that nothing uses.
//!
//! A [`Handle`] shares a slot with the `cache`. A `job` runs the asset's `loader` on another thread, with a `context`
//! through which it reads each `file`, and puts the value in the slot's `state`. If one of those files is saved,
//! `reload` runs the job again. A slot that only the cache holds is dropped before the next tick or frame.

#![forbid(unsafe_code)]

mod cache;
mod context;
mod error;
mod file;
mod format;
mod handle;
mod image;
mod job;
mod lent;
mod library;
mod loader;
mod preload;
#[cfg(feature = "raster")]
mod raster;
mod reload;
mod state;
#[cfg(all(feature = "svg", not(target_family = "wasm")))]
mod svg;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io};

pub use self::image::Image;
pub use context::LoadContext;
pub(crate) use error::Fault;
pub use error::{AssetError, AssetErrorKind, LoadError};
pub use file::AssetFile;
#[cfg(feature = "serde")]
pub(crate) use handle::AssetName;
pub use handle::Handle;
#[cfg(feature = "render-core")]
pub(crate) use handle::WeakHandle;
pub(crate) use library::Library;
pub use loader::Asset;
pub use preload::{Preload, Progress};
pub use reload::AssetReloaded;
#[cfg(feature = "reload")]
pub use reload::ReloadPlugin;
use stoa_derive::Resource;

use crate::app::{App, Plugin, WarmUp, WarmUpStatus};
use crate::schedule::{Res, ResMut};
use crate::world::World;
use lent::LentImages;

/// Adds [`Assets`], and makes the [`WarmUp`] wait for what it is loading. A window, a renderer and a layer each add it too.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssetPlugin;

impl Plugin for AssetPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Assets { library: Library::default(), lent: LentImages::default() });
        app.add_event::<AssetError>().add_event::<AssetReloaded>();
        app.add_systems(WarmUp, wait_for_loads).on_pass(|world, _| sweep_cache(world));
    }
}

fn wait_for_loads(assets: Res<'_, Assets>, mut warm_up: ResMut<'_, WarmUpStatus>) {
    if !assets.progress().is_done() {
        warm_up.set_pending();
    }
}

/// Runs before each tick and frame, when nothing is borrowed from [`Assets`].
fn sweep_cache(world: &mut World) {
    let Some(assets) = world.get_resource::<Assets>() else { return };
    let errors = assets.library.cache.sweep();
    let reloads = assets.library.cache.watchlist.swap_in();
    if assets.lent.holds_garbage() {
        world.resource_mut::<Assets>().lent = LentImages::default();
    }
    for outcome in errors.into_iter().map(Err).chain(reloads) {
        match outcome {
            Ok(reloaded) => world.send_event(reloaded),
            Err(error) => world.send_event(error),
        }
    }
}

/// No lock of this folder is held while its data is half changed, so a panic leaves nothing to repair.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
    pub(crate) library: Library,
    lent: LentImages,
}

opaque_debug!(Assets);

/// A load may fail after the last frame, or in a program that runs none.
impl Drop for Assets {
    fn drop(&mut self) {
        self.library.cache.sweep();
    }
}

impl Assets {
    /// The most bytes that an asset's file can have: 64 MiB.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// Sets the folder that relative paths start from. At first it is the working directory.
    pub fn set_root(&mut self, folder: impl Into<PathBuf>) {
        self.library.sources_mut().root = folder.into();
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

    /// Adds files that are compiled into the program, by their paths from the root. They are found before those on disk.
    ///
    /// This is how a program has assets in a browser. A crate such as `include_dir` can list a whole folder.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # macro_rules! include_bytes { ($path:literal) => { br#"<svg width="8" height="8"/>"# } }
    /// let mut app = App::new();
    /// let assets = app.add_plugin(AssetPlugin).world_mut().resource_mut::<Assets>();
    /// assets.embed([("art/hero.svg", include_bytes!("../assets/art/hero.svg"))]);
    /// let hero = assets.load("art/hero.svg");
    /// # assert!(!hero.wait().is_err_and(|error| error.kind() == stoa::AssetErrorKind::Unreadable));
    /// ```
    pub fn embed(&mut self, files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Cow<'static, [u8]>>)>) {
        let sources = self.library.sources_mut();
        files.into_iter().for_each(|(path, bytes)| sources.embed(path.as_ref(), bytes.into()));
    }

    /// Starts to load a file as any kind of [`Asset`].
    pub fn load_as<A: Asset>(&self, path: impl AsRef<Path>) -> Handle<A> {
        self.library.load(path.as_ref(), None, None)
    }

    /// As [`load_as`](Self::load_as), from bytes that are named as for [`load_bytes`](Self::load_bytes).
    pub fn load_bytes_as<A: Asset>(&self, name: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Handle<A> {
        self.library.load(name.as_ref(), Some(bytes.into()), None)
    }

    /// Gives a handle to an asset that was made in memory.
    ///
    /// The name stands for a path, in checksums and saved games too. An asset of that name and type is replaced.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # let mut app = App::new();
    /// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
    /// let fog = assets.add("fog", Image::new([2, 1], [Color::BLACK; 2]));
    ///
    /// let mut explored = assets.get(&fog).clone();
    /// explored.pixels_mut()[0] = Color::WHITE;
    /// assets.replace(&fog, explored);
    /// assert_eq!((assets.get(&fog).pixels()[0], fog.version()), (Color::WHITE, 2));
    /// ```
    pub fn add<A: Asset>(&self, name: impl AsRef<Path>, asset: A) -> Handle<A> {
        let handle = self.library.reserve(name.as_ref(), None);
        self.replace(&handle, asset);
        handle
    }

    /// Gives every handle of an asset a new value at once, and raises its [`version`](Handle::version).
    pub fn replace<A: Asset>(&self, handle: &Handle<A>, asset: A) {
        handle.slot.state.set(Arc::new(asset));
    }

    /// Starts to load a PNG, JPEG or SVG file. Its content tells which it is, not its extension.
    pub fn load(&self, path: impl AsRef<Path>) -> Handle<Image> {
        self.load_as(path)
    }

    /// As [`load`](Self::load), from bytes such as `include_bytes!` gives.
    ///
    /// The name stands for a path: while an image of that name is in use, it is that which is returned.
    pub fn load_bytes(&self, name: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Handle<Image> {
        self.load_bytes_as(name, bytes)
    }

    /// Starts to load an SVG file as an image of `size` pixels. The drawing keeps its shape, and is centred.
    pub fn load_svg(&self, path: impl AsRef<Path>, size: [u32; 2]) -> Handle<Image> {
        self.library.load(path.as_ref(), None, Some(size))
    }

    /// As [`load_svg`](Self::load_svg), from bytes that are named as for [`load_bytes`](Self::load_bytes).
    pub fn load_svg_bytes(
        &self,
        name: impl AsRef<Path>,
        bytes: impl Into<Cow<'static, [u8]>>,
        size: [u32; 2],
    ) -> Handle<Image> {
        self.library.load(name.as_ref(), Some(bytes.into()), Some(size))
    }

    /// Starts to load several images, and keeps them for as long as the result is kept.
    pub fn preload(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Preload {
        paths.into_iter().fold(Preload::default(), |preload, path| preload.with(self.load(path)))
    }

    /// The image, or one white pixel while it is loading and if it has failed.
    pub fn get<'a>(&'a self, handle: &'a Handle<Image>) -> &'a Image {
        handle.get().map_or(&Image::STAND_IN, |image| self.lent.lend(image))
    }

    /// How far the loading of all the assets in memory has got.
    pub fn progress(&self) -> Progress {
        self.library.cache.progress()
    }

    /// Blocks until every asset that has been asked for has loaded or failed.
    pub fn wait(&self) {
        self.library.cache.wait();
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
        fn load(_: &mut LoadContext) -> Result<Self, LoadError> {
            DECODED.fetch_add(1, Ordering::SeqCst);
            GATE.wait();
            Ok(Self)
        }
    }

    #[test]
    fn frames_go_on_while_a_load_is_in_flight_and_it_is_shared() {
        let mut app = App::new();
        app.threads(1).add_plugin(AssetPlugin).tick();
        let request = |app: &App| -> Handle<Slow> { app.world().resource::<Assets>().load_bytes_as("slow", b"x") };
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
