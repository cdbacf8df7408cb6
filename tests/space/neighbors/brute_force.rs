//! Every search, before and after moves, against testing every entry.

use proptest::prelude::*;
use stoa::glam::{DVec2, DVec3, Vec3};
use stoa::prelude::*;
use stoa::{NeighborGrid, Rng};

use super::At;
use crate::seeded;

macro_rules! against_brute_force {
    ($module:ident, $vector:ident, $real:ident) => {
        mod $module {
            use super::*;

            type V = $vector;

            struct Case {
                rng: Rng,
                min: V,
                size: V,
                periodic: bool,
                cell: $real,
                clump: V,
                /// Positions, and radii as the payloads.
                entries: Vec<(V, $real)>,
                world: World,
                grid: NeighborGrid<V, $real>,
            }

            fn between(rng: &mut Rng, low: f32, high: f32) -> V {
                V::from_array(std::array::from_fn(|_| rng.range(low..high).into()))
            }

            impl Case {
                fn new(seed: u64) -> Self {
                    let mut rng = Random::new(seed).rng();
                    let (periodic, size) = (rng.chance(0.5), between(&mut rng, 1.0, 24.0).round());
                    let min = if periodic { V::ZERO } else { between(&mut rng, -100.0, 100.0).round() };
                    let cell = [0.01, 0.7, 1.0, 2.0, 5.0, 40.0][rng.range(0..6)];
                    let grid = match periodic {
                        true => NeighborGrid::periodic(size, cell),
                        false => NeighborGrid::bounded(min, min + size, cell),
                    };
                    let clump = min + size * between(&mut rng, 0.0, 1.4).floor() * between(&mut rng, 0.0, 1.0);
                    let (entries, world) = (Vec::new(), World::new());
                    let mut case = Self { rng, min, size, periodic, cell, clump, entries, world, grid };
                    let (count, clumped) = (case.rng.range(0..320), [0.0, 0.8][case.rng.range(0..2)]);
                    for _ in 0..count {
                        let position = if case.rng.chance(clumped) { case.in_clump() } else { case.position() };
                        let radius = cell * [0.0, 0.005, 0.005, 0.3, 0.5, 0.5, 2.0][case.rng.range(0..7)];
                        case.world.spawn(At((position, radius)));
                        case.entries.push((case.grid.wrap(position), radius));
                    }
                    case.grid.rebuild(&mut case.world.query::<&At<(V, $real)>>(), |at| at.0);
                    case
                }

                fn in_clump(&mut self) -> V {
                    self.clump + between(&mut self.rng, -0.1, 0.1) * [0.0, self.cell, self.cell][self.rng.range(0..3)]
                }

                /// Whole numbers make ties, and distances of exactly a radius.
                fn position(&mut self) -> V {
                    let inside = self.min + self.size * between(&mut self.rng, -0.1, 1.1);
                    match self.rng.range(0..40) {
                        0 => inside * 1e30,
                        1 => inside.with_x([$real::NAN, $real::INFINITY, -1e-30][self.rng.range(0..3)]),
                        2..6 => self.in_clump(),
                        6..16 => inside.round(),
                        16..20 => V::from_array(inside.round().to_array().map($real::next_down)),
                        _ => inside,
                    }
                }

                fn radius(&mut self) -> $real {
                    let odd = [0.0, 1.0, 3.0, -1.0, $real::NAN, $real::INFINITY, 1e25][self.rng.range(0..7)];
                    [odd, self.cell, self.cell * 0.01, self.rng.range(0.0_f32..15.0).into()][self.rng.range(0..4)]
                }

                fn offset(&self, from: V, to: V) -> V {
                    V::from_array(std::array::from_fn(|axis| {
                        let (direct, side) = (to[axis] - from[axis], self.size[axis]);
                        if self.periodic && direct.abs() > side / 2.0 { direct - side.copysign(direct) } else { direct }
                    }))
                }

                fn placed(&self) -> impl Iterator<Item = (usize, V, $real)> + Clone {
                    let all = self.entries.iter().enumerate().map(|(index, &(at, radius))| (index, at, radius));
                    all.filter(|(_, at, _)| at.is_finite())
                }

                fn within(&self, center: V, radius: $real) -> Vec<(usize, V)> {
                    let all = self.placed().map(|(index, at, _)| (index, self.offset(self.grid.wrap(center), at)));
                    let is_valid = radius >= 0.0 && center.is_finite();
                    all.filter(|(_, offset)| is_valid && offset.length_squared() <= radius * radius).collect()
                }

                fn move_some(&mut self) {
                    let far = [0.0, 0.1, 1.0][self.rng.range(0..3)];
                    for _ in 0..self.entries.len().min(100) {
                        let index = self.rng.range(0..self.entries.len());
                        let near = self.entries[index].0 + between(&mut self.rng, -0.2, 0.2) * self.cell;
                        let position = if self.rng.chance(far) { self.position() } else { near };
                        self.entries[index] = (self.grid.wrap(position), self.entries[index].1 * 0.9);
                        self.grid.set(index, position, self.entries[index].1);
                    }
                    assert!(self.placed().all(|(index, at, radius)| self.grid.get(index) == (at, radius)));
                }

                fn check_ball(&mut self) {
                    let (center, radius) = (self.position(), self.radius());
                    let mut expected = self.within(center, radius);
                    let mut found = Vec::new();
                    for neighbor in self.grid.within_radius(center, radius) {
                        assert_eq!((neighbor.position, neighbor.payload), self.entries[neighbor.index]);
                        found.push((neighbor.index, neighbor.offset));
                    }
                    found.sort_by_key(|&(index, _)| index);
                    assert_eq!(found, expected, "within {radius} of {center}");

                    let (count, refused) = ([0, 1, 7, 32, 70, usize::MAX][self.rng.range(0..6)], self.rng.range(1..9));
                    expected.retain(|(index, _)| index % refused != 1);
                    expected.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
                    expected.truncate(count);
                    let found = self.grid.nearest(center, count, radius, |other| other.index % refused != 1);
                    let found = Vec::from_iter(found.map(|neighbor| (neighbor.index, neighbor.offset)));
                    assert_eq!(found, expected, "the {count} nearest within {radius} of {center}");
                }

                fn check_segment(&mut self) {
                    let from = self.min + self.size * between(&mut self.rng, -0.5, 1.5);
                    let in_clump = self.in_clump();
                    let from = [from, from, self.clump, self.grid.wrap(in_clump)][self.rng.range(0..4)];
                    let scale = [0.0, 0.05, 1.0, if self.periodic { 1.0 } else { 1e5 }][self.rng.range(0..4)];
                    let mut to = from + self.size * between(&mut self.rng, -1.0, 1.0) * scale;
                    to.y = if self.rng.chance(0.2) { from.y } else { to.y };
                    let radius = self.size.min_element() * $real::from(self.rng.range(0.0_f32..0.25));
                    let radius = radius * [1.0, 0.02][self.rng.range(0..2)];

                    let wide =
                        |v: V| DVec3::from_array([0, 1, 2].map(|i| v.as_ref().get(i).map_or(0.0, |&x| x.into())));
                    let (start, span, size) = (wide(from), wide(to) - wide(from), wide(self.size));
                    let laps = |axis: usize| if self.periodic && size[axis] > 0.0 { -2..4 } else { 0..1 };
                    let mut expected = Vec::new();
                    for (x, y, z) in laps(0).flat_map(|x| laps(1).flat_map(move |y| laps(2).map(move |z| (x, y, z)))) {
                        let shift = size * DVec3::new(x.into(), y.into(), z.into());
                        let (low, high) = (start.min(start + span) - size / 4.0, start.max(start + span) + size / 4.0);
                        if self.periodic && (shift.cmpgt(high).any() || (shift + size).cmplt(low).any()) {
                            continue;
                        }
                        for (index, at, _) in self.placed() {
                            let offset = wide(at) + shift - start;
                            let place = (offset.dot(span) / span.length_squared().max(1e-300)).clamp(0.0, 1.0);
                            if (offset - span * place).length() <= f64::from(radius) {
                                expected.push((index, offset.as_vec3().to_array()));
                            }
                        }
                    }
                    let found = self.grid.along_segment(from, to, radius);
                    let mut found = Vec::from_iter(found.map(|one| (one.index, wide(one.offset).as_vec3().to_array())));
                    for list in [&mut found, &mut expected] {
                        list.sort_by(|a, b| a.partial_cmp(b).unwrap());
                    }
                    assert_eq!(found, expected, "within {radius} of {from} to {to}");
                }

                fn check_loops(&mut self) {
                    let mut expected = Vec::new();
                    for (a, here, own) in self.placed() {
                        for (b, there, other) in self.placed().filter(|&(b, ..)| b > a) {
                            let offset = self.offset(here, there);
                            if offset.length_squared() <= (own + other) * (own + other) {
                                expected.push((a, b, offset));
                            }
                        }
                    }
                    let counts = Vec::from_iter(self.entries.iter().map(|&(at, _)| self.within(at, self.cell).len()));

                    // The same entries and moves, with payloads that tell them apart.
                    let mut grid = match self.periodic {
                        true => NeighborGrid::periodic(self.size, self.cell),
                        false => NeighborGrid::bounded(self.min, self.min + self.size, self.cell),
                    };
                    let mut query = self.world.query::<&At<(V, $real)>>();
                    grid.rebuild(&mut query, |at| (at.0.0, (0, 0)));
                    (0..grid.len()).for_each(|index| grid.set(index, self.entries[index].0, (index, 0)));

                    let found = std::sync::Mutex::new(Vec::new());
                    let radius = |&(index, _): &(usize, usize)| self.entries[index].1;
                    grid.par_for_each_pair(&query, radius, |a, b, offset| {
                        (a.1, b.1) = (a.1 + 1, b.1 + 1);
                        found.lock().unwrap().push(if a.0 < b.0 { (a.0, b.0, offset) } else { (b.0, a.0, -offset) });
                    });
                    let mut found = found.into_inner().unwrap();
                    found.sort_by_key(|&(a, b, _)| (a, b));
                    assert!(found == expected, "{} pairs, and not {}", found.len(), expected.len());
                    assert_eq!((0..grid.len()).map(|index| grid.get(index).1.1).sum::<usize>(), 2 * expected.len());

                    grid.par_update(&query, |me, grid| (me.index, grid.within_radius(me.position, self.cell).count()));
                    let mut written = Vec::new();
                    grid.write_back(&mut query, |_, _, payload| written.push(payload));
                    assert_eq!(written, Vec::from_iter(counts.into_iter().enumerate()));
                }
            }

            proptest! {
                #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(40) })]

                #[test]
                fn searches_agree(seed in any::<u64>()) {
                    let mut case = Case::new(seed);
                    for round in 0..3 {
                        (0..16).for_each(|_| case.check_ball());
                        (0..6).for_each(|_| case.check_segment());
                        if round == seed % 3 {
                            case.check_loops();
                        }
                        case.move_some();
                    }
                }
            }
        }
    };
}

against_brute_force!(vec2, Vec2, f32);
against_brute_force!(vec3, Vec3, f32);
against_brute_force!(dvec2, DVec2, f64);
against_brute_force!(dvec3, DVec3, f64);
