//! Sums over four lanes, in one order everywhere. glam's `Vec3` is plain scalar code, so they are built on that.

use glam::{Quat, Vec3, Vec4};

/// The dot product. It adds in the order that `Vec4::dot` does on x86.
///
/// ```
/// # use stoa::{math, prelude::*};
/// // From left to right, the first 1 would be lost.
/// assert_eq!(math::dot4([1e8, 1.0, -1e8, 1.0].into(), [1.0; 4].into()), 2.0);
/// ```
#[inline]
#[must_use]
pub fn dot4(a: Vec4, b: Vec4) -> f32 {
    let [x, y, z, w] = (a * b).to_array();
    (x + z) + (y + w)
}

/// The length, by [`dot4`]. A `Quat` converts with `into`.
#[inline]
#[must_use]
pub fn length4(vector: Vec4) -> f32 {
    dot4(vector, vector).sqrt()
}

/// `a * b`: the rotation `b`, and then `a`.
///
/// ```
/// # use stoa::{glam::Quat, math};
/// let (a, b) = (Quat::from_rotation_x(0.7), Quat::from_rotation_y(-1.9));
/// assert!(math::quat_product(a, b).abs_diff_eq(a * b, 1e-6));
/// ```
#[inline]
#[must_use]
pub fn quat_product(a: Quat, b: Quat) -> Quat {
    let (u, v) = (a.xyz(), b.xyz());
    Quat::from_vec4((a.w * v + b.w * u + u.cross(v)).extend(a.w * b.w - u.dot(v)))
}

/// `rotation * vector`, for a rotation of length 1.
///
/// ```
/// # use stoa::{glam::{Quat, Vec3}, math};
/// let (turn, vector) = (Quat::from_rotation_x(0.7) * Quat::from_rotation_z(2.0), Vec3::new(1.0, 2.0, 3.0));
/// assert!(math::quat_rotate(turn, vector).abs_diff_eq(turn * vector, 1e-5));
/// ```
#[inline]
#[must_use]
pub fn quat_rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    let twice = 2.0 * rotation.xyz().cross(vector);
    vector + rotation.w * twice + rotation.xyz().cross(twice)
}
