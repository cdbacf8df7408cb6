//! Draws text: each glyph is a quad from an atlas, and a layer is one draw.
//!
//! `layout` places the glyphs of a string, `atlas` holds their pictures, and `cached` keeps the quads of a text until it
//! changes.

mod atlas;
mod bidi;
mod blanks;
mod cached;
mod component;
mod font;
mod layout;
mod painter;

pub use component::Text;
pub use font::Font;

use super::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use super::propagation::PropagationCheck;
use crate::app::App;
use crate::query::{Has, QueryFilter, With};
use crate::render::fields::assert_snap_distance;
use crate::render::view::{Pipelines, Views};
use crate::space::{GlobalTransform, Transform};
use crate::storage::Entity;
use crate::world::{ChildOf, World};
use painter::TextPainter;

/// Calls back with each text of a layer, its entity if it has one, and where it is.
type Visit = fn(&mut World, &mut dyn FnMut(Option<Entity>, &Text, GlobalTransform));

/// A layer that draws every [`Text`], in one call whatever their fonts and sizes.
///
/// A text is drawn at its [`Transform`], or if it has a parent at its [`GlobalTransform`].
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component)]
/// struct Hud;
///
/// let mut app = App::new();
/// app.add_layer(Texts::new().filter::<Without<Hud>>())
///     .add_layer(Texts::new().filter::<With<Hud>>().views(Views::Screen));
/// app.world_mut().spawn((Cosmetic, Hud, Text::new("Score: 0"), Transform::from_xy(8.0, 8.0)));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone, Debug)]
pub struct Texts {
    visit: Visit,
    views: Views,
    snap_distance: Option<f32>,
}

impl Texts {
    /// Draws all of them, in the world.
    pub fn new() -> Self {
        Self::from_visitor(visit_entities::<()>)
    }

    pub(crate) fn from_visitor(visit: Visit) -> Self {
        Self { visit, views: Views::default(), snap_distance: None }
    }

    /// Draws only the entities that pass `F`, which cannot have `Added` or `Changed` in it.
    pub fn filter<F: QueryFilter + 'static>(self) -> Self {
        const { assert!(!F::WATCHES, "a layer cannot filter on `Added` or `Changed`") };
        Self { visit: visit_entities::<F>, ..self }
    }

    /// Sets where it is drawn: in the world, on the screen, or in the minimap.
    pub fn views(self, views: Views) -> Self {
        Self { views, ..self }
    }

    /// Blends each position between the last two ticks, so that a name keeps up with an interpolated sprite.
    ///
    /// A move of more than `snap_distance` in one tick is shown at once, and so is a spawn.
    ///
    /// # Panics
    /// If `snap_distance` is negative or NaN.
    #[track_caller]
    pub fn interpolate(self, snap_distance: f32) -> Self {
        assert_snap_distance(snap_distance);
        Self { snap_distance: Some(snap_distance), ..self }
    }
}

impl Default for Texts {
    fn default() -> Self {
        Self::new()
    }
}

fn visit_entities<F: QueryFilter + 'static>(
    world: &mut World,
    each: &mut dyn FnMut(Option<Entity>, &Text, GlobalTransform),
) {
    let texts = world.query_filtered::<(Entity, &Text, &Transform, &GlobalTransform, Has<ChildOf>), F>();
    for (entity, text, local, global, has_parent) in &texts {
        each(Some(entity), text, if has_parent { *global } else { (*local).into() });
    }
}

impl IntoLayer for Texts {
    fn into_layer(self, app: &mut App) -> AnyLayer {
        PropagationCheck::add_reader(app, |world| world.query_filtered::<&Text, With<ChildOf>>().count() > 0);
        AnyLayer::new(self)
    }
}

impl LayerKind for Texts {
    fn name(&self) -> &str {
        "text"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, _: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(TextPainter::new(self.clone(), pipelines)?))
    }
}
