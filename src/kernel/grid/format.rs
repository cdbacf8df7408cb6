//! What an entry holds, and the shaders for entries of that kind.

use smallvec::SmallVec;

use crate::kernel::device::{Chunk, LaneKey};
use crate::kernel::ops::{self, Precision};

/// The words of an entry are its position, its index, and the scalars of the payload that the kernel reads.
#[derive(Clone)]
pub struct EntryFormat {
    /// One for each axis.
    pub position: Vec<EntryScalar>,
    /// Each with its number among all the payload's scalars, in rising order.
    pub payload: Vec<(usize, EntryScalar)>,
}

/// Where a scalar is copied from.
#[derive(Clone, Copy)]
pub struct EntryScalar {
    pub lane: LaneKey,
    /// Its bytes in the lane's item.
    pub offset: usize,
    pub size: usize,
}

impl EntryFormat {
    /// As many as one uniform can say the places of.
    pub const MAX_PAYLOAD_SCALARS: usize = 1000;

    pub fn scalars(&self) -> impl Iterator<Item = &EntryScalar> {
        self.position.iter().chain(self.payload.iter().map(|(_, scalar)| scalar))
    }

    /// The size of an entry, in `vec4`s.
    pub(super) fn quads(&self) -> usize {
        (self.scalars().count() + 1).div_ceil(4)
    }

    /// The `scalars` of `insert.wgsl`.
    pub(super) fn places_in(&self, chunk: &Chunk) -> SmallVec<[u32; 64]> {
        let place = |&EntryScalar { lane, offset, size }: &EntryScalar| {
            let (offset, size) = (offset as u64, size as u64);
            [(chunk.offset(lane) + offset) / 4, chunk.stride(lane) / 4, offset % 4 * 8, size * 8]
                .map(|word| word as u32)
        };
        self.scalars().flat_map(place).collect()
    }

    /// The functions by which a kernel searches, whose names begin with `prefix`. They are not yet linked.
    ///
    /// From `first_binding` on they bind a [uniform](super::GridSpace::uniform) and the
    /// [grid's buffers](super::Grid::search_bindings).
    pub fn search_shader(&self, prefix: &str, first_binding: u32) -> String {
        // The scalar is a constant, so the driver works this out.
        let skips = self.payload.iter().map(|(number, _)| format!(" + u32(scalar > {number}u)"));
        let word = format!("{}u{}", self.position.len() + 1, String::from_iter(skips));
        self.fill_in(&include_str!("search.wgsl").replace("$WORD_OF_SCALAR", &word), prefix, first_binding)
    }

    /// A pass of the build. It is exact even for a fast kernel, since all passes must agree on each entry's cell.
    pub(super) fn build_shader(&self, pass: &str) -> String {
        ops::link(&self.fill_in(pass, "grid", 0), Precision::Exact)
    }

    fn fill_in(&self, shader: &str, prefix: &str, first_binding: u32) -> String {
        [include_str!("space.wgsl"), shader]
            .concat()
            .replace("GRID", prefix)
            .replace("$BINDING", &first_binding.to_string())
            .replace("$N", &self.position.len().to_string())
            .replace("$AXES", &"xyz"[..self.position.len()])
            .replace("$SCALARS", &self.scalars().count().to_string())
            .replace("$QUADS", &self.quads().to_string())
    }
}
