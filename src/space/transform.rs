use glam::Vec2;
use stoa_derive::Component;

use crate::world::{Checksum, Digest};

/// Where an entity is relative to its parent, or to the world if it has none.
///
/// A point is scaled, then rotated, then translated. [`propagate_transforms`](crate::propagate_transforms)
/// works out the [`GlobalTransform`] that comes with it.
///
/// ```
/// # use stoa::prelude::*;
/// fn spin(mut wheels: Query<&mut Transform>) {
///     wheels.for_each(|mut wheel| wheel.rotation += 0.1);
/// }
///
/// let mut app = App::new();
/// let wheel = app.world_mut().spawn(Transform { scale: Vec2::splat(2.0), ..Transform::from_xy(40.0, 30.0) });
/// app.add_systems(FixedUpdate, spin).tick();
/// assert_eq!(app.world().get::<Transform>(wheel).unwrap().rotation, 0.1);
/// ```
#[derive(stoa_derive::Checksum, Component, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
#[require(GlobalTransform)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Transform {
    /// The position of the entity's origin.
    pub translation: Vec2,
    /// In radians, from the x axis towards the y axis: clockwise on a screen whose y points down.
    pub rotation: f32,
    /// The stretch along the entity's own axes. A negative one mirrors.
    pub scale: Vec2,
}

impl Transform {
    /// Leaves every point where it is. This is the default.
    pub const IDENTITY: Self = Self::from_xy(0.0, 0.0);

    /// At this position, neither rotated nor scaled.
    #[inline]
    pub const fn from_xy(x: f32, y: f32) -> Self {
        Self { translation: Vec2::new(x, y), rotation: 0.0, scale: Vec2::ONE }
    }

    /// At this position, neither rotated nor scaled.
    #[inline]
    pub fn from_translation(translation: impl Into<Vec2>) -> Self {
        Self { translation: translation.into(), ..Self::IDENTITY }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Where an entity is in the world, as of the last [`propagate_transforms`](crate::propagate_transforms).
///
/// A rotated child of an unevenly scaled parent is sheared, which a rotation and a scale cannot express. Its methods
/// allow for that, so points and descendants are in the right place at any depth. What is drawn from `rotation` and
/// `scale` is stretched along the child's own axes rather than along the parent's.
///
/// ```
/// # use stoa::prelude::*;
/// let cannon = GlobalTransform::from(Transform { scale: Vec2::splat(2.0), ..Transform::from_xy(100.0, 50.0) });
/// let muzzle = cannon.transform_point([8.0, 0.0]);
/// assert_eq!(muzzle, Vec2::new(116.0, 50.0));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct GlobalTransform {
    /// The position of the entity's origin.
    pub translation: Vec2,
    /// In radians, as in [`Transform`]. It is not wrapped to one turn.
    pub rotation: f32,
    /// The stretch along the entity's own axes.
    pub scale: Vec2,
    /// Where the x and y axes really go before the rotation, less where `scale` takes them.
    shear: [Vec2; 2],
}

const NO_SHEAR: [Vec2; 2] = [Vec2::ZERO; 2];

#[inline]
fn is_zero(shear: &[Vec2; 2]) -> bool {
    *shear == NO_SHEAR
}

/// A derive would report the shear as skipped, and the whole file would then be read back.
#[cfg(feature = "serde")]
impl serde::Serialize for GlobalTransform {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let is_sheared = self.shear.iter().flat_map(Vec2::to_array).any(|number| number.to_bits() != 0);
        let mut saved = serializer.serialize_struct("GlobalTransform", 3 + usize::from(is_sheared))?;
        saved.serialize_field("translation", &self.translation)?;
        saved.serialize_field("rotation", &self.rotation)?;
        saved.serialize_field("scale", &self.scale)?;
        if is_sheared {
            saved.serialize_field("shear", &self.shear)?;
        }
        saved.end()
    }
}

impl GlobalTransform {
    /// Leaves every point where it is. This is the default.
    pub const IDENTITY: Self = Self { translation: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, shear: NO_SHEAR };

    /// Takes a point from the entity's own space to the world.
    #[inline]
    pub fn transform_point(&self, point: impl Into<Vec2>) -> Vec2 {
        self.translation + Vec2::from_angle(self.rotation).rotate(self.stretch(point.into()))
    }

    /// Where a child with this [`Transform`] is in the world.
    #[inline]
    pub fn mul_transform(&self, child: Transform) -> Self {
        // Seen in a mirror, the child turns the other way.
        let mirrored = (self.scale.x < 0.0) != (self.scale.y < 0.0);
        let (turn, scale) = (if mirrored { -child.rotation } else { child.rotation }, self.scale * child.scale);
        let is_uneven = self.scale.x.abs() != self.scale.y.abs();
        let shear = if is_zero(&self.shear) && !(is_uneven && child.rotation != 0.0) {
            NO_SHEAR
        } else {
            let (forth, back) = (Vec2::from_angle(child.rotation), Vec2::from_angle(-turn));
            Vec2::AXES.map(|axis| back.rotate(self.stretch(forth.rotate(child.scale * axis))) - scale * axis)
        };
        Self { translation: self.transform_point(child.translation), rotation: self.rotation + turn, scale, shear }
    }

    /// All that happens to a point before the rotation.
    #[inline]
    fn stretch(&self, point: Vec2) -> Vec2 {
        let ([x, y], scaled) = (self.shear, self.scale * point);
        if is_zero(&self.shear) { scaled } else { scaled + x * point.x + y * point.y }
    }
}

/// A shear counts only where there is one, as in a saved game.
impl Checksum for GlobalTransform {
    #[inline]
    fn feed(&self, digest: &mut Digest) {
        (self.translation, self.rotation, self.scale).feed(digest);
        if !is_zero(&self.shear) {
            self.shear.feed(digest);
        }
    }
}

impl Default for GlobalTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Transform> for GlobalTransform {
    #[inline]
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, rotation, scale, shear: NO_SHEAR }
    }
}
