//! Rotation, shake, split screens and targets, with each kind of layer.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{Follow, Layer, Sprite, SpritePlugin};

use crate::scene::*;

const SQUARES: &str = "
    struct Varyings { @builtin(position) position: vec4f }

    fn vertex(instance: Instance, corner: vec2f) -> Varyings {
        return Varyings(world_to_clip(instance.at + corner * 4.0));
    }

    fn fragment(in: Varyings) -> vec4f {
        return vec4f(1.0, 1.0, 0.0, 1.0);
    }
";

#[derive(Component)]
struct Square {
    at: Vec2,
}

/// Puts every kind of layer in the 100 by 100 units from `origin`.
pub fn add_every_kind(app: &mut App, origin: Vec2) {
    let checks = painted(app, "checks", [2, 2], |x, y| if x == y { WHITE } else { BLUE });
    let mut map = TileMap::new([10, 10], 10.0).with_origin(origin);
    [[0, 0], [1, 0], [7, 2], [9, 9]].into_iter().for_each(|cell| _ = map.set(cell, 1));
    app.insert_resource(map)
        .add_layer(Tiles::new().background(Color::rgb(0, 60, 0)).colors([GREEN]))
        .add_layer(balls().splat(true))
        .add_layer(Rectangles::at(field!(Square, at)).fixed_size([30.0, 12.0]).fixed_color(RED))
        .add_layer(Sprites::at(field!(Square, at)).atlas(Atlas::new(checks.clone()).nearest()).fixed_size([12.0, 20.0]))
        .add_layer(Layer::new("squares", SQUARES).bind("at", field!(Square, at)))
        .add_plugin(SpritePlugin)
        .add_layer(Texts::new());
    let world = app.world_mut();
    let sprite = Sprite::new(checks).nearest().custom_size([8.0, 12.0]);
    world.spawn((Transform::from_translation(origin + Vec2::new(50.0, 20.0)), sprite));
    world.spawn(ball(origin.x + 25.0, origin.y + 30.0, 9.0, 300.0));
    world.spawn(Square { at: origin + Vec2::new(70.0, 50.0) });
    world.spawn((Transform::from_translation(origin + Vec2::new(30.0, 70.0)), Text::new("Fg").size(24.0)));
}

fn every_kind(size: [u32; 2], origin: Vec2) -> App {
    let mut app = app_on(RenderPlugin::offscreen(size));
    add_every_kind(&mut app, origin);
    camera(&mut app).origin = origin;
    app
}

/// That each pixel of `plain` is where `place` says in `picture`.
#[track_caller]
pub fn expect_copy(picture: &Picture, plain: &Picture, place: impl Fn(u32, u32) -> [u32; 2]) {
    let [width, height] = plain.0.size();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let [to_x, to_y] = place(x, y);
        picture.expect(to_x, to_y, plain.at(x, y));
    }
}

fn half(left: f32) -> Camera {
    let mut camera = Camera::default().with_area(Rect::from_min_size([left, 0.0], [0.5, 1.0]));
    camera.background = BLACK;
    camera
}

#[test]
fn every_kind_of_layer_turns_with_the_camera() {
    let mut app = every_kind([100, 100], Vec2::ZERO);
    let plain = Picture::of(&mut app);
    camera(&mut app).rotation = FRAC_PI_2;
    expect_copy(&Picture::of(&mut app), &plain, |x, y| [y, 99 - x]);
    assert_eq!(draw(&mut app).upload_bytes, 0);
}

#[test]
fn a_rotated_camera_is_as_exact_far_from_the_origin() {
    let [near, far] = [Vec2::ZERO, Vec2::new(8_388_608.0, -8_388_708.0)].map(|origin| {
        let mut app = app_on(RenderPlugin::offscreen(SIZE));
        app.insert_resource(TileMap::new([60, 60], 1.0).with_origin(origin - 20.0))
            .add_layer(Tiles::new().background(BLUE))
            .add_layer(balls());
        app.world_mut().spawn(ball(origin.x + 5.0, origin.y + 3.0, 1.3, 0.0));
        let camera = camera(&mut app);
        (camera.origin, camera.zoom, camera.rotation) = (origin, 13.0, 0.7);
        Picture::of(&mut app)
    });
    assert!(near.red_area() > 800.0);
    near.expect(0, 0, BLUE).expect(199, 0, BLUE).expect(0, 99, BLUE).expect(199, 99, BLUE);
    expect_copy(&far, &near, |x, y| [x, y]);
}

#[test]
fn a_rotated_camera_converts_points_and_keeps_its_corners_within_the_bounds() {
    let mut app = app_with(balls());
    let rotated = camera(&mut app);
    (rotated.rotation, rotated.zoom) = (0.6, 2.0);
    rotated.bounds = Some(Rect::from_min_size([0.0, 0.0], [1000.0, 1000.0]));
    rotated.center_on([-50.0, -50.0]);
    let corners = [[0.0, 0.0], [200.0, 0.0], [0.0, 100.0], [200.0, 100.0]].map(|it| rotated.screen_to_world(it));
    assert!(corners.into_iter().reduce(Vec2::min).unwrap().abs_diff_eq(Vec2::ZERO, 1e-3));
    assert!(corners.into_iter().reduce(Vec2::max).unwrap().abs_diff_eq(rotated.view().max, 1e-3));

    let at = rotated.screen_to_world([170.0, 20.0]);
    rotated.zoom_at([170.0, 20.0], 3.0);
    assert!(rotated.world_to_screen(at).abs_diff_eq(Vec2::new(170.0, 20.0), 1e-3));
    app.world_mut().spawn(ball(at.x, at.y, 1.0, 0.0));
    Picture::of(&mut app).expect(170, 20, RED).expect(175, 20, BLACK);
}

#[test]
fn a_shake_moves_only_the_picture_and_dies_away() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(100.0, 50.0, 3.0, 0.0));
    camera(&mut app).bounds = Some(Rect::from_min_size([0.0, 0.0], [200.0, 100.0]));
    app.add_systems(Update, |mut camera: ResMut<Camera>| camera.follow([0.0, 0.0], Follow::new(8.0), 0.1));
    let still = Picture::of(&mut app);

    camera(&mut app).shake(20.0, 1.0);
    camera(&mut app).shake(1.0, 0.01);
    let moved = (0..5).filter(|_| {
        app.step(Duration::from_millis(30));
        assert_eq!(camera(&mut app).screen_to_world([7.0, 7.0]), Vec2::splat(7.0));
        Picture::of(&mut app).at(100, 50) == BLACK
    });
    assert!(moved.count() >= 3);
    (0..10).for_each(|_| app.step(Duration::from_millis(100)));
    assert_eq!(Picture::of(&mut app).0, still.0);
}

#[test]
fn every_kind_of_layer_is_in_each_half_of_a_split_screen() {
    let plain = Picture::of(&mut every_kind([100, 100], Vec2::ZERO));
    let mut app = every_kind(SIZE, Vec2::ZERO);
    draw(&mut app);
    let unsplit = app.world().resource::<Renderer>().memory();

    let mut right = half(0.5);
    right.rotation = FRAC_PI_2;
    let right = app.insert_resource(half(0.0)).world_mut().spawn((Cosmetic, right));
    let picture = Picture::of(&mut app);
    expect_copy(&picture, &plain, |x, y| [x, y]);
    expect_copy(&picture, &plain, |x, y| [100 + y, 99 - x]);
    assert_eq!(draw(&mut app).upload_bytes, 0);
    let second = app.world().get::<Camera>(right).unwrap();
    assert_eq!(second.screen_rect(), Rect::from_min_size([100.0, 0.0], [100.0, 100.0]));
    assert!(second.screen_to_world([130.0, 75.0]).abs_diff_eq(Vec2::new(25.0, 30.0), 1e-3));

    app.insert_resource(Camera::default()).world_mut().despawn(right).unwrap();
    draw(&mut app);
    assert_eq!(app.world().resource::<Renderer>().memory(), unsplit);
}

#[test]
fn the_hud_spans_a_split_screen_and_a_backdrop_stays_behind() {
    let mut app = app_with(balls().fixed_radius(40.0).fixed_color(BLUE).views(Views::Screen));
    app.add_layer(balls().fixed_radius(20.0).fixed_color(RED))
        .add_layer(balls().fixed_radius(5.0).fixed_color(GREEN).views(Views::Screen))
        .insert_resource(half(0.0));
    app.world_mut().spawn(ball(100.0, 50.0, 0.0, 0.0));
    app.world_mut().spawn(half(0.5));
    let picture = Picture::of(&mut app);
    picture.expect(70, 50, BLUE).expect(90, 50, RED).expect(97, 50, GREEN).expect(102, 50, GREEN);
    picture.expect(110, 50, BLUE).expect(150, 50, BLACK).expect(190, 50, RED);
}

#[test]
fn cameras_cover_each_other_in_order_and_one_with_no_area_draws_nothing() {
    let mut app = app_with(balls());
    let mut inset = half(0.5);
    inset.background = Color { alpha: 128, ..GREEN };
    let inset = app.world_mut().spawn(inset);
    for size in [[0.0, 1.0], [-1.0, 1.0], [f32::NAN; 2], [1e-4, 1e-4]] {
        app.world_mut().spawn(Camera::default().with_area(Rect::from_min_size([0.2, 0.2], size)));
    }
    camera(&mut app).background = RED;
    Picture::of(&mut app).expect(99, 50, RED).expect(100, 50, Color::rgb(187, 188, 0));
    app.world_mut().get_mut::<Camera>(inset).unwrap().order = -1;
    Picture::of(&mut app).expect(100, 50, RED);
    camera(&mut app).is_active = false;
    Picture::of(&mut app).expect(99, 50, BLACK).expect(100, 50, Color::rgb(0, 188, 0));
}

#[test]
fn a_shader_has_the_centre_of_each_camera_for_parallax() {
    let distant = SQUARES.replace("instance.at", "instance.at + camera.center * 0.75");
    let mut app = app_with(Layer::new("hills", distant).bind("at", field!(Square, at)));
    app.world_mut().spawn(Square { at: Vec2::ZERO });
    let [mut left, mut right] = [half(0.0), half(0.5)];
    (left.origin, right.origin) = (Vec2::new(-50.0, -50.0), Vec2::new(70.0, -50.0));
    app.insert_resource(left).world_mut().spawn(right);
    Picture::of(&mut app).expect(50, 50, Color::rgb(255, 255, 0)).expect(120, 50, Color::rgb(255, 255, 0));
}

#[test]
fn what_any_active_camera_sees_is_in_view() {
    let mut app = app_with(balls().filter::<InView>());
    app.add_systems(Update, Culling::at_xy(field!(Ball, x), field!(Ball, y)).system()).insert_resource(half(0.0));
    app.world_mut().spawn_batch([50.0, 500.0, 1050.0].map(|x| ball(x, 50.0, 5.0, 0.0)));
    let mut right = half(0.5);
    right.origin.x = 1000.0;
    let right = app.world_mut().spawn(right);
    Picture::of(&mut app).expect(50, 50, RED).expect(150, 50, RED);
    assert_eq!(app.world_mut().query_filtered::<&Ball, InView>().iter().count(), 2);
    app.world_mut().get_mut::<Camera>(right).unwrap().is_active = false;
    draw(&mut app);
    assert_eq!(app.world_mut().query_filtered::<&Ball, InView>().iter().count(), 1);
}

#[test]
fn the_minimap_outlines_each_camera_as_it_is_turned() {
    let mut app = app_with(balls());
    let place = Rect::from_min_size([100.0, 0.0], [100.0, 100.0]);
    app.insert_resource(Minimap::new(place, Rect::from_min_size([0.0, 0.0], [1000.0, 1000.0])).outline(GREEN));
    (camera(&mut app).origin, camera(&mut app).rotation) = (Vec2::new(200.0, 450.0), FRAC_PI_2);
    let mut second = half(0.0);
    second.origin = Vec2::new(700.0, 400.0);
    app.world_mut().spawn(second);
    let picture = Picture::of(&mut app);
    assert_eq!(Vec::from_iter((0..200).filter(|&x| picture.at(x, 42) == GREEN)), [100, 125, 134, 170, 179, 199]);
}

#[derive(Component)]
struct Monitor {
    at: Vec2,
}

fn add_monitor(app: &mut App, at: Vec2, size: f32) -> Entity {
    let image = painted(app, "monitor", [100, 100], |_, _| BLUE);
    app.add_layer(Sprites::at(field!(Monitor, at)).atlas(image.clone()).fixed_size([size, size]));
    app.world_mut().spawn(Monitor { at });
    let mut camera = Camera::default().with_target(image);
    camera.background = BLACK;
    app.world_mut().spawn(camera)
}

#[test]
fn a_sprite_shows_every_kind_of_layer_through_a_cameras_target() {
    let plain = Picture::of(&mut every_kind([100, 100], Vec2::ZERO));
    let mut app = every_kind(SIZE, Vec2::ZERO);
    let filming = add_monitor(&mut app, Vec2::new(150.0, 50.0), 100.0);
    expect_copy(&Picture::of(&mut app), &plain, |x, y| [100 + x, y]);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    let mut filming = app.world_mut().get_mut::<Camera>(filming).unwrap();
    assert_eq!(filming.viewport(), Vec2::splat(100.0));
    (filming.is_active, filming.zoom) = (false, 5.0);
    expect_copy(&Picture::of(&mut app), &plain, |x, y| [100 + x, y]);
}

#[test]
fn a_camera_that_sees_its_own_target_sees_its_last_picture() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(20.0, 20.0, 16.0, 0.0));
    add_monitor(&mut app, Vec2::new(75.0, 75.0), 50.0);
    (0..4).for_each(|_| _ = draw(&mut app));
    Picture::of(&mut app).expect(20, 20, RED).expect(60, 60, RED).expect(80, 80, RED).expect(90, 60, BLACK);
}

#[test]
fn a_sprite_component_shows_a_target_and_its_mipmaps() {
    let mut app = app_with(balls());
    let image =
        app.add_plugin(SpritePlugin).world().resource::<Assets>().add("feed", Image::new([64, 64], [BLUE; 4096]));
    let mut filming = Camera::default().with_target(image.clone());
    (filming.origin.x, filming.background) = (1000.0, GREEN);
    app.world_mut().spawn(filming);
    app.world_mut().spawn((Transform::from_xy(50.0, 50.0), Sprite::new(image.clone())));
    app.world_mut().spawn((Transform::from_xy(150.0, 50.0), Sprite::new(image).custom_size([8.0, 8.0])));
    Picture::of(&mut app).expect(20, 20, GREEN).expect(146, 46, GREEN);
    app.world_mut().spawn(ball(1000.0, 0.0, 30.0, 0.0));
    Picture::of(&mut app).expect(20, 20, RED).expect(80, 80, GREEN).expect(146, 46, RED).expect(153, 53, GREEN);
}
