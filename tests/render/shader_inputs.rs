//! The uniforms, textures and files of a user's shader.

use stoa::glam::{Vec3, Vec4};
use stoa::prelude::*;
use stoa::{Layer, Shader, Texture, Wrap};

use crate::scene::*;

/// A shader for a quad over the whole picture, whose colour is an expression of `in.uv`.
fn wgsl(color: &str) -> String {
    format!(
        "struct Varyings {{ @builtin(position) position: vec4f, @location(0) uv: vec2f }}
        fn vertex(instance: Instance, corner: vec2f) -> Varyings {{
            return Varyings(world_to_clip((corner + 1.0) * vec2f(instance.x, 50.0)), (corner + 1.0) / 2.0);
        }}
        fn fragment(in: Varyings) -> vec4f {{ return {color}; }}"
    )
}

fn canvas() -> App {
    let mut app = app_on(RenderPlugin::offscreen_as_webgl2(SIZE));
    app.world_mut().spawn(ball(100.0, 0.0, 0.0, 0.0));
    app
}

fn add(app: &mut App, layer: Layer) {
    app.add_layer(layer.bind("x", field!(Ball, x)));
}

#[derive(Resource)]
struct Paint(Color);

#[derive(Resource)]
struct Skin(Texture);

#[test]
fn uniforms_of_every_type_arrive_whatever_their_alignment() {
    let all_arrived = "uniforms.a == 1.5 && all(uniforms.b == vec3f(2, 3, 4)) && uniforms.c == -5 && uniforms.d == 1u
        && all(uniforms.e == vec2f(6, 7)) && uniforms.f == 8u && uniforms.g[1].w == 9.0 && uniforms.h.y == 1.0";
    let layer = Layer::new("paint", wgsl(&format!("select(vec4f(), to_linear(uniforms.paint), {all_arrived})")))
        .uniform("a", |_: &Paint| 1.5_f32)
        .uniform("b", |_: &Paint| Vec3::new(2.0, 3.0, 4.0))
        .uniform("c", |_: &Paint| -5_i32)
        .uniform("d", |_: &Paint| true)
        .uniform("e", |_: &Paint| Vec2::new(6.0, 7.0))
        .uniform("f", |_: &Paint| 8_u32)
        .uniform("g", |_: &Paint| [Vec4::ZERO, Vec4::W * 9.0])
        .uniform("paint", |paint: &Paint| paint.0)
        .uniform("h", |_: &Paint| Vec4::Y);
    let mut app = canvas();
    add(&mut app, layer);
    assert_eq!(draw(&mut app).draw_calls, 0, "there is no resource");
    for color in [RED, Color::rgb(10, 100, 200)] {
        Picture::of(app.insert_resource(Paint(color))).expect(100, 50, color);
        assert_eq!(draw(&mut app).upload_bytes, 0);
    }
}

#[test]
fn textures_are_sampled_beside_an_atlas_and_can_be_swapped() {
    let mut app = canvas();
    let stripes = painted(&app, "stripes", [2, 1], |x, _| [RED, BLACK][x as usize]);
    let sum = "sample_stripes(in.uv * stripes_size()) + sample_skin_level(in.uv, 0.0) + sample_atlas(0u, in.uv)";
    let layer = Layer::new("sum", wgsl(&format!("saturate({sum})")))
        .atlas(painted(&app, "dusk", [1, 1], |_, _| Color::rgb(0, 0, 90)))
        .texture("stripes", Texture::new(stripes.clone()).nearest().wrap(Wrap::Repeat))
        .texture_in("skin", |skin: &Skin| &skin.0);
    let skin = |green| Skin(Texture::from_pixels([1, 1], [Color::rgb(0, green, 0)]).unwrap());
    add(app.insert_resource(skin(50)), layer);
    app.world().resource::<Assets>().wait();
    Picture::of(&mut app).expect(125, 50, Color::rgb(255, 50, 90)).expect(175, 50, Color::rgb(0, 50, 90));
    assert_eq!(draw(&mut app).upload_bytes, 0);

    Picture::of(app.insert_resource(skin(200))).expect(175, 50, Color::rgb(0, 200, 90));
    app.world().resource::<Assets>().replace(&stripes, Image::new([1, 1], [Color::rgb(70, 0, 0)]));
    Picture::of(&mut app).expect(175, 50, Color::rgb(70, 200, 90));
}

#[test]
fn a_shader_file_is_followed_and_a_broken_text_keeps_the_old_one() {
    let mut app = canvas();
    let file = format!("\u{feff}{}", wgsl("to_linear(uniforms.paint)").replace('\n', "\r\n"));
    let shader = app.world().resource::<Assets>().load_bytes_as::<Shader>("paint.wgsl", file.into_bytes());
    add(app.insert_resource(Paint(RED)), Layer::from_shader(shader.clone()).uniform("paint", |paint: &Paint| paint.0));
    app.world().resource::<Assets>().wait();
    Picture::of(&mut app).expect(100, 50, RED);
    for (text, color) in [("uniforms.pain", RED), ("uniforms.paint.grba", GREEN), ("1 +", GREEN)] {
        app.world().resource::<Assets>().replace(&shader, Shader::from_wgsl(wgsl(text)));
        Picture::of(&mut app).expect(100, 50, color);
    }
}

#[test]
fn mistakes_are_named() {
    let error = |layer: fn(&Assets) -> Layer| {
        let mut app = canvas();
        let layer = layer(app.world().resource());
        add(&mut app, layer);
        app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap_err().to_string()
    };
    let found = error(|_| Layer::new("a", wgsl("vec4f()")).uniform("wind speed", |_: &Paint| 0.0_f32));
    assert!(found.contains("`wind speed` cannot name"), "{found}");
    let found = error(|_| Layer::new("a", wgsl("vec4f()")).uniform("lights", |_: &Paint| [Vec4::ZERO; 2000]));
    assert!(found.contains("32016 bytes"), "{found}");
    let found = error(|assets| Layer::from_shader(assets.add("sea.wgsl", Shader::from_wgsl(wgsl("tide")))));
    assert!(found.contains("sea.wgsl") && found.contains("tide") && found.contains(":5:"), "{found}");
}
