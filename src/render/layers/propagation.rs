//! Warns when a layer reads [`GlobalTransform`]s that nothing updates, which draws everything at the origin.

use stoa_derive::Resource;

use crate::app::App;
use crate::space::{GlobalTransform, Transform};
use crate::warning::report;
use crate::world::{Pace, World};

/// Whether a layer draws anything at its `GlobalTransform` just now.
type Reader = fn(&mut World) -> bool;

#[derive(Resource, Default)]
#[resource(transient)]
pub struct PropagationCheck {
    /// Emptied once the answer is known.
    readers: Vec<Reader>,
    /// For each pace, whether a pass has begun since the transforms became stale. Either may propagate them.
    passes: [bool; 2],
}

impl PropagationCheck {
    pub(super) fn add_reader(app: &mut App, reader: Reader) {
        app.world_mut().init_resource::<Self>().readers.push(reader);
    }

    pub fn before_pass(world: &mut World, pace: Pace) {
        if Self::is_stale(world) {
            world.resource_mut::<Self>().passes[pace as usize] = true;
        }
    }

    pub fn before_drawing(world: &mut World) {
        if Self::is_stale(world) && world.resource::<Self>().passes == [true; 2] {
            world.resource_mut::<Self>().readers.clear();
            report!(
                Warn,
                "a layer draws at `GlobalTransform`, which nothing updates, so all of it is at (0, 0): \
                 add the system `propagate_transforms`"
            );
        }
    }

    fn is_stale(world: &mut World) -> bool {
        if world.get_resource::<Self>().is_none_or(|check| check.readers.is_empty()) {
            return false;
        }
        world.resource_scope(|world, check: &mut Self| {
            let is_read = check.readers.iter().any(|reads| reads(world));
            if is_read && world.query::<&GlobalTransform>().iter().any(|at| *at != GlobalTransform::IDENTITY) {
                check.readers.clear();
                return false;
            }
            let is_stale = is_read && world.query::<&Transform>().iter().any(|at| *at != Transform::IDENTITY);
            if !is_stale {
                check.passes = [false; 2];
            }
            is_stale
        })
    }
}
