use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use super::handle::labelled;
use super::job::Effects;
use super::reload::Stamps;
use super::{Asset, AssetError, AssetErrorKind, AssetFile, Fault, Handle, Library};
use crate::warning::report;

/// How deep loaders may call each other.
const MAX_DEPTH: usize = 16;

/// What a loader works with: its file, the files beside that, and the cache.
///
/// A path that it is given starts from the folder of the asset's file, and may have `..` and backslashes.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{Asset, LoadContext, LoadError};
///
/// /// Its file has the path of an image on each line.
/// struct Slides(Vec<Handle<Image>>);
///
/// impl Asset for Slides {
///     fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
///         let list = context.file().text()?;
///         Ok(Self(list.lines().map(|path| context.load(path)).collect()))
///     }
/// }
///
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let intro: Handle<Slides> = assets.load_bytes_as("story/intro.txt", b"../art/dawn.png");
/// assert_eq!(intro.wait()?.0, [assets.load("art/dawn.png")]);
/// # Ok::<(), LoadError>(())
/// ```
pub struct LoadContext {
    library: Library,
    file: AssetFile,
    pub(super) size: Option<[u32; 2]>,
    depth: usize,
    effects: Effects,
    stamps: Stamps,
}

opaque_debug!(LoadContext);

impl LoadContext {
    pub(super) fn new(library: Library, file: AssetFile, size: Option<[u32; 2]>) -> Self {
        let mut stamps = BTreeMap::new();
        library.cache.watchlist.stamp(&file, &mut stamps);
        Self { library, file, size, depth: 0, effects: Effects::default(), stamps }
    }

    pub(super) fn finish(self) -> (Effects, Stamps) {
        (self.effects, self.stamps)
    }

    /// The asset's own file.
    pub fn file(&self) -> &AssetFile {
        &self.file
    }

    /// Another file that the asset is made from. When that is saved or appears, this asset is reloaded.
    ///
    /// If the loader passes on an error in reading it, the message names both files.
    pub fn related_file(&mut self, path: impl AsRef<Path>) -> AssetFile {
        let file = self.library.sources.related_file(&self.file.path, path.as_ref());
        self.library.cache.watchlist.stamp(&file, &mut self.stamps);
        file
    }

    /// Starts to load another asset, which is shared through the cache and reloaded by itself.
    ///
    /// A [`Preload`](crate::Preload) of this asset waits for that one too. Assets that hold each other's handles are never freed.
    pub fn load<A: Asset>(&mut self, path: impl AsRef<Path>) -> Handle<A> {
        let file = self.library.sources.related_file(&self.file.path, path.as_ref());
        let handle = self.library.load_file::<A>(file, None, Some(self.file.path.clone()));
        self.effects.dependencies.push(Arc::downgrade(&handle.slot.state));
        handle
    }

    /// Loads a [related file](Self::related_file) here and now, as an asset that is not shared.
    ///
    /// # Errors
    /// If its loader fails, or if such loads are nested more than 16 deep.
    pub fn load_value<A: Asset>(&mut self, path: impl AsRef<Path>) -> Result<A, AssetError> {
        let file = self.related_file(path);
        self.load_nested(file)
    }

    /// As [`load_value`](Self::load_value), from bytes such as a picture inside the file. Messages call them `name`.
    ///
    /// # Errors
    /// As for `load_value`.
    pub fn decode<A: Asset>(
        &mut self,
        name: impl AsRef<Path>,
        bytes: impl Into<Cow<'static, [u8]>>,
    ) -> Result<A, AssetError> {
        let path = labelled(&self.file.path, &name.as_ref().to_string_lossy());
        self.load_nested(AssetFile { path, memory: Some(bytes.into().into()), ..self.file.clone() })
    }

    /// Gives a handle to a part of the file, whose path is `file#label`. Each part of a type needs its own label.
    ///
    /// After a reload the part has the same handle, with the new value. In a saved game, that handle loads if the file does.
    pub fn add<A: Asset>(&mut self, label: &str, asset: A) -> Handle<A> {
        let handle = self.library.reserve::<A>(&self.file.path, Some(label.to_owned()));
        if let Err(value) = handle.slot.state.fill(Arc::new(asset)) {
            self.effects.parts.push((Arc::clone(&handle.slot.state), value));
        }
        handle
    }

    /// Logs a warning that names the file, or prints it if there is no logger.
    pub fn warn(&mut self, message: impl Display) {
        report!(Warn, "in {}, {message}", self.file.path.display());
    }

    /// An error of a chosen kind. Any other that a loader makes counts as [`Invalid`](AssetErrorKind::Invalid).
    pub fn error(&self, kind: AssetErrorKind, reason: impl Display) -> AssetError {
        Fault::new(kind, reason).in_file(&self.file.path)
    }

    fn load_nested<A: Asset>(&mut self, file: AssetFile) -> Result<A, AssetError> {
        if self.depth == MAX_DEPTH {
            let reason = format!("files are nested more than {MAX_DEPTH} deep, or one includes itself");
            return Err(Fault::invalid(reason).in_file(&file.path));
        }
        let loader = self.library.sources.loaders.of::<A>(&file.path);
        let outer = (mem::replace(&mut self.file, file), self.size.take(), self.depth);
        self.depth += 1;
        let value = loader(self).map_err(|error| AssetError::from_loader(&self.file.path, &*error));
        (self.file, self.size, self.depth) = outer;
        Ok(*value?.downcast().expect("a loader is filed under its type of asset"))
    }
}
