//! What a warm frame allocates.

use std::sync::atomic::Ordering::Relaxed;

use stoa::prelude::*;

use crate::meter::Meter;
use crate::{CROWD, Point, app_with, rebuild, scatter};

fn spread_out(app: &mut App) {
    app.world_mut().query::<&mut Point>().for_each(|mut point| point.at *= 100.0);
}

#[test]
fn a_warm_rebuild_allocates_nothing_wherever_the_entities_go() {
    for size in [1000, CROWD] {
        let (mut grid, mut app) = (SpatialGrid::new(5.0), app_with(&scatter(size, 10.0, 1), 1));
        assert_ne!(Meter::start().allocations_in(|| rebuild(&mut grid, &mut app)), 0);
        for _ in 0..4 {
            spread_out(&mut app);
            assert_eq!(Meter::start().allocations_in(|| rebuild(&mut grid, &mut app)), 0);
        }
    }
}

#[test]
fn a_warm_rebuild_allocates_nothing_on_the_pool() {
    let (mut grid, mut app) = (SpatialGrid::new(5.0), app_with(&scatter(CROWD, 10.0, 1), 2));
    let (pool, caller) = (Meter::start(), Meter::start());
    // The closure runs on the pool, which is the only way to reach its threads.
    grid.rebuild(&mut app.world_mut().query::<&Point>(), |point| {
        if point.number == 0 {
            assert_eq!(rayon::broadcast(|_| pool.watch_this_thread()).len(), 2);
        }
        (point.at, point.number)
    });
    assert_ne!(pool.allocations.load(Relaxed), 0);
    for _ in 0..3 {
        rebuild(&mut grid, &mut app);
    }

    spread_out(&mut app);
    pool.allocations.store(0, Relaxed);
    // Too few to fill the queue into rayon's pool, which takes a new block for every 63 jobs.
    let on_this_thread = caller.allocations_in(|| (0..5).for_each(|_| rebuild(&mut grid, &mut app)));
    assert_eq!((on_this_thread, pool.allocations.load(Relaxed)), (0, 0));
}

#[test]
fn searches_allocate_nothing() {
    let mut grid = SpatialGrid::new(5.0);
    rebuild(&mut grid, &mut app_with(&scatter(1000, 100.0, 1), 1));
    for reach in [20.0, f32::INFINITY] {
        let search = || {
            assert_ne!(grid.within_radius(Vec2::ZERO, reach).count(), 0);
            assert_ne!(grid.within_rect(Rect::default().grown(reach)).count(), 0);
            assert_eq!(grid.nearest(Vec2::ZERO, reach, |_, _| false), None);
        };
        assert_eq!(Meter::start().allocations_in(search), 0);
    }
}

#[test]
fn a_warm_propagation_allocates_nothing() {
    let mut app = App::new();
    app.threads(1).add_systems(FixedUpdate, propagate_transforms);
    let step = Transform::from_xy(1.0, 0.0);
    let mut tree = vec![app.world_mut().spawn(step)];
    for child in 1..3000 {
        tree.push(app.world_mut().spawn((step, ChildOf(tree[child / 10]))));
    }
    app.tick();

    app.world_mut().get_mut::<Transform>(tree[0]).unwrap().translation.x = 10.0;
    assert_eq!(Meter::start().allocations_in(|| app.tick()), 0);
    assert_eq!(app.world().get::<GlobalTransform>(tree[2999]).unwrap().translation.x, 14.0);
}
