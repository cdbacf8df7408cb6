//! Which components a search gives, and where among them the position is.

use crate::query::QueryData;
use crate::space::Coordinates;
use crate::storage::Entity;
use crate::world::{Component, FieldRef};

/// A component that holds a position, by which [`Neighbors`](crate::Neighbors) finds its entity.
pub trait Located: Component + Copy {
    /// `Vec2` or `Vec3`.
    type Position: Coordinates<Scalar = f32>;

    /// The field that holds it, as in `field!(Boid, at)`.
    const POSITION: FieldRef<Self, Self::Position>;
}

/// What [`Neighbors`](crate::Neighbors) gives of each entity: a [`Located`] component, or a tuple of that and up to
/// five more members, each a `Copy` component or [`Entity`].
///
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "`Neighbors` cannot give `{Self}`",
    note = "name a component that implements `Located`, or a tuple of that and other `Copy` components, without `&`"
)]
pub trait NeighborData: Copied {
    /// The component that holds the position.
    type Located: Located;

    #[doc(hidden)]
    fn located(&self) -> &Self::Located;
}

/// A value that is copied out of a row.
pub trait Copied: Copy + Send + Sync + 'static {
    type Query: QueryData + 'static;

    fn copied(item: <<Self::Query as QueryData>::ReadOnly as QueryData>::Item<'_>) -> Self;
}

impl<T: Component + Copy> Copied for T {
    type Query = &'static T;

    #[inline(always)]
    fn copied(item: <&'static T as QueryData>::Item<'_>) -> T {
        *item
    }
}

impl Copied for Entity {
    type Query = Entity;

    #[inline(always)]
    fn copied(entity: Entity) -> Entity {
        entity
    }
}

impl<T: Located> NeighborData for T {
    type Located = T;

    #[inline(always)]
    fn located(&self) -> &T {
        self
    }
}

macro_rules! tuples {
    ($(($($member:ident $i:tt),*))*) => {$(
        impl<A: Copied, $($member: Copied),*> Copied for (A, $($member),*) {
            type Query = (A::Query, $($member::Query),*);

            #[inline(always)]
            fn copied(item: <<Self::Query as QueryData>::ReadOnly as QueryData>::Item<'_>) -> Self {
                (A::copied(item.0), $($member::copied(item.$i)),*)
            }
        }

        impl<A: Located, $($member: Copied),*> NeighborData for (A, $($member),*) {
            type Located = A;

            #[inline(always)]
            fn located(&self) -> &A {
                &self.0
            }
        }
    )*};
}
tuples!((B 1) (B 1, C 2) (B 1, C 2, D 3) (B 1, C 2, D 3, E 4) (B 1, C 2, D 3, E 4, F 5));
