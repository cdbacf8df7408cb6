//! One result at any thread count, and after a rollback or a load.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use stoa::prelude::*;
use stoa::{Digest, NeighborGrid};

use super::{Grid, fill};
use crate::{Point, app_with, scatter};

/// With a clump, which gets a tree.
fn crowd(count: usize) -> Vec<Vec2> {
    [scatter(count, 30.0, 1), scatter(200, 0.4, 2).iter().map(|at| at + 1.0).collect()].concat()
}

#[test]
fn the_loops_give_the_same_bits_on_any_number_of_threads() {
    for space in
        [NeighborGrid::periodic(Vec2::splat(60.0), 1.0), NeighborGrid::bounded(Vec2::ZERO, Vec2::ONE * 30.0, 1.0)]
    {
        let ends = [1, 2, 8].map(|threads| {
            let (mut grid, mut app, pooled) = (space.clone(), app_with(&crowd(4000), threads), AtomicUsize::new(0));
            let mut points = app.world_mut().query::<&Point>();
            grid.rebuild(&mut points, |point| {
                (point.at, (point.number, if point.number % 99 == 0 { 3.0 } else { 0.5 }))
            });
            // Hashes, which show any change of order.
            let mix = |a: usize, b: usize| a.wrapping_mul(31).wrapping_add(b) % 1_000_003;
            grid.par_for_each_pair(
                &points,
                |payload| payload.1,
                |a, b, _| {
                    pooled.fetch_or(usize::from(rayon::current_thread_index().is_some()), Relaxed);
                    (a.0, b.0) = (mix(a.0, b.0), mix(b.0, a.0));
                },
            );
            grid.par_update(&points, |me, grid| {
                pooled.fetch_or(2 * usize::from(rayon::current_thread_index().is_some()), Relaxed);
                (grid.within_radius(me.position, 1.0).map(|other| other.payload.0).fold(0, mix), 0.0)
            });
            assert_eq!(pooled.into_inner(), if threads == 1 { 0 } else { 3 });
            Vec::from_iter((0..grid.len()).map(|index| grid.get(index).1.0))
        });
        assert!(ends[0] == ends[1] && ends[0] == ends[2]);
    }
}

/// Never rebuilds, and moves each entry by the order of its neighbours, so every part of the state shows.
fn wander(mut grid: ResMut<Grid>, random: Res<Random>) {
    let mut rng = random.rng();
    for _ in 0..60 {
        let index = rng.range(0..grid.len());
        let (at, _) = grid.get(index);
        let near = grid.within_radius(at, [0.2, 5.0][rng.range(0..2)]);
        let hash = near.fold(0, |hash, other| (hash * 31 + other.index + other.payload) % 1_000_003);
        grid.set(index, at + rng.direction() * [0.1, 0.3, 7.0][hash % 3], hash);
    }
}

fn wanderers() -> App {
    let mut grid = Grid::periodic(Vec2::splat(60.0), 2.0);
    fill(&mut grid, &mut app_with(&crowd(300), 1));
    let mut app = App::new();
    app.insert_resource(grid).add_systems(FixedUpdate, wander);
    app
}

fn play(app: &mut App, ticks: usize) -> (u64, Vec<(Vec2, usize)>) {
    (0..ticks).for_each(|_| app.tick());
    let grid = app.world().resource::<Grid>();
    (app.world().checksum(), (0..grid.len()).map(|index| grid.get(index)).collect())
}

#[test]
fn a_rollback_brings_back_the_moves() {
    let mut app = wanderers();
    let before = play(&mut app, 2);
    let snapshot = app.snapshot().unwrap();
    let after = play(&mut app, 8);
    assert_ne!(before.0, after.0);
    app.restore(&snapshot).unwrap();
    assert!(play(&mut app, 0) == before && play(&mut app, 8) == after);
}

#[test]
fn the_checksum_sees_a_move() {
    let mut app = wanderers();
    let before = app.world().checksum();
    let mut grid = app.world().resource::<Grid>().clone();
    assert_eq!(Digest::of(&grid), Digest::of(app.world().resource::<Grid>()));
    grid.set(7, grid.get(7).0 + 0.01, 7);
    assert_ne!(app.insert_resource(grid).world().checksum(), before);
}

#[test]
fn a_zero_keeps_its_new_sign() {
    for drift in [0.0, 0.5] {
        let (mut grid, mut app) = super::ring_of(&[Vec2::Y, Vec2::ONE]);
        grid.set(1, Vec2::ONE + drift, 1);
        grid.set(0, Vec2::new(-0.0, 1.0), 0);
        let mut points = app.world_mut().query::<&mut Point>();
        grid.write_back(&mut points, |mut point, at, _| point.at = at);
        assert!(points.iter().map(|point| point.at.x.is_sign_negative()).eq([true, false]));
        #[cfg(feature = "serde")]
        assert!(ron::from_str::<Grid>(&ron::to_string(&grid).unwrap()).unwrap().get(0).0.x.is_sign_negative());
    }
}

#[cfg(feature = "serde")]
mod files {
    use super::*;

    fn named() -> App {
        let mut app = wanderers();
        app.saved_types().resource::<Grid>("Grid");
        app
    }

    #[test]
    fn a_checkpoint_goes_on_as_the_run_did() {
        let mut app = named();
        for _ in 0..4 {
            play(&mut app, 1);
            let mut resumed = named();
            resumed.resume(&app.checkpoint().unwrap()).unwrap();
            assert!(play(&mut resumed, 4) == play(&mut app, 4));
        }
    }

    #[test]
    fn text_keeps_the_moves() {
        let mut app = wanderers();
        play(&mut app, 2);
        let grid = app.world().resource::<Grid>();
        let text = ron::to_string(grid).unwrap();
        assert!(!text.contains("strays:[]") && !text.contains("drifted:[]"));
        assert_eq!(Digest::of(&ron::from_str::<Grid>(&text).unwrap()), Digest::of(grid));
    }

    #[test]
    fn a_grid_from_a_file_knows_its_query() {
        let (grid, mut app) = super::super::ring_of(&[Vec2::ONE; 3]);
        let grid: Grid = ron::from_str(&ron::to_string(&grid).unwrap()).unwrap();
        grid.write_back(&mut app.world_mut().query::<&Point>(), |point, _, number| assert_eq!(point.number, number));
    }

    #[test]
    fn a_damaged_grid_is_refused() {
        let good = "(min: (0, 0), max: (9, 9), periodic: true, cell_size: 1, entries: [((1, 1), 5)], \
                    drift: 0, drifted: [], strays: [])";
        assert_eq!(ron::from_str::<Grid>(good).unwrap().get(0), (Vec2::ONE, 5));
        for (from, to, cause) in [
            ("cell_size: 1", "cell_size: 0", "cell size"),
            ("(9, 9)", "(9, inf)", "sides"),
            ("(0, 0)", "(0, 1)", "starts at zero"),
            ("strays: []", "strays: [(1, (0, 0))]", "no entry 1"),
            ("drifted: []", "drifted: [(0, (5, 5))]", "moved more"),
            ("drift: 0", "drift: NaN", "moved more"),
        ] {
            let error = ron::from_str::<Grid>(&good.replace(from, to)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
