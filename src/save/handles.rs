//! How a [`Handle`] is saved: as its path from the assets' root.

use std::cell::RefCell;
use std::path::{Component, Path};

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::references::with_context;
use crate::assets::{Asset, AssetName, Assets, Handle, Library};
use crate::world::World;

thread_local! {
    static ASSETS: RefCell<Option<Library>> = const { RefCell::new(None) };
}

pub fn with_assets_of<R>(world: &World, scope: impl FnOnce() -> R) -> R {
    with_assets(assets_of(world), scope)
}

pub fn assets_of(world: &World) -> Option<Library> {
    world.get_resource().map(|assets: &Assets| assets.library.clone())
}

pub fn with_assets<R>(assets: Option<Library>, scope: impl FnOnce() -> R) -> R {
    let result = with_context(&ASSETS, assets.clone(), scope);
    // Only now, because a part of a file may be read before the handle that loads that file.
    assets.inspect(|library| library.cache.fail_orphaned_parts());
    result
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedHandle {
    path: String,
    size: Option<[u32; 2]>,
    label: Option<String>,
}

/// As its path, which must be inside the assets' [root](Assets::set_root).
impl<A: Asset> Serialize for Handle<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let AssetName { file, label, size } = self.name();
        let relative = ASSETS.with_borrow(|assets| assets.as_ref()?.below_root(file));
        let path = portable(relative.unwrap_or(file)).ok_or_else(|| ser::Error::custom(outside(file)))?;
        // A derive would report the size and the label as skipped, and the whole save would then be read back.
        let fields = 1 + usize::from(size.is_some()) + usize::from(label.is_some());
        let mut saved = serializer.serialize_struct("SavedHandle", fields)?;
        saved.serialize_field("path", &path)?;
        if size.is_some() {
            saved.serialize_field("size", size)?;
        }
        if label.is_some() {
            saved.serialize_field("label", label)?;
        }
        saved.end()
    }
}

/// Starts to load the asset. It works only in a [`SavedGame`](crate::SavedGame).
impl<'de, A: Asset> Deserialize<'de> for Handle<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedHandle { path, size, label } = SavedHandle::deserialize(deserializer)?;
        // A save may come from a stranger, who must not choose what the game opens.
        let path = portable(path.as_ref()).ok_or_else(|| de::Error::custom(outside(path.as_ref())))?;
        let request = |library: &Library| match label {
            Some(label) => library.reserve(path.as_ref(), Some(label)),
            None => library.load(path.as_ref(), None, size),
        };
        ASSETS
            .with_borrow(|assets| assets.as_ref().map(request))
            .ok_or_else(|| de::Error::custom("a handle loads only from a saved game, into an app with `AssetPlugin`"))
    }
}

/// The path with `/` between its parts, unless it is absolute, climbs or is not Unicode.
fn portable(path: &Path) -> Option<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn outside(path: &Path) -> String {
    format!("the asset `{}` is not inside the folder that `Assets::set_root` sets", path.display())
}
