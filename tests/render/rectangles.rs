use std::f32::consts::{FRAC_PI_4, PI};

use stoa::prelude::*;

use crate::scene::*;

#[derive(Component)]
struct Slab {
    at: Vec2,
    size: Vec2,
    turn: f32,
}

fn slab(at: [f32; 2], size: [f32; 2], turn: f32) -> Slab {
    Slab { at: at.into(), size: size.into(), turn }
}

fn slabs() -> Rectangles {
    Rectangles::at(field!(Slab, at)).size(field!(Slab, size)).rotation(field!(Slab, turn)).fixed_color(RED)
}

#[test]
fn a_rectangle_on_the_pixel_grid_is_sharp() {
    let mut app = app_with(slabs().pivot([0.0, 0.0]));
    app.world_mut().spawn(slab([20.0, 30.0], [60.0, 10.0], 0.0));
    let picture = Picture::of(&mut app);
    picture.expect(20, 30, RED).expect(79, 39, RED).expect(19, 30, BLACK).expect(79, 40, BLACK);
    assert!((picture.red_area() - 600.0).abs() < 0.5);
}

#[test]
fn a_rectangle_covers_its_area_however_thin_or_turned() {
    for (size, turn) in [([0.0, 50.0], 0.0), ([0.25, 50.0], 0.0), ([-30.0, 20.5], 0.3), ([80.0, 10.0], FRAC_PI_4)] {
        let mut app = app_with(slabs());
        app.world_mut().spawn(slab([100.3, 50.6], size, turn));
        let picture = Picture::of(&mut app);
        let (area, expected) = (picture.red_area(), (size[0] * size[1]).abs());
        assert!((area - expected).abs() <= expected * 0.02, "{size:?} covers {area}");
        if turn == FRAC_PI_4 {
            picture.expect(120, 70, RED).expect(120, 30, BLACK);
        }
    }
}

#[test]
fn rectangles_and_circles_follow_transforms() {
    let mut app = app_with(Rectangles::at_transform().fixed_size([20.0, 20.0]).fixed_color(BLUE));
    app.add_layer(Circles::at_transform().fixed_radius(5.0)).add_systems(Update, propagate_transforms);
    app.world_mut().spawn(Transform { scale: Vec2::new(4.0, 1.0), ..Transform::from_xy(100.0, 50.0) });
    Picture::of(&mut app).expect(138, 58, BLUE).expect(138, 61, BLACK).expect(100, 68, WHITE).expect(100, 71, BLACK);
}

#[test]
fn rounded_corners_take_their_area_off_up_to_half_the_shorter_side() {
    for (radius, counts_as) in [(-5.0, 0.0), (10.0, 10.0), (500.0, 20.0)] {
        let mut app = app_with(slabs().corner_radius(field!(Ball, size)));
        app.world_mut().spawn((slab([100.0, 50.0], [80.0, 40.0], 0.0), ball(0.0, 0.0, radius, 0.0)));
        let (area, expected) = (Picture::of(&mut app).red_area(), 3200.0 - (4.0 - PI) * counts_as * counts_as);
        assert!((area - expected).abs() < 4.0, "with a radius of {radius} it covers {area}");
    }
}

#[test]
fn a_floor_without_anti_aliasing_has_no_seams_and_no_overlaps() {
    let mut app = app_with(slabs().anti_alias(false).fixed_color(Color { alpha: 128, ..RED }));
    let cells = (-5..25_i8).flat_map(|x| (-5..15_i8).map(move |y| [x, y].map(|cell| f32::from(cell) * 16.0)));
    app.world_mut().spawn_batch(cells.map(|at| slab(at, [16.0; 2], 0.0)));
    for (origin, zoom) in [(32.5, 1.0), (32.0, 1.0), (-7.3, 0.77), (0.1, 3.3)] {
        (camera(&mut app).origin, camera(&mut app).zoom) = (Vec2::splat(origin), zoom);
        let picture = Picture::of(&mut app);
        picture.expect(0, 0, Color::rgb(188, 0, 0));
        assert!(picture.0.pixels().iter().all(|&pixel| pixel == picture.at(0, 0)), "at {origin}, zoomed by {zoom}");
    }
}
