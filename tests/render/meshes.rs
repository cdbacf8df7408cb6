//! Lists of meshes: what they show, and what they upload.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use stoa::prelude::*;
use stoa::{
    Blend, Emitter, GizmoLayer, Gizmos, Mesh, Meshes, ParticleLayer, Particles, Texture, Vertex, VirtualResolution,
    Wrap,
};

use crate::cameras::expect_copy;
use crate::scene::*;

#[derive(Resource)]
#[resource(transient)]
struct Scenery(Vec<Mesh>);

fn scenery() -> Meshes {
    Meshes::of(|scenery: &Scenery| &scenery.0)
}

fn showing(layer: Meshes, meshes: impl IntoIterator<Item = Mesh>) -> App {
    let mut app = app_on(RenderPlugin::offscreen_as_webgl2(SIZE));
    app.add_layer(layer).insert_resource(Scenery(meshes.into_iter().collect()));
    app
}

fn meshes(app: &mut App) -> &mut Vec<Mesh> {
    &mut app.world_mut().resource_mut::<Scenery>().0
}

fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::from_min_size([x, y], [width, height])
}

/// A rectangle whose vertices have the colour, and whose texture coordinates run to `repeats`.
fn quad(rect: Rect, color: Color, repeats: f32) -> Mesh {
    let white = Mesh::rectangle(rect);
    let vertices = white.vertices().iter().map(|vertex| Vertex { color, uv: vertex.uv * repeats, ..*vertex });
    Mesh::new(Vec::from_iter(vertices), white.indices()).unwrap()
}

fn block(x: f32, color: Color) -> Mesh {
    quad(rect(x, 20.0, 40.0, 40.0), color, 1.0)
}

fn red_and_blue() -> Texture {
    Texture::from_pixels([2, 1], [RED, BLUE]).unwrap().nearest()
}

#[test]
fn triangles_of_either_winding_are_drawn_in_order_with_their_tint() {
    let corner = |x, y| Vertex { position: Vec2::new(x, y), uv: Vec2::ZERO, color: GREEN };
    let corners = [corner(100.0, 0.0), corner(140.0, 0.0), corner(100.0, 40.0), corner(60.0, 0.0)];
    let mut faint = block(150.0, WHITE);
    faint.tint = Color::rgba(255, 0, 0, 128);
    let list = [block(0.0, RED), block(20.0, BLUE), Mesh::new(corners, [0, 1, 2, 0, 3, 2]).unwrap(), faint];
    let mut app = showing(scenery(), list);
    let picture = Picture::of(&mut app);
    picture
        .expect(10, 30, RED)
        .expect(30, 30, BLUE)
        .expect(90, 10, GREEN)
        .expect(110, 10, GREEN)
        .expect(130, 30, BLACK);
    picture.expect(160, 30, Color::rgb(188, 0, 0));

    let mut app = showing(scenery().blend(Blend::Additive), [block(0.0, RED), block(20.0, BLUE)]);
    Picture::of(&mut app).expect(30, 30, Color::rgb(255, 0, 255));
}

#[test]
fn textures_are_filtered_and_wrapped_as_asked() {
    let mut app = showing(scenery(), []);
    let image = painted(&app, "halves", [2, 1], |x, _| [RED, BLUE][x as usize]);
    app.world().resource::<Assets>().wait();
    let sharp = Texture::new(image.clone()).nearest();
    let textures = [image.into(), sharp.clone(), sharp.clone().wrap(Wrap::Repeat), sharp.wrap(Wrap::Mirror)];
    for (row, texture) in textures.into_iter().enumerate() {
        meshes(&mut app).push(quad(rect(0.5, row as f32 * 25.0, 200.0, 20.0), WHITE, 2.0).with_texture(texture));
    }
    let picture = Picture::of(&mut app);
    picture.expect(50, 10, Color::rgb(188, 0, 188));
    picture.expect(48, 35, RED).expect(52, 35, BLUE).expect(125, 35, BLUE);
    picture.expect(125, 60, RED).expect(175, 60, BLUE).expect(125, 85, BLUE).expect(175, 85, RED);
}

#[test]
fn a_clip_rectangle_cuts_one_mesh_at_whole_pixels_at_any_scale() {
    let mut clipped = quad(rect(0.0, 0.0, 100.0, 50.0), RED, 1.0);
    (clipped.clip, clipped.offset) = (Some(rect(10.0, 5.0, 20.0, 10.0)), Vec2::new(3.0, 3.0));
    let mut app = app_on(RenderPlugin::offscreen(SIZE).map(|plugin| plugin.scale_factor(2.0)));
    app.add_layer(scenery().views(Views::Screen)).insert_resource(Scenery(vec![clipped, block(50.0, BLUE)]));
    camera(&mut app).origin = Vec2::splat(500.0);
    let picture = Picture::of(&mut app);
    picture.expect(20, 10, RED).expect(59, 29, RED).expect(19, 10, BLACK).expect(60, 29, BLACK).expect(120, 60, BLUE);
    assert_eq!(picture.red_area(), 40.0 * 20.0);
}

#[test]
fn parallax_lags_behind_the_camera() {
    let mut far = block(0.0, RED);
    far.parallax = Vec2::new(0.5, 1.0);
    let mut app = showing(scenery(), [far]);
    Picture::of(&mut app).expect(49, 30, BLACK).expect(50, 30, RED).expect(89, 30, RED).expect(90, 30, BLACK);
    camera(&mut app).origin.x = 80.0;
    assert_eq!(draw(&mut app).upload_bytes, 0);
    Picture::of(&mut app).expect(9, 30, BLACK).expect(10, 30, RED).expect(49, 30, RED).expect(50, 30, BLACK);
}

#[test]
fn a_backdrop_repeats_however_far_the_camera_goes() {
    let hills = Mesh::repeating(rect(5.0, 20.0, 20.0, 30.0), [true, false]).with_texture(red_and_blue());
    let mut app = showing(scenery(), [hills]);
    for x in [0.0, -2000.0, 1_000_000.0] {
        camera(&mut app).origin.x = x;
        let picture = Picture::of(&mut app);
        picture.expect(4, 30, BLUE).expect(5, 30, RED).expect(194, 30, RED).expect(195, 30, BLUE);
        picture.expect(5, 19, BLACK).expect(5, 50, BLACK);
    }
}

#[test]
fn only_what_changes_is_uploaded_and_only_what_is_in_view_is_drawn() {
    let mut app = showing(scenery(), (0..100).map(|index| block(index as f32 * 45.0, RED)));
    draw(&mut app);
    let stats = draw(&mut app);
    assert_eq!((stats.upload_bytes, stats.draw_calls), (0, 5));

    meshes(&mut app).reverse();
    assert_eq!(draw(&mut app).upload_bytes, 0);
    *meshes(&mut app) = (0..100).rev().map(|index| block(index as f32 * 45.0, RED)).collect();
    assert_eq!(draw(&mut app).upload_bytes, 0, "equal meshes take the place of the old ones");

    meshes(&mut app)[99] = block(0.0, GREEN);
    assert_eq!(draw(&mut app).upload_bytes, 4 * 20 + 6 * 4);
    meshes(&mut app)[98].offset.y = 40.0;
    assert_eq!(draw(&mut app).upload_bytes, 48);
    Picture::of(&mut app).expect(10, 30, GREEN).expect(50, 30, BLACK).expect(50, 70, RED).expect(100, 30, RED);
}

#[test]
fn what_leaves_the_list_is_freed() {
    let mut app = showing(scenery().premultiplied_srgb(), []);
    let memory = |app: &mut App| {
        draw(app);
        app.world().resource::<Renderer>().memory()
    };
    let empty = memory(&mut app);
    *meshes(&mut app) = vec![block(0.0, WHITE).with_texture(red_and_blue()), Mesh::new([], []).unwrap()];
    assert!(memory(&mut app).bytes > empty.bytes);
    app.world_mut().remove_resource::<Scenery>();
    assert_eq!(memory(&mut app), empty);
    Picture::of(&mut app).expect(10, 30, BLACK);
}

#[test]
fn a_patch_uploads_only_its_pixels() {
    let texture = Texture::from_pixels([40, 40], vec![RED; 1600]).unwrap();
    let mut app = showing(scenery(), [block(0.0, WHITE).with_texture(texture.clone())]);
    draw(&mut app);
    texture.patch([10, 5], [2, 2], &[GREEN, BLUE, WHITE, Color::rgba(0, 255, 0, 128)]).unwrap();
    assert_eq!(draw(&mut app).upload_bytes, 16);
    let picture = Picture::of(&mut app);
    picture.expect(10, 25, GREEN).expect(11, 25, BLUE).expect(10, 26, WHITE).expect(12, 25, RED);
    picture.expect(11, 26, Color::rgb(0, 188, 0));

    (0..1000).for_each(|index| texture.patch([index % 40, index / 40], [1, 1], &[BLUE]).unwrap());
    Picture::of(&mut app).expect(0, 20, BLUE).expect(39, 44, BLUE).expect(0, 45, RED);
}

#[test]
fn premultiplied_srgb_blends_as_egui_expects() {
    let half_white = Color::rgba(128, 128, 128, 128);
    let glyph = Texture::from_pixels([1, 1], [half_white]).unwrap();
    let panel = quad(rect(0.0, 0.0, 150.0, 100.0), Color::rgb(40, 40, 40), 1.0);
    let text = block(0.0, Color::rgb(200, 200, 200)).with_texture(glyph);
    let (glow, shadow) = (block(50.0, Color::rgba(30, 0, 0, 0)), block(160.0, Color::rgba(0, 0, 0, 128)));
    let mut app = showing(scenery().premultiplied_srgb().views(Views::Screen), [panel, text, glow, shadow]);
    let image = painted(&app, "veil", [1, 1], |_, _| Color::rgba(0, 200, 0, 128));
    app.world().resource::<Assets>().wait();
    meshes(&mut app).push(block(100.0, WHITE).with_texture(image));
    camera(&mut app).background = Color::rgb(200, 200, 200);

    let picture = Picture::of(&mut app);
    picture.expect(10, 30, Color::rgb(120, 120, 120)).expect(60, 30, Color::rgb(70, 40, 40));
    picture.expect(110, 30, Color::rgb(20, 120, 20)).expect(155, 30, Color::rgb(200, 200, 200));
    picture.expect(170, 30, Color::rgb(99, 99, 99));
}

/// A backdrop, a clipped mesh, a gizmo and a particle, in the 100 by 100 units from (0, 0).
fn sampler(size: [u32; 2], layer: Meshes) -> App {
    let mut backdrop = Mesh::repeating(rect(3.0, 0.0, 20.0, 20.0), [true; 2]).with_texture(red_and_blue());
    backdrop.parallax = Vec2::splat(0.5);
    let mut clipped = block(10.0, GREEN);
    clipped.clip = Some(rect(20.0, 30.0, 50.0, 10.0));
    let mut app = app_on(RenderPlugin::offscreen(size));
    app.add_layer(layer).add_layer(GizmoLayer::new()).add_layer(ParticleLayer::new());
    app.insert_resource(Scenery(vec![backdrop, clipped]));
    app.add_systems(Update, |mut gizmos: Gizmos, particles: Particles, mut has_run: Local<bool>| {
        gizmos.fill_rect(rect(60.0, 70.0, 30.0, 10.0), WHITE);
        let still = Emitter::new().speed(0.0..0.0).sizes([12.0]);
        particles.burst(&still, [80.0, 20.0], u32::from(!std::mem::replace(&mut *has_run, true)));
    });
    app
}

#[test]
fn meshes_gizmos_and_particles_follow_split_rotated_and_letterboxed_cameras() {
    let plain = Picture::of(&mut sampler([100, 100], scenery()));
    plain.expect(20, 30, GREEN).expect(19, 30, BLUE).expect(65, 75, WHITE).expect(80, 20, WHITE);
    let half = |left| Camera::default().with_area(rect(left, 0.0, 0.5, 1.0));
    for layer in [scenery(), scenery().premultiplied_srgb()] {
        let mut app = sampler(SIZE, layer.clone());
        let mut right = half(0.5);
        right.rotation = FRAC_PI_2;
        app.insert_resource(half(0.0)).world_mut().spawn((Cosmetic, right));
        let picture = Picture::of(&mut app);
        expect_copy(&picture, &plain, |x, y| [x, y]);
        expect_copy(&picture, &plain, |x, y| [100 + y, 99 - x]);

        let mut app = sampler(SIZE, layer);
        let picture = Picture::of(app.insert_resource(VirtualResolution::letterbox([100, 100])));
        expect_copy(&picture, &plain, |x, y| [50 + x, y]);
        picture.expect(49, 50, BLACK).expect(150, 50, BLACK);
    }
}

#[test]
fn a_clip_rectangle_turns_with_the_camera() {
    let mut clipped = quad(rect(-500.0, -500.0, 1000.0, 1000.0), RED, 1.0);
    clipped.clip = Some(rect(70.0, 20.0, 60.0, 60.0));
    let mut app = showing(scenery(), [clipped]);
    camera(&mut app).rotation = FRAC_PI_4;
    let picture = Picture::of(&mut app);
    picture.expect(100, 10, RED).expect(139, 50, RED).expect(125, 25, BLACK);
    assert!((picture.red_area() - 3600.0).abs() < 100.0);
}

#[test]
fn a_mesh_shows_what_a_camera_draws() {
    let mut app = app_with(balls());
    let target = app.world().resource::<Assets>().add("monitor", Image::new([40, 40], [BLUE; 1600]));
    let mut watcher = Camera::default();
    (watcher.origin, watcher.target) = (Vec2::splat(1000.0), Some(target.clone()));
    app.world_mut().spawn((Cosmetic, watcher));
    app.world_mut().spawn(ball(1010.0, 1010.0, 5.0, 0.0));
    app.add_layer(scenery()).insert_resource(Scenery(vec![block(0.0, WHITE).with_texture(target)]));
    Picture::of(&mut app).expect(10, 30, RED);
}

#[test]
fn bad_indices_and_pixels_are_named() {
    let error = |indices: &[u32]| Mesh::new([Vertex::default(); 3], indices).unwrap_err().to_string();
    assert_eq!(error(&[0, 1, 2, 0, 3, 1]), "`indices[4]` is 3, but the mesh has 3 vertices");
    assert!(error(&[0, 1]).ends_with("cannot have 2"));

    assert!(Texture::from_pixels([0, 4], []).unwrap_err().to_string().contains("0x4"));
    assert!(Texture::from_pixels([2, 2], [RED]).unwrap_err().to_string().contains("area of 2x2"));
    for at in [[2, 0], [0, 1], [u32::MAX, 0]] {
        assert!(red_and_blue().patch(at, [1, 1], &[RED]).unwrap_err().to_string().contains("does not fit"));
    }
}

#[test]
fn a_mesh_that_the_device_cannot_hold_is_an_error() {
    let mut app = app_on(RenderPlugin::offscreen_within([8, 8], 4096, 8, 64));
    let large = Mesh::new(vec![Vertex::default(); 1000], [0, 1, 2]).unwrap();
    app.add_layer(scenery()).insert_resource(Scenery(vec![large]));
    let error = app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap_err().to_string();
    assert!(error.contains("`meshes`") && error.contains("20000 bytes"), "{error}");
}
