//! The solver of `bouncing_balls --collide`.

#[path = "../../../examples/bouncing_balls/balls.rs"]
#[expect(dead_code, reason = "the rest is for balls that do not collide")]
mod balls;
#[path = "../../../examples/bouncing_balls/collide.rs"]
mod collide;

use balls::{Body, Field, Move};
use stoa::prelude::*;

const FIELD: Vec2 = Vec2::new(320.0, 400.0);

/// Balls that cover a fifth of the field, and differ in radius by up to a factor of `spread`.
fn thrown(count: usize, spread: f32) -> App {
    let (mut app, mut rng) = (App::new(), Random::new(1).rng());
    let sizes = Vec::from_iter((0..count).map(|_| 1.0 + rng.fraction() * (spread - 1.0)));
    let area: f32 = sizes.iter().map(|size| std::f32::consts::PI * size * size).sum();
    for size in sizes.iter().map(|size| size * (FIELD.x * FIELD.y / 5.0 / area).sqrt()) {
        let body = Body { x: rng.range(size..FIELD.x - size), y: rng.range(size..FIELD.y - size), size };
        app.world_mut().spawn((body, Move { vx: rng.range(-5.0..5.0), vy: rng.range(-5.0..5.0) }));
    }
    app.world_mut().spawn(Field { width: FIELD.x, height: FIELD.y });
    app.threads(1).add_systems(FixedUpdate, collide::collide);
    app
}

fn after(app: &mut App, ticks: usize) -> Vec<(Vec2, f32)> {
    (0..ticks).for_each(|_| app.tick());
    app.world_mut().query::<&Body>().iter().map(|body| (Vec2::new(body.x, body.y), body.size)).collect()
}

#[test]
fn a_pile_comes_to_rest_inside_the_field_with_little_overlap() {
    for spread in [1.0, 6.0] {
        let mut app = thrown(50, spread);
        let pile = after(&mut app, 300);
        for (index, &(at, size)) in pile.iter().enumerate() {
            assert!(at.cmpge(Vec2::splat(size)).all() && at.cmple(FIELD - size).all(), "a ball is at {at}");
            let overlap = |&(there, other): &(Vec2, f32)| (size + other - at.distance(there)) / (2.0 * size.min(other));
            assert!(pile[..index].iter().all(|other| overlap(other) < 0.25));
        }
        let (before, later) = (after(&mut app, 300), after(&mut app, 1));
        let fastest = before.iter().zip(later).map(|(a, b)| a.0.distance(b.0)).fold(0.0, f32::max);
        assert!(fastest < 0.1, "a ball still moves {fastest} pixels a tick");
    }
}
