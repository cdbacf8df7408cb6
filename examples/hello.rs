//! Shapes that move.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Planet {
    at: Vec2,
    orbit: f32,
    hue: f32,
}

fn revolve(mut planets: Query<&mut Planet>, time: Res<Time>, camera: Res<Camera>) {
    let (sun, seconds) = (camera.view().center(), time.elapsed().as_secs_f32());
    planets.for_each(|mut planet| planet.at = sun + Vec2::from_angle(seconds * 300.0 / planet.orbit) * planet.orbit);
}

fn main() -> Result<AppExit, RunError> {
    let mut app = App::new();
    for place in 1..=12 {
        app.world_mut().spawn(Planet { at: Vec2::ZERO, orbit: place as f32 * 27.0, hue: place as f32 * 30.0 });
    }
    app.add_plugin(WindowPlugin::new("Hello"))
        .add_systems(Update, revolve)
        .add_layer(Circles::at(field!(Planet, at)).hue(field!(Planet, hue)).fixed_radius(12.0))
        .add_layer(Rectangles::at(field!(Planet, at)).fixed_size([8.0, 8.0]))
        .run()
}
