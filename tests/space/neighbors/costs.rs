//! Crowds that would make a plain grid quadratic, and what a warm tick allocates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

#[test]
fn a_crowd_of_two_sizes_takes_few_tests_whichever_the_cells_fit() {
    // Half are boulders, spread thinly, and half are a heap of grains.
    let points = [scatter(COUNT / 2, 5000.0, 2), scatter(COUNT / 2, 50.0, 3)].concat();
    let mut app = app_with(&points, 1);
    for cell_size in [1.0, 100.0] {
        let mut grid = Grid::bounded(Vec2::splat(-5000.0), Vec2::splat(5000.0), cell_size);
        fill(&mut grid, &mut app);
        let tests = AtomicUsize::new(0);
        let radius = |&number: &usize| {
            tests.fetch_add(1, Relaxed);
            if number < COUNT / 2 { 50.0 } else { 0.5 }
        };
        grid.par_for_each_pair(&app.world_mut().query::<&Point>(), radius, |_, _, _| ());
        let each = tests.into_inner() / COUNT;
        assert!(each < 100, "cells of {cell_size} take {each} tests for each entry");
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
