use stoa::Follow;
use stoa::prelude::*;

use crate::scene::*;

#[derive(Component)]
struct Hud;

#[test]
fn the_camera_follows_by_one_path_at_any_frame_rate() {
    let after_a_second = |frames: u16| {
        let mut camera = Camera::default();
        (0..frames).for_each(|_| camera.follow([1000.0, 0.0], Follow::new(2.0), 1.0 / f32::from(frames)));
        camera.follow([f32::NAN, 0.0], Follow::new(2.0), 1.0);
        camera.view().center().x
    };
    assert!([1, 30, 144].map(after_a_second).iter().all(|x| (x - 864.66).abs() < 0.1));

    let mut app = app_with(balls());
    app.world_mut().spawn(ball(900.0, -700.0, 5.0, 0.0));
    camera(&mut app).zoom = 2.0;
    camera(&mut app).follow([900.0, -700.0], Follow::new(20.0).snap_within(1.0), 1.0);
    Picture::of(&mut app).expect(92, 50, RED).expect(107, 50, RED).expect(111, 50, BLACK);
}

#[test]
fn the_view_stays_within_the_bounds_or_is_centred_on_them() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(980.0, 30.0, 10.0, 0.0));
    camera(&mut app).bounds = Some(Rect::from_min_size([0.0, 0.0], [1000.0, 60.0]));
    camera(&mut app).origin = Vec2::new(5000.0, 5000.0);
    assert_eq!(camera(&mut app).screen_to_world([180.0, 50.0]), Vec2::new(980.0, 30.0));
    Picture::of(&mut app).expect(180, 50, RED);
    assert_eq!(camera(&mut app).origin, Vec2::new(800.0, -20.0));

    camera(&mut app).zoom = 2.0;
    camera(&mut app).center_on([-99.0, 99.0]);
    assert_eq!(camera(&mut app).view(), Rect::from_min_size([0.0, 10.0], [100.0, 50.0]));
}

#[test]
fn a_senseless_zoom_leaves_the_camera_usable() {
    let mut camera = Camera::default();
    for zoom in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        camera.zoom_at([10.0, 10.0], zoom);
        assert!(camera.screen_to_world([5.0, 5.0]).is_finite(), "{zoom}");
    }
}

#[test]
fn hidpi_draws_the_same_view_in_more_pixels() {
    let mut app = app_on(RenderPlugin::offscreen(SIZE).map(|plugin| plugin.scale_factor(2.0)));
    app.add_layer(balls().filter::<Without<Hud>>()).add_layer(balls().filter::<With<Hud>>().views(Views::Screen));
    app.world_mut().spawn(ball(25.0, 25.0, 10.0, 0.0));
    app.world_mut().spawn((ball(75.0, 25.0, 10.0, 120.0), Hud));
    assert_eq!(camera(&mut app).viewport(), Vec2::new(100.0, 50.0));
    let picture = Picture::of(&mut app);
    picture.expect(68, 50, RED).expect(71, 50, BLACK).expect(168, 50, GREEN).expect(171, 50, BLACK);
}

#[test]
fn a_camera_that_the_game_inserts_learns_the_viewport() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(900.0, -700.0, 5.0, 0.0));
    app.insert_resource(Camera::default());
    app.add_systems(Update, |mut camera: ResMut<Camera>| camera.center_on([900.0, -700.0]));
    Picture::of(&mut app).expect(100, 50, RED);
}

#[test]
fn a_screen_layer_ignores_the_camera() {
    let mut app = app_with(balls().fixed_color(RED));
    app.add_layer(balls().fixed_color(GREEN).views(Views::Screen));
    app.world_mut().spawn(ball(30.0, 20.0, 10.0, 0.0));
    camera(&mut app).zoom = 3.0;
    camera(&mut app).origin.x = -10.0;
    Picture::of(&mut app).expect(38, 20, GREEN).expect(41, 20, BLACK).expect(145, 60, RED);
}

/// It shows a world of 1000 by 500 at a twentieth, in the middle of a square at the top right.
fn minimap() -> Minimap {
    let mut minimap = Minimap::new(
        Rect::from_min_size([140.0, 10.0], [50.0, 50.0]),
        Rect::from_min_size([0.0, 0.0], [1000.0, 500.0]),
    );
    minimap.background = BLUE;
    minimap
}

#[test]
fn the_minimap_is_a_second_view_between_the_world_and_the_hud() {
    let mut app = app_with(balls().filter::<Without<Hud>>().views(Views::WorldAndMinimap));
    app.add_layer(balls().filter::<With<Hud>>().views(Views::Screen)).insert_resource(minimap());
    app.world_mut().spawn_batch([ball(150.0, 90.0, 70.0, 0.0), ball(1000.0, 250.0, 150.0, 120.0)]);
    app.world_mut().spawn((ball(165.0, 60.0, 6.0, 60.0), Hud));
    let picture = Picture::of(&mut app);
    picture.expect(139, 50, RED).expect(140, 50, BLUE).expect(147, 27, RED).expect(165, 57, Color::rgb(255, 255, 0));
    picture.expect(189, 35, GREEN).expect(191, 20, BLACK).expect(191, 35, RED).expect(189, 10, BLUE);

    assert_eq!(minimap().screen_to_world([190.0, 35.0]), Some(Vec2::new(1000.0, 250.0)));
    assert_eq!(minimap().world_to_screen([1000.0, 250.0]), Vec2::new(190.0, 35.0));
    assert_eq!(minimap().screen_to_world([130.0, 35.0]), None);
}

#[test]
fn the_minimaps_outline_shows_its_edge_and_follows_the_camera_without_a_redraw() {
    let mut app = app_with(balls());
    let minimap = Minimap::new(
        Rect::from_min_size([100.0, 0.0], [100.0, 100.0]),
        Rect::from_min_size([0.0, 0.0], [1000.0, 1000.0]),
    );
    draw(app.insert_resource(minimap.outline(GREEN)));
    camera(&mut app).origin = Vec2::new(300.0, 500.0);
    assert!(!draw(&mut app).minimap_redrawn);

    let picture = Picture::of(&mut app);
    let lit_in_row = Vec::from_iter((0..200).filter(|&x| picture.at(x, 55) == GREEN));
    let lit_in_column = Vec::from_iter((0..100).filter(|&y| picture.at(140, y) == GREEN));
    assert_eq!([lit_in_row, lit_in_column], [[100, 130, 149, 199], [0, 50, 59, 99]]);
}

#[test]
fn the_minimap_is_drawn_again_only_when_it_would_differ() {
    let mut app = app_with(balls().filter::<With<Hud>>().views(Views::Minimap));
    app.add_layer(balls().filter::<Without<Hud>>());
    let dot = app.world_mut().spawn((ball(500.0, 250.0, 100.0, 0.0), Hud));
    let walker = app.world_mut().spawn(ball(20.0, 50.0, 9.0, 0.0));
    draw(&mut app);
    let without = app.world().resource::<Renderer>().memory();
    assert!(draw(app.insert_resource(minimap())).minimap_redrawn);

    app.world_mut().get_mut::<Ball>(walker).unwrap().x += 5.0;
    camera(&mut app).origin.x += 1.0;
    app.step(std::time::Duration::from_millis(5));
    assert!(!app.world().resource::<Renderer>().stats().minimap_redrawn);
    Picture::of(&mut app).expect(165, 35, RED);

    app.world_mut().despawn(dot).unwrap();
    Picture::of(&mut app).expect(165, 35, BLUE);
    app.world_mut().resource_mut::<Minimap>().background = Color { alpha: 128, ..GREEN };
    camera(&mut app).background = RED;
    Picture::of(&mut app).expect(165, 35, Color::rgb(187, 188, 0));

    for hidden in [
        Rect::default(),
        Rect::from_min_size([f32::NAN, 0.0], [9.0, 9.0]),
        Rect::from_min_size([50.0, 50.0], [-9.0, 9.0]),
    ] {
        app.world_mut().resource_mut::<Minimap>().screen = hidden;
        assert_eq!(draw(&mut app).draw_calls, 1);
        assert_eq!(app.world().resource::<Renderer>().memory(), without);
    }
}
