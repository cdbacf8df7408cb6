//! Discrete space: a [`lattice`] of cells, with [`lists`] of their occupants and of those that are [`empty`].

mod area;
mod empty;
mod lattice;
mod lists;
mod neighborhood;
#[cfg(feature = "serde")]
mod saved;
mod turns;
mod window;

use std::fmt;

use glam::{IVec2, UVec2};

pub use neighborhood::Neighborhood;
pub use turns::Occupant;

use crate::storage::Entity;
use crate::values::Rng;
use crate::world::{Checksum, Digest, Resource, SnapshotInfo};
use lattice::Lattice;
use lists::{END, Lists};

/// A grid of cells that know their occupants: the discrete space of a board game or an agent-based model.
///
/// Each occupant is an entity in one cell, with a payload that its neighbours can read without a query. A cell holds
/// any number. Every change takes constant time and shows at once, so the next agent of the same system sees it.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::Cells;
///
/// #[derive(Checksum, Clone, Copy, PartialEq)]
/// enum Team { Red, Blue }
///
/// let mut world = World::new();
/// let [knight, pawn] = [world.spawn(()), world.spawn(())];
/// let mut board = Cells::bounded([8, 8]);
/// board.insert(knight, [0, 0], Team::Red);
/// board.insert(pawn, [3, 3], Team::Blue);
/// board.move_to(knight, [2, 2]);
/// assert!(board.moore([3, 3], 1).occupants().any(|(_, team)| team == Team::Red));
///
/// world.insert_resource(board);
/// world.despawn(knight)?;
/// assert_eq!(world.resource::<Cells<Team>>().occupants([2, 2]).count(), 0);
/// # Ok::<(), EntityError>(())
/// ```
///
/// As a resource, it lets go of each entity that is despawned. A world has one for each type of payload.
///
/// # Panics
/// Each method that takes a cell, [`wrap`](Self::wrap) apart, panics if that is outside a bounded space. A periodic
/// space wraps it.
pub struct Cells<P: Copy = ()>(Lists<P>);

impl<P: Copy> Cells<P> {
    /// An empty space of so many columns and rows, which ends at its edges. Cell (0, 0) is at the top left.
    ///
    /// # Panics
    /// Unless each side is from 1 to 65,536, and there are at most 2²⁶ cells.
    #[track_caller]
    pub fn bounded(size: impl Into<UVec2>) -> Self {
        Self::new(size.into(), false)
    }

    /// The same as a torus, whose opposite edges are joined.
    ///
    /// # Panics
    /// As [`bounded`](Self::bounded) does.
    #[track_caller]
    pub fn periodic(size: impl Into<UVec2>) -> Self {
        Self::new(size.into(), true)
    }

    #[track_caller]
    fn new(size: UVec2, periodic: bool) -> Self {
        match Lattice::new(size, periodic) {
            Ok(lattice) => Self(Lists::new(lattice)),
            Err(problem) => panic!("{problem}"),
        }
    }

    /// The number of columns and rows.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.0.lattice.size.as_uvec2()
    }

    /// The cell that these coordinates stand for, or `None` if they are outside a bounded space.
    #[inline]
    pub fn wrap(&self, cell: impl Into<IVec2>) -> Option<IVec2> {
        self.0.lattice.wrap(cell.into())
    }

    /// A cell's position in row order, for keeping values of the ground in a `Vec`.
    #[inline]
    #[track_caller]
    pub fn index(&self, cell: impl Into<IVec2>) -> usize {
        self.0.lattice.index(self.0.lattice.resolve(cell.into()))
    }

    /// Makes an entity the latest arrival in a cell, with this payload. It leaves any cell that it was in.
    ///
    /// The entity must be alive, or be about to be spawned by a command. A dead one would stay until it is removed.
    ///
    /// # Panics
    /// If the entity is cosmetic, or is dead and an occupant has taken over its slot.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, entity: Entity, cell: impl Into<IVec2>, payload: P) {
        assert!(!entity.is_cosmetic(), "`Cells` are part of the simulation, so the cosmetic {entity} cannot be in one");
        let (place, node) = (self.0.lattice.resolve_place(cell.into()), self.0.node_for(entity));
        if self.0.is_in_use(node) {
            let is_dead = entity.generation() < self.0.nodes[node].entity.generation();
            assert!(!is_dead, "entity {entity} is not alive, and so cannot be in a cell");
            self.0.remove(node);
        }
        self.0.add(node, entity, place, Some(payload));
    }

    /// Makes an occupant the latest arrival in a cell.
    ///
    /// # Panics
    /// If the entity is not an occupant.
    #[inline(always)]
    #[track_caller]
    pub fn move_to(&mut self, entity: Entity, cell: impl Into<IVec2>) {
        let place = self.0.lattice.resolve_place(cell.into());
        self.0.prefetch_head(place);
        let Some(node) = self.0.find(entity) else { no_occupant(entity) };
        self.0.relink(node, place);
    }

    /// Takes an entity out of its cell, and returns its payload if it was in one.
    #[inline]
    pub fn remove(&mut self, entity: Entity) -> Option<P> {
        self.0.remove(self.0.find_if_any(entity)?)
    }

    /// The cell that an entity is in, if any.
    #[inline]
    pub fn cell_of(&self, entity: Entity) -> Option<IVec2> {
        Some(self.0.cell_of(self.0.find(entity)?))
    }

    /// An occupant's cell and payload.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<(IVec2, P)> {
        let node = self.0.find(entity)?;
        Some((self.0.cell_of(node), self.0.nodes[node].payload?))
    }

    /// Those in one cell, each with its payload. The latest arrival comes first.
    #[inline]
    #[track_caller]
    pub fn occupants(&self, cell: impl Into<IVec2>) -> impl Iterator<Item = (Entity, P)> + Clone {
        self.0.from(self.0.head(self.0.lattice.resolve_place(cell.into())))
    }

    /// Every occupant with its cell and its payload, by row, by column and then as in [`occupants`](Self::occupants).
    pub fn iter(&self) -> impl Iterator<Item = (Entity, IVec2, P)> + Clone {
        (0..self.0.heads.len()).map(|place| self.0.head(place)).filter(|&head| head != END).flat_map(|head| {
            let cell = self.0.cell_of(head as usize);
            self.0.from(head).map(move |(entity, payload)| (entity, cell, payload))
        })
    }

    /// The number of occupants.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there is no occupant.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The square of cells that are at most `radius` from `center` on both axes: 8 for a radius of 1.
    #[inline]
    #[track_caller]
    pub fn moore(&self, center: impl Into<IVec2>, radius: u32) -> Neighborhood<'_, P> {
        self.around(center.into(), radius, false)
    }

    /// The diamond of cells that are at most `radius` steps along the axes from `center`: 4 for a radius of 1.
    #[inline]
    #[track_caller]
    pub fn von_neumann(&self, center: impl Into<IVec2>, radius: u32) -> Neighborhood<'_, P> {
        self.around(center.into(), radius, true)
    }

    #[inline(always)]
    #[track_caller]
    fn around(&self, center: IVec2, radius: u32, is_diamond: bool) -> Neighborhood<'_, P> {
        let center = self.0.lattice.resolve(center);
        Neighborhood::new(&self.0, self.0.lattice, self.0.lattice.place(center), Some(center), radius, is_diamond)
    }

    /// Any cell. It takes one draw.
    #[inline]
    pub fn random_cell(&self, rng: &mut Rng) -> IVec2 {
        self.0.lattice.cell_of_index(rng.range(0..self.0.lattice.count() as u32))
    }

    /// Any cell that has no occupant, or `None` if all have one. It takes one draw, however full the space is.
    ///
    /// The first call lists the empty cells. From then on each change keeps that list true, in constant time.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let (mut world, mut rng, mut seats) = (World::new(), Random::new(7).rng(), stoa::Cells::bounded([30, 20]));
    /// while let Some(seat) = seats.random_empty_cell(&mut rng) {
    ///     seats.insert(world.spawn(()), seat, ());
    /// }
    /// assert_eq!(seats.len(), 600);
    /// ```
    #[inline]
    pub fn random_empty_cell(&mut self, rng: &mut Rng) -> Option<IVec2> {
        let position = self.0.draw_empty(rng)?;
        Some(self.0.lattice.cell_of_place(self.0.empty.places[position] as usize))
    }

    /// Moves an occupant to a [`random_empty_cell`](Self::random_empty_cell) and returns that, or leaves it where it is
    /// if there is none. The result is that of the two calls, which take longer.
    ///
    /// # Panics
    /// If the entity is not an occupant.
    #[inline(always)]
    #[track_caller]
    pub fn move_to_empty(&mut self, entity: Entity, rng: &mut Rng) -> Option<IVec2> {
        let Some(node) = self.0.find(entity) else { no_occupant(entity) };
        self.0.move_to_empty(node, rng).map(|place| self.0.lattice.cell_of_place(place))
    }
}

#[cold]
#[track_caller]
fn no_occupant(entity: Entity) -> ! {
    panic!("entity {entity} is in no cell, and so cannot move: it has been removed or despawned, or needs `insert`");
}

impl<P: Copy + Checksum + Send + Sync + 'static> Resource for Cells<P> {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::cloned("Cells", false, Self::feed);
    const ON_DESPAWN: Option<fn(&mut Self, Entity) -> bool> = Some(|cells, entity| cells.remove(entity).is_some());
}

/// Not derived, so that a snapshot reuses its memory.
impl<P: Copy> Clone for Cells<P> {
    fn clone(&self) -> Self {
        let mut clone = Self::bounded([1, 1]);
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.copy_from(&source.0);
    }
}

impl<P: Copy + Checksum> Checksum for Cells<P> {
    fn feed(&self, digest: &mut Digest) {
        (self.size(), self.0.lattice.periodic, self.len()).feed(digest);
        self.iter().for_each(|occupant| occupant.feed(digest));
        digest.note_heap(size_of_val(&*self.0.heads) + size_of_val(&*self.0.payloads) + size_of_val(&*self.0.nodes));
        self.0.empty.is_kept.feed(digest);
        self.0.empty.indexes(self.0.lattice).into_iter().flatten().for_each(|index| index.feed(digest));
    }
}

impl<P: Copy> fmt::Debug for Cells<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cells")
            .field("size", &self.size())
            .field("periodic", &self.0.lattice.periodic)
            .field("occupants", &self.len())
            .finish_non_exhaustive()
    }
}
