//! The model of the `flocking` example, against its rules applied to every two birds.

#[path = "../../../examples/flocking/model.rs"]
mod model;

use model::{Bird, Flocking};
use stoa::glam::DVec2;
use stoa::prelude::*;

fn birds(app: &mut App) -> Vec<(DVec2, Bird)> {
    app.world_mut().query::<&Bird>().iter().map(|bird| (bird.at, *bird)).collect()
}

#[test]
fn each_bird_in_turn_steers_by_where_the_others_are_now() {
    for model in [Flocking::SMALL, Flocking::LARGE] {
        let mut app = App::new();
        app.add_plugin(model).tick();
        let mut expected = birds(&mut app);
        app.tick();
        let mut turns = Vec::from_iter(0..model.birds);
        app.world().resource::<Random>().rng().shuffle(&mut turns);

        for me in turns {
            let (at, bird) = expected[me];
            let (mut seen, mut steering) = (0.0_f64, DVec2::ZERO);
            for (_, (there, other)) in expected.iter().enumerate().filter(|&(other, _)| other != me) {
                let offset = (there - at).map(|x| x - (x / model.side).round() * model.side);
                if offset.length() <= model.vision {
                    let separate = if offset.length() < 1.0 { 0.015 } else { 0.0 };
                    (seen, steering) = (seen + 1.0, steering + offset * (0.03 - separate) + other.heading * 0.05);
                }
            }
            let heading = ((bird.heading + steering / seen.max(1.0)) / 2.0).normalize();
            expected[me] = ((at + heading).rem_euclid(DVec2::splat(model.side)), Bird { heading, ..bird });
        }
        for ((at, bird), (there, other)) in birds(&mut app).into_iter().zip(expected) {
            assert!(at.distance(there) < 1e-9 && bird.heading.distance(other.heading) < 1e-9, "{at} is not {there}");
        }
    }
}
