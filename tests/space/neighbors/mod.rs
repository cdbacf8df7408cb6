//! `NeighborGrid`: its searches, its costs, and its place in the simulation's state.

mod brute_force;
mod collisions;
mod costs;
mod flocking;
mod state;

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::NeighborGrid;
use stoa::prelude::*;

use crate::{Point, app_with, scatter};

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
#[should_panic = "of 1 entries cannot be matched with 2 entities"]
fn writing_back_needs_the_same_query() {
    let (grid, _) = ring_of(&[Vec2::ONE]);
    grid.write_back(&mut app_with(&[Vec2::ONE; 2], 1).world_mut().query::<&Point>(), |_, _, _| ());
}

fn written_back_after(count: usize, change: impl FnOnce(&mut World, &[Entity])) -> std::thread::Result<()> {
    let (grid, mut app) = ring_of(&vec![Vec2::ONE; count]);
    let world = app.world_mut();
    let entities = Vec::from_iter(world.query::<(Entity, &Point)>().iter().map(|(entity, _)| entity));
    change(world, &entities);
    catch_unwind(AssertUnwindSafe(|| {
        grid.clone().write_back(&mut world.query::<&Point>(), |point, _, number| assert_eq!(point.number, number));
    }))
}

#[test]
fn writing_back_refuses_other_entities_or_another_order() {
    let changes: [fn(&mut World, &[Entity]); 3] = [
        |world, points| _ = world.insert(points[0], At(())),
        |world, _| world.sort_by_key::<&Point, _>(|point| point.number ^ 1),
        |world, points| {
            world.despawn(points[points.len() - 1]).unwrap();
            world.spawn(Point { at: Vec2::ONE, number: points.len() - 1 });
        },
    ];
    for (count, change) in [2, 4, 3000].into_iter().flat_map(|count| changes.map(|change| (count, change))) {
        let panic = written_back_after(count, change).unwrap_err();
        assert!(panic.downcast_ref::<&str>().unwrap().contains("in another order"));
    }
}

#[test]
fn writing_back_allows_a_move_between_tables_that_keeps_the_order() {
    assert!(written_back_after(3000, |world, points| _ = world.insert(points[2999], At(()))).is_ok());
}

#[test]
fn each_entity_has_one_turn_and_sees_the_earlier_ones() {
    // The larger is large enough to be prefetched.
    for count in [0, 30, 17_000] {
        let (mut grid, mut app) = (Grid::periodic(Vec2::splat(200.0), 1.0), app_with(&scatter(count, 100.0, 1), 1));
        fill(&mut grid, &mut app);
        let (mut order, mut last) = (Vec::new(), None);
        grid.take_turns(&mut app.world_mut().query::<&Point>(), &mut Random::new(1).rng(), |point, grid| {
            if let Some((at, number)) = last {
                assert!(grid.within_radius(at, 0.01).any(|other| other.payload == number));
            }
            order.push(point.number);
            *last.insert((point.at + (point.number % 3) as f32 * 0.4, point.number + count))
        });
        let mut expected = Vec::from_iter(0..count);
        Random::new(1).rng().shuffle(&mut expected);
        assert_eq!(order, expected);
        assert!((0..count).all(|index| grid.get(index).1 == index + count));
    }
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
