use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use stoa_derive::Resource;

use super::lent::LentImages;
use super::{Asset, Handle, Image, Library, Preload, Progress};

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
    pub(super) lent: LentImages,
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
    use crate::app::App;
    use crate::assets::{AssetPlugin, LoadContext, LoadError};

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
