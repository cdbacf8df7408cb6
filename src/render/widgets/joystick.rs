//! Places and draws the on-screen joystick.

use glam::Vec2;
use stoa_derive::Component;

use crate::app::{App, Draw, Plugin};
use crate::field;
use crate::input::{Device, Devices, InputPlugin, Joystick};
use crate::render::layers::Layer;
use crate::render::renderer::{Renderer, render};
use crate::render::view::{Anchor, Views};
use crate::schedule::IntoSystems;
use crate::storage::Entity;
use crate::world::{Cosmetic, World};

/// In logical pixels.
const RADIUS: f32 = 64.0;

/// Adds a [`Joystick`], keeps it at an edge of the window, and draws it there over the layers that are added before the
/// app starts. Remove that resource to hide it, and change it for another radius or reach.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Action, Clone, Copy)]
/// enum Play { Move }
///
/// App::new().add_plugin(JoystickPlugin::at(Anchor::BOTTOM_LEFT)).bind(Play::Move, Stick::Touch);
/// ```
#[derive(Clone, Debug)]
pub struct JoystickPlugin {
    anchor: Anchor,
    only_for_touch: bool,
}

impl JoystickPlugin {
    /// Keeps it as near to this point of the window as its reach allows.
    pub fn at(anchor: Anchor) -> Self {
        Self { anchor, only_for_touch: false }
    }

    /// Draws it only while the touch screen is the [last device used](Devices::last_used). It works all the same.
    #[must_use]
    pub fn only_for_touch(self) -> Self {
        Self { only_for_touch: true, ..self }
    }
}

impl Plugin for JoystickPlugin {
    fn build(&self, app: &mut App) {
        let layer = Layer::new("joystick", include_str!("joystick.wgsl"))
            .bind("center", field!(JoystickInstance, center))
            .bind("radius", field!(JoystickInstance, radius))
            .bind("push", field!(JoystickInstance, push))
            .bind("held", field!(JoystickInstance, held));
        let Self { anchor, only_for_touch } = *self;
        let place = move |world: &mut World| {
            pin(world, anchor);
            show(world, !only_for_touch || world.resource::<Devices>().last_used() == Some(Device::Touch));
        };

        app.add_plugin(InputPlugin).insert_resource(Joystick::new(Vec2::ZERO, RADIUS));
        app.add_layer_on_top(layer.views(Views::Window)).add_systems(Draw, place.before(render));
    }
}

/// What is drawn, on a cosmetic entity that lives while the joystick does.
#[derive(Component, Clone, Copy, PartialEq)]
struct JoystickInstance {
    center: Vec2,
    radius: f32,
    push: Vec2,
    held: bool,
}

fn pin(world: &mut World, anchor: Anchor) {
    let viewport = world.get_resource().map_or(Vec2::ZERO, Renderer::window_size);
    if let Some(joystick) = world.get_resource_mut::<Joystick>().filter(|_| viewport != Vec2::ZERO) {
        joystick.center = joystick.reach + anchor.of(viewport - 2.0 * joystick.reach);
    }
}

fn show(world: &mut World, visible: bool) {
    let wanted = world.get_resource().filter(|_| visible).map(|joystick @ &Joystick { center, radius, .. }| {
        JoystickInstance { center, radius, push: joystick.value(), held: joystick.is_held() }
    });
    let shown =
        world.query::<(Entity, &JoystickInstance)>().iter().next().map(|(entity, instance)| (entity, *instance));
    match (shown, wanted) {
        (Some((entity, old)), Some(new)) if old != new => _ = world.insert(entity, new),
        (Some((entity, _)), None) => _ = world.despawn(entity),
        (None, Some(new)) => _ = world.spawn((Cosmetic, new)),
        _ => {}
    }
}
