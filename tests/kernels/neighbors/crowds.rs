//! Random crowds in random spaces, with every awkward position and radius.

use stoa::glam::Vec3;
use stoa::prelude::*;
use stoa::{FieldRef, KernelTarget, Located, NeighborSpace, Neighbors, Rng};

use super::{app_on, assert_ran_on_gpu};

const SCENES: u64 = 24;
const ODD_NUMBERS: [f32; 10] =
    [0.0, -0.0, 1e-41, -1e-41, 1e-20, -1.0, 3e38, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
struct Found {
    count: u32,
    /// The sum of their names, which is the same in any order.
    names: u32,
    /// A hash of all their bits, in order.
    trail: u32,
}

/// These spread a crowd over three tables.
#[derive(Component)]
struct Many;
#[derive(Component)]
struct Few;

#[kernel]
fn mix(hash: u32, word: u32) -> u32 {
    (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(13)
}

struct Scene {
    rng: Rng,
    min: [f32; 3],
    sides: [f32; 3],
    cell_size: f32,
    is_periodic: bool,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let (mut rng, is_periodic) = (Random::new(seed).rng(), seed.is_multiple_of(2));
        let cell_size = [1.0, 1.0, 0.3, 1e-12, 1e12][rng.range(0..5)];
        // From less than one cell to more than a grid will make.
        let sides = [(); 3].map(|()| cell_size * [0.5, 2.5, 3.5, 8.0, 13.0, 3000.0][rng.range(0..6)]);
        let min = [(); 3].map(|()| if is_periodic { 0.0 } else { cell_size * rng.range(-9..9) as f32 });
        Self { rng, min, sides, cell_size, is_periodic }
    }

    fn odd_number(&mut self) -> f32 {
        ODD_NUMBERS[self.rng.range(0..ODD_NUMBERS.len())]
    }

    fn position(&mut self) -> [f32; 3] {
        let kind = self.rng.range(0..10);
        std::array::from_fn(|axis| {
            let (min, side, cell) = (self.min[axis], self.sides[axis], self.cell_size);
            match kind {
                // A lattice, where many are exactly a radius apart, across the seam too.
                0..=1 => min + cell * self.rng.range(-2..4) as f32,
                // A clump, over which a `NeighborGrid` would put a tree.
                2..=4 => min + cell * self.rng.range(0.1..0.4),
                5 => min + side * self.rng.range(-3.0..4.0),
                6 if self.rng.chance(0.5) => self.odd_number(),
                _ => min + side * self.rng.fraction(),
            }
        })
    }

    fn radius(&mut self) -> f32 {
        match self.rng.range(0..10) {
            0 => self.odd_number(),
            1..=2 => self.cell_size * self.rng.range(0.0..0.2),
            3..=4 => self.cell_size * self.rng.range(0.0..5.0),
            _ => self.cell_size,
        }
    }

    /// The shortest way round, worked out apart from any grid.
    fn distance_along(&self, axis: usize, from: f32, to: f32) -> f32 {
        if !self.is_periodic {
            return to - from;
        }
        let side = self.sides[axis];
        let direct = (to.rem_euclid(side) % side - from.rem_euclid(side) % side).abs();
        direct.min(side - direct)
    }
}

macro_rules! crowds_in {
    ($module:ident, $vector:ident, $($axis:ident),*) => {
        mod $module {
            use super::*;

            #[derive(Component, Clone, Copy)]
            #[component(soa)]
            struct Member {
                radius: f32,
                at: $vector,
                name: u32,
            }

            impl Located for Member {
                type Position = $vector;
                const POSITION: FieldRef<Self, $vector> = field!(Member, at);
            }

            #[kernel]
            fn survey(me: &Member, found: &mut Found, crowd: Neighbors<Member>) {
                for other in crowd.within_radius(me.at, me.radius) {
                    found.count += 1;
                    found.names += other.payload.name;
                    found.trail = mix(found.trail, other.payload.name);
                    $(found.trail = mix(mix(found.trail, other.offset.$axis.to_bits()), other.position.$axis.to_bits());)*
                }
            }

            /// Replaces the app's crowd and its space, and runs a tick.
            fn play(app: &mut App, seed: u64) -> Vec<(Member, Found)> {
                let (mut scene, world) = (Scene::new(seed), app.world_mut());
                for entity in Vec::from_iter(world.query::<Entity>().iter()) {
                    world.despawn(entity).unwrap();
                }
                let [min, sides] = [scene.min, scene.sides].map(|axes| $vector::from_slice(&axes));
                world.insert_resource(match scene.is_periodic {
                    true => NeighborSpace::<Member>::periodic(sides, scene.cell_size),
                    false => NeighborSpace::<Member>::bounded(min, min + sides, scene.cell_size),
                });
                for name in 0..[500, 1, 40, 700, 257][seed as usize % 5] {
                    let at = $vector::from_slice(&scene.position());
                    let row = (Member { radius: scene.radius(), at, name }, Found::default());
                    match scene.rng.range(0..if seed.is_multiple_of(3) { 1 } else { 10 }) {
                        0..=4 => world.spawn(row),
                        5..=8 => world.spawn((row, Many)),
                        _ => world.spawn((row, Few)),
                    };
                }
                app.tick();
                let rows = app.world_mut().query::<(&Member, &Found)>();
                rows.iter().map(|(member, found)| (*member, *found)).collect()
            }

            fn surveying_on(target: KernelTarget) -> App {
                let mut app = app_on(target);
                app.add_systems(FixedUpdate, survey);
                app
            }

            #[test]
            fn the_cpu_finds_what_brute_force_does() {
                let (mut app, mut total) = (surveying_on(KernelTarget::Cpu), 0);
                for seed in 0..SCENES {
                    let (scene, crowd) = (Scene::new(seed), play(&mut app, seed));
                    for (me, found) in crowd.iter().step_by(7) {
                        let is_near = |other: &&Member| {
                            let mut offset = other.at;
                            for axis in 0..offset.as_ref().len() {
                                offset[axis] = scene.distance_along(axis, me.at[axis], other.at[axis]);
                            }
                            let can_be = me.radius >= 0.0 && me.at.is_finite() && other.at.is_finite();
                            can_be && other.name != me.name && offset.length_squared() <= me.radius * me.radius
                        };
                        let near = crowd.iter().map(|(other, _)| other).filter(is_near);
                        let expected = near.fold((0, 0), |(count, names), other| (count + 1, names + other.name));
                        assert_eq!((found.count, found.names), expected, "scene {seed}, {} from {}", me.radius, me.at);
                        total += found.count;
                    }
                }
                assert!(total > 10_000);
            }

            #[test]
            fn the_gpu_finds_the_same_in_the_same_order() {
                let [mut cpu, mut gpu] = [KernelTarget::Cpu, KernelTarget::Gpu].map(surveying_on);
                for seed in 0..SCENES {
                    for ((me, expected), (_, found)) in play(&mut cpu, seed).into_iter().zip(play(&mut gpu, seed)) {
                        assert_eq!(found, expected, "scene {seed}, {} from {}", me.radius, me.at);
                    }
                    assert_ran_on_gpu(&gpu, 1);
                }
            }
        }
    };
}
crowds_in!(in_2d, Vec2, x, y);
crowds_in!(in_3d, Vec3, x, y, z);
