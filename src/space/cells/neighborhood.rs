//! The cells around a cell, and their occupants.

use std::ops::Range;

use glam::IVec2;

use super::area::{Area, Runs};
use super::lists::{END, Lists};
use crate::storage::Entity;
use crate::values::Rng;

/// The cells around one of some [`Cells`](super::Cells), without that one unless it is
/// [asked for](Self::with_center).
///
/// They come row by row from the top left. A bounded space cuts them off at its edges. A periodic one wraps them, and
/// gives no cell twice however large the radius.
///
/// ```
/// # use stoa::Cells;
/// let (board, torus) = (Cells::<()>::bounded([8, 8]), Cells::<()>::periodic([8, 8]));
/// assert_eq!(board.moore([0, 0], 1).cells().count(), 3);
/// assert_eq!(torus.moore([0, 0], 1).with_center().cells().count(), 9);
/// assert_eq!(torus.von_neumann([0, 0], 1).cells().next(), Some([0, 7].into()));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Neighborhood<'a, P: Copy> {
    lists: &'a Lists<P>,
    area: Area,
}

opaque_debug!(Neighborhood<'_, P> where P: Copy);

impl<'a, P: Copy> Neighborhood<'a, P> {
    #[inline]
    #[track_caller]
    pub(super) fn new(lists: &'a Lists<P>, center: IVec2, radius: u32, is_diamond: bool) -> Self {
        Self { lists, area: Area::new(lists.lattice, center, radius, is_diamond) }
    }

    /// The same, with the cell in the middle.
    #[inline]
    pub fn with_center(mut self) -> Self {
        self.area.has_center = true;
        self
    }

    /// Its cells.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone + use<P> {
        self.area.cells()
    }

    /// The occupants of its cells, each with its payload. Within a cell, the latest arrival comes first.
    #[inline]
    pub fn occupants(self) -> impl Iterator<Item = (Entity, P)> + Clone + use<'a, P> {
        Occupants { lists: self.lists, runs: self.area.runs(), run: 0..0, hole: self.area.hole(), node: END }
    }

    /// How many of its occupants have this payload.
    ///
    /// While no cell of the space is shared, it only compares rows of payloads, which is far faster than a filter.
    #[inline]
    pub fn count(self, payload: P) -> usize
    where
        P: PartialEq,
    {
        let Lists { payloads, lattice, sharing, .. } = self.lists;
        if *sharing > 0 {
            return self.count_in_lists(payload);
        }
        let count = |cells: &[Option<P>]| cells.iter().filter(|&&cell| cell == Some(payload)).count();
        let (corner, width) = (self.area.whole_square(), lattice.size.x as usize);
        // The usual radii get loops of a known length.
        let all: usize = match (corner, self.area.radius) {
            (Some(corner), 1) => (0..3).map(|row| count(&payloads[corner + row * width..][..3])).sum(),
            (Some(corner), 2) => (0..5).map(|row| count(&payloads[corner + row * width..][..5])).sum(),
            _ => self.area.runs().map(|run| count(&payloads[run])).sum(),
        };
        all - usize::from(payloads.get(self.area.hole()) == Some(&Some(payload)))
    }

    #[inline(never)]
    fn count_in_lists(self, payload: P) -> usize
    where
        P: PartialEq,
    {
        self.occupants().filter(|&(_, other)| other == payload).count()
    }

    /// One of its cells, as a step of a random walk, or `None` if it has none.
    ///
    /// It is what [`Rng::choose`] would pick of [`cells`](Self::cells), but for a Moore neighbourhood in constant time.
    #[inline(always)]
    pub fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        self.area.random_cell(rng)
    }
}

#[derive(Clone)]
struct Occupants<'a, P> {
    lists: &'a Lists<P>,
    runs: Runs,
    /// What is left of the current run, and of the current cell.
    run: Range<usize>,
    node: u32,
    hole: usize,
}

impl<P: Copy> Iterator for Occupants<'_, P> {
    type Item = (Entity, P);

    #[inline(always)]
    fn next(&mut self) -> Option<(Entity, P)> {
        while self.node == END {
            match self.run.next() {
                Some(index) if index == self.hole => {}
                Some(index) => self.node = self.lists.heads[index],
                None => self.run = self.runs.next()?,
            }
        }
        self.lists.take_step(&mut self.node)
    }
}
