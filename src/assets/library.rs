//! Turns a path into a file and a handle.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Cache;
use super::file::{SharedBytes, normalized, with_slashes};
use super::handle::AssetName;
use super::job::Job;
use super::loader::Loaders;
use super::{Asset, AssetFile, Handle};

/// The part of [`Assets`](super::Assets) that loaders and saved games share.
#[derive(Clone, Default)]
pub struct Library {
    pub(super) sources: Arc<Sources>,
    pub cache: Arc<Cache>,
}

/// Where assets come from. A job keeps these as they were when its asset was asked for.
#[derive(Clone, Default)]
pub struct Sources {
    pub root: PathBuf,
    pub loaders: Loaders,
    embedded: BTreeMap<PathBuf, SharedBytes>,
}

impl Sources {
    pub fn embed(&mut self, path: &Path, bytes: Cow<'static, [u8]>) {
        self.embedded.insert(normalized(&with_slashes(path)), bytes.into());
    }

    fn file(&self, path: &Path) -> AssetFile {
        // Made absolute, so that two spellings of a path are one asset. A web page has no working directory.
        let location = self.root.join(path);
        let location = std::path::absolute(&location).unwrap_or_else(|_| normalized(&location));
        let memory = self.embedded.get(&normalized(&with_slashes(path))).cloned();
        AssetFile { path: path.to_owned(), location, memory, is_related: false }
    }

    /// The file that `referrer` means by `path`.
    pub fn related_file(&self, referrer: &Path, path: &Path) -> AssetFile {
        let path = referrer.with_file_name("").join(with_slashes(path));
        // Above a linked folder, `..` may mean the link's parent or the target's. It depends on how the editor was opened.
        let (by_name, by_disk) = (self.file(&normalized(&path)), self.file(&path));
        let file = if !by_name.exists() && by_disk.exists() { by_disk } else { by_name };
        AssetFile { is_related: true, ..file }
    }
}

impl Library {
    pub(super) fn sources_mut(&mut self) -> &mut Sources {
        Arc::make_mut(&mut self.sources)
    }

    /// Starts a load, unless the asset is in memory or in flight. `bytes` take the place of the file's.
    pub fn load<A: Asset>(&self, path: &Path, bytes: Option<Cow<'static, [u8]>>, size: Option<[u32; 2]>) -> Handle<A> {
        let file = self.sources.file(path);
        self.load_file(AssetFile { memory: bytes.map(Into::into).or(file.memory), ..file }, size, None)
    }

    pub(super) fn load_file<A: Asset>(
        &self,
        file: AssetFile,
        size: Option<[u32; 2]>,
        referrer: Option<PathBuf>,
    ) -> Handle<A> {
        let name = AssetName { file: file.path.clone(), label: None, size };
        let (handle, is_new) = self.cache.entry::<A>(name, file.location.clone());
        if is_new {
            let (sources, loader) = (Arc::clone(&self.sources), self.sources.loaders.of::<A>(&file.path));
            let state = Arc::downgrade(&handle.slot.state);
            Job { file, size, referrer, loader, sources, state, is_reload: false }.start(&self.cache);
        }
        handle
    }

    /// The handle of an asset that gets its value from elsewhere than a load of its own.
    pub fn reserve<A: Asset>(&self, path: &Path, label: Option<String>) -> Handle<A> {
        self.cache.entry(AssetName { file: path.to_owned(), label, size: None }, self.sources.file(path).location).0
    }

    /// The rest of an absolute path that begins with the root.
    #[cfg(feature = "serde")]
    pub fn below_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(std::path::absolute(self.sources.root.join(".")).ok()?).ok()
    }
}
