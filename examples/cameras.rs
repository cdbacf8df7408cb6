//! A split screen with post effects. A third camera films the left half's comet for a monitor in the world.
//!
//! A click lights a lamp and shakes that half. B switches the bloom, S the scan lines, and P the way of scaling.

use stoa::prelude::*;
use stoa::{Bloom, PostEffect, PostEffects, Vignette, VirtualResolution};

const SIZE: [u32; 2] = [400, 220];

const SCAN_LINES: &str = "
    fn fragment(uv: vec2f) -> vec4f {
        let is_dark = u32(uv.y * camera.size.y) % 2 == 1;
        return sample(input, uv) * select(vec4f(1.0), vec4f(0.6, 0.6, 0.6, 1.0), is_dark);
    }
";

#[derive(Component)]
struct Light {
    at: Vec2,
    hue: f32,
}

/// A light with a camera that follows it.
#[derive(Component)]
struct Comet {
    orbit: f32,
}

#[derive(Component)]
struct Monitor {
    at: Vec2,
}

fn main() -> Result<AppExit, RunError> {
    let mut app = App::new();
    app.add_plugin(WindowPlugin::new("Cameras")).insert_resource(VirtualResolution::whole_pixels(SIZE));
    let feed = app.world().resource::<Assets>().add("feed", Image::new([64, 48], vec![Color::BLACK; 64 * 48]));

    let world = app.world_mut();
    world.resource_mut::<Camera>().is_active = false;
    let half = |left: f32| Camera::default().with_area(Rect::from_min_size([left, 0.0], [0.495, 1.0]));
    let comet = |orbit, hue| (Cosmetic, Comet { orbit }, Light { at: Vec2::ZERO, hue });
    world.spawn((comet(55.0, 30.0), half(0.0)));
    world.spawn((comet(-75.0, 190.0), half(0.505)));
    world.spawn((comet(55.0, 30.0), Camera::default().with_target(feed.clone())));
    world.spawn(Monitor { at: Vec2::ZERO });
    world.spawn((Transform::from_xy(6.0, 4.0), Text::new("Click, or press B, S or P").size(12.0)));

    app.insert_resource(TileMap::new([24, 24], 16.0).with_origin([-192.0, -192.0]))
        .add_layer(Tiles::new().background(Color::rgb(30, 34, 56)).grid_lines(Color::rgb(58, 64, 100)))
        .add_layer(Rectangles::at(field!(Monitor, at)).fixed_size([68.0, 52.0]).fixed_color(Color::rgb(120, 120, 140)))
        .add_layer(Sprites::at(field!(Monitor, at)).atlas(feed))
        .add_layer(Circles::at(field!(Light, at)).fixed_radius(5.0).hue(field!(Light, hue)))
        .add_layer(Texts::new().views(Views::Screen))
        .add_plugin(Bloom::default().intensity(1.5))
        .add_post_effect(PostEffect::new("scan lines", SCAN_LINES))
        .add_plugin(Vignette::default())
        .add_systems(Update, (fly, light_lamps, switch))
        .run()
}

fn fly(mut comets: Query<(&Comet, &mut Light, &mut Camera)>, time: Res<Time>) {
    comets.for_each(|(comet, mut light, mut camera)| {
        let angle = time.elapsed().as_secs_f32() * 30.0 / comet.orbit;
        light.at = Vec2::from_angle(angle) * comet.orbit;
        camera.rotation = if comet.orbit < 0.0 { angle } else { 0.0 };
        camera.center_on(light.at);
    });
}

fn light_lamps(mouse: Res<Mouse>, mut cameras: Query<&mut Camera>, mut commands: Commands) {
    let Some(pointer) = mouse.position().filter(|_| mouse.just_pressed(MouseButton::Left)) else { return };
    cameras.for_each(|mut camera| {
        if camera.target.is_none() && camera.screen_rect().contains(pointer) {
            commands.spawn(Light { at: camera.screen_to_world(pointer), hue: 320.0 });
            camera.shake(5.0, 0.4);
        }
    });
}

fn switch(keys: Res<Keyboard>, mut effects: ResMut<PostEffects>, mut resolution: ResMut<VirtualResolution>) {
    for (key, name) in [(KeyCode::KeyB, "bloom"), (KeyCode::KeyS, "scan lines")] {
        if keys.just_pressed(key) {
            let was_on = effects.is_enabled(name);
            effects.set_enabled(name, !was_on);
        }
    }
    if keys.just_pressed(KeyCode::KeyP) {
        let [crisp, smooth] = [VirtualResolution::whole_pixels(SIZE), VirtualResolution::letterbox(SIZE)];
        *resolution = if *resolution == crisp { smooth } else { crisp };
    }
}
