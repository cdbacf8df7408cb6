//! How a [`Handle`] is saved: as its path from the assets' root.

use std::cell::RefCell;
use std::path::{Component, Path};

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::references::with_context;
use crate::assets::{Asset, Assets, Handle, Source};
use crate::world::World;

thread_local! {
    static ASSETS: RefCell<Option<Assets>> = const { RefCell::new(None) };
}

pub fn with_assets_of<R>(world: &World, scope: impl FnOnce() -> R) -> R {
    with_assets(assets_of(world), scope)
}

pub fn assets_of(world: &World) -> Option<Assets> {
    world.get_resource().map(Assets::share)
}

pub fn with_assets<R>(assets: Option<Assets>, scope: impl FnOnce() -> R) -> R {
    with_context(&ASSETS, assets, scope)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedHandle {
    path: String,
    size: Option<[u32; 2]>,
}

/// As its path, which must be inside the assets' [root](Assets::set_root).
impl<A: Asset> Serialize for Handle<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let relative = ASSETS.with_borrow(|assets| assets.as_ref()?.below_root(self.path()));
        let path = portable(relative.unwrap_or(self.path())).ok_or_else(|| ser::Error::custom(outside(self.path())))?;
        // A derive would report the size as skipped, and the whole save would then be read back.
        let mut saved = serializer.serialize_struct("SavedHandle", 1 + usize::from(self.size().is_some()))?;
        saved.serialize_field("path", &path)?;
        if self.size().is_some() {
            saved.serialize_field("size", &self.size())?;
        }
        saved.end()
    }
}

/// Starts to load the asset. It works only in a [`SavedGame`](crate::SavedGame).
impl<'de, A: Asset> Deserialize<'de> for Handle<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedHandle { path, size } = SavedHandle::deserialize(deserializer)?;
        // A save may come from a stranger, who must not choose what the game opens.
        let path = portable(path.as_ref()).ok_or_else(|| de::Error::custom(outside(path.as_ref())))?;
        ASSETS
            .with_borrow(|assets| Some(assets.as_ref()?.request(path.as_ref(), Source::File, size)))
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
