//! Circles of diameter 1 that push each other apart, 100,000 of them in a field of 400 by 400.

use stoa::NeighborGrid;
use stoa::glam::Vec4;
use stoa::prelude::*;

use crate::{compare, median, one_thread, print_each, sort_by_cell, timed};

const COUNT: usize = 100_000;
const TICKS: usize = 20;

#[derive(Component, Clone, Copy)]
struct Circle(Vec2);

fn side_for(count: usize) -> f32 {
    (count as f32 * 1.6).sqrt().round()
}

fn scatter(count: usize) -> Vec<Vec2> {
    let mut rng = Random::new(1).rng();
    (0..count).map(|_| Vec2::new(rng.fraction(), rng.fraction()) * side_for(count)).collect()
}

/// How far a circle is pushed by one that it is `offset` away from.
#[inline(always)]
fn push(offset: Vec2) -> Vec2 {
    offset * (0.5 / (offset.length_squared() + 1e-12).sqrt() - 0.5)
}

#[inline(always)]
fn keep_inside(at: Vec2, side: f32) -> Vec2 {
    at.max(Vec2::ZERO).min(Vec2::splat(side))
}

fn on_pairs(circles: &[Vec2], side: f32) -> App {
    let mut app = one_thread();
    app.world_mut().spawn_batch(circles.iter().copied().map(Circle));
    app.insert_resource(NeighborGrid::<Vec2, Vec2>::bounded(Vec2::ZERO, Vec2::splat(side), 1.0));
    app.add_systems(FixedUpdate, move |mut grid: ResMut<NeighborGrid<Vec2, Vec2>>, mut circles: Query<&mut Circle>| {
        grid.rebuild(&mut circles, |circle| (circle.0, Vec2::ZERO));
        grid.par_for_each_pair(&circles, |_| 0.5, |a, b, offset| (*a, *b) = (*a - push(offset), *b + push(offset)));
        grid.write_back(&mut circles, |mut circle, at, pushed| circle.0 = keep_inside(at + pushed, side));
    });
    app
}

fn on_spatial_grid(circles: &[Vec2], side: f32) -> App {
    let mut app = one_thread();
    app.world_mut().spawn_batch(circles.iter().copied().map(Circle));
    app.insert_resource(SpatialGrid::<()>::new(1.0));
    app.add_systems(FixedUpdate, move |mut grid: ResMut<SpatialGrid<()>>, mut circles: Query<&mut Circle>| {
        grid.rebuild(&mut circles, |circle| (circle.0, ()));
        circles.par_for_each(|mut circle| {
            let (here, mut pushed) = (circle.0, Vec2::ZERO);
            for (there, ()) in grid.within_radius(here, 1.0) {
                pushed += push(here - there);
            }
            circle.0 = keep_inside(here + pushed, side);
        });
    });
    app
}

/// A counting-sort grid, with a border of empty cells so that no search is clipped.
struct ByHand {
    side: f32,
    columns: usize,
    circles: Vec<Vec2>,
    ranks: Vec<u32>,
    bounds: Vec<u32>,
    slots: Vec<u32>,
    /// By slot, and some more, so that four can always be read.
    sorted: Vec<Vec2>,
    pushes: Vec<Vec2>,
}

impl ByHand {
    fn new(circles: &[Vec2], side: f32) -> Self {
        let (columns, count) = (side as usize + 3, circles.len());
        let (ranks, slots, bounds) = (vec![0; count], vec![0; count], vec![0; columns * columns + 1]);
        let (sorted, pushes) = (vec![Vec2::NAN; count + 4], vec![Vec2::ZERO; count]);
        Self { side, columns, circles: circles.to_vec(), ranks, bounds, slots, sorted, pushes }
    }

    #[inline(always)]
    fn cell(columns: usize, at: Vec2) -> usize {
        ((at.y as i32 + 1) * columns as i32 + at.x as i32 + 1) as usize
    }

    fn sort(&mut self) {
        self.slots.iter_mut().zip(&self.circles).for_each(|(cell, &at)| *cell = Self::cell(self.columns, at) as u32);
        sort_by_cell(&mut self.slots, &mut self.ranks, &mut self.bounds);
        let sorted = &mut self.sorted[..];
        self.slots.iter().zip(&self.circles).for_each(|(&slot, &at)| sorted[slot as usize] = at);
    }

    /// Visits each close pair once. Finding a batch of them without a branch is much faster than the obvious loop.
    fn tick_by_pairs(&mut self) {
        self.sort();
        self.pushes.fill(Vec2::ZERO);
        let (sorted, bounds, pushes) = (&self.sorted[..], &self.bounds[..], &mut self.pushes[..]);
        // For each circle and each of its two runs: the first slot, and a bit for each that it touches.
        let (mut runs, mut left) = ([(0, 0_u32); 256], [0_u8; 256]);
        for (first, batch) in (0..).step_by(128).zip(sorted[..self.circles.len()].chunks(128)) {
            for ((a, &here), runs) in (first..).zip(batch).zip(runs.as_chunks_mut::<2>().0) {
                let test = |start: u32, end: u32| {
                    let (mut tested, mut touched) = (0, 0);
                    assert!(end - start < u32::BITS, "the circles are too crowded");
                    loop {
                        let four: &[Vec2; 4] = sorted[(start + tested) as usize..].first_chunk().unwrap();
                        let [p, q] = [0, 2].map(|at| Vec4::from((four[at], four[at + 1])) - Vec4::from((here, here)));
                        let (p, q) = (p * p, q * q);
                        let squares = Vec4::new(p.x, p.z, q.x, q.z) + Vec4::new(p.y, p.w, q.y, q.w);
                        touched |= squares.cmple(Vec4::ONE).bitmask() << tested;
                        tested += 4;
                        if tested >= end - start {
                            return (start, touched & ((1 << (end - start)) - 1));
                        }
                    }
                };
                let cell = Self::cell(self.columns, here);
                let below = cell + self.columns;
                *runs = [test(a + 1, bounds[cell + 2]), test(bounds[below - 1], bounds[below + 2])];
            }
            let mut kept = 0;
            for (place, (_, touched)) in runs[..2 * batch.len()].iter().enumerate() {
                left[kept % 256] = place as u8;
                kept += usize::from(*touched != 0);
            }
            while kept > 0 {
                for turn in 0..std::mem::take(&mut kept) {
                    let place = left[turn % 256];
                    let (start, touched) = &mut runs[place as usize];
                    let (a, b) = (first as usize + place as usize / 2, (*start + touched.trailing_zeros()) as usize);
                    *touched &= *touched - 1;
                    left[kept % 256] = place;
                    kept += usize::from(*touched != 0);
                    let push = push(sorted[b] - sorted[a]);
                    pushes[a] -= push;
                    pushes[b] += push;
                }
            }
        }
        for (circle, &slot) in self.circles.iter_mut().zip(&self.slots) {
            *circle = keep_inside(*circle + pushes[slot as usize], self.side);
        }
    }

    /// Each circle reads the nine cells round it, as it does on a `SpatialGrid`.
    fn tick_by_circles(&mut self) {
        self.sort();
        for circle in &mut self.circles {
            let (here, mut pushed) = (*circle, Vec2::ZERO);
            let cell = Self::cell(self.columns, here);
            for row in [cell - self.columns, cell, cell + self.columns] {
                for &there in &self.sorted[self.bounds[row - 1] as usize..self.bounds[row + 2] as usize] {
                    if there.distance_squared(here) <= 1.0 {
                        pushed += push(here - there);
                    }
                }
            }
            *circle = keep_inside(here + pushed, self.side);
        }
    }
}

pub fn run() {
    type Form = (&'static str, f64, fn(&mut ByHand), fn(&[Vec2], f32) -> App);
    let forms: [Form; 2] = [
        ("circles", 0.9, ByHand::tick_by_pairs, on_pairs),
        ("circles, on SpatialGrid::within_radius", 1.0 / 1.5, ByHand::tick_by_circles, on_spatial_grid),
    ];
    let (start, side) = (scatter(COUNT), side_for(COUNT));
    let mean_shift = |end: &[Vec2]| start.iter().zip(end).map(|(a, b)| a.distance(*b)).sum::<f32>() / COUNT as f32;
    for (name, least, tick, make_app) in forms {
        let (mut theirs, mut ours) = (0.0, 0.0);
        let by_hand = || {
            let mut model = ByHand::new(&start, side);
            tick(&mut model);
            let time = timed(|| (0..TICKS).for_each(|_| tick(&mut model)));
            theirs = mean_shift(&model.circles);
            time
        };
        compare(&format!("{name}, {TICKS} ticks"), least, by_hand, || {
            let mut app = make_app(&start, side);
            app.tick();
            let time = timed(|| (0..TICKS).for_each(|_| app.tick()));
            ours = mean_shift(&Vec::from_iter(app.world_mut().query::<&Circle>().iter().map(|circle| circle.0)));
            time
        });
        assert!((ours / theirs - 1.0).abs() < 0.01, "the circles moved by {ours}, and by hand {theirs}");
    }
}

/// The same density at each size, with the rows in no order and then in the order of their cells.
pub fn scaling() {
    for order in ["", ", rows sorted"] {
        for count in [COUNT / 10, COUNT, COUNT * 10] {
            let (mut start, side) = (scatter(count), side_for(count));
            if !order.is_empty() {
                start.sort_by_key(|at| (at.y as u32, at.x as u32));
            }
            let (mut app, mut model) = (on_pairs(&start, side), ByHand::new(&start, side));
            let ours = median((0..TICKS).map(|_| timed(|| app.tick())).collect());
            let by_hand = median((0..TICKS).map(|_| timed(|| model.tick_by_pairs())).collect());
            print_each(&format!("{count} circles{order}"), count, by_hand, ours);
        }
    }
}
