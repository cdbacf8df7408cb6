//! `NeighborGrid`: its searches, its costs, and its place in the simulation's state.

mod brute_force;
mod collisions;
mod costs;
mod flocking;
mod state;

use stoa::NeighborGrid;
use stoa::prelude::*;

use crate::{Point, app_with};

#[derive(Component, Clone, Copy)]
struct At<T: Copy + Send + Sync + 'static>(T);

type Grid = NeighborGrid<Vec2, usize>;

fn fill(grid: &mut Grid, app: &mut App) {
    grid.rebuild(&mut app.world_mut().query::<&Point>(), |point| (point.at, point.number));
}

fn ring_of(points: &[Vec2]) -> (Grid, App) {
    let (mut grid, mut app) = (Grid::periodic(Vec2::splat(20.0), 4.5), app_with(points, 1));
    fill(&mut grid, &mut app);
    (grid, app)
}

#[test]
fn a_search_goes_by_cell_and_then_by_index() {
    let (grid, _) = ring_of(&[(11.0, 11.0), (7.0, 11.0), (11.0, 9.0), (6.0, 12.0), (8.0, 8.0)].map(Vec2::from));
    assert!(grid.within_radius(Vec2::splat(10.0), 4.5).map(|found| found.index).eq([4, 2, 1, 3, 0]));
}

#[test]
fn an_update_goes_in_cell_order_and_sees_the_old_payloads() {
    let (mut grid, mut app) = ring_of(&[(11.0, 11.0), (11.0, 9.0), (9.0, 9.0)].map(Vec2::from));
    let order = std::sync::Mutex::new(Vec::new());
    grid.par_update(&app.world_mut().query::<&Point>(), |me, grid| {
        order.lock().unwrap().push(me.index);
        grid.within_radius(me.position, 2.0).map(|other| other.payload + 10).sum()
    });
    assert_eq!(order.into_inner().unwrap(), [2, 1, 0]);
    assert_eq!([0, 1, 2].map(|index| grid.get(index).1), [21, 33, 23]);
}

#[test]
fn a_segment_meets_an_entry_on_each_lap() {
    let (grid, _) = ring_of(&[Vec2::new(15.0, 1.0), Vec2::new(3.0, 19.5)]);
    let offsets = grid.along_segment(Vec2::new(10.0, 0.0), Vec2::new(50.0, 0.0), 1.0).map(|found| found.offset);
    assert!(offsets.eq([(5.0, 1.0), (13.0, -0.5), (25.0, 1.0), (33.0, -0.5)].map(Vec2::from)));
    assert_eq!(grid.along_segment(Vec2::ZERO, Vec2::INFINITY, 1.0).count(), 0);
    assert_eq!(grid.along_segment(Vec2::ZERO, Vec2::ONE * 9.0, f32::NAN).count(), 0);
}

#[test]
#[should_panic = "cell size must be finite and above zero, not 0.0"]
fn a_cell_needs_a_size() {
    Grid::periodic(Vec2::ONE, 0.0);
}

#[test]
#[should_panic = "sides must be finite and above zero"]
fn bounds_need_an_area() {
    Grid::bounded(Vec2::ONE, Vec2::new(2.0, 1.0), 1.0);
}

#[test]
#[should_panic = "of 1 entries has no entry 1"]
fn an_index_must_be_an_entry() {
    ring_of(&[Vec2::ONE]).0.set(1, Vec2::ONE, 0);
}

#[test]
#[should_panic = "of 1 entries cannot be written back to 2 entities"]
fn writing_back_needs_the_same_query() {
    let (grid, _) = ring_of(&[Vec2::ONE]);
    grid.write_back(&mut app_with(&[Vec2::ONE; 2], 1).world_mut().query::<&Point>(), |_, _, _| ());
}

#[test]
#[should_panic = "that of entry 0 of a `NeighborGrid` is NaN"]
fn a_radius_must_be_a_length() {
    let (mut grid, mut app) = ring_of(&[Vec2::ONE]);
    grid.par_for_each_pair(&app.world_mut().query::<&Point>(), |_| f32::NAN, |_, _, _| ());
}

#[test]
#[should_panic = "a quarter of a periodic `NeighborGrid`'s side, which is 5, but is 6"]
fn a_periodic_segment_must_be_narrow() {
    _ = ring_of(&[]).0.along_segment(Vec2::ZERO, Vec2::ONE, 6.0);
}
