//! What the macro knows of functions by their names.

use syn::Ident;

/// The functions of libm that have a twin in `math::simd`.
const TWINS: [(&str, &str); 12] = [
    ("sin", "`stoa::math::simd::sin`"),
    ("cos", "`stoa::math::simd::cos`"),
    ("sin_cos", "`stoa::math::simd::sin` and `cos`"),
    ("tan", "`stoa::math::simd::sin` and `cos`"),
    ("from_angle", "`stoa::math::simd::cos` and `sin`"),
    ("atan", "`stoa::math::simd::atan2`"),
    ("atan2", "`stoa::math::simd::atan2`"),
    ("to_angle", "`stoa::math::simd::atan2`"),
    ("exp", "`stoa::math::simd::exp`"),
    ("ln", "`stoa::math::simd::ln`"),
    ("powf", "`stoa::math::simd::exp` and `ln`"),
    ("hypot", "`stoa::math::simd::length`"),
];

const OTHERS_OF_LIBM: [&str; 14] = [
    "asin", "acos", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "exp2", "exp_m1", "log", "log2", "log10", "cbrt",
];

/// Why the function or method `name` may have been refused, and the cure.
pub fn cure(name: &str, otherwise: &str) -> String {
    match TWINS.iter().find(|(function, _)| *function == name || name.strip_suffix('f') == Some(function)) {
        Some((_, twin)) => format!("a GPU cannot match the bits of libm, so use {twin}"),
        None if OTHERS_OF_LIBM.contains(&name) => {
            "a GPU cannot match the bits of libm, so build it from the functions of `stoa::math::simd`".into()
        }
        None => otherwise.into(),
    }
}

/// Functions of std and glam that kernels may call, and that have no mark.
const FOREIGN: &str = "swap min max vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4";

/// The macros and attributes that are in scope everywhere. A mark by such a name would make them ambiguous.
const TAKEN: &str = "allow assert bench cfg cold column concat dbg deny deprecated derive doc env expect feature field \
    file forbid format ignore include inline kernel line link matches panic path print repr stringify test todo \
    unreachable used vec warn write";

/// Whether `#[kernel]` marks a function by this name. If not, a call of it is checked only when it is translated.
pub fn can_be_marked(name: &Ident) -> bool {
    !FOREIGN.split(' ').chain(TAKEN.split(' ')).any(|other| name == other)
}
