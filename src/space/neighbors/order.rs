//! Telling whether a query still has the entities that a grid was built from, in the same order.

use crate::query::{Query, QueryData, QueryFilter, with_simd};
use crate::storage::Entity;

/// The golden ratio. Any odd number with well-mixed bits would do.
const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

/// It does not depend on which tables the entities are in.
pub fn hash<D: QueryData, F: QueryFilter>(query: &Query<'_, D, F>) -> u64 {
    query.entity_runs().fold((0, 0), add_run).0
}

/// A sum of terms that each mix an entity with the key of its place, which SIMD can work out side by side.
fn add_run((mut sum, mut key): (u64, u64), entities: &[Entity]) -> (u64, u64) {
    let multiply_halves = |bits: u64| (bits >> 32) * (bits & 0xffff_ffff);
    with_simd(
        #[inline(always)]
        move || {
            for entity in entities {
                key = key.wrapping_add(STRIDE);
                sum = sum.wrapping_add(multiply_halves(multiply_halves(entity.to_bits() ^ key) ^ key));
            }
            (sum, key)
        },
    )
}
