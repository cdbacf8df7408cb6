//! What searches cost in crowds that would make a plain grid quadratic, counted in coordinates read.

use std::cell::Cell;
use std::ops::Index;

use glam::Vec2;

use super::coordinates::{Axes, LANES};
use super::within::Within;
use super::{Coordinates, NeighborGrid};
use crate::values::Random;
use crate::world::{Checksum, Digest};

thread_local!(static READS: Cell<usize> = const { Cell::new(0) });

/// A position that counts how often it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counted(Vec2);

impl Coordinates for Counted {
    type Scalar = f32;
}

impl Index<usize> for Counted {
    type Output = f32;

    fn index(&self, axis: usize) -> &f32 {
        READS.set(READS.get() + 1);
        &self.0[axis]
    }
}

impl Axes for Counted {
    const AXES: usize = 2;

    fn from_axes(coordinate: impl Fn(usize) -> f32) -> Self {
        Self(Vec2::from_axes(coordinate))
    }

    fn within_lanes(self, others: &[Self; LANES], period: Option<Self>, limits: [f32; LANES]) -> u32 {
        READS.set(READS.get() + LANES * Self::AXES);
        self.0.within_lanes(&others.map(|other| other.0), period.map(|period| period.0), limits)
    }
}

impl Checksum for Counted {
    fn feed(&self, digest: &mut Digest) {
        self.0.feed(digest);
    }
}

type Grid = NeighborGrid<Counted, ()>;

fn bounded(side: f32) -> Grid {
    Grid::bounded(Counted(Vec2::ZERO), Counted(Vec2::splat(side)), 1.0)
}

/// The reads of some searches of each kind: within a radius, for the nearest, and right across the crowd.
fn reads(grid: &mut Grid, count: usize, place: fn(usize, Vec2) -> Vec2) -> [usize; 3] {
    let (mut rng, side) = (Random::new(1).rng(), (count as f32).sqrt());
    let mut anywhere = || Vec2::new(rng.fraction(), rng.fraction()) * side;
    grid.unsorted = (0..count).map(|index| (Counted(place(index, anywhere())), ())).collect();
    grid.sort();
    let centers = [(); 20].map(|()| anywhere());
    let searches: [&dyn Fn(Vec2) -> usize; 3] = [
        &|at| grid.within_radius(Counted(at), 1.0).count(),
        &|at| grid.nearest(Counted(at), 6, f32::INFINITY, |_| true).count(),
        &|at| grid.along_segment(Counted(at.with_x(0.0)), Counted(Vec2::splat(side)), 0.5).count(),
    ];
    searches.map(|search| {
        READS.set(0);
        centers.into_iter().for_each(|at| _ = search(at));
        READS.get()
    })
}

#[test]
fn no_search_reads_the_whole_of_an_awkward_crowd() {
    let even: fn(usize, Vec2) -> Vec2 = |_, at| at;
    for (name, mut grid, place) in [
        ("a clump in a vast space", bounded(1e6), even),
        ("a crowd out of bounds", bounded(1.0), even),
        ("cells that are far too wide", Grid::periodic(Counted(Vec2::splat(4000.0)), 1000.0), even),
        ("a far outlier", bounded(1e6), |index, at| if index == 0 { Vec2::new(-1e30, -1e9) } else { at }),
        ("a crowd at one point", bounded(10.0), |_, _| Vec2::new(0.0, -5.0)),
    ] {
        // Sixteen times the entries, so a segment is four times as long.
        let [few, many] = [2500, 40_000].map(|count| reads(&mut grid, count, place));
        for (search, most) in [2, 2, 6].into_iter().enumerate() {
            assert!(many[search] <= most * few[search], "{name}: the reads grow from {few:?} to {many:?}");
        }
    }
}

#[test]
fn the_short_way_finds_what_a_scan_does_in_the_same_order() {
    let mut rng = Random::new(2).rng();
    let mut short_ways = [0; 2];
    for round in 0..400 {
        let size = Vec2::new(rng.range(1..9_u32) as f32, rng.range(1..9_u32) as f32) + 0.001 * (round % 3) as f32;
        let mut grid: NeighborGrid<Vec2, ()> = match round % 2 {
            0 => NeighborGrid::periodic(size, 1.0),
            _ => NeighborGrid::bounded(Vec2::ZERO, size, 1.0),
        };
        // Quarters, so that many lie on a cell's wall, and at exactly the radius.
        let mut anywhere = || (Vec2::new(rng.fraction(), rng.fraction()) * size * 4.0).floor() / 4.0;
        grid.unsorted = (0..round / 4).map(|_| (grid.wrap(anywhere()), ())).collect();
        grid.sort();
        let drift = [0.0, 0.25][round / 2 % 2];
        for index in (0..grid.len()).step_by(3) {
            grid.set(index, grid.get(index).0 - drift, ());
        }
        for center in [(); 20].map(|()| grid.wrap(anywhere())) {
            let ball = || Within::ball(&grid.sorted, center, 1.0 - drift);
            let mut scanned = ball();
            scanned.scan_batch();
            assert!(ball().map(|(slot, _)| slot).eq(scanned.map(|(slot, _)| slot)), "round {round}, at {center}");
            let mut short = ball();
            if short.test_adjacent().is_some() {
                short_ways[usize::from(short.next().is_some_and(|(_, crosses_seam)| crosses_seam))] += 1;
            }
        }
    }
    assert!(short_ways.iter().all(|&count| count > 200), "it was taken only {short_ways:?} times");
}
