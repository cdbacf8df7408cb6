//! All of a world's cameras at once: the resource, and those of entities.

use glam::{UVec2, Vec2};
use smallvec::SmallVec;

use super::camera::Camera;
use crate::app::Time;
use crate::storage::Entity;
use crate::values::Rect;
use crate::world::World;

/// A copy of each camera, in the order that they are drawn.
pub fn cameras(world: &mut World) -> SmallVec<[Camera; 2]> {
    let mut found = SmallVec::<[_; 2]>::from_iter(world.get_resource::<Camera>().map(|camera| (None, camera.clone())));
    if is_a_component(world) {
        found.extend(world.query::<(Entity, &Camera)>().iter().map(|(entity, camera)| (Some(entity), camera.clone())));
    }
    found.sort_unstable_by_key(|(entity, camera)| (camera.order, *entity));
    found.into_iter().map(|(_, camera)| camera).collect()
}

/// What each active camera may show in this frame. A world with no camera counts as having the default one.
pub fn visible_rects(world: &mut World) -> SmallVec<[Rect; 2]> {
    let mut all = cameras(world);
    if all.is_empty() {
        all.push(Camera::default());
    }
    let active = all.into_iter().filter(|camera| camera.is_active);
    active.map(|camera| camera.view().grown(camera.shake.reach() / camera.usable_zoom())).collect()
}

/// Tells each camera the size of what it draws on.
pub fn fit_cameras(world: &mut World, screen: Vec2) {
    let surface = |camera: &Camera| match &camera.target {
        Some(image) => image.get().map_or(Vec2::ZERO, |image| UVec2::from(image.size()).as_vec2()),
        None => screen,
    };
    update(world, |camera| camera.surface != surface(camera), |camera| camera.surface = surface(camera));
}

/// To be called once a frame has been taken.
pub fn settle_cameras(world: &mut World) {
    let clock = *world.resource::<Time>().real();
    update(world, |camera| !camera.shake.is_over(), |camera| camera.shake.fade(&clock));
    // Or panning against the bounds would have to be undone before the view moved again.
    update(world, |camera| camera.origin != camera.bounded_origin(), |camera| camera.origin = camera.bounded_origin());
}

/// Only the cameras that need it count as changed.
fn update(world: &mut World, needs_it: impl Fn(&Camera) -> bool, change: impl Fn(&mut Camera)) {
    if world.get_resource().is_some_and(&needs_it) {
        change(world.resource_mut());
    }
    if is_a_component(world) {
        world.query::<&mut Camera>().for_each(|mut camera| {
            if needs_it(&camera) {
                change(&mut camera);
            }
        });
    }
}

/// A query would register it, and so renumber the components that a game registers later.
fn is_a_component(world: &World) -> bool {
    world.components().id::<Camera>().is_some()
}
