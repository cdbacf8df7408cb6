//! Cosmetic particles, and that they leave the simulation alone.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{Blend, Emitter, GizmoLayer, Gizmos, ParticleLayer, Particles, Texture};

use crate::scene::*;

/// The bytes that a moving particle uploads.
const PARTICLE_BYTES: u64 = 32;

/// What tick 1 emits. It is transient, so that a test can correct that tick.
#[derive(Resource)]
#[resource(transient)]
struct Bursts(Vec<(Emitter, [f32; 2], u32)>);

fn bursting(bursts: impl Into<Vec<(Emitter, [f32; 2], u32)>>) -> App {
    let mut app = app_on(RenderPlugin::offscreen_as_webgl2(SIZE));
    app.add_layer(ParticleLayer::new()).insert_resource(Bursts(bursts.into()));
    app.add_systems(FixedUpdate, |time: Res<Time>, bursts: Res<Bursts>, particles: Particles| {
        for (emitter, at, count) in bursts.0.iter().filter(|_| time.fixed().steps() == 1) {
            particles.burst(emitter, *at, *count);
        }
    });
    app
}

/// A red dot that stays for a second.
fn dot() -> Emitter {
    Emitter::new().speed(0.0..0.0).lifetime(1.0..1.0).sizes([6.0]).colors([RED])
}

/// Runs so many ticks, and then a frame.
fn after(app: &mut App, ticks: u32) -> Picture {
    (0..ticks).for_each(|_| app.tick());
    Picture::of(app)
}

fn play(app: &mut App, frames: u32, milliseconds: u64) {
    (0..frames).for_each(|_| app.step(Duration::from_millis(milliseconds)));
}

#[test]
fn they_move_by_speed_gravity_and_drag_at_any_frame_rate() {
    let shot = dot().speed(200.0..200.0).spread(0.0);
    let bursts = [
        (shot.clone().gravity([0.0, 320.0]), [10.0, 10.0], 1),
        (shot.clone().drag(4.0).colors([GREEN]), [10.0, 80.0], 1),
        (shot.direction(FRAC_PI_2).drag(8.0).gravity([-400.0, 0.0]).colors([BLUE]), [180.0, 10.0], 1),
    ];
    for (frames, milliseconds) in [(5, 100), (25, 20)] {
        let mut app = bursting(bursts.clone());
        after(&mut app, 1).expect(10, 10, RED);
        play(&mut app, frames, milliseconds);
        Picture::of(&mut app).expect(110, 50, RED).expect(53, 80, GREEN).expect(161, 34, BLUE).expect(10, 10, BLACK);
        assert_eq!(draw(&mut app).upload_bytes, 0, "no time has passed");
    }
}

#[test]
fn size_and_colour_change_until_they_die() {
    let mut app = bursting([(dot().sizes([10.0, 50.0]).colors([RED, GREEN, Color::TRANSPARENT]), [50.0, 50.0], 1)]);
    after(&mut app, 1).expect(53, 50, RED).expect(56, 50, BLACK);
    play(&mut app, 5, 100);
    Picture::of(&mut app).expect(63, 50, GREEN).expect(66, 50, BLACK);
    play(&mut app, 5, 50);
    Picture::of(&mut app).expect(68, 50, Color::rgb(0, 188, 0));
    play(&mut app, 3, 100);
    assert_eq!(draw(&mut app).draw_calls, 0);
}

#[test]
fn they_add_light_show_images_and_keep_to_their_cone() {
    let flag = Texture::from_pixels([2, 1], [GREEN, BLUE]).unwrap().nearest();
    let mut app = bursting([
        (dot().colors([GREEN]).blend(Blend::Additive), [10.0, 10.0], 1),
        (dot(), [10.0, 10.0], 1),
        (dot().colors([WHITE]).sizes([20.0]).texture(flag), [20.0, 50.0], 1),
        (dot().sizes([2.0]).speed(100.0..150.0).spread(1.0), [100.0, 50.0], 200),
    ]);
    let picture = after(&mut app, 31);
    picture.expect(10, 10, Color::rgb(255, 255, 0)).expect(10, 45, GREEN).expect(29, 54, BLUE).expect(29, 55, BLACK);
    let lit = (40..200).flat_map(|x| (0..100).map(move |y| (x, y))).filter(|&(x, y)| picture.at(x, y).red > 128);
    let lit = Vec::from_iter(lit.map(|(x, y)| Vec2::new(x as f32 - 99.5, y as f32 - 49.5)));
    assert!(lit.len() > 300 && lit.iter().all(|at| (48.0..77.0).contains(&at.length()) && at.to_angle().abs() < 0.54));
    assert_eq!(draw(&mut app).draw_calls, 3);
}

#[test]
fn a_stream_emits_its_rate_from_ticks_or_frames() {
    let flow = |particles: Particles| particles.stream(&dot().speed(9.0..9.0).lifetime(9.0..9.0), [50.0, 50.0], 500.0);
    let (mut fixed, mut per_frame) = (app_with(ParticleLayer::new()), app_with(ParticleLayer::new()));
    for app in [fixed.add_systems(FixedUpdate, flow), per_frame.add_systems(Update, flow)] {
        play(app, 20, 50);
        assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes, 500 * PARTICLE_BYTES);
    }
}

#[test]
fn a_tick_that_is_run_again_emits_only_what_is_new() {
    let (glow, once) = (dot().colors([Color::rgb(100, 0, 0)]).blend(Blend::Additive), Color::rgb(100, 0, 0));
    let mut app = bursting([(glow.clone(), [50.0, 50.0], 1), (glow.clone(), [70.0, 50.0], 1)]);
    let start = app.snapshot().unwrap();
    let again = |app: &mut App, places: &[f32]| {
        app.insert_resource(Bursts(places.iter().map(|&x| (glow.clone(), [x, 50.0], 1)).collect()));
        app.restore(&start).unwrap();
        after(app, 3)
    };
    after(&mut app, 3).expect(50, 50, once).expect(70, 50, once);
    again(&mut app, &[50.0, 70.0]).expect(50, 50, once).expect(70, 50, once);
    again(&mut app, &[50.0, 80.0]).expect(50, 50, once).expect(80, 50, BLACK);
    again(&mut app, &[20.0, 50.0, 70.0]).expect(20, 50, once).expect(50, 50, once).expect(70, 50, once);

    play(&mut app, 12, 100);
    again(&mut app, &[50.0]).expect(50, 50, once).expect(70, 50, BLACK);
}

#[test]
fn there_are_never_more_than_the_cap() {
    let mut app = bursting([(dot().sizes([0.0]), [-50.0, 0.0], u32::MAX), (dot().sizes([0.0]), [-60.0, 0.0], 5)]);
    app.tick();
    let white_pixel = 4;
    assert_eq!(draw(&mut app).upload_bytes, Particles::MAX as u64 * PARTICLE_BYTES + white_pixel);
}

#[test]
fn neither_they_nor_gizmos_touch_the_simulation() {
    fn spawn(random: Res<Random>, mut commands: Commands) {
        commands.spawn(ball(random.rng().fraction(), 0.0, 1.0, 0.0));
    }
    fn decorate(particles: Particles, mut gizmos: Gizmos) {
        particles.burst(&Emitter::new(), [50.0, 50.0], 10);
        gizmos.circle([50.0, 50.0], 10.0, RED);
    }
    let (mut plain, mut headless, mut drawn) = (App::new(), App::new(), app_on(RenderPlugin::offscreen(SIZE)));
    for app in [&mut headless, &mut drawn] {
        app.add_layer(ParticleLayer::new()).add_layer(GizmoLayer::new()).add_systems(FixedUpdate, decorate);
    }
    let [plain, headless, drawn] = [&mut plain, &mut headless, &mut drawn].map(|app| {
        play(app.add_systems(FixedUpdate, spawn), 4, 50);
        app.snapshot().unwrap()
    });
    assert!(plain.diff(&headless).is_none() && plain.diff(&drawn).is_none());
    assert_eq!(plain.checksum(), drawn.checksum());
}
