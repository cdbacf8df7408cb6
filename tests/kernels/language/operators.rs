//! Each way to spell an operation. `ops` tests the operations themselves.

use stoa::glam::{BVec2, IVec2, IVec3, UVec2, Vec3, Vec4, Vec4Swizzles, ivec2};
use stoa::prelude::*;

use super::{Input, Output, compare};

#[test]
fn integers_have_every_operator_and_its_assignment() {
    #[kernel]
    fn kernel(&Input { i, u, .. }: &Input, out: &mut Output) {
        for value in
            [i + 3, i - 3, i * i, i / 3, i % 3, -i, !i, i & 6, i | 6, i ^ 6, i << u, i >> 1, std::cmp::min(i, 2)]
        {
            out.trace(value.cast_unsigned() >> 1);
        }
        for holds in
            [u == 4, u != 4, u < 4, u <= 4, i > -4, i >= -4, (!u.is_multiple_of(2) ^ (i < 0) & (u > 1)) | (i == 2)]
        {
            out.trace(holds.into());
        }
        let mut wide = u64::from(u) << 30;
        wide += 77;
        wide *= 1_000_003;
        wide -= 5;
        wide /= 3;
        wide <<= 2;
        wide ^= 0xF0F0_F0F0_F0F0;
        wide |= u64::from(u);
        wide &= !2;
        wide >>= u;
        wide %= 0x7FFF_FFF1;
        out.i = wide as i32;
    }
    compare(kernel);
}

#[test]
fn vectors_take_scalars_on_either_side_and_references() {
    #[kernel]
    fn kernel(&Input { x, y, i, u }: &Input, out: &mut Output) {
        let (mut v, weights) = (Vec4::new(x, y, 1.5, -2.0), &Vec3::new(0.3, y, 7.0));
        v *= 2.0;
        v /= Vec4::splat(3.0);
        v %= 5.0;
        v.w -= x;
        let w = (1.0 - v.xyz()) * weights + 2.0 / v.wzy() - -v.truncate() % 0.7;
        let mask = w.truncate().cmpgt(Vec2::ZERO) & !BVec2::new(i > 0, u > 3);
        (out.x, out.y) = Vec2::select(mask, Vec2::new(w.x, w.z), Vec2::splat(Vec3::length(w).powi(i))).into();

        let mut cell = ivec2(i, 3) * 4 - IVec2::ONE;
        cell <<= 2;
        cell ^= 9;
        out.i = (100 / (cell | 1) % 7).extend(i).dot(IVec3::new(1, 10, 100));
        out.u = (UVec2::new(u, 5) >> 1_u32).max_element() + mask.bitmask();
    }
    compare(kernel);
}

#[test]
fn casts_saturate_and_round_as_in_rust() {
    #[kernel]
    fn kernel(&Input { x, y, i, u }: &Input, out: &mut Output) {
        out.i = x as i32 ^ i32::from(x < y);
        out.u = y as u32 ^ i as u32 ^ (i as u64 >> 32) as u32 ^ (x == y) as u32;
        out.x = (x as u32) as f32 + (y as i32) as f32 + f32::from(u > 3);
        out.y = (u64::from(y as u32) << u) as f32 + u as usize as f32;
    }
    compare(kernel);
}
