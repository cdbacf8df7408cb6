use super::{GlobalTransform, Transform};
use crate::query::{Has, Query, With, Without};
use crate::schedule::{ParamSet, Scratch};
use crate::storage::Entity;
use crate::world::{ChildOf, Disabled, Related};

type Roots<'w> = Query<'w, (&'static Transform, &'static mut GlobalTransform), Without<ChildOf>>;
type Children<'w> = Query<'w, (Entity, &'static Transform, &'static ChildOf), With<GlobalTransform>>;
/// It names `Disabled` so that disabled parents can be read.
type Globals<'w> = Query<'w, (&'static mut GlobalTransform, Has<Disabled>)>;

/// A system that sets each [`GlobalTransform`] from the entity's [`Transform`] and those above it.
///
/// Add it after the systems that move things: to a fixed stage if the simulation reads the results,
/// or to a per-frame stage if they are only drawn.
///
/// | The parent | The child's `Transform` is relative to |
/// |---|---|
/// | has a `Transform` | the parent's new `GlobalTransform` |
/// | is [`Disabled`], or has only a `GlobalTransform` | that `GlobalTransform`, which is left as it is |
/// | has no `GlobalTransform` | the world, whatever is further up |
///
/// It takes linear time at any depth, and allocates only when the trees have grown. Entities with no
/// parent are copied in a parallel loop; the others are visited on one thread, moved or not.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// let tank = app.world_mut().spawn(Transform::from_xy(100.0, 50.0));
/// let turret = app.world_mut().spawn((Transform::from_xy(0.0, -8.0), ChildOf(tank)));
///
/// app.add_systems(FixedUpdate, propagate_transforms).tick();
/// assert_eq!(app.world().get::<GlobalTransform>(turret).unwrap().translation, Vec2::new(100.0, 42.0));
/// ```
pub fn propagate_transforms(
    mut targets: ParamSet<(Roots, Globals)>,
    children: Children,
    tree: Related<ChildOf>,
    mut pending: Scratch<Vec<Entity>>,
) {
    targets.p0().par_for_each(|(local, mut global)| *global = (*local).into());

    // Each walk starts at a child whose parent is not itself a child. Starting at the roots would cost a lookup for
    // every root, and most have no children.
    let tops = children.iter().filter(|(_, _, parent)| !children.contains(parent.0));
    let mut globals = targets.p1();
    for (top, ..) in tops {
        pending.push(top);
        while let Some(entity) = pending.pop() {
            let Ok((_, local, &ChildOf(parent))) = children.get(entity) else { continue };
            let placed = globals.get(parent).map_or((*local).into(), |(above, _)| above.mul_transform(*local));
            let (mut global, _) = globals.get_mut(entity).expect("`Children` requires a `GlobalTransform`");
            *global = placed;
            pending.extend(tree.sources(entity));
        }
    }
}
