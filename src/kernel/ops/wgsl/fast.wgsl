// What `Precision::Fast` has in place of the exact definitions. The rest are built on these.

fn opaque(pattern: u32) -> f32 { return bitcast<f32>(pattern); }
fn fence(x: f32) -> f32 { return x; }
fn nearest_whole(x: f32) -> Rounded { return Rounded(round(x), i32(round(x))); }

fn f32_neg(a: f32) -> f32 { return -a; }
fn f32_abs(a: f32) -> f32 { return abs(a); }
fn f32_add(a: f32, b: f32) -> f32 { return a + b; }
fn f32_mul(a: f32, b: f32) -> f32 { return a * b; }
fn f32_div(a: f32, b: f32) -> f32 { return a / b; }
fn f32_rem(a: f32, b: f32) -> f32 { return a % b; }
fn f32_sqrt(a: f32) -> f32 { return sqrt(a); }
fn f32_mul_add(a: f32, b: f32, c: f32) -> f32 { return fma(a, b, c); }
fn f32_eq(a: f32, b: f32) -> bool { return a == b; }
fn f32_lt(a: f32, b: f32) -> bool { return a < b; }
fn f32_le(a: f32, b: f32) -> bool { return a <= b; }
fn f32_min(a: f32, b: f32) -> f32 { return min(a, b); }
fn f32_max(a: f32, b: f32) -> f32 { return max(a, b); }
fn f32_floor(a: f32) -> f32 { return floor(a); }
fn f32_ceil(a: f32) -> f32 { return ceil(a); }
fn f32_trunc(a: f32) -> f32 { return trunc(a); }
fn i32_as_f32(a: i32) -> f32 { return f32(a); }
fn u32_as_f32(a: u32) -> f32 { return f32(a); }

fn simd_sin(angle: f32) -> f32 { return sin(angle); }
fn simd_cos(angle: f32) -> f32 { return cos(angle); }
fn simd_exp(power: f32) -> f32 { return exp(power); }
fn simd_ln(x: f32) -> f32 { return log(x); }
fn on_unit_circle(angle: f32) -> Vec2 { return Vec2(cos(angle), sin(angle)); }

#[Vec2 Vec3 Vec4]
fn Self_add(a: Self, b: Self) -> Self { return a + b; }
fn Self_mul(a: Self, b: Self) -> Self { return a * b; }
fn Self_length_squared(a: Self) -> f32 { return dot(a, a); }
