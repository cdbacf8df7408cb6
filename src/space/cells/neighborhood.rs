//! The cells around a cell, and their occupants.

use std::ops::Range;

use glam::IVec2;

use super::area::{Area, Runs, Shape};
use super::lattice::{Lattice, MARGIN};
use super::lists::{END, Lists};
use super::window::Window;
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
    /// A copy, which a loop can keep in registers while it changes the lists.
    lattice: Lattice,
    /// That of the center.
    place: usize,
    /// If it is at hand. To work it out takes a division, which a window does not need.
    center: Option<IVec2>,
    shape: Shape,
}

opaque_debug!(Neighborhood<'_, P> where P: Copy);

impl<'a, P: Copy> Neighborhood<'a, P> {
    #[inline]
    pub(super) fn new(
        lists: &'a Lists<P>,
        lattice: Lattice,
        place: usize,
        center: Option<IVec2>,
        radius: u32,
        is_diamond: bool,
    ) -> Self {
        Self { lists, lattice, place, center, shape: Shape { radius, is_diamond, has_center: false } }
    }

    #[inline(always)]
    fn area(self) -> Area {
        let lattice = self.lattice;
        Area::new(lattice, self.center.unwrap_or_else(|| lattice.cell_of_place(self.place)), self.shape)
    }

    /// It as a window, if it is a small square that does not wrap.
    #[inline(always)]
    fn window(self) -> Option<Window> {
        let (lattice, Shape { radius, is_diamond, .. }) = (self.lattice, self.shape);
        let fits = !is_diamond && radius <= MARGIN as u32 && (!lattice.periodic || self.area().is_inside());
        let (radius, stride) = (radius as usize, lattice.stride());
        fits.then(|| Window { corner: self.place - radius * (stride + 1), side: 2 * radius + 1, stride })
    }

    /// The place of the center if that is left out, or else of no cell.
    #[inline(always)]
    fn hole(self) -> usize {
        if self.shape.has_center { usize::MAX } else { self.place }
    }

    /// The same, with the cell in the middle.
    #[inline]
    pub fn with_center(mut self) -> Self {
        self.shape.has_center = true;
        self
    }

    /// Its cells.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone + use<P> {
        self.area().cells()
    }

    /// The occupants of its cells, each with its payload. Within a cell, the latest arrival comes first.
    #[inline(always)]
    pub fn occupants(self) -> impl Iterator<Item = (Entity, P)> + Clone + use<'a, P> {
        let (lists, area) = (self.lists, self.area());
        let places = match self.window() {
            Some(window) => Places::Window(window, window.bits(&lists.payloads, Option::is_some)),
            None => Places::Runs(area.runs(), 0..0),
        };
        Occupants { lists, places, hole: self.hole(), node: END }
    }

    /// How many of its occupants have this payload.
    ///
    /// While no cell of the space is shared, it only compares rows of payloads, which is far faster than a filter. It is
    /// fastest up to a radius of 3, for a square and a payload that is a `bool` or an enum without fields.
    #[inline(always)]
    pub fn count(self, payload: P) -> usize
    where
        P: PartialEq,
    {
        let Lists { payloads, sharing, .. } = self.lists;
        let is_alike = |other: &Option<P>| *other == Some(payload);
        match self.window() {
            Some(window) if *sharing == 0 => {
                window.count(payloads, is_alike) - usize::from(payloads.get(self.hole()).is_some_and(is_alike))
            }
            _ => Self::count_without_window(self.lists, self.place, self.shape, payload),
        }
    }

    /// Out of line, and given its parts, so that its caller keeps all of them in registers.
    #[inline(never)]
    fn count_without_window(lists: &'a Lists<P>, place: usize, shape: Shape, payload: P) -> usize
    where
        P: PartialEq,
    {
        let (around, payloads) = (Self { lists, lattice: lists.lattice, place, center: None, shape }, &lists.payloads);
        if lists.sharing > 0 {
            return around.occupants().filter(|(_, other)| *other == payload).count();
        }
        let alike = |places: &[Option<P>]| places.iter().filter(|&&other| other == Some(payload)).count();
        let hole = payloads.get(around.hole()).map_or(&[][..], std::slice::from_ref);
        around.area().runs().map(|run| alike(&payloads[run])).sum::<usize>() - alike(hole)
    }

    /// One of its cells, as a step of a random walk, or `None` if it has none.
    ///
    /// Each is as likely. For a Moore neighbourhood it takes constant time, and one draw unless it is cut off by an edge.
    #[inline(always)]
    pub fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        self.area().random_cell(rng)
    }
}

#[derive(Clone)]
struct Occupants<'a, P> {
    lists: &'a Lists<P>,
    places: Places,
    hole: usize,
    /// What is left of the current cell.
    node: u32,
}

impl<P: Copy> Iterator for Occupants<'_, P> {
    type Item = (Entity, P);

    #[inline(always)]
    fn next(&mut self) -> Option<(Entity, P)> {
        while self.node == END {
            let place = self.places.next()?;
            self.node = if place == self.hole { END } else { self.lists.head(place) };
        }
        self.lists.take_step(&mut self.node)
    }
}

/// The places that are still to be looked at.
#[derive(Clone)]
enum Places {
    /// With the bits of those that have an occupant.
    Window(Window, u64),
    /// With what is left of the current run.
    Runs(Runs, Range<usize>),
}

impl Places {
    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        match self {
            Self::Window(_, 0) => None,
            Self::Window(window, bits) => {
                let bit = bits.trailing_zeros();
                *bits &= *bits - 1;
                Some(window.place(bit))
            }
            Self::Runs(runs, run) => loop {
                match run.next() {
                    Some(place) => return Some(place),
                    None => *run = runs.next()?,
                }
            },
        }
    }
}
