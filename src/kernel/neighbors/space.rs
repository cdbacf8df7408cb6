//! The space that a [`Located`] component lives in.

use std::fmt;

use stoa_derive::Resource;

use super::Located;
use crate::space::{GridLayout, NeighborGrid};
use crate::world::{Checksum, Digest};

/// The space in which [`Neighbors`](crate::Neighbors) looks for the entities that have a `T`.
///
/// It holds no entities, so it costs a snapshot nothing. It may be replaced at any time. The cell size decides the order
/// of neighbours, and so the last bits of a sum over them.
#[derive(Resource)]
pub struct NeighborSpace<T: Located> {
    pub(super) layout: GridLayout<T::Position>,
}

impl<T: Located> NeighborSpace<T> {
    /// The box from `min` to `max`. Entities may lie outside it, where they share the cells at its edge.
    ///
    /// The radius that is searched makes a good `cell_size`.
    ///
    /// # Panics
    /// Unless `cell_size` and each side are finite and above zero.
    #[track_caller]
    pub fn bounded(min: T::Position, max: T::Position, cell_size: f32) -> Self {
        Self { layout: NeighborGrid::<_, ()>::bounded(min, max, cell_size).layout() }
    }

    /// The box from zero to `size`, each side of which is joined to the opposite one. Offsets are the shortest way round.
    ///
    /// # Panics
    /// Unless `cell_size` and each side are finite and above zero.
    #[track_caller]
    pub fn periodic(size: T::Position, cell_size: f32) -> Self {
        Self { layout: NeighborGrid::<_, ()>::periodic(size, cell_size).layout() }
    }

    /// The grid in `slot`, or a new one if that is for another space.
    pub(super) fn grid_in<'a, P: Copy>(
        &self,
        slot: &'a mut Option<NeighborGrid<T::Position, P>>,
    ) -> &'a mut NeighborGrid<T::Position, P> {
        slot.take_if(|grid| Self { layout: grid.layout() }.parameters() != self.parameters());
        slot.get_or_insert_with(|| NeighborGrid::without_trees(self.layout))
    }

    fn parameters(&self) -> (T::Position, T::Position, bool, f32) {
        (self.layout.min, self.layout.max, self.layout.is_periodic, self.layout.cell_size)
    }
}

impl<T: Located> Clone for NeighborSpace<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Located> Copy for NeighborSpace<T> {}

impl<T: Located> Checksum for NeighborSpace<T> {
    fn feed(&self, digest: &mut Digest) {
        self.parameters().feed(digest);
    }
}

impl<T: Located> fmt::Debug for NeighborSpace<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max, is_periodic, cell_size) = self.parameters();
        f.debug_struct("NeighborSpace")
            .field("bounds", &(min..max))
            .field("periodic", &is_periodic)
            .field("cell_size", &cell_size)
            .finish()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{GridLayout, Located, NeighborSpace};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "NeighborSpace", deny_unknown_fields)]
    struct SavedSpace<V> {
        min: V,
        max: V,
        periodic: bool,
        cell_size: f32,
    }

    impl<T: Located<Position: Serialize>> Serialize for NeighborSpace<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let (min, max, periodic, cell_size) = self.parameters();
            SavedSpace { min, max, periodic, cell_size }.serialize(serializer)
        }
    }

    impl<'de, T: Located<Position: Deserialize<'de>>> Deserialize<'de> for NeighborSpace<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let SavedSpace { min, max, periodic, cell_size } = SavedSpace::deserialize(deserializer)?;
            Ok(Self { layout: GridLayout::checked(min, max, periodic, cell_size).map_err(D::Error::custom)? })
        }
    }
}
