//! Reading and writing values whose type is known only at run time.
//!
//! A derive describes its type with a static [`Shape`]. A [`Reflected`] pairs a shape with a value, as `dyn Any`, and
//! walks its fields. A [`Value`] is an owned copy, and what a write is given. Every accessor of a shape downcasts, so a
//! wrong shape can give a wrong answer or a panic, but nothing worse.

mod blank;
mod build;
mod error;
mod impls;
mod map_entities;
mod path;
mod shape;
mod value;
mod view;

pub use build::{Parts, assign};
pub use error::ReflectError;
pub use map_entities::MapEntities;
pub(super) use path::WritePlan;
pub use shape::{FieldShape, Form, Shape, ShapeProbe, TypeName, Unreflected, VariantShape};
pub use value::Value;
pub use view::{ReflectKind, Reflected};

use super::CopyProof;

/// A type whose fields can be written by name, and seen when it is a field of another. Derive it.
///
/// Any component or resource can be [read](crate::World::reflect) without this. But those of its fields whose types lack
/// it are *opaque*, and none can be [written](crate::World::set_field).
///
/// Numbers up to `i128`, `bool`, `char`, text, `Duration`, [`Entity`](crate::Entity), glam's types and [`Value`] have
/// it. So do an `Option`, `Box`, tuple, array, `Vec`, `VecDeque` and `SmallVec` of what has it.
///
/// `#[reflect(read_only)]`, on a field or on the type, keeps out writes that could break an invariant.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{ComponentType, Reflect};
///
/// #[derive(Reflect)]
/// struct Weapon { damage: u32, #[reflect(read_only)] serial: u64 }
///
/// #[derive(Component, Reflect)]
/// struct Gear { weapons: Vec<Weapon> }
///
/// let mut world = World::new();
/// let knight = world.spawn(Gear { weapons: vec![Weapon { damage: 3, serial: 1 }] });
/// let gear = ComponentType::of::<Gear>();
/// world.set_field(knight, gear, "weapons[0].damage", 8)?;
/// assert_eq!(world.get::<Gear>(knight).unwrap().weapons[0].damage, 8);
/// assert!(world.set_field(knight, gear, "weapons[0].serial", 2).is_err());
/// # Ok::<(), stoa::ReflectError>(())
/// ```
///
/// The derive asks `Reflect` of each type parameter. A generic component or resource must state that bound itself, as in
/// `struct Stock<T: Reflect>`, or it stays read-only.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be reflected", note = "add `#[derive(Reflect)]` to `{Self}`")]
pub trait Reflect: Sized + 'static {
    #[doc(hidden)]
    const OWN_SHAPE: &'static Shape;

    #[doc(hidden)]
    const COPY_PROOF: Option<CopyProof<Self>> = None;

    #[doc(hidden)]
    fn from_reflected_value(value: &Value) -> Result<Self, ReflectError>;
}
