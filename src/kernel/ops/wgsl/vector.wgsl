// What glam's vectors of `f32`, `i32` and `u32` have in common.

#[Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4]
pub fn Self_splat(a: Lane) -> Self { return Self(a); }
pub fn Self_select(mask: BVecN, a: Self, b: Self) -> Self { return select(b, a, mask); }

pub fn Self_add(a: Self, b: Self) -> Self { return Self(each(Lane_add(a.lane, b.lane))); }
pub fn Self_sub(a: Self, b: Self) -> Self { return Self(each(Lane_sub(a.lane, b.lane))); }
pub fn Self_mul(a: Self, b: Self) -> Self { return Self(each(Lane_mul(a.lane, b.lane))); }
pub fn Self_div(a: Self, b: Self) -> Self { return Self(each(Lane_div(a.lane, b.lane))); }
pub fn Self_rem(a: Self, b: Self) -> Self { return Self(each(Lane_rem(a.lane, b.lane))); }
pub fn Self_add__Lane(a: Self, b: Lane) -> Self { return Self_add(a, Self(b)); }
pub fn Self_sub__Lane(a: Self, b: Lane) -> Self { return Self_sub(a, Self(b)); }
pub fn Self_mul__Lane(a: Self, b: Lane) -> Self { return Self_mul(a, Self(b)); }
pub fn Self_div__Lane(a: Self, b: Lane) -> Self { return Self_div(a, Self(b)); }
pub fn Self_rem__Lane(a: Self, b: Lane) -> Self { return Self_rem(a, Self(b)); }
pub fn Lane_add__Self(a: Lane, b: Self) -> Self { return Self_add(Self(a), b); }
pub fn Lane_sub__Self(a: Lane, b: Self) -> Self { return Self_sub(Self(a), b); }
pub fn Lane_mul__Self(a: Lane, b: Self) -> Self { return Self_mul(Self(a), b); }
pub fn Lane_div__Self(a: Lane, b: Self) -> Self { return Self_div(Self(a), b); }
pub fn Lane_rem__Self(a: Lane, b: Self) -> Self { return Self_rem(Self(a), b); }

pub fn Self_cmpeq(a: Self, b: Self) -> BVecN { return BVecN(each(Lane_eq(a.lane, b.lane))); }
pub fn Self_cmplt(a: Self, b: Self) -> BVecN { return BVecN(each(Lane_lt(a.lane, b.lane))); }
pub fn Self_cmple(a: Self, b: Self) -> BVecN { return BVecN(each(Lane_le(a.lane, b.lane))); }
pub fn Self_cmpne(a: Self, b: Self) -> BVecN { return !Self_cmpeq(a, b); }
pub fn Self_cmpgt(a: Self, b: Self) -> BVecN { return Self_cmplt(b, a); }
pub fn Self_cmpge(a: Self, b: Self) -> BVecN { return Self_cmple(b, a); }
pub fn Self_eq(a: Self, b: Self) -> bool { return all(Self_cmpeq(a, b)); }
pub fn Self_ne(a: Self, b: Self) -> bool { return !Self_eq(a, b); }

// Unlike `f32::min` and `f32::max`, glam's give the second operand if either is NaN, and its `clamp` does not panic.
fn Lane_lesser(a: Lane, b: Lane) -> Lane { return select(b, a, Lane_lt(a, b)); }
fn Lane_greater(a: Lane, b: Lane) -> Lane { return select(b, a, Lane_gt(a, b)); }

pub fn Self_min(a: Self, b: Self) -> Self { return Self(each(Lane_lesser(a.lane, b.lane))); }
pub fn Self_max(a: Self, b: Self) -> Self { return Self(each(Lane_greater(a.lane, b.lane))); }
pub fn Self_clamp(a: Self, low: Self, high: Self) -> Self { return Self_min(Self_max(a, low), high); }

pub fn Self_min_element(a: Self) -> Lane { return fold(Lane_lesser); }
pub fn Self_max_element(a: Self) -> Lane { return fold(Lane_greater); }
pub fn Self_element_sum(a: Self) -> Lane { return fold(Lane_add); }
pub fn Self_element_product(a: Self) -> Lane { return fold(Lane_mul); }
pub fn Self_dot(a: Self, b: Self) -> Lane { return Self_element_sum(Self_mul(a, b)); }
pub fn Self_dot_into_vec(a: Self, b: Self) -> Self { return Self(Self_dot(a, b)); }
pub fn Self_length_squared(a: Self) -> Lane { return Self_dot(a, a); }

pub fn Self_with_x(a: Self, x: Lane) -> Self { var b = a; b.x = x; return b; }
pub fn Self_with_y(a: Self, y: Lane) -> Self { var b = a; b.y = y; return b; }

#[Vec2 IVec2 UVec2]
pub fn Self_new(x: Lane, y: Lane) -> Self { return Self(x, y); }
pub fn Self_extend(a: Self, z: Lane) -> Family3 { return Family3(a, z); }

#[Vec3 IVec3 UVec3]
pub fn Self_new(x: Lane, y: Lane, z: Lane) -> Self { return Self(x, y, z); }
pub fn Self_with_z(a: Self, z: Lane) -> Self { return Self(a.xy, z); }
pub fn Self_extend(a: Self, w: Lane) -> Family4 { return Family4(a, w); }
pub fn Self_truncate(a: Self) -> Family2 { return a.xy; }
pub fn Self_cross(a: Self, b: Self) -> Self { return Self_sub(Self_mul(a.yzx, b.zxy), Self_mul(b.yzx, a.zxy)); }

#[Vec4 IVec4 UVec4]
pub fn Self_new(x: Lane, y: Lane, z: Lane, w: Lane) -> Self { return Self(x, y, z, w); }
pub fn Self_with_z(a: Self, z: Lane) -> Self { return Self(a.xy, z, a.w); }
pub fn Self_with_w(a: Self, w: Lane) -> Self { return Self(a.xyz, w); }
pub fn Self_truncate(a: Self) -> Family3 { return a.xyz; }

#[Vec2 Vec3 Vec4 IVec2 IVec3 IVec4]
pub fn Self_neg(a: Self) -> Self { return Self(each(Lane_neg(a.lane))); }
pub fn Self_abs(a: Self) -> Self { return Self(each(Lane_abs(a.lane))); }
pub fn Self_signum(a: Self) -> Self { return Self(each(Lane_signum(a.lane))); }
pub fn Self_div_euclid(a: Self, b: Self) -> Self { return Self(each(Lane_div_euclid(a.lane, b.lane))); }
pub fn Self_rem_euclid(a: Self, b: Self) -> Self { return Self(each(Lane_rem_euclid(a.lane, b.lane))); }
pub fn Self_distance_squared(a: Self, b: Self) -> Lane { return Self_length_squared(Self_sub(a, b)); }
pub fn Self_is_negative_mask(a: Self) -> BVecN { return bitcast<UVecN>(a) >= UVecN(SIGN); }
pub fn Self_is_negative_bitmask(a: Self) -> u32 { return BVecN_bitmask(Self_is_negative_mask(a)); }
pub fn Self_as_uvecN(a: Self) -> UVecN { return UVecN(each(Lane_as_u32(a.lane))); }

#[Vec2 Vec3 Vec4 UVec2 UVec3 UVec4]
pub fn Self_as_ivecN(a: Self) -> IVecN { return IVecN(each(Lane_as_i32(a.lane))); }

#[Vec2 IVec2]
pub fn Self_perp(a: Self) -> Self { return Self(Lane_neg(a.y), a.x); }
pub fn Self_perp_dot(a: Self, b: Self) -> Lane { return Lane_sub(Lane_mul(a.x, b.y), Lane_mul(a.y, b.x)); }
pub fn Self_rotate(a: Self, b: Self) -> Self { return Self(Self_perp_dot(a, b.yx), Self_dot(a.yx, b)); }

#[IVec2 IVec3 IVec4 UVec2 UVec3 UVec4]
pub fn Self_as_vecN(a: Self) -> VecN { return VecN(each(Lane_as_f32(a.lane))); }
pub fn Self_not(a: Self) -> Self { return ~a; }
pub fn Self_bitand(a: Self, b: Self) -> Self { return a & b; }
pub fn Self_bitor(a: Self, b: Self) -> Self { return a | b; }
pub fn Self_bitxor(a: Self, b: Self) -> Self { return a ^ b; }
pub fn Self_bitand__Lane(a: Self, b: Lane) -> Self { return a & Self(b); }
pub fn Self_bitor__Lane(a: Self, b: Lane) -> Self { return a | Self(b); }
pub fn Self_bitxor__Lane(a: Self, b: Lane) -> Self { return a ^ Self(b); }
pub fn Self_shl__i32(a: Self, b: i32) -> Self { return a << UVecN(u32(b & 31)); }
pub fn Self_shr__i32(a: Self, b: i32) -> Self { return a >> UVecN(u32(b & 31)); }
pub fn Self_shl__u32(a: Self, b: u32) -> Self { return a << UVecN(b & 31u); }
pub fn Self_shr__u32(a: Self, b: u32) -> Self { return a >> UVecN(b & 31u); }
pub fn Self_wrapping_add(a: Self, b: Self) -> Self { return a + b; }
pub fn Self_wrapping_sub(a: Self, b: Self) -> Self { return a - b; }
pub fn Self_wrapping_mul(a: Self, b: Self) -> Self { return a * b; }
pub fn Self_saturating_add(a: Self, b: Self) -> Self { return Self(each(Lane_saturating_add(a.lane, b.lane))); }
pub fn Self_saturating_sub(a: Self, b: Self) -> Self { return Self(each(Lane_saturating_sub(a.lane, b.lane))); }
pub fn Self_saturating_mul(a: Self, b: Self) -> Self { return Self(each(Lane_saturating_mul(a.lane, b.lane))); }
pub fn Self_manhattan_distance(a: Self, b: Self) -> u32 { return UVecN_element_sum(UVecN(max(a, b) - min(a, b))); }
pub fn Self_chebyshev_distance(a: Self, b: Self) -> u32 { return UVecN_max_element(UVecN(max(a, b) - min(a, b))); }

#[BVec2 BVec3 BVec4]
pub fn Self_splat(a: bool) -> Self { return Self(a); }
pub fn Self_any(a: Self) -> bool { return any(a); }
pub fn Self_all(a: Self) -> bool { return all(a); }
pub fn Self_bitmask(a: Self) -> u32 { return dot(UVecN(a), UVecN(each(UVec4(1u, 2u, 4u, 8u).lane))); }
pub fn Self_not(a: Self) -> Self { return !a; }
pub fn Self_bitand(a: Self, b: Self) -> Self { return a & b; }
pub fn Self_bitor(a: Self, b: Self) -> Self { return a | b; }
pub fn Self_bitxor(a: Self, b: Self) -> Self { return a != b; }
pub fn Self_eq(a: Self, b: Self) -> bool { return all(a == b); }
pub fn Self_ne(a: Self, b: Self) -> bool { return any(a != b); }

#[BVec2]
pub fn Self_new(x: bool, y: bool) -> Self { return Self(x, y); }

#[BVec3]
pub fn Self_new(x: bool, y: bool, z: bool) -> Self { return Self(x, y, z); }

#[BVec4]
pub fn Self_new(x: bool, y: bool, z: bool, w: bool) -> Self { return Self(x, y, z, w); }
