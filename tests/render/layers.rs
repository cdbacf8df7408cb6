use std::sync::mpsc;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{Layer, RenderError};

use crate::scene::*;

#[derive(Component)]
struct Marked;

#[test]
fn every_archetype_is_in_one_draw_call_and_gaps_are_not_drawn() {
    // With a fixed radius, a gap that was drawn would show as a circle at the origin.
    let mut app = app_with(balls().fixed_radius(10.0));
    let first = app.world_mut().spawn(ball(50.0, 50.0, 0.0, 0.0));
    app.world_mut().spawn((ball(100.0, 50.0, 0.0, 120.0), Marked));
    app.world_mut().spawn((ball(150.0, 50.0, 0.0, 240.0), Cosmetic));
    assert_eq!(draw(&mut app).draw_calls, 1);
    Picture::of(&mut app).expect(50, 50, RED).expect(100, 50, GREEN).expect(150, 50, BLUE).expect(2, 2, BLACK);

    app.world_mut().insert(first, Disabled).unwrap();
    Picture::of(&mut app).expect(50, 50, BLACK).expect(100, 50, GREEN);
}

#[test]
fn layers_filter_and_draw_in_order() {
    let mut app = app_with(balls().fixed_color(RED).filter::<With<Marked>>());
    app.add_layer(balls().fixed_color(BLUE).filter::<Without<Marked>>());
    app.world_mut().spawn(ball(70.0, 50.0, 20.0, 0.0));
    app.world_mut().spawn((ball(50.0, 50.0, 20.0, 0.0), Marked));
    Picture::of(&mut app).expect(40, 50, RED).expect(60, 50, BLUE);
    assert_eq!(draw(&mut app).draw_calls, 2);
}

const SQUARES: &str = "
    struct Varyings { @builtin(position) position: vec4f, @location(0) green: f32 }

    fn vertex(instance: Instance, corner: vec2f) -> Varyings {
        return Varyings(world_to_clip(instance.at + corner * f32(instance.half)), f32(instance.lit));
    }

    fn fragment(in: Varyings) -> vec4f {
        return vec4f(1.0 - in.green, in.green, 0.0, 1.0);
    }
";

/// Unsplit, with narrow fields and padding, so nothing of it can be copied as it lies.
#[derive(Component)]
struct Square {
    half: u8,
    at: Vec2,
    lit: bool,
}

fn squares(wgsl: String) -> Layer {
    Layer::new("squares", wgsl)
        .bind("at", field!(Square, at))
        .bind("half", field!(Square, half))
        .bind("lit", field!(Square, lit))
}

#[test]
fn a_users_shader_reads_unsplit_and_narrow_fields() {
    let mut app = app_with(squares(SQUARES.into()));
    let square = app.world_mut().spawn(Square { half: 10, at: Vec2::new(50.0, 50.0), lit: false });
    Picture::of(&mut app).expect(40, 40, RED).expect(59, 59, RED).expect(60, 60, BLACK);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    app.world_mut().get_mut::<Square>(square).unwrap().lit = true;
    Picture::of(&mut app).expect(40, 40, GREEN);
}

#[test]
fn each_mistaken_shader_is_reported_once_and_the_rest_is_drawn() {
    let mut app = app_with(squares(SQUARES.replace("instance.lit", "instance.lot")));
    app.add_layer(squares(SQUARES.replace("fn fragment", "fn figment")));
    let (sender, errors) = mpsc::channel();
    app.add_layer(balls()).on_error(move |_, error| sender.send(error.to_string()).unwrap());
    app.world_mut().spawn(ball(50.0, 50.0, 9.0, 0.0));
    draw(&mut app);
    Picture::of(&mut app).expect(50, 50, RED);

    let errors: Vec<_> = errors.try_iter().collect();
    let [error, other] = &errors[..] else { panic!("expected two errors: {errors:?}") };
    assert!(other.contains("`fragment`"), "{other}");
    assert!(["`squares`", "`lot`", ":5:"].iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn impossible_sizes_and_paths_are_errors() {
    for size in [[0, 100], [100, u32::MAX]] {
        assert!(matches!(RenderPlugin::offscreen(size), Err(RenderError::Size { .. })));
    }
    let folder = tempfile::tempdir().unwrap();
    let (picture, path) = (Picture::of(&mut app_with(balls())).0, folder.path().join("new/frame.png"));
    picture.save_png(&path).unwrap();
    let error = picture.save_png(path.join("within_a_file.png")).unwrap_err();
    assert!(error.to_string().contains("within_a_file.png"), "{error}");
}

#[test]
fn rendering_starts_after_the_systems_of_its_frame() {
    #[derive(Component, Clone, Copy)]
    struct Tint(f32);

    let slowly = || std::thread::sleep(std::time::Duration::from_millis(30));
    let mut app = app_with(balls().hue(field!(Tint, 0)));
    app.threads(4).world_mut().spawn((ball(0.0, 50.0, 9.0, 0.0), Tint(0.0)));
    app.add_systems(Update, move |mut balls: Query<&mut Ball>| {
        slowly();
        balls.for_each(|mut ball| ball.x += 50.0);
    });
    app.add_systems(Update, move |mut tints: Query<&mut Tint>| {
        slowly();
        tints.for_each(|mut tint| tint.0 += 120.0);
    });
    Picture::of(&mut app).expect(50, 50, GREEN);
    Picture::of(&mut app).expect(100, 50, BLUE);
}

#[test]
fn a_shader_animates_by_game_time_without_uploads() {
    let sliding = SQUARES.replace("instance.at", "vec2f(instance.x + 100.0 * camera.seconds, 50.0)");
    let sliding = sliding.replace("instance.half", "5").replace("instance.lit", "0");
    let mut app = app_with(Layer::new("sliding", sliding).bind("x", field!(Ball, x)));
    app.configure(|settings| (settings.tick_rate, settings.max_delta) = (1, Duration::MAX));
    app.world_mut().spawn(ball(20.0, 0.0, 0.0, 0.0));
    Picture::of(&mut app).expect(20, 50, RED);
    for (seconds, x) in [(1, 120), (3599, 20)] {
        app.step(Duration::from_secs(seconds));
        assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes, 0);
        Picture::of(&mut app).expect(x, 50, RED).expect(140 - x, 50, BLACK);
    }
}
