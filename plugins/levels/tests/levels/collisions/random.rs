//! Seeded scenes, against a model that tries every edge.

use stoa::Rng;
use stoa::glam::DVec2;
use stoa::prelude::*;
use stoa_levels::{Body, Collider, Colliders};

/// How far a body may sink into a surface, with room for rounding.
const TOLERANCE: f64 = 0.01;

struct Scene {
    /// Each with whether it is a polygon.
    outlines: Vec<(Vec<Vec2>, bool)>,
    colliders: Colliders<usize>,
}

fn point(rng: &mut Rng, extent: f32) -> Vec2 {
    Vec2::new(rng.range(-extent..extent), rng.range(-extent..extent))
}

fn body(rng: &mut Rng) -> Body {
    if rng.chance(0.5) { Body::circle(rng.range(0.1..14.0)) } else { Body::rectangle(point(rng, 12.0) + 12.2) }
}

impl Scene {
    /// Tiles, concave stars and zigzags, inside a fence.
    fn new(rng: &mut Rng) -> Self {
        let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
        let mut outlines = vec![(square.map(|corner| corner * 400.0 - 200.0).to_vec(), false)];
        for _ in 0..30 {
            let cell = point(rng, 4.0).floor();
            outlines.push((square.map(|corner| (cell + corner) * 16.0).to_vec(), true));
        }
        for _ in 0..12 {
            let (center, turn) = (point(rng, 150.0), if rng.chance(0.5) { 0.85 } else { -0.85 });
            let mut star: Vec<_> =
                (0..7).map(|step| center + Vec2::from_angle(step as f32 * turn) * rng.range(4.0..45.0)).collect();
            let is_polygon = rng.chance(0.6);
            star.extend(is_polygon.then_some(star[0]));
            outlines.push((star, is_polygon));
        }
        let colliders = super::numbered(outlines.iter().cloned().map(|(points, is_polygon)| match is_polygon {
            true => Collider::polygon(points),
            false => Collider::polyline(points),
        }));
        Self { outlines, colliders }
    }

    fn edges_of(&self, index: usize) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.outlines[index].0.windows(2).map(|ends| (ends[0].as_dvec2(), ends[1].as_dvec2()))
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        (0..self.outlines.len()).flat_map(|index| self.edges_of(index))
    }

    fn is_in(&self, index: usize, point: Vec2) -> bool {
        let crossings = self.edges_of(index).filter_map(|edge| crossing(edge, point.as_dvec2(), DVec2::new(0.8, 0.6)));
        self.outlines[index].1 && crossings.count() % 2 == 1
    }

    fn is_in_any(&self, point: Vec2) -> bool {
        (0..self.outlines.len()).any(|index| self.is_in(index, point))
    }

    /// Whether the body, grown by `margin`, meets an edge.
    fn touches(&self, body: Body, center: Vec2, margin: f64) -> bool {
        let center = center.as_dvec2();
        self.edges().any(|edge| match body {
            Body::Circle { radius } => distance_to(edge, center) < f64::from(radius) + margin,
            Body::Rectangle { half_size } => {
                let half = half_size.as_dvec2() + margin;
                let diagonals = [half, half * DVec2::new(1.0, -1.0)];
                [edge.0, edge.1].iter().any(|end| (end - center).abs().cmplt(half).all())
                    || diagonals.iter().any(|&to| crossing(edge, center - to, to).is_some_and(|at| at < 2.0))
            }
            _ => unreachable!(),
        })
    }
}

fn crossing((start, end): (DVec2, DVec2), origin: DVec2, direction: DVec2) -> Option<f64> {
    let scale = direction.perp_dot(end - start);
    let (ahead, along) = ((start - origin).perp_dot(end - start) / scale, (start - origin).perp_dot(direction) / scale);
    (ahead >= 0.0 && (0.0..=1.0).contains(&along)).then_some(ahead)
}

fn distance_to((start, end): (DVec2, DVec2), point: DVec2) -> f64 {
    point.distance(start.lerp(end, ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0)))
}

/// Set `STOA_SCENES` for a longer run.
fn for_each_scene(check: impl Fn(&Scene, &mut Rng)) {
    for seed in 0..std::env::var("STOA_SCENES").map_or(12, |count| count.parse().unwrap()) {
        println!("seed {seed}");
        let mut rng = Random::new(seed).rng();
        check(&Scene::new(&mut rng), &mut rng);
    }
}

#[test]
fn rays_hit_the_nearest_edge() {
    for_each_scene(|scene, rng| {
        for _ in 0..200 {
            let (origin, direction, limit) = (point(rng, 260.0), point(rng, 1.0).normalize(), rng.range(0.0..500.0));
            let hit = scene.colliders.cast_ray(origin, direction, limit);
            let crossings = scene.edges().filter_map(|edge| crossing(edge, origin.as_dvec2(), direction.as_dvec2()));
            let nearest = crossings.fold(f64::INFINITY, f64::min);
            if scene.touches(Body::circle(0.0), origin, TOLERANCE) {
                continue;
            } else if scene.is_in_any(origin) {
                assert!(hit.is_some_and(|hit| hit.distance == 0.0 && scene.is_in(hit.source, origin)), "{hit:?}");
            } else if let Some(hit) = hit {
                assert!((f64::from(hit.distance) - nearest).abs() < 1e-3, "{hit:?} is not at {nearest}");
                assert!(hit.normal.dot(direction) < 0.0);
                assert!(scene.edges_of(hit.source).any(|edge| distance_to(edge, hit.point.as_dvec2()) < 1e-3));
            } else {
                assert!(nearest > f64::from(limit));
            }
        }
    });
}

#[test]
fn a_body_comes_out_of_whatever_it_starts_in() {
    for_each_scene(|scene, rng| {
        for _ in 0..100 {
            let (body, start) = (body(rng), point(rng, 170.0));
            let overlaps = scene.colliders.overlaps(body, start);
            assert!(overlaps || !(scene.is_in_any(start) || scene.touches(body, start, -TOLERANCE)));
            assert!(!overlaps || scene.is_in_any(start) || scene.touches(body, start, 0.0));

            let end = scene.colliders.move_and_slide(body, start, Vec2::ZERO).position;
            assert!(!scene.is_in_any(end));
            if end != start {
                assert!(!scene.touches(body, end, -TOLERANCE) && scene.touches(body, end, TOLERANCE));
            }
            if !scene.is_in_any(start) {
                let (start, shift) = (start.as_dvec2(), (end - start).as_dvec2());
                assert!(scene.edges().all(|edge| crossing(edge, start, shift).is_none_or(|at| at > 1.0)));
            }
        }
    });
}

#[test]
fn a_wandering_body_passes_through_nothing_and_stops_only_for_something() {
    for_each_scene(|scene, rng| {
        for _ in 0..4 {
            let body = body(rng);
            let mut places = std::iter::repeat_with(|| point(rng, 180.0));
            let mut position = places.find(|&place| !scene.colliders.overlaps(body, place)).unwrap();
            let mut motion = Vec2::ZERO;
            for _ in 0..50 {
                if rng.chance(0.3) {
                    motion = point(rng, 1.0) * [0.01, 5.0, 40.0, 300.0, 1e6][rng.range(0..5)];
                }
                let slide = scene.colliders.move_and_slide(body, position, motion);
                let end = slide.position;
                let case = format!("{body:?} from {position} by {motion}: {slide:?}");
                assert!(end.abs().max_element() < 200.0 && !scene.is_in_any(end), "{case}");
                assert!(!scene.touches(body, end, -TOLERANCE), "{case}");
                assert!(end.distance(position) <= motion.length() + 0.1, "{case}");
                assert!((end - position).dot(motion.normalize_or_zero()) > -0.1, "{case}");

                let clear = slide.hits().next().map_or(motion, |hit| motion.normalize_or_zero() * hit.distance);
                for step in 1..6 {
                    assert!(!scene.touches(body, position + clear * (step as f32 / 5.0), -TOLERANCE), "{case}");
                }
                for hit in slide.hits() {
                    assert!(hit.normal.is_normalized(), "{case}");
                    assert!(scene.edges_of(hit.source).any(|edge| distance_to(edge, hit.point.as_dvec2()) < 1e-3));
                }
                match slide.hits().next() {
                    Some(_) => assert!(scene.touches(body, position + clear, 0.05), "{case}"),
                    None => assert!(end.distance(position + motion) < 1e-4, "{case}"),
                }
                position = end;
            }
        }
    });
}
