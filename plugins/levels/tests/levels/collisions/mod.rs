//! Bodies and rays, in the cases that games meet. `random` checks them against brute force.

mod random;

use stoa::glam::Affine2;
use stoa::prelude::*;
use stoa_levels::{Body, Collider, ColliderError, Colliders};

const BODIES: [Body; 2] = [Body::circle(8.0), Body::Rectangle { half_size: Vec2::splat(8.0) }];

fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Collider {
    Collider::rectangle(Rect::from_min_size([x, y], [width, height]))
}

fn numbered(colliders: impl IntoIterator<Item = Collider>) -> Colliders<usize> {
    Colliders::new(colliders.into_iter().zip(0..)).unwrap()
}

/// Tiles of uneven depth with their tops at `y = 0`, so that no seam is shared exactly.
fn floor() -> impl Iterator<Item = Collider> {
    (-4..100).map(|column| rectangle(column as f32 * 16.0, 0.0, 16.0, 16.0 + (column & 1) as f32))
}

#[track_caller]
fn assert_near(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected}");
}

#[test]
fn a_body_stops_against_a_wall_and_keeps_the_motion_along_it() {
    let colliders = numbered([rectangle(-500.0, 0.0, 10.0, 10.0), rectangle(100.0, -500.0, 1.0, 1000.0)]);
    for body in BODIES {
        let slide = colliders.move_and_slide(body, [0.0, 0.0], [184.0, 40.0]);
        assert_eq!(slide.position, Vec2::new(92.0, 40.0));
        let [hit] = slide.hits().collect::<Vec<_>>()[..] else { panic!("{slide:?}") };
        assert_eq!((hit.source, hit.normal), (1, Vec2::NEG_X));
        assert_near(hit.point, [100.0, 20.0], 0.01);
        assert!((hit.distance - Vec2::new(92.0, 20.0).length()).abs() < 0.01);
        assert_eq!(slide.clip(Vec2::new(5.0, 3.0)), Vec2::new(0.0, 3.0));
        assert_eq!(slide.clip(Vec2::new(-5.0, 3.0)), Vec2::new(-5.0, 3.0));
    }
}

#[test]
fn nothing_tunnels_through_a_line_at_any_speed() {
    let colliders = numbered([Collider::polyline([[100.0, -50.0], [100.0, 50.0]])]);
    for body in [BODIES[0], BODIES[1], Body::circle(0.0), Body::rectangle([0.0, 0.0])] {
        for speed in [1e3, 1e9, f32::MAX] {
            assert!((90.0..100.0).contains(&colliders.move_and_slide(body, [0.0, 0.0], [speed, 0.0]).position.x));
            assert!(colliders.move_and_slide(body, [200.0, 0.0], [-speed, 0.0]).position.x > 100.0);
        }
        let mut position = Vec2::new(91.5, 0.0);
        for _ in 0..10_000 {
            position = colliders.move_and_slide(body, position, [0.001, 0.0]).position;
        }
        assert!(position.x < 100.0, "{body:?} crept to {position}");
    }
}

#[test]
fn seams_catch_nothing_at_any_angle_or_distance() {
    for (angle, offset) in [(0.0, 0.0), (0.0, 100_000.0), (0.3, 0.0), (2.0, 5000.0), (std::f32::consts::FRAC_PI_4, 0.0)]
    {
        let place = Affine2::from_angle_translation(angle, Vec2::splat(offset));
        let colliders = numbered(floor().map(|tile| tile.transformed(place)));
        let (along, down) = (place.matrix2.x_axis, place.matrix2.y_axis);
        for body in BODIES {
            for (speed, gravity) in [(1.0, 1.0), (4.0, 0.0), (2.0, 0.001), (0.5, 30.0), (8.0, 8.0)] {
                let mut position =
                    colliders.move_and_slide(body, place.translation - down * 20.0, down * 20.0).position;
                for _ in 0..150 {
                    let slide = colliders.move_and_slide(body, position, along * speed + down * gravity);
                    assert_near(slide.position, position + along * speed, 0.01 + offset * 1e-6);
                    assert!(slide.hits().all(|hit| hit.normal.dot(down) < -0.999), "{slide:?}");
                    position = slide.position;
                }
            }
        }
    }
}

#[test]
fn landing_exactly_on_a_seam_meets_the_top() {
    let colliders = numbered(floor());
    for x in 0..32 {
        for way in [-1.0, 1.0] {
            let start = Vec2::new(x as f32, -24.0);
            for body in BODIES {
                let slide = colliders.move_and_slide(body, start, [20.0 * way, 20.0]);
                assert_near(slide.position, [start.x + 20.0 * way, -8.0], 1e-4);
            }
            for direction in [[way, 1.0], [0.0, 1.0]] {
                assert_eq!(colliders.cast_ray(start, direction, 100.0).unwrap().normal, Vec2::NEG_Y);
            }
        }
    }
}

#[test]
fn a_body_fits_a_corridor_of_its_own_width_and_no_narrower() {
    for body in BODIES {
        let corridor = |width: f32| numbered(floor().chain([rectangle(50.0, -width - 40.0, 500.0, 40.0)]));
        assert_near(corridor(16.0).move_and_slide(body, [0.0, -8.0], [300.0, 5.0]).position, [300.0, -8.0], 0.01);
        assert!(corridor(15.9).move_and_slide(body, [0.0, -8.0], [300.0, 5.0]).position.x < 50.0);
    }
}

#[test]
fn a_body_rests_in_a_corner_and_leaves_it_freely() {
    for spread in [3.0, 30.0, 200.0, 900.0] {
        let colliders = numbered([Collider::polyline([[-spread, -200.0], [0.0, 0.0], [spread * 1.5, -200.0]])]);
        for body in [Body::circle(2.0), Body::rectangle([4.0, 4.0])] {
            let fall = |from: Vec2| colliders.move_and_slide(body, from, [0.0, 50.0]);
            let rest = (0..100).fold(Vec2::new(0.5, -190.0), |position, _| fall(position).position);
            assert_near(fall(rest).position, rest, 0.005);
            assert_eq!(fall(rest).clip(Vec2::Y), Vec2::ZERO);
            assert_near(colliders.move_and_slide(body, rest, [0.0, -30.0]).position, rest - Vec2::Y * 30.0, 0.01);
        }
    }
}

#[test]
fn a_body_slides_out_of_a_blunt_corner() {
    let colliders = numbered([Collider::polyline([[-100.0, 0.0], [0.0, 0.0], [100.0, -20.0]])]);
    for body in BODIES {
        assert!(colliders.move_and_slide(body, [-20.0, -8.0], [60.0, 10.0]).position.x > 30.0);
    }
}

#[test]
fn a_body_that_starts_inside_comes_out_on_the_nearest_side() {
    let block = (0..400).map(|tile| rectangle((tile % 20) as f32 * 16.0, (tile / 20) as f32 * 16.0, 16.0, 16.0));
    let colliders = numbered(block);
    for body in BODIES {
        for (start, end) in
            [([160.0, 64.0], [160.0, -8.0]), ([300.0, 99.0], [328.0, 99.0]), ([-3.0, 48.0], [-8.0, 48.0])]
        {
            assert!(colliders.overlaps(body, start) && !colliders.overlaps(body, end));
            let slide = colliders.move_and_slide(body, start, Vec2::ZERO);
            assert_near(slide.position, end, 0.001);
            assert_near(slide.hits().next().unwrap().normal, (Vec2::from(end) - Vec2::from(start)).normalize(), 0.001);
        }
    }
}

#[test]
fn a_squeezed_body_stays_between_its_walls() {
    let colliders = numbered([0.0, 10.0].map(|y| Collider::polyline([[-500.0, y], [500.0, y]])));
    for body in BODIES {
        assert_eq!(colliders.move_and_slide(body, [0.0, 4.0], [7.0, 100.0]).position, Vec2::new(7.0, 4.0));
    }
}

#[test]
fn curves_are_true_to_a_fraction_of_a_pixel() {
    let bounds = Rect::from_min_size([-60.0, -20.0], [120.0, 40.0]);
    let (ellipse, capsule) = (numbered([Collider::ellipse(bounds)]), numbered([Collider::capsule(bounds)]));
    for step in 0..200 {
        let outwards = Vec2::from_angle(step as f32 * 0.0317);
        let surface =
            |colliders: &Colliders<usize>| colliders.cast_ray(outwards * 99.0, -outwards, 99.0).unwrap().point;
        assert!(((surface(&ellipse) / bounds.max).length() - 1.0).abs() < 0.0625 / 20.0);
        let point = surface(&capsule);
        assert!((point.distance(Vec2::new(point.x.clamp(-40.0, 40.0), 0.0)) - 20.0).abs() < 0.0625);
    }
}

#[test]
fn rays_from_inside_from_the_surface_and_to_their_limit() {
    let colliders = numbered(floor());
    let inside = colliders.cast_ray([40.0, 8.0], [0.0, -3.0], 100.0).unwrap();
    assert_eq!((inside.source, inside.distance, inside.normal), (6, 0.0, Vec2::Y));
    assert_eq!(colliders.cast_ray([40.0, 0.0], [1.0, -1.0], f32::INFINITY), None);
    let downwards = colliders.cast_ray([40.0, 0.0], [1.0, 1.0], 1.0).unwrap();
    assert_eq!((downwards.distance, downwards.normal), (0.0, Vec2::NEG_Y));
    assert_eq!(colliders.cast_ray([40.0, -10.0], Vec2::Y, 10.0).unwrap().distance, 10.0);
    assert_eq!(colliders.cast_ray([40.0, -10.0], Vec2::Y, 9.99), None);
    assert_eq!(colliders.cast_ray([40.0, -10.0], Vec2::ZERO, 100.0), None);
}

#[test]
fn filtering_uncovers_the_sides_that_a_neighbour_hid() {
    let colliders = numbered([rectangle(0.0, 0.0, 16.0, 16.0), rectangle(16.0, 0.0, 16.0, 16.0)]);
    let hit = colliders.filtered(|source| source == 1).cast_ray([-9.0, 8.0], Vec2::X, 99.0).unwrap();
    assert_eq!((hit.source, hit.point), (1, Vec2::new(16.0, 8.0)));
}

#[test]
fn odd_input_is_refused_or_harmless() {
    for bad in [f32::NAN, f32::INFINITY, 1e9] {
        assert!(matches!(Colliders::new([(rectangle(0.0, 0.0, bad, 1.0), ())]), Err(ColliderError::OutOfRange(_))));
    }
    let nothing: [Vec2; 0] = [];
    let flat = numbered([Collider::polygon(nothing), rectangle(5.0, 5.0, 0.0, 0.0), rectangle(0.0, 50.0, 99.0, 0.0)]);
    assert_eq!(flat.move_and_slide(BODIES[0], [50.0, 0.0], [0.0, 99.0]).position, Vec2::new(50.0, 42.0));
    assert_eq!(flat.move_and_slide(BODIES[0], [50.0, 0.0], Vec2::NAN).position, Vec2::new(50.0, 0.0));
    assert_eq!(flat.cast_ray([-1e30, 7.0], [1.0, 1e-20], f32::INFINITY), None);
    let empty = Colliders::<()>::default();
    assert_eq!(empty.move_and_slide(BODIES[1], [1.0, 2.0], [3.0, 4.0]).position, Vec2::new(4.0, 6.0));
    assert_eq!(empty.cast_ray([0.0, 0.0], [1.0, 0.0], f32::INFINITY), None);
}
