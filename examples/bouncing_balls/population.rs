//! Making and unmaking balls.

use stoa::Rng;
use stoa::prelude::*;

use super::balls::{Body, ColorChange, Field, Gravity, Move, Render};

pub const MAX_BALLS: usize = 250_000_000;

/// The least room between a new ball and the walls, where the field is large enough.
const MARGIN: f32 = 40.0;

#[derive(Resource, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Radius {
    Fixed(f32),
    Shrinking,
}

pub fn parse_radius(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|radius| *radius > 0.0 && *radius <= 10_000.0)
        .ok_or("expected a number above 0, up to 10000")
}

/// Adds or removes balls until there are `count`.
pub fn resize(world: &mut World, count: usize) {
    let (old_count, radius) = (world.query::<&Body>().count(), *world.resource::<Radius>());
    if let Radius::Shrinking = radius {
        let growth = scale(count) / scale(old_count);
        world.query::<&mut Body>().for_each(move |mut body| body.size *= growth);
    }

    if count < old_count {
        // Spread evenly, so that every kind of ball is thinned alike.
        let mut credit = 0;
        world.despawn_where::<(), With<Body>>(|()| {
            credit += count;
            let survives = credit >= old_count;
            credit %= old_count;
            !survives
        });
    }

    let field = *world.query::<&Field>().single().expect("there is one field");
    let random = *world.resource::<Random>();
    for index in old_count..count {
        let mut rng = random.keyed(index as u64);
        let size = match radius {
            Radius::Fixed(size) => size,
            Radius::Shrinking => rng.range(10..60) as f32 * scale(count),
        };
        spawn_ball(world, field, size, &mut rng);
    }
}

/// Ten balls are full size. More cover more of the field, but slowly.
fn scale(count: usize) -> f32 {
    stoa::math::cbrt(10.0 / count.max(10) as f32)
}

fn spawn_ball(world: &mut World, field: Field, size: f32, rng: &mut Rng) {
    let mut place = |extent: f32| {
        let inset = (MARGIN + size).min(extent / 2.0);
        rng.range(inset..extent - inset)
    };
    let body = Body { x: place(field.width), y: place(field.height), size };
    let ball =
        (body, Move { vx: rng.range(-5.0..5.0), vy: rng.range(-5.0..5.0) }, Render { hue: rng.range(0..360) as f32 });
    match (rng.chance(0.5), rng.chance(0.5)) {
        (false, false) => world.spawn(ball),
        (true, false) => world.spawn((ball, Gravity)),
        (false, true) => world.spawn((ball, ColorChange)),
        (true, true) => world.spawn((ball, Gravity, ColorChange)),
    };
}
