//! Finds where the entity that a sound follows is.

use std::sync::Arc;

use stoa::prelude::{ChildOf, Entity, GlobalTransform, Transform, Vec2, World};

use crate::Playback;

type Locator = Arc<dyn Fn(&World, Entity) -> Option<Vec2> + Send + Sync>;

/// The ways to find an entity's position, which are tried in order and before its `Transform`.
#[derive(Clone, Default)]
pub struct Locators(pub Vec<Locator>);

impl Locators {
    /// Moves a playback to the entity that it follows.
    pub fn update(&self, playback: &mut Playback, world: &World) {
        playback.place = playback.entity.and_then(|entity| self.locate(world, entity)).or(playback.place);
    }

    fn locate(&self, world: &World, entity: Entity) -> Option<Vec2> {
        self.0.iter().find_map(|locate| locate(world, entity)).or_else(|| {
            // A game with no hierarchy has no need to propagate its transforms.
            if world.has::<ChildOf>(entity) {
                world.get::<GlobalTransform>(entity).map(|transform| transform.translation)
            } else {
                world.get::<Transform>(entity).map(|transform| transform.translation)
            }
        })
    }
}
