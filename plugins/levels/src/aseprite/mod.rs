//! Aseprite's files and JSON sheets, as sprite sheets and slices.
//!
//! `document` and `json` each read their format into an `Export`, from which both kinds of asset are made.

mod document;
mod export;
mod fault;
mod json;
mod slice;

use export::Export;
use fault::Fault;
pub use slice::{Slice, SliceKey, Slices};
use stoa::{App, AssetErrorKind, LoadContext, LoadError, Plugin, SpritePlugin, SpriteSheet};

/// Lets a [`SpriteSheet`] load from an `.aseprite` or `.ase` file, or from a `.json` sheet that Aseprite exported.
///
/// Each tag is a clip, and the clip `all` has every frame. It adds [`SpritePlugin`].
///
/// ```no_run
/// use stoa::prelude::*;
/// use stoa::{Animation, Sprite, SpriteSheet};
/// use stoa_levels::AsepritePlugin;
///
/// let mut app = App::new();
/// app.add_plugin(AsepritePlugin);
/// let hero = app.world().resource::<Assets>().load_as::<SpriteSheet>("hero.aseprite");
/// app.world_mut().spawn((Sprite::new(hero), Animation::new("walk")));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AsepritePlugin;

impl Plugin for AsepritePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugin(SpritePlugin).register_asset_loader::<SpriteSheet>(&["ase", "aseprite", "json"], |context| {
            Ok(read(context, "frames")?.into_sheet(context))
        });
    }
}

/// Reads either format. The labels of the images that it adds begin with `label`.
fn read(context: &mut LoadContext, label: &str) -> Result<Export, LoadError> {
    let is_json = context.file().path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let export = if is_json { json::read(context, label) } else { document::read(context, label) };
    match export.and_then(Export::within_limits) {
        Ok(export) => Ok(export),
        Err(Fault::Invalid(reason)) => Err(reason),
        Err(Fault::TooLarge(reason)) => Err(context.error(AssetErrorKind::TooLarge, reason).into()),
    }
}
