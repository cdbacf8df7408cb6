// What only glam's vectors of `f32` have. Each does the operations of glam's source, in the same order.

#[Vec2 Vec3 Vec4]
// These replace the definitions that go lane by lane, so that ordinary values pass one test and not one for each lane.
pub fn Self_add(a: Self, b: Self) -> Self {
    let sum = Self(each(plus(a.lane, b.lane)));
    if all(abs(sum) >= Self(LEAST_SAFE_SUM)) { return sum; }
    return Self(each(f32_add(a.lane, b.lane)));
}

pub fn Self_sub(a: Self, b: Self) -> Self { return Self_add(a, Self_neg(b)); }

pub fn Self_mul(a: Self, b: Self) -> Self {
    let product = Self(each(times(a.lane, b.lane)));
    if all(abs(product) >= Self(LEAST_SAFE_PRODUCT)) { return product; }
    return Self(each(f32_mul(a.lane, b.lane)));
}

pub fn Self_length_squared(a: Self) -> f32 {
    let sum = Self_unguarded_sum(Self(each(times(a.lane, a.lane))));
    // Squares do not cancel, so any partial sum that a subnormal could change is lost in a total this great.
    if sum >= 0x1p-60f { return sum; }
    return Self_dot(a, a);
}

fn Self_unguarded_sum(a: Self) -> f32 { return fold(plus); }

pub fn Self_floor(a: Self) -> Self { return Self(each(f32_floor(a.lane))); }
pub fn Self_ceil(a: Self) -> Self { return Self(each(f32_ceil(a.lane))); }
pub fn Self_round(a: Self) -> Self { return Self(each(f32_round(a.lane))); }
pub fn Self_trunc(a: Self) -> Self { return Self(each(f32_trunc(a.lane))); }
pub fn Self_fract(a: Self) -> Self { return Self_sub(a, Self_trunc(a)); }
pub fn Self_fract_gl(a: Self) -> Self { return Self_sub(a, Self_floor(a)); }
pub fn Self_sqrt(a: Self) -> Self { return Self(each(f32_sqrt(a.lane))); }
pub fn Self_recip(a: Self) -> Self { return Self(each(f32_recip(a.lane))); }
pub fn Self_copysign(a: Self, b: Self) -> Self { return Self(each(f32_copysign(a.lane, b.lane))); }
pub fn Self_mul_add(a: Self, b: Self, c: Self) -> Self { return Self(each(f32_mul_add(a.lane, b.lane, c.lane))); }
pub fn Self_step(edge: Self, value: Self) -> Self { return Self(each(f32_step(edge.lane, value.lane))); }
pub fn Self_saturate(a: Self) -> Self { return Self_clamp(a, Self(opaque(0u)), Self(1.0)); }

pub fn Self_smoothstep(a: Self, low: Self, high: Self) -> Self {
    let t = Self_saturate(Self_div(Self_sub(a, low), Self_sub(high, low)));
    return Self(each(ease(t.lane)));
}

pub fn Self_is_finite_mask(a: Self) -> BVecN { return BVecN(each(f32_is_finite(a.lane))); }
pub fn Self_is_nan_mask(a: Self) -> BVecN { return BVecN(each(f32_is_nan(a.lane))); }
pub fn Self_is_finite(a: Self) -> bool { return all(Self_is_finite_mask(a)); }
pub fn Self_is_nan(a: Self) -> bool { return any(Self_is_nan_mask(a)); }
pub fn Self_is_normalized(a: Self) -> bool { return f32_le(f32_abs(minus(Self_length_squared(a), 1.0)), 2e-4); }

pub fn Self_abs_diff_eq(a: Self, b: Self, tolerance: f32) -> bool {
    return all(Self_cmple(Self_abs(Self_sub(a, b)), Self(tolerance)));
}

pub fn Self_length(a: Self) -> f32 { return f32_sqrt(Self_length_squared(a)); }
pub fn Self_length_recip(a: Self) -> f32 { return f32_recip(Self_length(a)); }
pub fn Self_distance(a: Self, b: Self) -> f32 { return Self_length(Self_sub(a, b)); }
pub fn Self_normalize(a: Self) -> Self { return Self_mul__f32(a, Self_length_recip(a)); }
pub fn Self_normalize_or_zero(a: Self) -> Self { return Self_normalize_or(a, Self(opaque(0u))); }

pub fn Self_normalize_or(a: Self, fallback: Self) -> Self {
    let scale = Self_length_recip(a);
    if is_special(scale) { return fallback; }
    return Self_mul__f32(a, scale);
}

pub fn Self_clamp_length(a: Self, low: f32, high: f32) -> Self {
    let square = Self_length_squared(a);
    let is_short = f32_lt(square, f32_mul(low, low));
    if is_short | f32_gt(square, f32_mul(high, high)) { return Self_rescaled(a, square, select(high, low, is_short)); }
    return a;
}

pub fn Self_clamp_length_min(a: Self, low: f32) -> Self {
    let square = Self_length_squared(a);
    if f32_lt(square, f32_mul(low, low)) { return Self_rescaled(a, square, low); }
    return a;
}

pub fn Self_clamp_length_max(a: Self, high: f32) -> Self {
    let square = Self_length_squared(a);
    if f32_gt(square, f32_mul(high, high)) { return Self_rescaled(a, square, high); }
    return a;
}

fn Self_rescaled(a: Self, square: f32, size: f32) -> Self {
    return Self_mul__f32(Self_div__f32(a, f32_sqrt(square)), size);
}

pub fn Self_midpoint(a: Self, b: Self) -> Self { return Self_mul__f32(Self_add(a, b), 0.5); }

pub fn Self_lerp(a: Self, b: Self, t: f32) -> Self {
    return Self_add(Self_mul__f32(a, f32_sub(1.0, t)), Self_mul__f32(b, t));
}

pub fn Self_lerp_monotonic(a: Self, b: Self, t: f32) -> Self { return Self_add(a, Self_mul__f32(Self_sub(b, a), t)); }

pub fn Self_move_towards(a: Self, b: Self, reach: f32) -> Self {
    let offset = Self_sub(b, a);
    let gap = Self_length(offset);
    if f32_le(gap, reach) | f32_le(gap, 1e-4) { return b; }
    return Self_add(a, Self_mul__f32(Self_div__f32(offset, gap), reach));
}

pub fn Self_project_onto(a: Self, b: Self) -> Self {
    return Self_mul__f32(b, f32_div(Self_dot(a, b), Self_length_squared(b)));
}

pub fn Self_project_onto_normalized(a: Self, b: Self) -> Self { return Self_mul__f32(b, Self_dot(a, b)); }
pub fn Self_reject_from(a: Self, b: Self) -> Self { return Self_sub(a, Self_project_onto(a, b)); }
pub fn Self_reject_from_normalized(a: Self, b: Self) -> Self { return Self_sub(a, Self_project_onto_normalized(a, b)); }

pub fn Self_reflect(a: Self, normal: Self) -> Self {
    return Self_sub(a, Self_mul__f32(normal, f32_mul(2.0, Self_dot(a, normal))));
}

pub fn Self_refract(a: Self, normal: Self, ratio: f32) -> Self {
    let cosine = Self_dot(normal, a);
    let square = minus(1.0, f32_mul(f32_mul(ratio, ratio), minus(1.0, times(cosine, cosine))));
    if !f32_ge(square, 0.0) { return Self(opaque(0u)); }
    return Self_sub(Self_mul__f32(a, ratio), Self_mul__f32(normal, f32_add(f32_mul(ratio, cosine), f32_sqrt(square))));
}

#[Vec2]
pub fn Vec2_angle_to(a: Vec2, b: Vec2) -> f32 {
    let angle = glam_acos(f32_div(Vec2_dot(a, b), f32_mul(Vec2_length(a), Vec2_length(b))));
    return times(angle, f32_signum(Vec2_perp_dot(a, b)));
}

#[Vec3]
pub fn Vec3_angle_between(a: Vec3, b: Vec3) -> f32 {
    return glam_acos(f32_div(Vec3_dot(a, b), f32_mul(Vec3_length(a), Vec3_length(b))));
}

// glam does not take this from libm. It is the polynomial of Abramowitz and Stegun's 4.4.46.
fn glam_acos(cosine: f32) -> f32 {
    if f32_is_nan(cosine) { return cosine; }
    let x = min(abs(cosine), 1.0);
    let high = cubic(x, 0.03089188, -0.017088126, 0.00667009, -0.0012624911);
    let series = cubic(x, 1.5707963, -0.2145988, 0.08897899, plus(-0.050174303, times(x, high)));
    let angle = times(series, f32_sqrt(minus(1.0, x)));
    return select(minus(PI, angle), angle, f32_ge(cosine, 0.0));
}

pub fn Vec3_any_orthogonal_vector(a: Vec3) -> Vec3 {
    let zero = opaque(0u);
    return select(Vec3(zero, a.z, f32_neg(a.y)), Vec3(f32_neg(a.z), zero, a.x), f32_gt(f32_abs(a.x), f32_abs(a.y)));
}

pub fn Vec3_any_orthonormal_vector(a: Vec3) -> Vec3 {
    let sign = f32_signum(a.z);
    let scaled = Vec2_mul__f32(Vec2_mul__f32(a.xy, a.y), f32_div(-1.0, plus(sign, a.z)));
    return Vec3(scaled.x, plus(sign, scaled.y), f32_neg(a.y));
}

pub fn Vec3_from_homogeneous(a: Vec4) -> Vec3 { return Vec3_div__f32(a.xyz, a.w); }
pub fn Vec3_to_homogeneous(a: Vec3) -> Vec4 { return Vec4(a, 1.0); }

#[Vec4]
pub fn Vec4_project(a: Vec4) -> Vec3 { return Vec3_from_homogeneous(a); }

// glam has other code for `Vec4` on each platform. These follow that for x86, which pairs the lanes in two ways, divides
// to normalise, floors for `%`, and rounds through an integer, whose zero has no sign.

pub fn Vec4_dot(a: Vec4, b: Vec4) -> f32 { return Vec4_element_sum(Vec4_mul(a, b).xzyw); }
fn Vec4_unguarded_sum(a: Vec4) -> f32 { return plus(plus(a.x, a.z), plus(a.y, a.w)); }
pub fn Vec4_element_sum(a: Vec4) -> f32 { return Vec2_element_sum(Vec2_add(a.xz, a.yw)); }
pub fn Vec4_element_product(a: Vec4) -> f32 { return Vec2_element_product(Vec2_mul(a.xz, a.yw)); }
pub fn Vec4_min_element(a: Vec4) -> f32 { return Vec2_min_element(Vec2_min(a.xz, a.yw)); }
pub fn Vec4_max_element(a: Vec4) -> f32 { return Vec2_max_element(Vec2_max(a.xz, a.yw)); }
pub fn Vec4_normalize(a: Vec4) -> Vec4 { return Vec4_div__f32(a, Vec4_length(a)); }
pub fn Vec4_rem(a: Vec4, b: Vec4) -> Vec4 { return Vec4_sub(a, Vec4_mul(Vec4_floor(Vec4_div(a, b)), b)); }

fn unsigned_zero(a: f32) -> f32 { return opaque(select(bits(a), 0u, bits(a) == SIGN)); }

pub fn Vec4_floor(a: Vec4) -> Vec4 { return Vec4(each(unsigned_zero(f32_floor(a.lane)))); }
pub fn Vec4_ceil(a: Vec4) -> Vec4 { return Vec4(each(unsigned_zero(f32_ceil(a.lane)))); }
pub fn Vec4_round(a: Vec4) -> Vec4 { return Vec4(each(unsigned_zero(f32_round(a.lane)))); }
pub fn Vec4_trunc(a: Vec4) -> Vec4 { return Vec4(each(unsigned_zero(f32_trunc(a.lane)))); }
