//! Query throughput in entities a second.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use stoa::prelude::*;

use crate::{Group, time};

pub fn all(criterion: &mut Criterion) {
    for ((name, sizes, split), (_, _, unsplit)) in split::BENCHES.into_iter().zip(unsplit::BENCHES) {
        let mut group = criterion.benchmark_group(name);
        for &size in sizes {
            group.throughput(Throughput::Elements(size as u64));
            split(&mut group, BenchmarkId::new("split", size), size);
            unsplit(&mut group, BenchmarkId::new("unsplit", size), size);
        }
    }
}

const SIZES: [usize; 4] = [10_000, 100_000, 1_000_000, 10_000_000];

/// A name, the entity counts, and the function that measures one of them.
type Bench = (&'static str, &'static [usize], fn(&mut Group<'_>, BenchmarkId, usize));

#[derive(Component)]
struct Tag<const BIT: usize>;

/// Spreads the entities evenly over so many tables.
fn fragment(mut world: World, tables: usize) -> World {
    for (index, entity) in Vec::from_iter(world.query::<Entity>()).into_iter().enumerate() {
        macro_rules! tag_by_bits {
            ($($bit:literal)*) => {$(
                if (index % tables) & (1 << $bit) != 0 {
                    world.insert(entity, Tag::<$bit>).unwrap();
                }
            )*};
        }
        tag_by_bits!(0 1 2 3 4 5 6 7 8 9);
    }
    world
}

/// Too long for LLVM to inline into several callers of its own accord.
macro_rules! attract {
    ($body:ident, $motion:ident) => {{
        attract!($body, $motion: 100.0 200.0 300.0 400.0 500.0 600.0 700.0 800.0 900.0 1000.0);
        attract!($body, $motion: 150.0 250.0 350.0 450.0 550.0 650.0 750.0 850.0 950.0 1050.0);
        $body.x += $motion.vx * $body.size;
    }};
    ($body:ident, $motion:ident: $($well:literal)*) => {$(
        let distance = $well - $body.x;
        $motion.vx = ($motion.vx + distance / (distance * distance + 25.0)).clamp(-20.0, 20.0);
    )*};
}

/// The same source text, with and without `#[component(soa)]`.
macro_rules! layout {
    ($module:ident $(#[$attribute:meta])?) => {
        mod $module {
            use super::*;

            #[derive(Component, Clone, Copy)]
            $(#[$attribute])?
            struct Body { x: f32, y: f32, size: f32 }

            #[derive(Component, Clone, Copy)]
            $(#[$attribute])?
            struct Move { vx: f32, vy: f32 }

            fn world(size: usize) -> World {
                let mut world = World::new();
                world.spawn_batch((0..size).map(|i| (Body { x: (i % 1000) as f32, y: 0.0, size: 0.5 }, Move { vx: 1.0, vy: 0.5 })));
                world
            }

            #[inline]
            fn advance((mut body, motion): (Mut<'_, Body>, stoa::Ref<'_, Move>)) {
                body.x += motion.vx;
                body.y += motion.vy;
            }

            fn for_each(world: &mut World) {
                world.query::<(&mut Body, &Move)>().for_each(advance);
            }

            fn par_for_each(world: &mut World) {
                world.query::<(&mut Body, &Move)>().par_for_each(advance);
            }

            fn for_loop(world: &mut World) {
                for row in world.query::<(&mut Body, &Move)>() {
                    advance(row);
                }
            }

            fn long_closure(world: &mut World) {
                world.query::<(&mut Body, &mut Move)>().for_each(|(mut body, mut motion)| attract!(body, motion));
            }

            fn outlined_call(world: &mut World) {
                #[inline(never)]
                fn advance(body: &mut Body, motion: &Move) {
                    body.x += motion.vx;
                    body.y += motion.vy;
                }
                world.query::<(&mut Body, &Move)>().for_each(|(mut body, motion)| advance(&mut body, &motion));
            }

            fn shuffled(size: usize) -> (World, Vec<Entity>) {
                let mut world = world(size);
                let mut entities = Vec::from_iter(world.query::<Entity>());
                entities.sort_by_key(|&entity| Random::new(0).of(entity).bits());
                (world, entities)
            }

            fn random_get((world, entities): &mut (World, Vec<Entity>)) {
                let bodies = world.query::<&Body>();
                black_box(entities.iter().map(|&entity| bodies.get(entity).unwrap()).map(|body| body.x + body.y + body.size).sum::<f32>());
            }

            pub const BENCHES: [Bench; 8] = [
                ("for_each", &SIZES, |group, id, n| time(group, id, || world(n), for_each)),
                ("par_for_each", &SIZES, |group, id, n| time(group, id, || world(n), par_for_each)),
                ("for_loop", &[10_000], |group, id, n| time(group, id, || world(n), for_loop)),
                ("long_closure", &[10_000, 1_000_000], |group, id, n| time(group, id, || world(n), long_closure)),
                ("outlined_call", &[10_000], |group, id, n| time(group, id, || world(n), outlined_call)),
                ("fragmented_26", &[26 * 20], |group, id, n| time(group, id, || fragment(world(n), 26), for_each)),
                ("fragmented_1024", &[1024 * 100], |group, id, n| time(group, id, || fragment(world(n), 1024), for_each)),
                ("random_get", &[1_000_000], |group, id, n| time(group, id, || shuffled(n), random_get)),
            ];
        }
    };
}
layout!(split #[component(soa)]);
layout!(unsplit);
