//! A layer with a shader of its own: rain on a pond. Each ripple is one quad, and all are one draw call.
//!
//! The mouse is the sun. With `--features reload`, saving `custom_shader.wgsl` changes the running program.

use stoa::prelude::*;
use stoa::{Blend, Layer, Texture, Wrap};

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Ripple {
    at: Vec2,
    /// From 0 to 1.
    age: f32,
}

#[derive(Resource)]
struct Sun {
    at: Vec2,
    color: Color,
}

fn follow_mouse(mouse: Res<Mouse>, camera: Res<Camera>, mut sun: ResMut<Sun>) {
    sun.at = mouse.position().map_or(camera.view().center(), |pointer| camera.screen_to_world(pointer));
}

/// Random greys, which the shader stretches to break up the crests.
fn noise() -> Texture {
    let mut rng = Random::new(1).rng();
    let greys = Vec::from_iter((0..32 * 32).map(|_| rng.bits() as u8).map(|grey| Color::rgb(grey, grey, grey)));
    Texture::from_pixels([32, 32], greys).expect("there is a colour for each pixel").wrap(Wrap::Repeat)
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
    let mut app = App::new();
    app.add_plugin(WindowPlugin::new("Ripples"));
    #[cfg(feature = "reload")]
    app.add_plugin(stoa::ReloadPlugin);

    let shader = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/custom_shader.wgsl");
    let ripples = Layer::from_shader(app.world().resource::<Assets>().load_as(shader))
        .bind("at", field!(Ripple, at))
        .bind("age", field!(Ripple, age))
        .bind_previous("last_age", field!(Ripple, age))
        .uniform("sun", |sun: &Sun| sun.at)
        .uniform("sunlight", |sun: &Sun| sun.color)
        .texture("noise", noise())
        .blend(Blend::Additive);
    app.insert_resource(Sun { at: Vec2::ZERO, color: Color::rgb(255, 210, 130) })
        .add_systems(Update, follow_mouse)
        .add_systems(FixedUpdate, (rain, spread))
        .add_layer(ripples)
        .run()
}
