//! Circles drawn by compute shaders, against the same circles drawn as quads.

use std::ops::Range;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{Blend, RenderError};

use crate::scene::*;

#[derive(Component)]
struct Marked;

/// Two apps that differ only in that the first is asked to splat.
struct Twins([App; 2]);

/// For each pixel, the most that a channel differs, in rising order.
struct Differences(Vec<u8>);

impl Twins {
    fn of(layer: impl Fn() -> Circles) -> Self {
        Self::on(|| RenderPlugin::offscreen(SIZE), |app, splat| _ = app.add_layer(layer().splat(splat)))
    }

    fn on(device: impl Fn() -> Result<RenderPlugin, RenderError>, add_layers: impl Fn(&mut App, bool)) -> Self {
        Self([true, false].map(|splat| {
            let mut app = app_on(device());
            add_layers(&mut app, splat);
            app
        }))
    }

    fn both(&mut self, change: impl FnMut(&mut App)) -> &mut Self {
        self.0.iter_mut().for_each(change);
        self
    }

    /// Adds balls to two tables, over the view and a little beyond it.
    fn scatter(&mut self, count: u64, radii: Range<f32>) -> &mut Self {
        self.both(|app| {
            for index in 0..count {
                let mut rng = Random::new(count).keyed(index);
                let ball = ball(
                    rng.range(-5.0..205.0),
                    rng.range(-5.0..105.0),
                    rng.range(radii.clone()),
                    rng.range(0.0..360.0),
                );
                _ = if rng.chance(0.5) { app.world_mut().spawn(ball) } else { app.world_mut().spawn((ball, Marked)) };
            }
        })
    }

    #[track_caller]
    fn compare(&mut self, splatted_layers: u32) -> Differences {
        let [splats, quads] = &mut self.0;
        let [expected, found] = [&mut *quads, &mut *splats].map(Picture::of);
        let [splats, quads] = [splats, quads].map(|app| app.world().resource::<Renderer>().stats());
        assert_eq!([splats.splatted_layers, quads.splatted_layers], [splatted_layers, 0]);
        assert!(expected.0.pixels().iter().any(|&pixel| pixel != expected.at(0, 0)), "the picture is blank");

        let difference = |(a, b): (&Color, &Color)| {
            a.red
                .abs_diff(b.red)
                .max(a.green.abs_diff(b.green))
                .max(a.blue.abs_diff(b.blue))
                .max(a.alpha.abs_diff(b.alpha))
        };
        let mut differences = Vec::from_iter(found.0.pixels().iter().zip(expected.0.pixels()).map(difference));
        differences.sort_unstable();
        Differences(differences)
    }
}

impl Differences {
    #[track_caller]
    fn within(&self, percent_of_pixels: usize, most: u8) -> &Self {
        let found = self.0[self.0.len() * percent_of_pixels / 100 - 1];
        assert!(found <= most, "{percent_of_pixels}% of the pixels are within {found}, not {most}");
        self
    }

    /// The rasteriser moves corners by up to 1/512 of a pixel, which shows at the dark rim of an edge.
    #[track_caller]
    fn are_rounding(&self) {
        self.within(99, 2).within(100, 8);
    }
}

#[test]
fn small_circles_are_as_the_quads_draw_them() {
    for (count, radii) in [(3000, 0.1..0.5), (2000, 1.0..2.0), (500, 3.0..5.0)] {
        let mut twins = Twins::of(balls);
        twins.scatter(count, radii).compare(1).are_rounding();
        assert_eq!(draw(&mut twins.0[0]).draw_calls, 1);
    }
}

#[test]
fn a_crowd_of_two_to_a_pixel_is_close_to_the_quads_and_the_same_each_frame() {
    let mut twins = Twins::of(balls);
    twins.scatter(45_000, 1.0..2.0).compare(1).within(95, 2).within(99, 12);
    assert!(Picture::of(&mut twins.0[0]).0 == Picture::of(&mut twins.0[0]).0);
}

/// A round has a circle for each pixel, so the small picture takes several, and the large one only one.
#[test]
fn dropping_the_circles_under_a_crowd_changes_no_pixel() {
    let [small, large] = [[64, 32], [256, 128]].map(|size| {
        let mut app = app_on(RenderPlugin::offscreen(size));
        let mut rng = Random::new(1).keyed(0);
        let mut scattered = |radii, hue| ball(rng.range(-5.0..69.0), rng.range(-5.0..37.0), rng.range(0.5..radii), hue);
        app.add_layer(balls().splat(true)).world_mut().spawn_batch((0..500).map(|_| scattered(9.0, 120.0)));
        let crowd = std::iter::repeat_with(|| scattered(1.5, 0.0));
        app.world_mut().spawn_batch(crowd.filter(|ball| ball.x % 27.0 > 5.0 || ball.y % 19.0 > 6.0).take(20_000));
        let picture = Picture::of(&mut app);
        Vec::from_iter((0..64 * 32).map(|index| picture.at(index % 64, index / 64)))
    });
    assert!(small == large);
    assert!(small.iter().filter(|pixel| pixel.green > 100).count() > 20, "some show through the gaps");
}

/// Quads are no guide here: they round to 8 bits after each of the hundreds of faint circles in a pixel.
#[test]
fn a_crowd_of_specks_is_as_bright_as_all_of_them_together() {
    let mut twins = Twins::of(|| balls().fixed_color(RED));
    let app = &mut twins.scatter(15_000, 0.8..1.2).0[0];
    for zoom in [0.3, 0.1] {
        camera(app).zoom = zoom;
        let picture = Picture::of(app);
        for x in 0..24 {
            let alpha = |ball: &Ball| {
                let distance = (Vec2::new(ball.x, ball.y) * zoom).distance(Vec2::new(x as f32 + 0.5, 5.5));
                (2.0 * ball.size * zoom).powi(2) * (1.0 - distance).max(0.0)
            };
            let through: f32 = app.world_mut().query::<&Ball>().iter().map(|ball| 1.0 - alpha(&ball)).product();
            let srgb = 1.055 * (1.0 - through).powf(1.0 / 2.4) - 0.055;
            picture.expect(x, 5, Color::rgb((srgb * 255.0).round() as u8, 0, 0));
        }
    }
}

#[test]
fn large_circles_keep_their_place_among_small_ones() {
    let mut twins = Twins::of(balls);
    twins.both(|app| _ = app.world_mut().spawn(ball(100.0, 1040.0, 1000.0, 200.0)));
    twins.scatter(300, 1.0..3.0).scatter(6, 14.0..40.0).scatter(200, 1.0..3.0).compare(1).are_rounding();
    // More than are marked at a time.
    twins.scatter(700, 17.0..20.0).compare(1).are_rounding();
}

#[test]
fn circles_that_are_nowhere_are_not_drawn() {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30];
    let mut twins = Twins::of(balls);
    twins.scatter(50, 2.0..4.0);
    let world = twins.0[0].world_mut();
    world.spawn_batch(odd.into_iter().flat_map(|odd| [ball(odd, 50.0, 9.0, 0.0), ball(50.0, odd, 9.0, 0.0)]));
    world.spawn_batch([0.0, -9.0, f32::NAN].map(|radius| ball(50.0, 50.0, radius, 0.0)));
    twins.compare(1).are_rounding();
}

#[test]
fn it_follows_the_camera_and_the_scale_factor() {
    for views in [Views::World, Views::Screen] {
        let device = || RenderPlugin::offscreen([333, 150]).map(|plugin| plugin.scale_factor(1.5));
        let mut twins = Twins::on(device, |app, splat| _ = app.add_layer(balls().views(views).splat(splat)));
        twins.scatter(1000, 1.0..3.0);
        for (origin, zoom) in [([-30.5, 20.25], 0.7), ([60.0, 30.0], 4.0), ([90.0, 40.0], 20.0)] {
            twins.both(|app| (camera(app).origin, camera(app).zoom) = (origin.into(), zoom)).compare(1).are_rounding();
        }
    }
}

#[test]
fn it_lies_between_the_layers_below_and_above_and_shows_in_the_minimap() {
    let add_layers = |app: &mut App, splat| {
        let boxes = |size| Rectangles::at_xy(field!(Ball, x), field!(Ball, y)).fixed_size([size, size]);
        app.add_layer(boxes(14.0).fixed_color(WHITE))
            .add_layer(balls().views(Views::WorldAndMinimap).splat(splat))
            .add_layer(balls().fixed_radius(2.5).fixed_color(BLUE).filter::<With<Marked>>().splat(splat))
            .add_layer(boxes(2.0).fixed_color(GREEN))
            .insert_resource(Minimap::new(
                Rect::from_min_size([0.0, 0.0], [60.0, 30.0]),
                Rect::from_min_size([0.0, 0.0], [200.0, 100.0]),
            ));
    };
    Twins::on(|| RenderPlugin::offscreen(SIZE), add_layers).scatter(100, 4.0..6.0).compare(2).are_rounding();
}

#[test]
fn it_reads_every_kind_of_circle_layer() {
    #[derive(Component, Clone, Copy)]
    struct Dot(Vec2, Color);

    let dots = || Circles::at(field!(Dot, 0)).color(field!(Dot, 1)).fixed_radius(12.0);
    let dot =
        |index: u8| Dot(Vec2::new(f32::from(index) * 9.0, 50.0), Color::rgba(255, index * 12, 40, 255 - index * 10));
    for layer in [&dots as &dyn Fn() -> Circles, &|| dots().sort_by(field!(Dot, 0.x))] {
        Twins::of(layer).both(|app| _ = app.world_mut().spawn_batch((0..20).rev().map(dot))).compare(1).are_rounding();
    }

    let mut twins = Twins::of(|| balls().interpolate(30.0));
    twins.scatter(200, 2.0..5.0).both(|app| {
        app.add_systems(FixedUpdate, |mut balls: Query<&mut Ball>| balls.for_each(|mut ball| ball.x += 20.0));
        app.step(Duration::from_millis(25));
    });
    twins.compare(1).are_rounding();
}

#[test]
fn it_keeps_up_with_spawns_and_despawns_and_frees_its_memory() {
    let mut twins = Twins::of(balls);
    twins.scatter(1000, 1.0..2.0).compare(1).are_rounding();
    twins.both(|app| _ = app.world_mut().despawn_where::<&Ball, ()>(|ball| ball.x < 100.0)).compare(1).are_rounding();
    twins.both(|app| _ = app.world_mut().despawn_all::<Without<Marked>>()).compare(1).are_rounding();

    twins.both(|app| _ = app.world_mut().despawn_all::<With<Ball>>());
    assert_eq!(Picture::of(&mut twins.0[0]).red_area(), 0.0);
    draw(&mut twins.0[1]);
    let [splats, quads] = twins.0.map(|app| app.world().resource::<Renderer>().memory());
    assert_eq!(splats, quads);
}

#[test]
fn quads_stand_in_where_it_cannot_be_used() {
    let add_layer = |app: &mut App, splat| _ = app.add_layer(balls().splat(splat));
    let without_compute = Twins::on(|| RenderPlugin::offscreen_as_webgl2(SIZE), add_layer);
    let too_many_pixels = Twins::on(|| RenderPlugin::offscreen_within(SIZE, 1 << 19, 8, 256), add_layer);
    for mut twins in [without_compute, too_many_pixels, Twins::of(|| balls().blend(Blend::Additive))] {
        twins.scatter(500, 1.0..4.0).compare(0).within(100, 0);
    }
}

#[test]
fn quads_stand_in_while_there_are_more_circles_than_a_buffer_holds() {
    let device = || RenderPlugin::offscreen_within([20, 20], 16_000, 8, 256);
    let mut twins = Twins::on(device, |app, splat| _ = app.add_layer(balls().splat(splat)));
    twins.scatter(3000, 1.0..2.0).compare(1).are_rounding();
    twins.scatter(3001, 1.0..2.0).compare(0).within(100, 0);
    twins.both(|app| _ = app.world_mut().despawn_all::<With<Marked>>()).compare(1).are_rounding();
}
