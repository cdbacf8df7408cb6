//! One result at any thread count.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use stoa::prelude::*;

use crate::grid::Checked;
use crate::{CROWD, Point, app_with, scatter, seeded};

/// Also returns the number of rows that were visited on a pool's threads.
fn build(points: &[Vec2], cell_size: f32, threads: usize) -> (SpatialGrid<usize>, usize) {
    let (mut grid, pooled) = (SpatialGrid::new(cell_size), AtomicUsize::new(0));
    grid.rebuild(&mut app_with(points, threads).world_mut().query::<&Point>(), |point| {
        if rayon::current_thread_index().is_some() {
            assert_eq!(rayon::current_num_threads(), threads, "this is not the app's pool");
            pooled.fetch_add(1, Relaxed);
        }
        (point.at, point.number)
    });
    (grid, pooled.into_inner())
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_large_grid_is_right_and_the_same_on_any_number_of_threads(
        size in CROWD..2 * CROWD,
        reach in 20.0_f32..1000.0,
        seed in any::<u64>(),
    ) {
        let mut points = scatter(size, reach, seed);
        // Whole blocks that yield nothing, and an outlier.
        points[1000..4000].fill(Vec2::NAN);
        points[size / 2] = Vec2::new(-1e30, 1e12);

        let contents = [1, 2, 8].map(|threads| {
            let (grid, pooled) = build(&points, 5.0, threads);
            assert_eq!(pooled, if threads == 1 { 0 } else { size });
            let contents: Vec<_> = grid.within_radius(Vec2::ZERO, f32::INFINITY).collect();

            let checked = Checked::new(grid, 5.0, &points);
            for center in scatter(3, reach, !seed) {
                checked.check_radius(center, 40.0);
                checked.check_rect(center, center + Vec2::new(30.0, 500.0));
                checked.check_nearest(center, f32::INFINITY, 1000);
            }
            contents
        });
        prop_assert!(contents[0] == contents[1] && contents[0] == contents[2]);
    }
}

#[test]
fn a_small_grid_is_built_on_the_calling_thread() {
    let (grid, pooled) = build(&scatter(5000, 100.0, 1), 5.0, 8);
    assert_eq!((grid.len(), pooled), (5000, 0));
}

/// Two systems that can overlap make the first tick run on the pool, where 16 threads share a grid of this size.
#[test]
fn a_grid_built_by_a_system_on_the_pool_is_the_same() {
    fn index(mut grid: ResMut<SpatialGrid<usize>>, mut points: Query<&Point>) {
        assert!(rayon::current_thread_index().is_some());
        grid.rebuild(&mut points, |point| (point.at, point.number));
    }

    let points = scatter(10_000, 300.0, 1);
    let mut app = app_with(&points, 16);
    app.insert_resource(SpatialGrid::<usize>::new(5.0)).add_systems(FixedUpdate, (index, |_: Query<&Point>| ())).tick();
    let contents = |grid: &SpatialGrid<usize>| Vec::from_iter(grid.within_radius(Vec2::ZERO, f32::INFINITY));
    assert!(contents(app.world().resource()) == contents(&build(&points, 5.0, 1).0));
}

#[test]
fn systems_that_move_by_their_neighbours_give_the_same_bits() {
    fn index(mut grid: ResMut<SpatialGrid<()>>, mut points: Query<&Point>) {
        grid.rebuild(&mut points, |point| (point.at, ()));
    }

    // A sum of floats shows any change of order.
    fn repel(grid: Res<SpatialGrid<()>>, mut points: Query<&mut Point>) {
        points.par_for_each(|mut point| {
            let here = point.at;
            point.at += grid.within_radius(here, 3.0).map(|(there, ())| (here - there) * 0.3).sum::<Vec2>();
        });
    }

    let start = scatter(CROWD, 300.0, 7);
    let ends = [1, 2, 8].map(|threads| {
        let mut app = app_with(&start, threads);
        app.insert_resource(SpatialGrid::<()>::new(3.0)).add_systems(FixedUpdate, (index, repel));
        (0..2).for_each(|_| app.tick());
        app.world_mut().query::<&Point>().iter().map(|point| point.at).collect::<Vec<_>>()
    });
    assert!(ends[0] != start && ends[0] == ends[1] && ends[0] == ends[2]);
}
