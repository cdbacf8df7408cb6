use std::f32::consts::FRAC_PI_2;

use stoa::Blend;
use stoa::prelude::*;

use crate::scene::*;

const CLEAR: Color = Color::TRANSPARENT;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Actor {
    at: Vec2,
    scale: f32,
    turn: f32,
    tint: Color,
    frame: u8,
    left: bool,
}

fn actor(x: f32, y: f32) -> Actor {
    Actor { at: Vec2::new(x, y), scale: 1.0, turn: 0.0, tint: WHITE, frame: 0, left: false }
}

fn actors() -> Sprites {
    Sprites::at(field!(Actor, at))
        .scale(field!(Actor, scale))
        .rotation(field!(Actor, turn))
        .color(field!(Actor, tint))
        .frame(field!(Actor, frame))
        .facing_left(field!(Actor, left))
}

/// 20 by 20: red and green above blue and white.
fn quarters(app: &App) -> Atlas {
    painted(app, "quarters", [20, 20], |x, y| [RED, GREEN, BLUE, WHITE][(x / 10 + y / 10 * 2) as usize]).into()
}

fn app_of(atlas: impl FnOnce(&App) -> Atlas, sprites: Sprites) -> App {
    let mut app = app_on(RenderPlugin::offscreen(SIZE));
    let atlas = atlas(&app);
    app.add_layer(sprites.atlas(atlas));
    app
}

#[test]
fn a_sprite_is_placed_scaled_turned_mirrored_and_tinted() {
    let mut app = app_of(quarters, actors());
    app.world_mut().spawn_batch([
        actor(20.0, 50.0),
        Actor { scale: 2.0, ..actor(60.0, 50.0) },
        Actor { turn: FRAC_PI_2, ..actor(100.0, 50.0) },
        Actor { left: true, ..actor(140.0, 50.0) },
        Actor { tint: Color::rgb(128, 255, 0), ..actor(180.0, 50.0) },
    ]);
    let picture = Picture::of(&mut app);
    picture.expect(10, 40, RED).expect(29, 40, GREEN).expect(10, 59, BLUE).expect(29, 59, WHITE);
    picture.expect(9, 40, BLACK).expect(30, 59, BLACK).expect(19, 45, RED).expect(20, 45, GREEN);
    picture.expect(40, 30, RED).expect(79, 69, WHITE).expect(80, 69, BLACK);
    picture.expect(105, 45, RED).expect(105, 55, GREEN).expect(95, 45, BLUE);
    picture.expect(145, 45, RED).expect(135, 45, GREEN).expect(145, 55, BLUE);
    picture.expect(175, 45, Color::rgb(128, 0, 0)).expect(175, 55, BLACK).expect(185, 55, Color::rgb(128, 255, 0));
}

#[test]
fn a_size_and_a_pivot_replace_those_of_the_frame() {
    let mut app = app_of(quarters, actors().fixed_size([80.0, 40.0]).pivot([0.25, 1.0]));
    app.world_mut().spawn(actor(50.0, 70.0));
    Picture::of(&mut app).expect(30, 30, RED).expect(109, 69, WHITE).expect(29, 30, BLACK).expect(109, 70, BLACK);
}

#[test]
fn frames_count_row_by_row_and_never_bleed_at_any_scale() {
    let colors = [RED, GREEN, BLUE, WHITE];
    let paint = |x, y| colors[(x / 16 + y / 16 * 2) as usize];
    let mut app = app_of(|app| Atlas::new(painted(app, "frames", [32, 32], paint)).grid([2, 2]), actors());
    for (frame, x) in (0..5).zip([20.3, 60.3, 100.3, 140.3, 180.3]) {
        let sized = [(2.3, 30.0), (0.37, 65.0), (0.11, 85.0)].map(|(scale, y)| Actor { frame, scale, ..actor(x, y) });
        app.world_mut().spawn_batch(sized);
    }
    let picture = Picture::of(&mut app);
    for (x, y) in (0..200).flat_map(|x| (0..100).map(move |y| (x, y))) {
        if picture.at(x, y) != BLACK || x % 40 == 20 && [30, 65, 85].contains(&y) {
            picture.expect(x, y, colors[x as usize / 40 % 4]);
        }
    }
}

#[test]
fn filtering_is_smooth_in_linear_light_or_nearest() {
    let pair = |app: &App| Atlas::new(painted(app, "pair", [2, 1], |x, _| [RED, GREEN][x as usize]));
    let mut app = app_of(pair, actors().fixed_size([160.0, 30.0]));
    let sharp = pair(&app).nearest();
    app.add_layer(actors().atlas(sharp).fixed_size([160.0, 30.0]).pivot([0.5, -1.0]));
    app.world_mut().spawn(actor(100.5, 25.0));
    let picture = Picture::of(&mut app);
    picture.expect(30, 25, RED).expect(100, 25, Color::rgb(188, 188, 0)).expect(170, 25, GREEN);
    picture.expect(99, 70, RED).expect(101, 70, GREEN);
    assert_eq!(app.world().resource::<Renderer>().memory().textures, 2, "the target, and one image for both layers");
}

#[test]
fn a_shrunken_sprite_shows_the_average_of_its_pixels() {
    let stripes = |x, _| if x % 8 < 2 { WHITE } else { BLACK };
    let mut app = app_of(|app| painted(app, "stripes", [256, 256], stripes).into(), actors());
    app.world_mut().spawn(Actor { scale: 0.11, ..actor(50.0, 50.0) });
    let picture = Picture::of(&mut app);
    // A quarter of the light is 137 in sRGB.
    (40..60).for_each(|x| _ = picture.expect(x, 50, Color::rgb(137, 137, 137)));
}

#[test]
fn alpha_blends_in_linear_light_and_clear_pixels_lend_no_colour() {
    let pixels = [Color::rgba(255, 0, 0, 128), RED, Color { green: 255, ..CLEAR }];
    let mut app = app_of(|app| painted(app, "fade", [3, 1], |x, _| pixels[x as usize]).into(), actors());
    camera(&mut app).background = BLUE;
    app.world_mut().spawn(Actor { scale: 60.0, ..actor(100.5, 50.0) });
    let half = Color::rgb(188, 0, 187);
    Picture::of(&mut app).expect(20, 50, half).expect(100, 50, RED).expect(130, 50, half).expect(180, 50, BLUE);
}

#[test]
fn additive_sprites_add_their_light() {
    let white = |app: &App| painted(app, "white", [40, 40], |_, _| WHITE).into();
    let mut app = app_of(white, actors().blend(Blend::Additive));
    let faint_green = Color { alpha: 128, ..GREEN };
    app.world_mut()
        .spawn_batch([Actor { tint: RED, ..actor(50.0, 50.0) }, Actor { tint: faint_green, ..actor(70.0, 50.0) }]);
    Picture::of(&mut app).expect(40, 50, RED).expect(60, 50, Color::rgb(255, 188, 0)).expect(
        80,
        50,
        Color::rgb(0, 188, 0),
    );
}

#[test]
fn sprites_follow_the_hierarchy() {
    let mut app = app_of(quarters, Sprites::at_transform());
    app.add_systems(Update, propagate_transforms);
    let parent = app.world_mut().spawn(Transform::from_xy(50.0, 20.0));
    app.world_mut().spawn((Transform::from_xy(25.0, 0.0), ChildOf(parent)));
    Picture::of(&mut app).expect(45, 15, RED).expect(70, 15, RED);

    *app.world_mut().get_mut::<Transform>(parent).unwrap() =
        Transform { rotation: FRAC_PI_2, scale: Vec2::splat(2.0), ..Transform::from_xy(150.0, 20.0) };
    Picture::of(&mut app).expect(70, 15, BLACK).expect(168, 52, RED).expect(132, 88, WHITE);
}

#[test]
fn a_missing_image_is_white_and_a_missing_atlas_is_an_error() {
    let missing = |app: &App| Atlas::new(app.world().resource::<Assets>().load("no/such.png")).grid([4, 4]);
    let mut app = app_of(missing, actors().fixed_size([20.0, 20.0]));
    app.world_mut().spawn(Actor { frame: 5, ..actor(50.0, 50.0) });
    Picture::of(&mut app).expect(41, 41, WHITE).expect(39, 41, BLACK);

    let error = stoa::render(app.add_layer(actors()).world_mut()).unwrap_err().to_string();
    assert!(error.contains("`sprites`") && error.contains("`atlas`"), "{error}");
}

#[test]
fn an_atlas_in_a_resource_comes_and_goes_without_a_leak() {
    #[derive(Resource)]
    struct Art(Atlas);

    let mut app = app_with(actors().atlas_in(|art: &Art| &art.0));
    app.world_mut().spawn(actor(50.0, 50.0));
    Picture::of(&mut app).expect(45, 45, BLACK);
    let empty = app.world().resource::<Renderer>().memory();
    for _ in 0..100 {
        let art = Art(quarters(&app));
        app.insert_resource(art);
        // The image may or may not have arrived for this frame.
        draw(&mut app);
        app.world().resource::<Assets>().wait();
        Picture::of(&mut app).expect(45, 45, RED);
        assert_eq!(app.world().resource::<Renderer>().memory().textures, empty.textures + 1);

        app.world_mut().remove_resource::<Art>();
        assert_eq!(draw(&mut app).draw_calls, 0);
        assert_eq!(app.world().resource::<Renderer>().memory(), empty);
        draw(&mut app);
        assert_eq!(app.world().resource::<Assets>().progress().total(), 0);
    }
}

#[test]
fn three_hundred_thousand_sprites_are_one_call_and_uploaded_before_the_first_frame() {
    let mut app = app_of(quarters, actors());
    app.world_mut().spawn_batch((1..150_000).map(|_| actor(-50.0, 0.0)));
    app.world_mut().spawn_batch((0..150_000).map(|_| (actor(-50.0, 0.0), Cosmetic)));
    app.world_mut().spawn((actor(50.0, 50.0), Name::new("last")));
    let first = draw(&mut app);
    assert_eq!((first.draw_calls, first.upload_bytes), (1, 0));
    Picture::of(&mut app).expect(45, 45, RED);
}
