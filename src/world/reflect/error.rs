use crate::world::EntityError;

/// Why a value could not be read, written or defined by reflection. The world is as it was before.
///
/// ```
/// # use stoa::prelude::*;
/// let error = World::new().component_type("Helth").unwrap_err();
/// assert_eq!(error, stoa::ReflectError::UnknownType("Helth".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReflectError {
    /// The entity is dead or lacks the component, or the change was refused.
    #[error(transparent)]
    Entity(#[from] EntityError),

    /// The world has no component type, or no resource, of this name.
    #[error("the world has no type named `{0}`")]
    UnknownType(String),

    /// Several types have this name.
    #[error("several types are named `{0}`: give the full path")]
    AmbiguousType(String),

    /// The type has no such field, item or variant. An enum has only the fields of its present variant.
    #[error("`{0}` has no `{1}`")]
    UnknownField(&'static str, String),

    /// A value for the type lacks this field.
    #[error("a value for `{0}` needs the field `{1}`")]
    MissingField(&'static str, &'static str),

    /// The type cannot hold the value, which is of another kind, out of range or of another length.
    #[error("`{0}` cannot hold {1}")]
    Mismatch(&'static str, String),

    /// The type has not opted in to being written: it lacks [`Reflect`](trait@crate::Reflect), or is read-only.
    #[error("`{0}` cannot be written: it needs `#[derive(Reflect)]`, without `read_only`")]
    NotReflect(&'static str),

    /// This field of the type is `#[reflect(read_only)]`.
    #[error("the field `{1}` of `{0}` is read-only")]
    ReadOnly(&'static str, &'static str),

    /// A query asks for the changes of a component that does not record them.
    #[error("`{0}` does not record its changes: give it `track`")]
    Untracked(&'static str),

    /// The named component cannot be defined, for the reason given.
    #[error("cannot define the component `{0}`: {1}")]
    Definition(String, String),
}
