use std::f32::consts::PI;
use std::time::Duration;

use stoa::{Blend, Flash, Lerp, SpriteLayer};

use super::*;
use crate::scene::{BLACK, Picture, camera};

const TICK: Duration = Duration::from_millis(100);

#[test]
fn tints_multiply_and_additive_sprites_share_the_call() {
    let mut app = sprite_app();
    let white = Sprite::new(plain(&app, [20, 20], WHITE));
    put(&mut app, Sprite::rectangle([200.0, 40.0]).color(BLUE).z(-1.0), 100.0, 50.0);
    put(&mut app, white.clone().color(RED), 30.0, 50.0);
    put(&mut app, white.clone().color(Color { alpha: 128, ..RED }), 70.0, 50.0);
    put(&mut app, white.color(RED).blend(Blend::Additive), 110.0, 50.0);
    let picture = Picture::of(&mut app);
    picture.expect(30, 50, RED).expect(70, 50, Color::rgb(188, 0, 187)).expect(110, 50, Color::rgb(255, 0, 255));
    assert_eq!(app.world().resource::<Renderer>().stats().draw_calls, 1);
}

#[test]
fn shapes_cover_their_area() {
    let ellipse = Sprite::circle(1.0).custom_size([60.0, 20.0]);
    let shapes =
        [(Sprite::circle(20.0), PI * 400.0), (Sprite::rectangle([30.5, 7.25]), 221.125), (ellipse, PI * 300.0)];
    let mut app = sprite_app();
    for (shape, area) in shapes {
        let at = Transform { rotation: 0.5, ..Transform::from_xy(100.3, 50.1) };
        let entity = app.world_mut().spawn((shape.color(RED), at));
        let picture = Picture::of(&mut app);
        assert!((picture.red_area() / area - 1.0).abs() < 0.01, "{} is not {area}", picture.red_area());
        assert!(picture.0.pixels().iter().any(|pixel| (50..200).contains(&pixel.red)), "its edge is hard");
        app.world_mut().despawn(entity).unwrap();
    }
    put(&mut app, Sprite::circle(5.0).color(RED), 50.5, 50.5);
    put(&mut app, Sprite::circle(0.0), 80.5, 50.5);
    Picture::of(&mut app).expect(50, 50, RED).expect(80, 50, BLACK);
}

#[test]
fn a_flash_whitens_only_what_is_opaque_and_fades() {
    let mut app = sprite_app();
    app.configure(|settings| settings.tick_rate = 10);
    let half = assets(&app).add("half", image([20, 20], |x, _| if x < 10 { BLUE } else { Color::TRANSPARENT }));
    let hit = put(&mut app, Sprite::new(half), 50.0, 50.0);
    app.world_mut().insert(hit, Flash::new(2 * TICK)).unwrap();
    for expected in [WHITE, Color::rgb(188, 188, 255), BLUE] {
        app.step(TICK);
        Picture::of(&mut app).expect(45, 50, expected).expect(55, 50, BLACK);
    }
    assert!(app.world().get::<Flash>(hit).is_none());
}

#[test]
fn a_colour_is_tweened() {
    let mut app = sprite_app();
    let mut tween = Tween::new(RED, BLUE, 2 * TICK);
    put(&mut app, Sprite::circle(9.0).color(tween.tick(TICK)), 50.0, 50.0);
    Picture::of(&mut app).expect(50, 50, Color::rgb(128, 0, 128));
    assert_eq!(Color::TRANSPARENT.lerp(GREEN, 0.25), Color { alpha: 64, ..GREEN });
    assert_eq!([-0.5, 1.5].map(|beyond| RED.lerp(BLUE, beyond)), [RED, BLUE]);
}

#[test]
fn an_interpolated_layer_replaces_the_plugins_and_blends_all_but_spawns_and_teleports() {
    #[derive(Component)]
    struct Speed(f32);

    let mut app = sprite_app();
    app.add_layer(SpriteLayer::new().interpolate(30.0)).configure(|settings| settings.tick_rate = 10);
    app.add_systems(FixedUpdate, |mut movers: Query<(&mut Transform, &Speed)>| {
        movers.for_each(|(mut at, speed)| at.translation.x += speed.0);
    });
    let square = Sprite::rectangle([4.0, 4.0]).color(RED).pivot(Anchor::TOP_LEFT);
    let slow = app.world_mut().spawn((square.clone(), Transform::from_xy(10.0, 10.0), Speed(20.0)));
    app.world_mut().spawn((square.clone(), Transform::from_xy(10.0, 30.0), Speed(40.0)));
    app.step(TICK);
    put(&mut app, square, 10.0, 50.0);
    app.world_mut().remove::<Speed>(slow).unwrap();
    for quarter in 1..4 {
        app.step(TICK / 4);
        let picture = Picture::of(&mut app);
        for corner in [[10 + 5 * quarter, 10], [50, 30], [10, 50]] {
            picture.expect_box(corner, [4, 4], [RED; 4]);
        }
        assert_eq!(picture.red_area().round(), 48.0);
    }
    app.step(TICK / 2);
    Picture::of(&mut app).expect_box([30, 10], [4, 4], [RED; 4]);
}

#[test]
fn layers_filter_by_table_and_by_row_and_have_their_own_views() {
    #[derive(Component)]
    #[component(sparse)]
    struct Hud;

    let mut app = sprite_app();
    app.add_layer(SpriteLayer::new().filter::<Without<Hud>>());
    app.add_layer(SpriteLayer::new().filter::<With<Hud>>().views(Views::Screen));
    camera(&mut app).origin = Vec2::new(40.0, 0.0);
    let [_, icon, hidden] = [20.0, 50.0, 80.0].map(|y| put(&mut app, Sprite::circle(5.0).color(RED), 100.0, y));
    Picture::of(&mut app).expect(60, 50, RED).expect(60, 80, RED);
    app.world_mut().insert(icon, Hud).unwrap();
    app.world_mut().insert(hidden, Disabled).unwrap();
    Picture::of(&mut app).expect(60, 20, RED).expect(60, 50, BLACK).expect(100, 50, RED).expect(60, 80, BLACK);
}

#[test]
fn a_sprite_shows_what_a_camera_draws() {
    let mut app = sprite_app();
    let screen = plain(&app, [40, 20], GREEN);
    let mut spy = Camera::default();
    (spy.origin, spy.background, spy.target) = (Vec2::new(5000.0, 0.0), BLUE, Some(screen.clone()));
    app.world_mut().spawn((Cosmetic, spy));
    let actor = put(&mut app, Sprite::circle(5.0).color(RED), 5010.0, 10.0);
    put(&mut app, Sprite::new(screen).pivot(Anchor::TOP_LEFT), 100.0, 40.0);
    Picture::of(&mut app).expect_box([100, 40], [40, 20], [BLUE; 4]).expect(110, 50, RED);
    move_to(&mut app, actor, 5030.0, 10.0);
    Picture::of(&mut app).expect(110, 50, BLUE).expect(130, 50, RED);
}
