//! The loops. Each limit is about a third above today's count, so a loop exceeds it by falling back to scalar
//! code, or by handling the fields that it leaves alone. Those that are mostly arithmetic exceed it on SSE2 too.

use std::hint::black_box;

use stoa::math::simd;
use stoa::prelude::*;
use stoa::{Field, QueryData};

use crate::Loop;

pub const ROWS: usize = 20_000;

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Body {
    x: f32,
    y: f32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Move {
    vx: f32,
    vy: f32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Ten(f32, f32, f32, f32, f32, f32, f32, f32, f32, f32);

#[derive(Field, Clone, Copy, Default)]
struct Range {
    low: f32,
    high: f32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Mixed {
    at: Vec2,
    range: Range,
    history: [u32; 8],
    target: Option<Entity>,
    alive: bool,
    age: u32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa, track)]
struct Health {
    points: f32,
    gain: f32,
}

#[derive(Component, Clone, Copy, Default)]
struct Heat(f32);

#[derive(Component)]
struct Flying;

#[derive(QueryData)]
#[query_data(mutable)]
struct Named {
    ten: &'static mut Ten,
    inner: Inner,
}

#[derive(QueryData)]
struct Inner {
    body: &'static Body,
}

pub fn app() -> App {
    let mut app = App::new();
    let entity = <(Body, Move, Ten, Mixed, Health, Heat)>::default();
    app.threads(1).world_mut().spawn_batch((0..ROWS / 2).map(|_| entity));
    app.world_mut().spawn_batch((0..ROWS / 2).map(|_| (entity, Flying)));
    app
}

macro_rules! system {
    ($name:literal, $limit:literal, $system:expr) => {
        Loop { name: $name, limit: $limit, add: |app| _ = app.add_systems(FixedUpdate, $system) }
    };
}

/// Too long for LLVM to inline into several callers of its own accord.
macro_rules! attract {
    ($body:ident, $motion:ident) => {
        attract!($body, $motion: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0)
    };
    ($body:ident, $motion:ident: $($well:literal)*) => {{$(
        let distance = $well - $body.x;
        $motion.vx = ($motion.vx + distance / (distance * distance + 25.0)).clamp(-20.0, 20.0);
    )*}};
}

fn unannotated_helper(body: &Body, motion: &mut Move) {
    attract!(body, motion);
}

pub const LOOPS: &[Loop] = &[
    system!("unsplit", 0.6, |mut rows: Query<&mut Heat>| rows.for_each(|mut heat| heat.0 += 1.0)),
    system!("two fields of ten", 1.4, |mut rows: Query<&mut Ten>| rows.for_each(|mut ten| ten.2 += ten.7)),
    system!("par_for_each", 1.4, |mut rows: Query<&mut Ten>| rows.par_for_each(|mut ten| ten.2 += ten.7)),
    system!("row system", 1.4, |ten: &mut Ten| ten.2 += ten.7),
    system!("tuple", 1.4, |mut rows: Query<(&mut Ten, &Body)>| rows.for_each(|(mut ten, body)| ten.2 += body.x)),
    system!("named data", 1.4, |mut rows: Query<Named>| rows.for_each(|mut row| row.ten.2 += row.inner.body.x)),
    system!("named data in a row system", 1.4, |mut row: NamedItem| row.ten.2 += row.inner.body.x),
    system!("branches", 2.8, |mut rows: Query<(&mut Body, &mut Move)>| {
        rows.for_each(|(mut body, mut motion)| {
            if body.y > 720.0 {
                (body.y, motion.vy) = (720.0, -motion.vy.abs());
            }
        });
    }),
    system!("long closure", 28.0, |mut rows: Query<(&Body, &mut Move)>| {
        rows.for_each(|(body, mut motion)| attract!(body, motion));
    }),
    system!("long helper", 28.0, |mut rows: Query<(&Body, &mut Move)>| {
        rows.for_each(|(body, mut motion)| unannotated_helper(&body, &mut motion));
    }),
    system!("beside structs and arrays", 0.8, |mut rows: Query<&mut Mixed>| rows.for_each(|mut row| row.age += 1)),
    system!("part of a nested struct", 3.4, |mut rows: Query<&mut Mixed>| {
        rows.for_each(|mut row| row.range.high += row.range.low);
    }),
    system!("eighteen lanes", 1.4, |mut rows: Query<(&mut Ten, &mut Mixed, &mut Body)>| {
        rows.for_each(|(ten, _, mut body)| body.y += ten.0);
    }),
    // This is on SIMD only under the default profile. Elsewhere the limit guards the fields that it leaves alone.
    system!("optional write", 22.0, |mut rows: Query<(&Body, Option<&mut Ten>)>| {
        rows.for_each(|(body, ten)| {
            if let Some(mut ten) = ten {
                ten.2 += body.x;
            }
        });
    }),
    system!("optional read", 1.4, |mut rows: Query<(&mut Ten, Option<&Body>)>| {
        rows.for_each(|(mut ten, body)| ten.2 += body.map_or(1.0, |body| body.x));
    }),
    system!("portable mathematics", 8.5, |mut rows: Query<&mut Body>| rows
        .for_each(|mut body| body.y = simd::sin(body.x))),
    system!("tracked", 7.5, |mut rows: Query<&mut Health>| rows.for_each(|mut health| health.points += health.gain)),
    // A `for` loop is scalar, but must not pay for the fields that it leaves alone.
    system!("for, two fields of ten", 13.0, |rows: Query<&mut Ten>| {
        for mut ten in rows {
            ten.2 += ten.7 + 1.0;
        }
    }),
    system!("for, beside structs and arrays", 8.0, |rows: Query<&mut Mixed>| {
        for mut row in rows {
            row.age += 1;
        }
    }),
];

/// "two fields of ten", kept off SIMD on purpose. It must exceed the limit, which shows that the check can fail.
pub const SCALAR_CONTROL: Loop = system!("scalar control", 1.4, |mut rows: Query<&mut Ten>| {
    rows.for_each(|mut ten| ten.2 += black_box(ten.7));
});
