use super::lent::LentImages;
use super::{AssetError, AssetReloaded, Assets, Library};
use crate::app::{App, Plugin, WarmUp, WarmUpStatus};
use crate::schedule::{Res, ResMut};
use crate::world::World;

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
