//! How a sound is heard from where the camera looks.

use stoa::prelude::{Resource, Vec2};

use crate::Playback;

/// The resource that says where sounds with a place are heard from. It follows the `Camera` resource, if there is one.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_audio::Listener;
/// fn hear_from_the_tower(mut listener: ResMut<Listener>) {
///     listener.follows_camera = false;
///     listener.center = Vec2::new(300.0, 80.0);
/// }
/// ```
#[derive(Resource, Clone, Copy, Debug)]
#[resource(transient)]
#[non_exhaustive]
pub struct Listener {
    /// A place in the world: the origin, or the middle of the camera's view.
    pub center: Vec2,
    /// Sounds have their full volume up to this distance, and none from three times as far. It is 640, or half the
    /// longer side of the camera's view.
    pub range: f32,
    /// Whether the camera sets the other fields in each frame. That needs the `camera` feature.
    pub follows_camera: bool,
}

impl Default for Listener {
    fn default() -> Self {
        Self { center: Vec2::ZERO, range: 640.0, follows_camera: true }
    }
}

impl Listener {
    /// The pan at the edge of the range and beyond. A sound in one ear alone is tiring on headphones.
    const WIDEST_PAN: f32 = 0.8;

    /// The volume and the pan of a playback, before its bus.
    pub(crate) fn hear(&self, playback: &Playback) -> (f32, f32) {
        let Some(place) = playback.place else { return (playback.volume, playback.pan) };
        let offset = (place - self.center) / self.range.max(f32::MIN_POSITIVE);
        if !offset.is_finite() {
            return (0.0, playback.pan);
        }
        let nearness = ((3.0 - offset.length()) / 2.0).clamp(0.0, 1.0);
        let pan = playback.pan + offset.x.clamp(-1.0, 1.0) * Self::WIDEST_PAN;
        (playback.volume * nearness * nearness, pan.clamp(-1.0, 1.0))
    }

    pub(crate) fn loudness(&self, playback: &Playback) -> f32 {
        self.hear(playback).0
    }

    #[cfg(feature = "camera")]
    pub(crate) fn follow_camera(world: &mut stoa::World) {
        let view = world.get_resource::<stoa::Camera>().map(stoa::Camera::view);
        // A camera that has not been drawn yet has no size.
        if let Some(view) = view.filter(|view| view.size().x > 0.0 && world.resource::<Self>().follows_camera) {
            let listener = world.resource_mut::<Self>();
            (listener.center, listener.range) = (view.center(), view.size().max_element() / 2.0);
        }
    }
}
