//! What a loop touches in each row, which decides how it is compiled and run.

use crate::world::{Component, Layout};

#[derive(Clone, Copy)]
pub struct Footprint {
    /// Over anything but dense lanes, AVX-512 brings gathers and scatters that are slower than AVX2.
    pub dense: bool,
    /// Whether it writes items as large as a matrix. No loop over those is vectorised, and a wide copy of
    /// what a baseline function has just returned stalls.
    pub bulky: bool,
    /// Whether it writes a split component.
    pub scatters: bool,
    /// Whether it names a sparse component, and so may differ between the rows of one table.
    pub sparse: bool,
    /// Those read, and those written again.
    pub bytes: usize,
}

impl Footprint {
    pub const NOTHING: Self = Self { dense: true, bulky: false, scatters: false, sparse: false, bytes: 0 };

    pub const fn naming<T: Component>() -> Self {
        Self { sparse: T::SPARSE, ..Self::NOTHING }
    }

    pub const fn reading<T: Component>() -> Self {
        Self { dense: T::Layout::DENSE, bytes: size_of::<T>(), ..Self::naming::<T>() }
    }

    pub const fn writing<T: Component>() -> Self {
        let bulky = T::Layout::FIELDS.len() == 1 && size_of::<T>() >= 64;
        Self {
            dense: T::Layout::DENSE,
            bulky,
            scatters: T::Layout::SPLIT,
            sparse: T::SPARSE,
            bytes: 2 * size_of::<T>(),
        }
    }

    pub const fn and(self, other: Self) -> Self {
        Self {
            dense: self.dense && other.dense,
            bulky: self.bulky || other.bulky,
            scatters: self.scatters || other.scatters,
            sparse: self.sparse || other.sparse,
            bytes: self.bytes + other.bytes,
        }
    }
}
