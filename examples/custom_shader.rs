//! A layer with a shader of its own: rain on a pond. Each ripple is one quad, and all are one draw call.

use stoa::prelude::*;
use stoa::{Blend, Layer};

const RIPPLES: &str = "
    struct Varyings {
        @builtin(position) position: vec4f,
        @location(0) corner: vec2f,
        @location(1) age: f32,
    }

    fn vertex(instance: Instance, corner: vec2f) -> Varyings {
        let age = mix(instance.last_age, instance.age, camera.overstep);
        return Varyings(world_to_clip(instance.at + corner * 160.0 * age), corner, age);
    }

    fn fragment(in: Varyings) -> vec4f {
        let out = length(in.corner);
        let crests = pow(max(sin(out * 28.0), 0.0), 4.0) * out * out * step(out, 1.0);
        return vec4f(to_linear(from_hue(170.0 + 70.0 * in.age)).rgb, crests * (1.0 - in.age));
    }
";

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Ripple {
    at: Vec2,
    /// From 0 to 1.
    age: f32,
}

fn rain(random: Res<Random>, camera: Res<Camera>, mut commands: Commands) {
    let (mut rng, pond) = (random.rng(), camera.view());
    if rng.chance(0.25) {
        commands.spawn(Ripple { at: pond.min + pond.size() * Vec2::new(rng.fraction(), rng.fraction()), age: 0.0 });
    }
}

fn spread(mut ripples: Query<(Entity, &mut Ripple)>, time: Res<Time>, mut commands: Commands) {
    ripples.for_each(|(entity, mut ripple)| {
        ripple.age += time.delta_secs() / 2.5;
        if ripple.age >= 1.0 {
            commands.despawn(entity);
        }
    });
}

fn main() -> Result<AppExit, RunError> {
    let ripples = Layer::new("ripples", RIPPLES)
        .bind("at", field!(Ripple, at))
        .bind("age", field!(Ripple, age))
        .bind_previous("last_age", field!(Ripple, age))
        .blend(Blend::Additive);
    App::new()
        .add_plugin(WindowPlugin::new("Ripples"))
        .add_systems(FixedUpdate, (rain, spread))
        .add_layer(ripples)
        .run()
}
