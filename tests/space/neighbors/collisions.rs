//! The solver of `bouncing_balls --collide`.

#[path = "../../../examples/bouncing_balls/balls.rs"]
#[cfg_attr(not(feature = "kernels"), expect(dead_code, reason = "the rest is for balls that do not collide"))]
mod balls;
#[path = "../../../examples/bouncing_balls/bombs.rs"]
mod bombs;
#[path = "../../../examples/bouncing_balls/collide.rs"]
mod collide;

use balls::{Body, Field, Move};
use stoa::prelude::*;

#[derive(Stage)]
struct Bombs;

/// Balls that cover a fifth of the field.
struct Pile {
    app: App,
    field: Vec2,
}

impl Pile {
    /// The radii differ by up to a factor of `spread`.
    fn thrown(count: usize, spread: f32, field: [f32; 2], seed: u64) -> Self {
        let (mut app, mut rng, field) = (App::new(), Random::new(seed).rng(), Vec2::from(field));
        let sizes = Vec::from_iter((0..count).map(|_| 1.0 + rng.fraction() * (spread - 1.0)));
        let area: f32 = sizes.iter().map(|size| std::f32::consts::PI * size * size).sum();
        for size in sizes.iter().map(|size| size * (field.x * field.y / 5.0 / area).sqrt()) {
            let body = Body { x: rng.range(size..field.x - size), y: rng.range(size..field.y - size), size };
            app.world_mut().spawn((body, Move { vx: rng.range(-5.0..5.0), vy: rng.range(-5.0..5.0) }));
        }
        app.world_mut().spawn(Field { width: field.x, height: field.y });
        app.threads(1).add_systems(FixedUpdate, collide::collide);
        bombs::add_bombs(app.add_fixed_stage(Bombs), Bombs);
        Self { app, field }
    }

    fn after(&mut self, ticks: usize) -> Vec<(Vec2, f32)> {
        (0..ticks).for_each(|_| self.app.tick());
        self.app.world_mut().query::<&Body>().iter().map(|body| (Vec2::new(body.x, body.y), body.size)).collect()
    }

    /// Runs 300 ticks, and checks each of the next 20.
    fn assert_settles(&mut self) {
        let settled = self.after(300);
        for _ in 0..20 {
            let balls = self.after(1);
            for (index, &(at, size)) in balls.iter().enumerate() {
                let room = (self.field.as_dvec2() - at.as_dvec2()).min(at.as_dvec2()).min_element();
                assert!(room >= f64::from(size), "a ball of radius {size} is at {at}");
                let overlap =
                    |&(there, other): &(Vec2, f32)| (size + other - at.distance(there)) / size.min(other) / 2.0;
                let deepest = balls[..index].iter().map(overlap).fold(0.0, f32::max);
                assert!(deepest < 0.25, "two balls overlap by {deepest} of the smaller's diameter");
                let crept = at.distance(settled[index].0);
                assert!(crept < 1e-3, "a ball has crept {crept} pixels");
            }
        }
    }
}

#[test]
fn a_few_large_balls_come_to_rest() {
    (1..=3).for_each(|seed| Pile::thrown(10, 2.0, [320.0, 400.0], seed).assert_settles());
}

#[test]
fn balls_of_many_sizes_come_to_rest() {
    Pile::thrown(60, 6.0, [320.0, 400.0], 4).assert_settles();
}

#[test]
fn a_deep_pile_of_balls_smaller_than_a_pixel_comes_to_rest() {
    Pile::thrown(80, 1.0, [4.0, 55.0], 5).assert_settles();
}

#[test]
fn a_bomb_scatters_the_pile_and_it_settles_again() {
    let mut pile = Pile::thrown(50, 1.0, [320.0, 400.0], 6);
    pile.assert_settles();
    let before = pile.after(0);
    pile.app.world_mut().spawn(bombs::Bomb::new(Vec2::new(160.0, 400.0)));
    assert_eq!(pile.after(59), before, "the fuse still burns");

    let top = before.iter().map(|(at, _)| at.y).fold(f32::INFINITY, f32::min);
    let thrown = pile.after(25).iter().filter(|(at, _)| at.y < top - 50.0).count();
    assert!(thrown > 50 / 3, "only {thrown} of 50 balls are thrown clear of the pile");
    pile.assert_settles();
}
