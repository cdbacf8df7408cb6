//! Which cell of a grid a point is in.

use glam::{IVec2, Vec2};

use crate::values::math::simd::{MAX_ROUNDED, round};

/// The same as `(point / cell_size).floor().as_ivec2()`, in which each `floor` is a call and each cast has branches.
#[inline]
pub fn cell_of(point: Vec2, cell_size: f32) -> IVec2 {
    let exact = point / cell_size;
    if exact.x.abs() + exact.y.abs() <= MAX_ROUNDED {
        IVec2::new(floor(exact.x), floor(exact.y))
    } else {
        floor_any(exact)
    }
}

#[inline]
fn floor(x: f32) -> i32 {
    let (nearest, integer) = round(x);
    integer - i32::from(x < nearest)
}

#[cold]
fn floor_any(exact: Vec2) -> IVec2 {
    exact.floor().as_ivec2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_the_floor_of_the_quotient() {
        let edges = [0.0, 0.5, 1.0, 1.5, MAX_ROUNDED, 2_147_483_648.0, f32::INFINITY];
        let edges = edges.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]).flat_map(|x| [x, -x]);
        for x in (0..=u32::MAX).step_by(40_999).map(f32::from_bits).chain(edges) {
            for point in [Vec2::new(x, 0.0), Vec2::new(-1.5, x)] {
                assert_eq!(cell_of(point, 1.0), point.floor().as_ivec2(), "of {point}");
            }
        }
    }
}
