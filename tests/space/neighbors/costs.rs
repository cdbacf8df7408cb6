//! Crowds that would make a plain grid quadratic, and what a warm tick allocates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use stoa::prelude::*;

use super::{Grid, fill};
use crate::meter::Meter;
use crate::{Point, app_with, scatter};

const COUNT: usize = 20_000;

/// The space, and entries about a unit apart in it.
fn awkward_crowds() -> [(&'static str, Grid, Vec<Vec2>); 4] {
    let (crowd, bounded) =
        (scatter(COUNT, 70.0, 1), |reach, cell| Grid::bounded(-Vec2::splat(reach), Vec2::splat(reach), cell));
    let with_outlier = crowd.iter().copied().chain([Vec2::new(1e30, -1e9)]).collect();
    [
        ("a far outlier", bounded(70.0, 1.0), with_outlier),
        ("a clump in a vast space", bounded(1e6, 1.0), crowd.clone()),
        ("cells a hundred times too wide", Grid::periodic(Vec2::splat(1000.0), 100.0), crowd.clone()),
        ("a crowd out of bounds", bounded(1.0, 1.0), crowd),
    ]
}

#[test]
fn pairs_take_few_tests_for_each_entry() {
    for (name, mut grid, points) in awkward_crowds() {
        let (mut app, tests) = (app_with(&points, 1), AtomicUsize::new(0));
        fill(&mut grid, &mut app);
        let radius = |&number: &usize| {
            tests.fetch_add(1, Relaxed);
            if number % 5000 == 0 { 50.0 } else { 0.5 }
        };
        grid.par_for_each_pair(&app.world_mut().query::<&Point>(), radius, |_, _, _| ());
        let each = tests.into_inner() / COUNT;
        assert!(each < 100, "{name} takes {each} tests for each entry");
    }
}

/// Reading a whole crowd would take some hundred times as long, which is far more than a busy machine accounts for.
#[test]
fn searches_take_about_as_long_as_in_an_even_crowd() {
    let time = |mut grid: Grid, points: &[Vec2], radius: f32| -> Duration {
        fill(&mut grid, &mut app_with(points, 1));
        let batches = points.chunks(20).take(20).map(|centers| {
            let start = Instant::now();
            for &center in centers {
                assert!(grid.within_radius(center + 0.01, radius).count() < 20);
                assert_eq!(grid.nearest(center + 0.01, 6, f32::INFINITY, |_| true).count(), 6);
            }
            start.elapsed()
        });
        batches.min().unwrap()
    };
    let usual = || Grid::bounded(Vec2::splat(-70.0), Vec2::splat(70.0), 1.0);
    let even = time(usual(), &scatter(COUNT, 70.0, 1), 1.0);
    let cases = awkward_crowds().map(|(name, grid, points)| (name, time(grid, &points, 1.0)));
    for (name, took) in cases.into_iter().chain([("one point", time(usual(), &vec![Vec2::ONE; COUNT], 0.001))]) {
        assert!(took < even * 15, "{name} takes {took:?}, and an even crowd {even:?}");
    }
}

#[test]
fn a_warm_grid_allocates_nothing_even_for_its_first_clump_and_far_move() {
    let (mut grid, mut app) = (Grid::periodic(Vec2::splat(100.0), 2.0), app_with(&scatter(2000, 50.0, 1), 1));
    fill(&mut grid, &mut app);
    let mut copy = grid.clone();
    grid.par_update(&app.world_mut().query::<&Point>(), |me, _| me.payload);
    let take_turns = |grid: &mut Grid, points: &mut Query<&Point>| {
        grid.take_turns(points, &mut Random::new(1).rng(), |point, _| (point.at, point.number));
    };
    take_turns(&mut grid, &mut app.world_mut().query());
    app.world_mut().query::<&mut Point>().iter_mut().take(300).for_each(|mut point| point.at *= 0.01);

    let allocations = Meter::start().allocations_in(|| {
        fill(&mut grid, &mut app);
        (1000..1500).for_each(|index| grid.set(index, grid.get(index).0 + 9.0, index));
        copy.clone_from(&grid);
        assert_eq!(grid.nearest(Vec2::ZERO, 100, f32::INFINITY, |_| true).count(), 100);
        assert_ne!(grid.along_segment(Vec2::ZERO, Vec2::splat(300.0), 1.0).count(), 0);
        let mut points = app.world_mut().query::<&Point>();
        grid.par_update(&points, |me, grid| grid.within_radius(me.position, 0.1).count());
        grid.par_for_each_pair(&points, |_| 0.1, |a, b, _| std::mem::swap(a, b));
        grid.write_back(&mut points, |_, _, count| assert_ne!(count, 0));
        take_turns(&mut grid, &mut points);
    });
    assert_eq!(allocations, 0);
}
