use stoa_derive::Resource;

use super::painter::SpritePainter;
use super::{Sprite, SpriteBatch, SpritePlugin};
use crate::app::App;
use crate::query::{QueryFilter, Selection, With};
use crate::render::fields::assert_snap_distance;
use crate::render::layers::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use crate::render::view::{Pipelines, Views};
use crate::world::World;

/// A layer that draws [`Sprite`]s and [`SpriteBatch`]es in one depth order. It adds the [`SpritePlugin`].
///
/// Once a game has added one, the plugin's own layer draws nothing.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::SpriteLayer;
/// #[derive(Component)]
/// struct Hud;
///
/// App::new()
///     .add_layer(SpriteLayer::new().filter::<Without<Hud>>().interpolate(64.0))
///     .add_layer(SpriteLayer::new().filter::<With<Hud>>().views(Views::Screen));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone, Debug)]
pub struct SpriteLayer {
    /// Selects the entities with a sprite, and those with a batch.
    pub(super) select: fn(&mut World) -> [Selection; 2],
    views: Views,
    pub(super) snap_distance: Option<f32>,
    is_fallback: bool,
}

/// It is there once the game has added a [`SpriteLayer`].
#[derive(Resource)]
#[resource(transient)]
struct HasSpriteLayer;

impl SpriteLayer {
    /// Draws all of them, in the world.
    pub fn new() -> Self {
        Self { select: select::<()>, views: Views::default(), snap_distance: None, is_fallback: false }
    }

    pub(super) fn fallback() -> Self {
        Self { is_fallback: true, ..Self::new() }
    }

    /// Draws only the entities that pass `F`, which cannot have `Added` or `Changed` in it.
    pub fn filter<F: QueryFilter + 'static>(self) -> Self {
        const { assert!(!F::WATCHES, "a layer cannot filter on `Added` or `Changed`") };
        Self { select: select::<F>, ..self }
    }

    /// Sets where it is drawn: in the world, on the screen, or in the minimap.
    pub fn views(self, views: Views) -> Self {
        Self { views, ..self }
    }

    /// Draws each sprite between where it was before the latest tick and where it is, so that it moves smoothly at any
    /// frame rate. Rotation and scale are blended too.
    ///
    /// A move of more than `snap_distance` in one tick is shown at once, and so is a spawn. Use this only for what
    /// moves in the fixed stages.
    ///
    /// # Panics
    /// If `snap_distance` is negative or NaN.
    #[track_caller]
    pub fn interpolate(self, snap_distance: f32) -> Self {
        assert_snap_distance(snap_distance);
        Self { snap_distance: Some(snap_distance), ..self }
    }

    pub(super) fn is_replaced(&self, world: &World) -> bool {
        self.is_fallback && world.get_resource::<HasSpriteLayer>().is_some()
    }
}

impl Default for SpriteLayer {
    fn default() -> Self {
        Self::new()
    }
}

fn select<F: QueryFilter + 'static>(world: &mut World) -> [Selection; 2] {
    [Selection::new::<(With<Sprite>, F)>(world), Selection::new::<(With<SpriteBatch>, F)>(world)]
}

impl IntoLayer for SpriteLayer {
    fn into_layer(self, app: &mut App) -> AnyLayer {
        if !self.is_fallback {
            app.insert_resource(HasSpriteLayer).add_plugin(SpritePlugin);
        }
        AnyLayer::new(self)
    }
}

impl LayerKind for SpriteLayer {
    fn name(&self) -> &str {
        "sprites"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, world: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(SpritePainter::new(self.clone(), world, pipelines)?))
    }
}
