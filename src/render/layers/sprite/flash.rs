use std::time::Duration;

use stoa_derive::{Checksum, Component};

use super::Sprite;
use crate::app::Time;
use crate::query::{Query, QueryFilter};
use crate::schedule::Res;
use crate::storage::Entity;
use crate::values::Timer;
use crate::world::Commands;

/// Turns the entity's [`Sprite`] white, fades it back, and then removes itself. It is sparse, so it moves no entity.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Flash, Sprite, SpritePlugin};
/// # use std::time::Duration;
/// let mut app = App::new();
/// let troll = app.add_plugin(SpritePlugin).world_mut().spawn(Sprite::circle(8.0));
/// app.world_mut().insert(troll, Flash::new(Duration::from_millis(150)))?;
/// app.tick();
/// assert_eq!(app.world().get::<Sprite>(troll).unwrap().flash, 1.0);
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Checksum, Component, Clone, Copy, Debug, PartialEq)]
#[component(sparse)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Flash(Timer);

impl Flash {
    /// One that has faded after so long.
    pub const fn new(duration: Duration) -> Self {
        Self(Timer::once(duration))
    }
}

pub fn fade_flashes<F: QueryFilter + 'static>(
    mut flashing: Query<'_, (Entity, &mut Flash, &mut Sprite), F>,
    time: Res<'_, Time>,
    mut commands: Commands<'_>,
) {
    flashing.for_each(|(entity, mut flash, mut sprite)| {
        sprite.flash = 1.0 - flash.0.fraction();
        if flash.0.is_finished() {
            commands.remove::<Flash>(entity);
        }
        flash.0.tick(time.delta());
    });
}
