//! Which methods a kernel may call, in a form that the compiler can check.

use glam::{BVec2, BVec3, BVec4, BVec4A, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use crate::app::Time;
use crate::query::QueryFilter;
use crate::schedule::{Res, Single};
use crate::storage::Entity;
use crate::values::{Random, Rng};
use crate::world::{Component, Mut, Resource};

/// A type with a method or an associated function that kernels can call, whose name has this [key](method_key).
///
/// `Impl` is a type of the crate that says so, which lets it say so of another crate's type.
pub trait Method<const KEY: u64, Impl> {}

/// The FNV-1a hash of a name, since a string cannot be a generic argument.
pub const fn method_key(name: &str) -> u64 {
    let (mut key, mut rest) = (0xCBF2_9CE4_8422_2325_u64, name.as_bytes());
    while let [byte, others @ ..] = rest {
        (key, rest) = ((key ^ *byte as u64).wrapping_mul(0x100_0000_01B3), others);
    }
    key
}

impl<const KEY: u64, Impl, T: Method<KEY, Impl>> Method<KEY, Impl> for &T {}
impl<const KEY: u64, Impl, T: Method<KEY, Impl>> Method<KEY, Impl> for &mut T {}
impl<const KEY: u64, Impl, T: Method<KEY, Impl> + Component> Method<KEY, Impl> for Mut<'_, T> {}
impl<const KEY: u64, Impl, R: Method<KEY, Impl> + Resource> Method<KEY, Impl> for Res<'_, R> {}
impl<const KEY: u64, Impl, T: Method<KEY, Impl> + Component, F: QueryFilter> Method<KEY, Impl> for Single<'_, &T, F> {}

impl<T, const N: usize> Method<{ method_key("len") }, ()> for [T; N] {}

/// The name with this key.
pub struct Name<const KEY: u64>;

/// The name of a method that kernels can call on one of the types that they know.
pub trait Supported {}

macro_rules! builtins {
    ($($ty:ty)*) => { $(impl<const KEY: u64> Method<KEY, ()> for $ty where Name<KEY>: Supported {})* };
}
builtins!(f32 i32 u32 u64 usize bool Entity Random Rng Time);
builtins!(Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 BVec2 BVec3 BVec4 BVec4A);

macro_rules! supported {
    ($($name:ident)*) => {
        $(impl Supported for Name<{ method_key(stringify!($name)) }> {})*

        /// The supported names. A test keeps them in step with the table of operations, which is made at run time.
        pub const SUPPORTED_METHODS: &[&str] = &[$(stringify!($name)),*];
    };
}
supported! {
    abs abs_diff abs_diff_eq add all angle_between angle_to any any_orthogonal_vector any_orthonormal_vector as_ivec2
    as_ivec3 as_ivec4 as_uvec2 as_uvec3 as_uvec4 as_vec2 as_vec3 as_vec4 bitand bitmask bitor bits bitxor cast_signed
    cast_unsigned ceil chance chebyshev_distance clamp clamp_length clamp_length_max clamp_length_min clone cmpeq cmpge
    cmpgt cmple cmplt cmpne copysign count_ones count_zeros cross delta_secs direction distance distance_squared div
    div_ceil div_euclid dot dot_into_vec element_product element_sum eq extend floor fract fract_gl fraction from
    from_array from_bits from_homogeneous ge gt inverse_lerp is_finite is_finite_mask is_infinite is_multiple_of is_nan
    is_nan_mask is_negative is_negative_bitmask is_negative_mask is_normal is_normalized is_paused is_positive
    is_power_of_two is_sign_negative is_sign_positive is_subnormal isqrt keyed le leading_zeros length length_recip
    length_squared lerp lerp_monotonic lt manhattan_distance max max_element midpoint min min_element move_towards mul
    mul_add ne neg new normalize normalize_or normalize_or_zero not of overstep perp perp_dot pow powi project
    project_onto project_onto_normalized range recip reflect refract reject_from reject_from_normalized rem rem_euclid
    remap reverse_bits rng rotate rotate_left rotate_right round round_ties_even saturate saturating_add saturating_mul
    saturating_sub scale select shl shr signum smoothstep splat sqrt step stream sub to_array to_bits to_degrees
    to_homogeneous to_radians trailing_zeros trunc truncate unsigned_abs with_w with_x with_y with_z wrapping_abs
    wrapping_add wrapping_add_signed wrapping_mul wrapping_neg wrapping_pow wrapping_shl wrapping_shr wrapping_sub
}
