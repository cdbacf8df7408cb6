//! Terms that read a component of an ancestor.
//!
//! Which entity that is, and whether there is one, is worked out for each row. Neighbouring rows mostly point at the same
//! entity, so the last answer is used again. The component may be in any table, which makes it a claim of its own.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use super::QueryData;
use super::access::AccessBuilder;
use super::footprint::Footprint;
use super::resolve::Resolve;
use crate::storage::{ComponentId, Entity, Now, Table};
use crate::world::{Ancestry, ChildOf, ColumnReader, Component, IsA, Ref, Relation, ResolvedColumn};

/// Yields the `T` of the nearest ancestor along `R` that has one. An entity with no such ancestor does not match.
///
/// The ancestor may be disabled or a prefab, or may [share](crate::Inherited) its `T`. Since it could be any entity, no
/// other part of the system may write `T`. To write it from the top down, use
/// [`for_each_parents_first`](crate::Query::for_each_parents_first). `R` must be declared with `cascade` or `acyclic`.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Up;
/// # #[derive(Component)] struct Team(u8);
/// # #[derive(Component)] struct Flag(u8);
/// fn hoist(flag: &mut Flag, team: Up<Team>) {
///     flag.0 = team.0;
/// }
///
/// let mut app = App::new();
/// let ship = app.world_mut().spawn(Team(2));
/// let mast = app.world_mut().spawn(ChildOf(ship));
/// let flag = app.world_mut().spawn((Flag(0), ChildOf(mast)));
/// app.add_systems(FixedUpdate, hoist).tick();
/// assert_eq!(app.world().get::<Flag>(flag).unwrap().0, 2);
/// ```
pub struct Up<'a, T: Component, R = ChildOf> {
    value: Ref<'a, T>,
    holder: Entity,
    relation: PhantomData<fn() -> R>,
}

/// Yields the entity's own `T` if it has one, and is otherwise as [`Up`]. It is how instances read what they share.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Inherited, Prefab};
/// #[derive(Component)]
/// #[component(shared)]
/// struct Speed(u32);
///
/// let mut world = World::new();
/// let orc = world.spawn((Prefab, Speed(3)));
/// world.instantiate(orc, ())?;
/// world.instantiate(orc, Speed(9))?;
/// assert_eq!(world.query::<Inherited<Speed>>().iter().map(|speed| speed.0).sum::<u32>(), 12);
/// # Ok::<(), EntityError>(())
/// ```
pub struct Inherited<'a, T: Component, R = IsA> {
    value: Ref<'a, T>,
    holder: Entity,
    relation: PhantomData<fn() -> R>,
}

/// With `OWN`, an entity's own `T` counts.
pub struct AncestorIds<T, R, const OWN: bool> {
    value: ComponentId,
    relation: ComponentId,
    types: PhantomData<fn() -> (T, R)>,
}

/// Neither is a sparse column.
pub struct AncestorColumns<T: Component, R: Relation, const OWN: bool> {
    own: Option<ResolvedColumn<T>>,
    relation: Option<ResolvedColumn<R>>,
}

pub struct AncestorFetch<'w, T: Component, R: Relation, const OWN: bool> {
    ancestry: Ancestry<'w>,
    entities: &'w [Entity],
    own: Option<ColumnReader<T>>,
    relation: Option<ColumnReader<R>>,
    /// Where the search for the first row started, and what it found.
    first: Option<(Entity, (Entity, ColumnReader<T>))>,
}

copy_without_bounds!(AncestorIds<T, R, OWN> where T, R, const OWN: bool);
copy_without_bounds!(AncestorColumns<T, R, OWN> where T: Component, R: Relation, const OWN: bool);
copy_without_bounds!(AncestorFetch<'_, T, R, OWN> where T: Component, R: Relation, const OWN: bool);

impl<T: Component, R: Relation, const OWN: bool> AncestorIds<T, R, OWN> {
    fn register(access: &mut AccessBuilder<'_>) -> Self {
        const { assert!(R::ACYCLIC, "only a relation with `cascade` or `acyclic` has ancestors to read") };
        access.any_of(|alternatives| {
            alternatives.add(AccessBuilder::with::<R>);
            if OWN {
                alternatives.add(AccessBuilder::with::<T>);
            }
            if OWN && T::SHARED {
                alternatives.add(AccessBuilder::with::<IsA>);
            }
        });
        access.reading_anywhere::<IsA>();
        Self { value: access.reading_anywhere::<T>(), relation: access.reading_anywhere::<R>(), types: PhantomData }
    }
}

impl<T: Component, R: Relation, const OWN: bool> Resolve for AncestorIds<T, R, OWN> {
    type Columns = AncestorColumns<T, R, OWN>;

    const REACHES: bool = true;

    fn resolve(self, table: &Table) -> Option<Self::Columns> {
        Some(AncestorColumns {
            own: table.find(self.value).filter(|_| OWN).map(|column| ResolvedColumn::new(table, column)),
            relation: table.find(self.relation).map(|column| ResolvedColumn::new(table, column)),
        })
    }

    #[inline]
    unsafe fn reached(columns: &Self::Columns, table: &Table, row: usize, rows: u64, ancestry: Ancestry<'_>) -> u64 {
        if columns.own.is_some() || rows == 0 {
            return rows;
        }
        // SAFETY: the columns are current, and `row` is no later than one that is in use.
        let fetch = unsafe { AncestorFetch::new(columns, table, row, ancestry) };
        let (mut left, mut reached, mut last) = (rows, 0, (None, false));
        while left != 0 {
            let index = left.trailing_zeros();
            left &= left - 1;
            // SAFETY: the row is in use, and the relations have no writer.
            unsafe {
                let start = fetch.start(index as usize);
                if start != last.0 {
                    last = (start, start.and_then(|start| ancestry.holder::<T, R>(start)).is_some());
                }
            }
            reached |= u64::from(last.1) << index;
        }
        reached
    }
}

impl<'w, T: Component, R: Relation, const OWN: bool> AncestorFetch<'w, T, R, OWN> {
    /// # Safety
    /// The columns must be current ones of `table`, and `row` must be in use or 0.
    #[inline(always)]
    unsafe fn new(columns: &AncestorColumns<T, R, OWN>, table: &'w Table, row: usize, ancestry: Ancestry<'w>) -> Self {
        // SAFETY: the columns are current, and a row that is in use or 0 is within the capacity.
        let (own, relation) = unsafe {
            (columns.own.map(|own| own.reader(table, row)), columns.relation.map(|column| column.reader(table, row)))
        };
        Self { ancestry, entities: &table.entities()[row..], own, relation, first: None }
    }

    /// The first entity to look at for a row, if the table has no column of `T` that counts.
    ///
    /// # Safety
    /// The row must be in use, and nothing may be writing `R`.
    #[inline(always)]
    unsafe fn start(&self, index: usize) -> Option<Entity> {
        let may_have_it_otherwise = T::SPARSE || T::SHARED && TypeId::of::<R>() != TypeId::of::<IsA>();
        // SAFETY: the row is in use, and `R` has no writer.
        unsafe {
            match self.relation {
                _ if OWN && may_have_it_otherwise => Some(self.entities[index]),
                Some(relation) => Some(relation.get(index).pointee()),
                None => self.ancestry.target::<R>(self.entities[index]),
            }
        }
    }

    /// Makes the search for the first row, unless the table has the values or is empty.
    ///
    /// # Safety
    /// Nothing may be writing `R` or `IsA`.
    #[inline(always)]
    unsafe fn search_first(mut self) -> Self {
        if self.own.is_none() && !self.entities.is_empty() {
            // SAFETY: the first row is in use, and the relations have no writer.
            self.first =
                unsafe { self.start(0).and_then(|start| Some((start, self.ancestry.nearest::<T, R>(start)?))) };
        }
        self
    }

    /// # Safety
    /// The row must be in use, and nothing may write `T`, `R` or `IsA` during `'w`.
    #[inline(always)]
    unsafe fn get(&self, index: usize) -> (Entity, Ref<'w, T>) {
        // SAFETY: the row is in use, as is the one that a search finds, and none of the three has a writer.
        unsafe {
            if let Some(own) = self.own {
                return (self.entities[index], own.get(index));
            }
            let found = match (self.start(index), self.first) {
                (Some(start), Some((first, found))) if start == first => Some(found),
                (start, _) => start.and_then(|start| self.ancestry.nearest::<T, R>(start)),
            };
            let (holder, value) = found.expect("only a row with such an ancestor matches");
            (holder, value.get(0))
        }
    }
}

/// What a run of rows yields for [`Up`] or [`Inherited`]: an iterator with an item for each.
pub struct AncestorLanes<'a, D: QueryData> {
    /// It covers the rows, and `D` only reads.
    fetch: D::Fetch<'a>,
    rows: Range<usize>,
}

opaque_debug!(AncestorLanes<'_, D> where D: QueryData);

impl<'a, D: QueryData> Iterator for AncestorLanes<'a, D> {
    type Item = D::Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<D::Item<'a>> {
        // SAFETY: `lanes` was given a fetch that covers these rows, which are free during `'a`.
        self.rows.next().map(|index| unsafe { D::item(&self.fetch, index) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

macro_rules! ancestor_term {
    ($term:ident, own: $own:literal) => {
        impl<T: Component, R> $term<'_, T, R> {
            /// The entity whose `T` it is. This is not a method, so that it cannot shadow one of `T`'s.
            #[inline]
            pub fn holder(this: &Self) -> Entity {
                this.holder
            }
        }

        impl<T: Component, R> Deref for $term<'_, T, R> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.value
            }
        }

        impl<T: Component + fmt::Debug, R> fmt::Debug for $term<'_, T, R> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        // SAFETY: it reads `T`, `R` and `IsA` of any entity, and says so. So no row is free while they have a writer.
        unsafe impl<T: Component, R: Relation> QueryData for $term<'_, T, R> {
            type Item<'a> = $term<'a, T, R>;
            type Lanes<'a> = AncestorLanes<'a, $term<'static, T, R>>;
            type Ids = AncestorIds<T, R, $own>;
            type Fetch<'w> = AncestorFetch<'w, T, R, $own>;

            const FOOTPRINT: Footprint = Footprint { dense: false, bytes: size_of::<R>(), ..Footprint::NOTHING };

            super::data::read_only!();

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                AncestorIds::register(access)
            }

            #[inline(always)]
            unsafe fn fetch<'w>(
                columns: &AncestorColumns<T, R, $own>,
                table: &'w Table,
                row: usize,
                _: Now,
                ancestry: Ancestry<'w>,
            ) -> Self::Fetch<'w> {
                // SAFETY: the columns are current, the row is in use or 0, and what is read anywhere has no writer.
                unsafe { AncestorFetch::new(columns, table, row, ancestry).search_first() }
            }

            #[inline(always)]
            unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
                // SAFETY: a covered row is in use, and while it is free none of the three has a writer.
                let (holder, value) = unsafe { fetch.get(index) };
                $term { value, holder, relation: PhantomData }
            }

            #[inline(always)]
            unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a> {
                AncestorLanes { fetch: *fetch, rows: 0..len }
            }
        }
    };
}
ancestor_term!(Up, own: false);
ancestor_term!(Inherited, own: true);
