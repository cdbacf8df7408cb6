//! The grid against brute force.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use stoa::prelude::*;

use crate::{CROWD, Point, app_with, rebuild, scatter, seeded};

type Found = (Vec2, usize);

/// A grid, and the list that says what it should find.
pub struct Checked {
    grid: SpatialGrid<usize>,
    cell_size: f32,
    entries: Vec<Found>,
}

impl Checked {
    pub fn new(grid: SpatialGrid<usize>, cell_size: f32, points: &[Vec2]) -> Self {
        let entries: Vec<_> = points.iter().copied().zip(0..).filter(|(at, _)| at.is_finite()).collect();
        assert_eq!((grid.len(), grid.is_empty()), (entries.len(), entries.is_empty()));
        Self { grid, cell_size, entries }
    }

    fn build(points: &[Vec2], cell_size: f32) -> Self {
        let mut grid = SpatialGrid::new(cell_size);
        rebuild(&mut grid, &mut app_with(points, 1));
        Self::new(grid, cell_size, points)
    }

    pub fn check_radius(&self, center: Vec2, radius: f32) {
        let found = self.grid.within_radius(center, radius);
        // The test is on the square, which may overflow or underflow.
        let reach = (radius * radius + f32::MIN_POSITIVE).sqrt();
        self.check_area(found, Vec2::splat(2.0 * reach), |at| in_circle(at, center, radius));
    }

    pub fn check_rect(&self, min: Vec2, max: Vec2) {
        let inside = |at: Vec2| (min.x..=max.x).contains(&at.x) && (min.y..=max.y).contains(&at.y);
        self.check_area(self.grid.within_rect(Rect { min, max }), max - min, inside);
    }

    /// Accepts one entry in `rarity`.
    pub fn check_nearest(&self, center: Vec2, limit: f32, rarity: usize) {
        let rank = |&(at, number): &Found| (at.distance_squared(center), at.y, at.x, number);
        let allowed = self.entries.iter().filter(|(at, number)| in_circle(*at, center, limit) && number % rarity == 0);
        let expected = allowed.copied().min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap());

        let mut asked = std::collections::BTreeSet::new();
        let found = self.grid.nearest(center, limit, |_, number| {
            assert!(asked.insert(number), "asked twice about {number}");
            number % rarity == 0
        });
        assert_eq!(found, expected);
    }

    fn check_area(&self, found: impl Iterator<Item = Found>, size: Vec2, inside: impl Fn(Vec2) -> bool) {
        let mut found: Vec<_> = found.collect();
        let mut expected: Vec<_> = self.entries.iter().copied().filter(|&(at, _)| inside(at)).collect();
        let most_cells = (size / self.cell_size + 3.0).element_product();
        if most_cells <= self.entries.len().max(1024) as f32 && expected.iter().all(|(at, _)| at.length() < 1e5) {
            expected.sort_by_key(|(at, _)| {
                let cell = (at / self.cell_size).floor().as_ivec2();
                (cell.y, cell.x)
            });
        } else {
            found.sort_by_key(|&(_, number)| number);
        }
        assert_eq!(found, expected);
    }
}

fn in_circle(at: Vec2, center: Vec2, radius: f32) -> bool {
    radius >= 0.0 && center.is_finite() && at.distance_squared(center) <= radius * radius
}

const EXTREMES: [f32; 11] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e20, 3e9, -3e9, 1e-30, -1e-30, -0.0];

/// Whole numbers make for ties, and for points on the edges of cells and of searches.
fn coordinate() -> impl Strategy<Value = f32> {
    prop_oneof![8 => -40.0_f32..40.0, 8 => (-6_i8..6).prop_map(f32::from), 1 => select(&EXTREMES)]
}

fn point() -> impl Strategy<Value = Vec2> {
    (coordinate(), coordinate()).prop_map(Vec2::from)
}

fn length() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -1.0_f32..30.0, 4 => (0_u8..8).prop_map(f32::from), 1 => select(&EXTREMES)]
}

fn cell_size() -> impl Strategy<Value = f32> {
    prop_oneof![4 => 0.2_f32..20.0, 4 => select(&[1.0, 2.0]), 1 => select(&[1e-40, 1e-9, 1e30, f32::MAX])]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn searches_agree_with_brute_force(
        points in vec(point(), 0..300),
        cell_size in cell_size(),
        searches in vec((point(), length(), length(), 1_usize..40), 20),
    ) {
        let checked = Checked::build(&points, cell_size);
        for (at, width, height, rarity) in searches {
            checked.check_radius(at, width);
            checked.check_rect(at, at + Vec2::new(width, height));
            checked.check_nearest(at, height, rarity);
        }
    }
}

#[test]
fn a_point_that_only_rounding_brings_within_the_radius_is_found() {
    let checked = Checked::build(&[Vec2::new(-1e-6, 0.0), Vec2::new(-1e-30, 0.0)], 1000.0);
    assert_eq!(checked.grid.within_radius([1000.0, 0.0], 1000.0).count(), 2);
    assert_eq!(checked.grid.within_radius(Vec2::ZERO, 0.0).count(), 1);
}

#[test]
fn endless_searches_find_every_finite_point() {
    let points: Vec<_> = EXTREMES.iter().flat_map(|&x| EXTREMES.map(|y| Vec2::new(x, y))).collect();
    let grid = Checked::build(&points, 1.0).grid;
    assert_eq!(grid.within_radius(Vec2::ZERO, f32::INFINITY).count(), 8 * 8);
    assert_eq!(grid.within_rect(Rect::from_corners(Vec2::NEG_INFINITY, Vec2::INFINITY)).count(), 8 * 8);
    assert_eq!(grid.nearest(Vec2::ZERO, f32::INFINITY, |at, _| at == Vec2::MAX).unwrap().0, Vec2::MAX);
}

#[test]
fn a_rebuild_leaves_no_trace_of_the_last() {
    let mut grid = SpatialGrid::new(4.0);
    let nowhere = vec![Vec2::NAN; CROWD];
    let sizes = [100, 2 * CROWD, CROWD, 3000, 0, CROWD];
    for points in sizes.map(|size| scatter(size, 300.0, size as u64)).iter().chain([&nowhere]) {
        rebuild(&mut grid, &mut app_with(points, 2));
        let checked = Checked::new(grid.clone(), 4.0, points);
        checked.check_radius(Vec2::ZERO, 55.0);
        checked.check_radius(Vec2::ZERO, f32::INFINITY);
    }
}

#[test]
fn a_panic_in_a_rebuild_leaves_the_grid_as_it_was() {
    for size in [100, CROWD] {
        let (old, new) = (scatter(20, 9.0, 1), scatter(size, 300.0, 2));
        let (mut grid, mut app) = (Checked::build(&old, 4.0).grid, app_with(&new, 2));
        let failed = catch_unwind(AssertUnwindSafe(|| {
            grid.rebuild(&mut app.world_mut().query::<&Point>(), |point| {
                assert_ne!(point.number, size / 2);
                (point.at, point.number)
            });
        }));
        assert!(failed.is_err());
        Checked::new(grid.clone(), 4.0, &old).check_radius(Vec2::ZERO, 8.0);

        rebuild(&mut grid, &mut app);
        Checked::new(grid, 4.0, &new).check_radius(Vec2::ZERO, 55.0);
    }
}

#[test]
fn a_grid_that_was_never_built_is_empty() {
    let checked = Checked::new(SpatialGrid::new(1.0), 1.0, &[]);
    checked.check_radius(Vec2::ZERO, 5.0);
    checked.check_nearest(Vec2::ZERO, f32::INFINITY, 1);
}

#[test]
fn a_bad_cell_size_is_refused() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let panic = catch_unwind(|| SpatialGrid::<()>::new(size)).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(&format!("must be finite and above zero, not {size}")), "{message}");
    }
}
