//! Lines, arcs and polygons, and how long they last.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use stoa::prelude::*;
use stoa::{Draw, Emitter, GizmoLayer, Gizmos, ParticleLayer, Particles};

use crate::scene::*;

const HALF_RED: Color = Color::rgba(255, 0, 0, 128);

#[derive(Resource)]
struct Sketch(fn(&mut Gizmos));

fn sketching(sketch: fn(&mut Gizmos)) -> App {
    let mut app = app_on(RenderPlugin::offscreen_as_webgl2(SIZE));
    app.add_layer(GizmoLayer::new()).insert_resource(Sketch(sketch));
    app.add_systems(Update, |sketch: Res<Sketch>, mut gizmos: Gizmos| sketch.0(&mut gizmos));
    app
}

#[track_caller]
fn expect_area(app: &mut App, expected: f32, sketch: fn(&mut Gizmos)) {
    let area = Picture::of(app.insert_resource(Sketch(sketch))).red_area();
    assert!((area - expected).abs() <= expected * 0.015, "the area is {area}, not {expected}");
}

fn thick<'a, 'w>(gizmos: &'a mut Gizmos<'w>) -> &'a mut Gizmos<'w> {
    gizmos.set_line_width(6.0);
    gizmos
}

#[test]
fn each_shape_covers_its_area() {
    let app = &mut sketching(|_| {});
    expect_area(app, 100.0, |gizmos| gizmos.line([10.0, 10.0], [90.0, 70.0], RED));
    expect_area(app, 600.0, |gizmos| thick(gizmos).line([10.3, 10.0], [90.3, 70.0], RED));
    expect_area(app, 1200.0, |gizmos| thick(gizmos).rect(Rect::from_min_size([20.0, 20.0], [60.0, 40.0]), RED));
    expect_area(app, 480.0 * PI, |gizmos| thick(gizmos).circle([50.0, 50.0], 40.0, RED));
    expect_area(app, 240.0 * PI, |gizmos| thick(gizmos).arc([50.0, 50.0], 40.0, PI..0.0, RED));
    expect_area(app, 900.0 * PI, |gizmos| gizmos.fill_circle([50.0, 50.0], 30.0, RED));
    expect_area(app, 675.0 * PI, |gizmos| gizmos.fill_arc([50.0, 50.0], 30.0, 0.0..1.5 * PI, RED));
    expect_area(app, 800.0, |gizmos| gizmos.fill_polygon([[10.0, 10.0], [50.0, 10.0], [10.0, 50.0]], RED));
    expect_area(app, 800.0, |gizmos| {
        gizmos.fill_polygon([[10.0, 50.0], [50.0, 10.0], [10.0, 10.0], [10.0, 50.0]], RED)
    });
    expect_area(app, 0.0, |gizmos| {
        gizmos.line([10.0, 10.0], [f32::NAN, 70.0], RED);
        gizmos.line([10.0, 10.0], [10.0, 10.0], RED);
        gizmos.fill_polygon([Vec2::ZERO; 0], RED);
        gizmos.fill_circle([50.0, 50.0], -5.0, RED);
        gizmos.circle([50.0, 50.0], f32::INFINITY, RED);
    });
}

#[test]
fn concave_polygons_and_corners_are_covered_once_with_soft_edges() {
    let mut app = sketching(|gizmos| {
        let cup = [[10.0, 10.0], [25.0, 10.0], [25.0, 60.0], [45.0, 60.0], [45.0, 10.0], [60.5, 10.0], [60.5, 80.0]];
        gizmos.fill_polygon(cup.into_iter().chain([[10.0, 80.0]]), HALF_RED);
        thick(gizmos).polygon([[75.0, 10.0], [115.0, 10.0], [75.0, 50.0]], HALF_RED);
        gizmos.linestrip([[75.0, 90.0], [90.0, 60.0], [95.0, 90.0], [120.0, 70.0]], GREEN);
        gizmos.fill_arc([160.0, 50.0], 25.0, 0.0..FRAC_PI_2, BLUE);
        gizmos.arc([160.0, 50.0], 32.0, 0.0..-PI, WHITE);
    });
    let (picture, half) = (Picture::of(&mut app), Color::rgb(188, 0, 0));
    picture.expect(15, 30, half).expect(35, 30, BLACK).expect(35, 70, half).expect(50, 30, half);
    picture.expect(59, 30, half).expect(60, 30, Color::rgb(137, 0, 0)).expect(61, 30, BLACK);
    picture.expect(73, 8, half).expect(76, 11, half).expect(85, 20, BLACK);
    picture.expect(170, 60, BLUE).expect(170, 40, BLACK).expect(160, 18, WHITE).expect(160, 82, BLACK);
    assert_eq!(draw(&mut app).upload_bytes, 0, "they are drawn as they were");
}

#[test]
fn a_hairline_is_a_pixel_wide_at_any_zoom_and_the_screen_has_its_own_layer() {
    let mut app = sketching(|gizmos| {
        gizmos.line([0.0, 5.0], [10.0, 5.0], RED);
        gizmos.set_on_screen(true);
        gizmos.fill_rect(Rect::from_min_size([2.0, 2.0], [4.0, 4.0]), BLUE);
    });
    app.add_layer(GizmoLayer::new().views(Views::Screen));
    camera(&mut app).zoom = 10.0;
    let picture = Picture::of(&mut app);
    assert!((picture.red_area() - 100.0).abs() < 2.0);
    picture.expect(3, 3, BLUE).expect(30, 30, BLACK);
}

#[test]
fn a_tick_is_shown_until_the_next_and_a_frame_once() {
    let mut app = app_with(GizmoLayer::new());
    app.add_systems(FixedUpdate, |time: Res<Time>, mut gizmos: Gizmos| {
        gizmos.fill_circle([time.fixed().steps() as f32 * 20.0, 20.0], 5.0, HALF_RED);
    });
    let once = |y: f32| {
        move |mut has_run: Scratch<bool>, mut gizmos: Gizmos| {
            if !std::mem::replace(&mut *has_run, true) {
                gizmos.fill_circle([20.0, y], 5.0, BLUE);
            }
        }
    };
    app.add_systems(Update, once(50.0)).add_systems(Draw, once(80.0).after(stoa::render));
    let (start, half) = (app.snapshot().unwrap(), Color::rgb(188, 0, 0));
    Picture::of(&mut app).expect(20, 50, BLUE).expect(20, 80, BLACK);
    Picture::of(&mut app).expect(20, 50, BLACK).expect(20, 80, BLUE);

    app.step(Duration::from_millis(55));
    Picture::of(&mut app).expect(40, 20, BLACK).expect(60, 20, half).expect(20, 80, BLACK);
    app.restore(&start).unwrap();
    Picture::of(&mut app).expect(60, 20, BLACK);
    (0..3).for_each(|_| app.tick());
    Picture::of(&mut app).expect(40, 20, BLACK).expect(60, 20, half);
}

#[test]
fn systems_are_stacked_in_the_order_that_they_were_added() {
    let dot = |color| move |mut gizmos: Gizmos| gizmos.fill_circle([20.0, 20.0], 5.0, color);
    let mut app = app_with(GizmoLayer::new());
    app.threads(4).add_systems(Update, (dot(RED), dot(GREEN), dot(BLUE))).add_systems(FixedUpdate, dot(WHITE)).tick();
    for _ in 0..5 {
        Picture::of(&mut app).expect(20, 20, BLUE);
    }
}

#[test]
fn gizmos_and_particles_show_under_a_renderer_that_another_app_made() {
    let mut app = App::new();
    app.add_layer(GizmoLayer::new()).add_layer(ParticleLayer::new());
    app.add_systems(Update, |mut gizmos: Gizmos, particles: Particles| {
        gizmos.fill_circle([20.0, 20.0], 5.0, RED);
        particles.burst(&Emitter::new().sizes([8.0]).colors([BLUE]), [50.0, 20.0], 1);
    });
    app.insert_resource(sketching(|_| {}).world_mut().remove_resource::<Renderer>().unwrap());
    Picture::of(&mut app).expect(20, 20, RED).expect(50, 20, BLUE);
}
