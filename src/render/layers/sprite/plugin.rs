use stoa_derive::Stage;

use super::animation::animate;
use super::flash::fade_flashes;
use super::{Sprite, SpriteBatch, SpriteLayer};
use crate::app::{App, Plugin};
use crate::query::{Or, With, Without};
use crate::render::layers::propagation::PropagationCheck;
use crate::world::{ChildOf, Cosmetic};

/// Draws every [`Sprite`] and [`SpriteBatch`], plays [`Animation`](crate::Animation)s, fades
/// [`Flash`](crate::Flash)es, and lets all of them be saved.
///
/// It draws them in the world, over the layers that have been added so far. To draw them in any other way, add a
/// [`SpriteLayer`], which takes the place of the plugin's.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Sprite, SpritePlugin};
/// let mut app = App::new();
/// app.add_plugin(SpritePlugin).world_mut().spawn((Sprite::circle(8.0), Transform::from_xy(40.0, 30.0)));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SpritePlugin;

#[derive(Stage)]
struct AnimateSprites;

#[derive(Stage)]
struct AnimateCosmeticSprites;

impl Plugin for SpritePlugin {
    fn build(&self, app: &mut App) {
        app.add_layer(SpriteLayer::fallback())
            .add_fixed_stage(AnimateSprites)
            .add_systems(AnimateSprites, (fade_flashes::<Without<Cosmetic>>, animate::<Without<Cosmetic>>))
            .add_frame_stage(AnimateCosmeticSprites)
            .add_systems(AnimateCosmeticSprites, (fade_flashes::<With<Cosmetic>>, animate::<With<Cosmetic>>));
        PropagationCheck::add_reader(app, |world| {
            world.query_filtered::<&ChildOf, Or<(With<Sprite>, With<SpriteBatch>)>>().count() > 0
        });
        #[cfg(feature = "serde")]
        app.saved_types()
            .add_component::<Sprite>("stoa::Sprite")
            .add_component::<SpriteBatch>("stoa::SpriteBatch")
            .add_component::<super::Animation>("stoa::Animation")
            .add_component::<super::Flash>("stoa::Flash")
            .add_event::<super::AnimationFinished>("stoa::AnimationFinished");
    }
}
