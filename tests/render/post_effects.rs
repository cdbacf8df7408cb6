use std::time::Duration;

use stoa::prelude::*;
use stoa::{Bloom, PostEffect, PostEffects, PostPass, Shader, Texture, Vignette, VirtualResolution};

use crate::scene::*;

const YELLOW: Color = Color::rgb(255, 255, 0);

#[derive(Resource)]
struct Tint(Color);

fn effect(name: &str, color: &str) -> PostEffect {
    PostEffect::new(name, format!("fn fragment(uv: vec2f) -> vec4f {{\n    return {color};\n}}"))
}

/// Red becomes green, green blue, and blue red.
fn cycle(name: &str) -> PostEffect {
    effect(name, "sample(input, uv).brga")
}

/// With a red ball at (50, 30).
fn app_with_ball() -> App {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(50.0, 30.0, 10.0, 0.0));
    app
}

fn chain(app: &mut App) -> &mut PostEffects {
    app.world_mut().resource_mut()
}

#[test]
fn effects_run_in_order_and_can_read_the_scene() {
    let mut app = app_with_ball();
    app.add_post_effect(cycle("first")).add_post_effect(effect("mirror", "sample(input, vec2f(1.0 - uv.x, uv.y))"));
    Picture::of(&mut app).expect(150, 30, GREEN).expect(50, 30, BLACK).expect(150, 70, BLACK);
    app.add_post_effect(cycle("second")).add_post_effect(effect("both", "sample(input, uv) + sample(scene, uv)"));
    Picture::of(&mut app).expect(150, 30, BLUE).expect(50, 30, RED);

    let both = chain(&mut app).remove("both").unwrap();
    chain(&mut app).insert(1, both);
    Picture::of(&mut app).expect(150, 30, Color::rgb(0, 255, 255)).expect(50, 30, BLACK);
}

#[test]
fn a_frame_whose_effects_are_off_is_a_plain_one() {
    let mut app = app_with_ball();
    let plain = Picture::of(&mut app);
    let textures = |app: &App| app.world().resource::<Renderer>().memory().textures;
    let plain_textures = textures(&app);
    assert_eq!(Picture::of(app.add_post_effect(effect("same", "sample(input, uv)"))).0, plain.0);

    draw(app.add_plugin(Bloom::default()));
    assert!(chain(&mut app).set_enabled("same", false) && !chain(&mut app).set_enabled("none", false));
    app.world_mut().remove_resource::<Bloom>();
    assert_eq!((draw(&mut app).draw_calls, textures(&app)), (1, plain_textures));
    assert_eq!(Picture::of(&mut app).0, plain.0);
}

#[test]
fn effects_cover_every_camera_and_a_backdrop_but_not_the_hud_or_the_bars() {
    let at = |radius| balls().fixed_radius(radius);
    let mut app = app_with(at(20.0).fixed_color(BLUE).views(Views::Screen));
    app.add_layer(at(12.0)).add_layer(at(4.0).views(Views::Screen)).add_layer(at(8.0).fixed_color(GREEN));
    app.world_mut().spawn(ball(25.0, 25.0, 0.0, 0.0));
    let mut resolution = VirtualResolution::whole_pixels([90, 50]);
    resolution.bars = RED;
    let mut inset = Camera::default().with_area(Rect::from_min_size([0.8, 0.8], [0.2, 0.2]));
    inset.background = YELLOW;
    app.insert_resource(resolution).add_post_effect(cycle("cycle")).world_mut().spawn(inset);
    let picture = Picture::of(&mut app);
    picture.expect(60, 50, RED).expect(72, 50, BLUE).expect(80, 50, GREEN).expect(92, 50, RED);
    picture.expect(5, 50, RED).expect(185, 95, Color::rgb(0, 255, 255));
}

#[test]
fn uniforms_and_textures_are_uploaded_only_when_they_change() {
    let mut app = app_with(balls());
    let mask = Texture::from_pixels([2, 1], [WHITE, BLACK]).unwrap().nearest();
    let tinted = effect("tint", "to_linear(uniforms.tint) * sample_mask(uv)");
    app.add_post_effect(tinted.uniform("tint", |tint: &Tint| tint.0).texture("mask", mask));
    Picture::of(&mut app).expect(50, 50, BLACK);
    Picture::of(app.insert_resource(Tint(GREEN))).expect(50, 50, GREEN).expect(150, 50, BLACK);
    assert_eq!(draw(&mut app).upload_bytes, 0);
    Picture::of(app.insert_resource(Tint(BLUE))).expect(50, 50, BLUE);
}

#[test]
fn passes_draw_at_their_own_size_and_read_earlier_ones() {
    const WGSL: &str = "
        fn bright(uv: vec2f) -> vec4f { return sample(input, uv) * 8.0; }
        fn dim(uv: vec2f, source: texture_2d<f32>) -> vec4f { return sample(source, uv) / 2.0; }
        fn fragment(uv: vec2f, first: texture_2d<f32>, last: texture_2d<f32>) -> vec4f {
            let is_sized = all(textureDimensions(first) == vec2u(25, 13)) && textureDimensions(last).x == 100;
            return vec4f(sample(first, uv).r / 8.0, sample(last, uv).r / 2.0, f32(is_sized), 1.0);
        }
    ";
    let effect = PostEffect::new("passes", WGSL)
        .pass(PostPass::new("bright").scale(0.125))
        .pass(PostPass::new("dim").reads("bright"))
        .pass(PostPass::new("dim").reads("dim").scale(0.5));
    let mut app = app_with(balls());
    app.add_post_effect(effect.reads("bright").reads("dim")).world_mut().spawn(ball(50.0, 30.0, 25.0, 0.0));
    Picture::of(&mut app).expect(50, 30, WHITE).expect(50, 80, BLUE);
}

#[test]
fn each_mistake_comes_back_once_and_the_other_effects_go_on() {
    let mut app = app_with_ball();
    let (sender, errors) = std::sync::mpsc::channel();
    app.on_error(move |_, error| sender.send(error.to_string()).unwrap())
        .add_post_effect(effect("typo", "sampel(input, uv)"))
        .add_post_effect(cycle("lost").reads("blur"))
        .add_post_effect(cycle("extra").pass(PostPass::new("fragment").named("blur")).reads("blur"))
        .add_post_effect(cycle("sound"));
    (0..5).for_each(|_| _ = draw(&mut app));
    Picture::of(&mut app).expect(50, 30, GREEN);
    let errors = Vec::from_iter(errors.try_iter());
    let expected = [["`typo`", "wgsl:2:12"], ["`lost`", "no earlier pass"], ["`extra`", "for each `reads`"]];
    assert_eq!(errors.len(), expected.len(), "{errors:#?}");
    for (error, words) in errors.iter().zip(expected) {
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn a_broken_shader_leaves_the_old_one_in_use() {
    let wgsl = |swizzle| {
        Shader::from_wgsl(format!("fn fragment(uv: vec2f) -> vec4f {{ return sample(input, uv).{swizzle}; }}"))
    };
    let mut app = app_with_ball();
    let shader = app.world().resource::<Assets>().add("cycle.wgsl", wgsl("brga"));
    Picture::of(app.add_post_effect(PostEffect::from_shader(shader.clone()))).expect(50, 30, GREEN);
    for (swizzle, color) in [("oops", GREEN), ("gbra", BLUE)] {
        app.world().resource::<Assets>().replace(&shader, wgsl(swizzle));
        Picture::of(&mut app).expect(50, 30, color);
    }
}

fn glowing(plugin: Result<RenderPlugin, stoa::RenderError>) -> App {
    let mut app = app_on(plugin);
    app.add_layer(balls()).add_layer(Circles::at_transform().fixed_radius(8.0).fixed_color(Color::rgb(0, 160, 0)));
    app.add_plugin(Bloom::default()).world_mut().spawn(ball(60.0, 50.0, 8.0, 0.0));
    app.world_mut().spawn(GlobalTransform::from(Transform::from_xy(170.0, 50.0)));
    app
}

#[test]
fn bloom_spreads_bright_light_evenly_and_leaves_dim_light_alone() {
    let mut app = glowing(RenderPlugin::offscreen_as_webgl2(SIZE));
    let picture = Picture::of(&mut app);
    let glow = Vec::from_iter((70..130).step_by(6).map(|x| picture.at(x, 50).red));
    assert!(glow[0] > 80 && glow[3] > 15 && glow.is_sorted_by(|near, far| near > far), "{glow:?}");
    let around = [(80, 50), (39, 50), (60, 70), (60, 29)].map(|(x, y)| picture.at(x, y).red);
    assert!(around.iter().all(|red| red.abs_diff(around[0]) < 8), "{around:?}");
    assert_eq!((picture.at(180, 50).green, picture.at(170, 50).green), (0, 160));
    app.step(Duration::from_millis(5));
    assert_eq!(draw(&mut app).upload_bytes, 0);

    let hidpi = Picture::of(&mut glowing(RenderPlugin::offscreen([400, 200]).map(|it| it.scale_factor(2.0))));
    assert!([72, 80, 95].iter().all(|&x| hidpi.at(2 * x, 100).red.abs_diff(picture.at(x, 50).red) < 8));

    app.world_mut().resource_mut::<Bloom>().radius = 4.0;
    Picture::of(&mut app).expect(88, 50, BLACK);
}

#[test]
fn a_vignette_fades_the_corners_to_its_colour() {
    let mut app = app_with(balls());
    camera(app.add_plugin(Vignette::default().intensity(1.0).color(RED))).background = BLUE;
    let picture = Picture::of(&mut app);
    picture.expect(100, 50, BLUE).expect(130, 50, BLUE).expect(0, 0, RED).expect(199, 99, RED);
    assert!((100..220).contains(&picture.at(199, 50).blue));
}
