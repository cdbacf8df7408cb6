//! What turns a file into an asset: the type itself, or a function that is registered for the file's extension.

use std::any::{Any, TypeId, type_name};
use std::path::Path;
use std::sync::Arc;

use super::{AssetPlugin, Assets, LoadContext, LoadError};
use crate::app::App;

/// A type that [`Assets`] can load, share and free.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{Asset, LoadContext, LoadError};
///
/// /// How many enemies each wave has.
/// struct Waves(Vec<u32>);
///
/// impl Asset for Waves {
///     fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
///         let text = context.file().text()?;
///         Ok(Self(text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?))
///     }
/// }
///
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let waves: Handle<Waves> = assets.load_bytes_as("waves.txt", b"5 8 13");
/// assert_eq!(waves.wait()?.0, [5, 8, 13]);
/// # Ok::<(), LoadError>(())
/// ```
pub trait Asset: Sized + Send + Sync + 'static {
    /// Makes the asset from its file, on a thread that runs no systems.
    ///
    /// Leave it out for a type that is only [made in memory](Assets::add) or by [other loaders](App::register_asset_loader).
    ///
    /// # Errors
    /// If the file is bad. The error, or a panic, becomes an [`AssetError`](crate::AssetError) that names the file.
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        _ = context;
        let cure = "add the plugin that reads it, or call `App::register_asset_loader`";
        Err(format!("no loader of `{}` is registered for its extension: {cure}", type_name::<Self>()).into())
    }
}

/// A loader whose type of asset is erased.
pub type Loader = Arc<dyn Fn(&mut LoadContext) -> Result<Box<dyn Any + Send + Sync>, LoadError> + Send + Sync>;

fn erase<A: Asset>(load: impl Fn(&mut LoadContext) -> Result<A, LoadError> + Send + Sync + 'static) -> Loader {
    Arc::new(move |context| Ok(Box::new(load(context)?)))
}

/// The registered loaders, each with its type of asset and the end of its files' names, in lower case.
#[derive(Clone, Default)]
pub struct Loaders(Vec<(TypeId, String, Loader)>);

impl Loaders {
    pub fn of<A: Asset>(&self, path: &Path) -> Loader {
        let name = path.to_string_lossy().to_lowercase();
        let fitting = self.0.iter().filter(|(asset, suffix, _)| *asset == TypeId::of::<A>() && name.ends_with(suffix));
        let best = fitting.max_by_key(|(_, suffix, _)| suffix.len());
        best.map_or_else(|| erase(A::load), |(.., loader)| Arc::clone(loader))
    }
}

impl App {
    /// Loads an `A` with this function, in place of [`Asset::load`], from files that have one of the extensions.
    ///
    /// This adds a format to another crate's type. The case of an extension is ignored. Of two loaders that fit a file,
    /// that with the longer extension is used, such as `sheet.json` before `json`, and otherwise the later one.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut app = App::new();
    /// app.register_asset_loader(&["hex"], |context| {
    ///     let [_, red, green, blue] = u32::from_str_radix(context.file().text()?.trim(), 16)?.to_be_bytes();
    ///     Ok(Image::new([1, 1], [Color::rgb(red, green, blue)]))
    /// });
    ///
    /// let assets = app.world().resource::<Assets>();
    /// let swatch = assets.load_bytes("swatch.hex", b"ff8000");
    /// assert_eq!(swatch.wait()?.pixels(), [Color::rgb(255, 128, 0)]);
    /// # Ok::<(), stoa::AssetError>(())
    /// ```
    pub fn register_asset_loader<A: Asset>(
        &mut self,
        extensions: &[&str],
        load: impl Fn(&mut LoadContext) -> Result<A, LoadError> + Send + Sync + 'static,
    ) -> &mut Self {
        let loader = erase(load);
        let suffixes = extensions.iter().map(|name| format!(".{}", name.trim_start_matches('.').to_lowercase()));
        let loaders = suffixes.map(|suffix| (TypeId::of::<A>(), suffix, Arc::clone(&loader)));
        self.add_plugin(AssetPlugin)
            .world_mut()
            .resource_mut::<Assets>()
            .library
            .sources_mut()
            .loaders
            .0
            .extend(loaders);
        self
    }
}
