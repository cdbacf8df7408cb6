//! Far from the origin, a scene looks as it does there.

use std::time::Duration;

use stoa::prelude::*;

use crate::scene::*;

/// From here on, an `f32` holds only whole numbers.
const FAR: f32 = 8_388_608.0;

/// Draws an entity that moves by one unit in a tick, half way through the next.
fn picture_at(origin: Vec2, set_up: fn(&mut App, Vec2)) -> Picture {
    let mut app = app_on(RenderPlugin::offscreen(SIZE));
    set_up(&mut app, origin);
    (camera(&mut app).origin, camera(&mut app).zoom) = (origin, 13.0);
    let step = |mut all: Query<&mut Transform>| all.for_each(|mut at| at.translation.x += 1.0);
    app.add_systems(FixedUpdate, (step, propagate_transforms).chain()).tick();
    let transform = Transform { rotation: 0.3, ..Transform::from_translation(origin + Vec2::new(3.0, 3.0)) };
    app.world_mut().spawn((transform, GlobalTransform::from(transform), Text::new("Far").size(2.5)));
    app.step(Duration::from_millis(25));
    Picture::of(&mut app)
}

#[track_caller]
fn assert_same_far_away(set_up: fn(&mut App, Vec2)) {
    let [near, far] = [Vec2::ZERO, Vec2::new(FAR, -FAR - 100.0)].map(|origin| picture_at(origin, set_up));
    assert!(near.red_area() > 100.0);
    let differences = near.0.pixels().iter().zip(far.0.pixels()).map(|(a, b)| a.red.abs_diff(b.red));
    assert!(differences.max() <= Some(2));
}

#[test]
fn shapes() {
    assert_same_far_away(|app, _| _ = app.add_layer(Circles::at_transform().fixed_radius(1.3).interpolate(5.0)));
    assert_same_far_away(|app, _| _ = app.add_layer(Circles::at_transform().splat(true).interpolate(5.0)));
    assert_same_far_away(|app, _| _ = app.add_layer(Rectangles::at_transform().fixed_size([2.5, 0.7])));
    assert_same_far_away(|app, _| {
        let image = painted(app, "checks", [2, 2], |x, y| if x == y { RED } else { BLUE });
        app.add_layer(Sprites::at_transform().atlas(image).fixed_size([2.5, 1.5]));
    });
}

#[test]
fn text() {
    assert_same_far_away(|app, _| _ = app.add_layer(Texts::new().interpolate(5.0)));
}

#[test]
fn tiles() {
    assert_same_far_away(|app, origin| {
        let map = TileMap::new([40, 7], 0.75).with_origin(origin + Vec2::ONE);
        app.insert_resource(map).add_layer(Tiles::new().background(RED).grid_lines(BLUE));
    });
}
