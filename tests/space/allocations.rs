//! What a warm frame allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use stoa::prelude::*;

use crate::{CROWD, Point, app_with, rebuild, scatter};

thread_local! {
    /// For each thread, since other tests run at the same time.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
}

/// Those of the one pool that a test watches.
static WATCHED_ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it forwards to the system's allocator. The provided `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        if IS_WATCHED.get() {
            WATCHED_ALLOCATIONS.fetch_add(1, Relaxed);
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

fn spread_out(app: &mut App) {
    app.world_mut().query::<&mut Point>().for_each(|mut point| point.at *= 100.0);
}

#[test]
fn a_warm_rebuild_allocates_nothing_wherever_the_entities_go() {
    for size in [1000, CROWD] {
        let (mut grid, mut app) = (SpatialGrid::new(5.0), app_with(&scatter(size, 10.0, 1), 1));
        assert_ne!(allocations_in(|| rebuild(&mut grid, &mut app)), 0);
        for _ in 0..4 {
            spread_out(&mut app);
            assert_eq!(allocations_in(|| rebuild(&mut grid, &mut app)), 0);
        }
    }
}

#[test]
fn a_warm_rebuild_allocates_nothing_on_the_pool() {
    let (mut grid, mut app) = (SpatialGrid::new(5.0), app_with(&scatter(CROWD, 10.0, 1), 2));
    // The closure runs on the pool, which is the only way to reach its threads.
    grid.rebuild(&mut app.world_mut().query::<&Point>(), |point| {
        if point.number == 0 {
            assert_eq!(rayon::broadcast(|_| IS_WATCHED.set(true)).len(), 2);
        }
        (point.at, point.number)
    });
    assert_ne!(WATCHED_ALLOCATIONS.load(Relaxed), 0);
    for _ in 0..3 {
        rebuild(&mut grid, &mut app);
    }

    spread_out(&mut app);
    WATCHED_ALLOCATIONS.store(0, Relaxed);
    // Too few to fill the queue into rayon's pool, which takes a new block for every 63 jobs.
    let on_this_thread = allocations_in(|| (0..5).for_each(|_| rebuild(&mut grid, &mut app)));
    assert_eq!((on_this_thread, WATCHED_ALLOCATIONS.load(Relaxed)), (0, 0));
}

#[test]
fn searches_allocate_nothing() {
    let mut grid = SpatialGrid::new(5.0);
    rebuild(&mut grid, &mut app_with(&scatter(1000, 100.0, 1), 1));
    for reach in [20.0, f32::INFINITY] {
        let search = || {
            assert_ne!(grid.within_radius(Vec2::ZERO, reach).count(), 0);
            assert_ne!(grid.within_rect([-reach; 2], [reach; 2]).count(), 0);
            assert_eq!(grid.nearest(Vec2::ZERO, reach, |_, _| false), None);
        };
        assert_eq!(allocations_in(search), 0);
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
    assert_eq!(allocations_in(|| app.tick()), 0);
    assert_eq!(app.world().get::<GlobalTransform>(tree[2999]).unwrap().translation.x, 14.0);
}
