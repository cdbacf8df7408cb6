use std::f32::consts::PI;

use stoa::prelude::*;

use crate::scene::*;

#[test]
fn a_circle_is_where_its_component_says() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(50.0, 30.0, 20.0, 0.0));
    let picture = Picture::of(&mut app);
    for (x, y) in [(50, 30), (31, 30), (68, 30), (50, 11), (50, 48)] {
        picture.expect(x, y, RED);
    }
    for (x, y) in [(28, 30), (71, 30), (50, 8), (50, 51), (33, 13), (50, 70)] {
        picture.expect(x, y, BLACK);
    }
}

#[test]
fn edges_are_anti_aliased_in_linear_light() {
    for radius in [0.25, 1.5, 4.0, 30.0] {
        let mut app = app_with(balls());
        app.world_mut().spawn(ball(100.3, 50.6, radius, 0.0));
        let picture = Picture::of(&mut app);
        let (area, expected) = (picture.red_area(), PI * radius * radius);
        assert!((area - expected).abs() < 0.1 + 0.2 * radius, "radius {radius} covers {area}, not {expected}");
        assert!(picture.0.pixels().iter().any(|pixel| (20..235).contains(&pixel.red)), "no pixel is partly covered");
    }
}

#[test]
fn hues_are_those_of_hsl() {
    let hues = [
        (0.0, RED),
        (30.0, Color::rgb(255, 128, 0)),
        (120.0, GREEN),
        (195.0, Color::rgb(0, 191, 255)),
        (240.0, BLUE),
        (300.0, Color::rgb(255, 0, 255)),
        (-120.0, BLUE),
    ];
    let mut app = app_with(balls());
    app.world_mut().spawn_batch((1..).zip(hues).map(|(place, (hue, _))| ball(place as f32 * 20.0, 50.0, 8.0, hue)));
    let picture = Picture::of(&mut app);
    for (place, (_, color)) in (1..).zip(hues) {
        picture.expect(place * 20, 50, color);
    }
}

#[test]
fn a_circle_without_a_radius_is_not_drawn() {
    let mut app = app_with(balls());
    app.world_mut().spawn_batch([0.0, -9.0, f32::NAN].map(|radius| ball(50.0, 50.0, radius, 0.0)));
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
}

#[test]
fn a_colour_field_blends_by_its_alpha() {
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Dot(Vec2, Color);

    let mut app = app_with(Circles::at(field!(Dot, 0)).color(field!(Dot, 1)).fixed_radius(20.0));
    app.world_mut()
        .spawn_batch([Dot(Vec2::new(50.0, 50.0), BLUE), Dot(Vec2::new(70.0, 50.0), Color::rgba(255, 0, 0, 128))]);
    // Half of the light is 188 in sRGB.
    Picture::of(&mut app).expect(40, 50, BLUE).expect(60, 50, Color::rgb(188, 0, 187)).expect(
        80,
        50,
        Color::rgb(188, 0, 0),
    );
}

#[test]
fn the_camera_pans_and_zooms() {
    let mut app = app_with(balls());
    app.world_mut().spawn(ball(1000.0, 1000.0, 5.0, 120.0));
    let camera = app.world_mut().resource_mut::<Camera>();
    camera.origin = Vec2::new(950.0, 980.0);
    camera.zoom_at([40.0, 20.0], 4.0);
    assert_eq!(camera.world_to_screen([1000.0, 1000.0]), Vec2::new(80.0, 20.0));
    assert_eq!(camera.screen_to_world([80.0, 20.0]), Vec2::new(1000.0, 1000.0));
    Picture::of(&mut app).expect(80, 20, GREEN).expect(98, 20, GREEN).expect(101, 20, BLACK).expect(50, 20, BLACK);
}
