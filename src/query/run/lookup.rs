//! Getting at particular entities of a query.

use std::any::type_name;

use crate::query::matching::Span;
use crate::query::terms::Resolve;
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Entity;

/// Why a [`Query`] could not give what it was asked for.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// let mut world = World::new();
/// let rock = world.spawn(());
/// assert_eq!(world.query::<&Health>().get(rock).err(), Some(QueryError::Mismatch(rock)));
///
/// world.despawn(rock).unwrap();
/// assert_eq!(world.query::<&Health>().get(rock).err(), Some(QueryError::Dead(rock)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The entity is not alive.
    #[error("entity {0} is not alive")]
    Dead(Entity),

    /// The entity lacks a component, is disabled, or does not pass the filter.
    #[error("entity {0} does not match the query")]
    Mismatch(Entity),

    /// The entity was asked for twice at once.
    #[error("entity {0} cannot be borrowed mutably twice")]
    Repeated(Entity),

    /// The named query matches no entity, and should match one.
    #[error("`{0}` should match one entity, but matches none")]
    NoEntities(&'static str),

    /// The named query matches several entities, and should match one.
    #[error("`{0}` should match one entity, but matches several")]
    MultipleEntities(&'static str),
}

pub(super) type ReadOnlyItem<'a, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'a>;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// One entity's item, for reading.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(9));
    /// assert_eq!(world.query::<&Health>().get(hero)?.0, 9);
    /// # Ok::<(), QueryError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is dead or does not match.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<ReadOnlyItem<'_, D>, QueryError> {
        // Unoptimised, `?` and `map` are calls, which would take longer than the lookup.
        match self.find(entity) {
            // SAFETY: the query may read the row, and nothing can write it while the query is borrowed.
            Ok(row) => Ok(unsafe { D::ReadOnly::item(&row.fetch_read_only(), 0) }),
            Err(error) => Err(error),
        }
    }

    /// One entity's item.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(9));
    /// let mut healths = world.query::<&mut Health>();
    /// healths.get_mut(hero)?.0 -= 4;
    /// assert_eq!(healths.get(hero)?.0, 5);
    /// # Ok::<(), QueryError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is dead or does not match.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, QueryError> {
        match self.find(entity) {
            // SAFETY: the query has the rights that `D` needs, and stays borrowed exclusively while the item lives.
            Ok(row) => Ok(unsafe { D::item(&row.fetch(self.cell.now()), 0) }),
            Err(error) => Err(error),
        }
    }

    /// The items of several different entities at once.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Gold(u32);
    /// let mut world = World::new();
    /// let pair = [10, 0].map(|coins| world.spawn(Gold(coins)));
    /// let mut purses = world.query::<&mut Gold>();
    /// let [mut victim, mut thief] = purses.get_many_mut(pair)?;
    /// thief.0 += std::mem::take(&mut victim.0);
    /// assert_eq!([victim.0, thief.0], [0, 10]);
    /// # Ok::<(), QueryError>(())
    /// ```
    ///
    /// # Errors
    /// If one is dead, does not match, or is named twice.
    pub fn get_many_mut<const N: usize>(&mut self, entities: [Entity; N]) -> Result<[D::Item<'_>; N], QueryError> {
        let mut rows = [None; N];
        for (position, &entity) in entities.iter().enumerate() {
            if entities[..position].contains(&entity) {
                return Err(QueryError::Repeated(entity));
            }
            rows[position] = Some(self.find(entity)?);
        }
        Ok(rows.map(|row| {
            let row: Span<'_, D, F> = row.expect("all were found");
            // SAFETY: the query is borrowed exclusively, and different entities have different rows.
            unsafe { D::item(&row.fetch(self.cell.now()), 0) }
        }))
    }

    /// Whether the entity is alive and matches.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let [hero, rock] = [world.spawn(Health(9)), world.spawn(())];
    /// let mortals = world.query::<&Health>();
    /// assert!(mortals.contains(hero) && !mortals.contains(rock));
    /// ```
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.find_row::<false>(entity).is_ok()
    }

    /// The item of the only entity, for reading.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// world.spawn(Health(9));
    /// assert_eq!(world.query::<&Health>().single()?.0, 9);
    ///
    /// world.spawn(Health(3));
    /// assert!(world.query::<&Health>().single().is_err());
    /// # Ok::<(), QueryError>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single(&self) -> Result<ReadOnlyItem<'_, D>, QueryError> {
        self.get(self.only_entity()?)
    }

    /// The item of the only entity.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(9));
    /// world.query::<&mut Health>().single_mut()?.0 += 1;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
    /// # Ok::<(), QueryError>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, QueryError> {
        self.get_mut(self.only_entity()?)
    }

    /// [`single_mut`](Self::single_mut), for as long as the query itself could live.
    pub(crate) fn into_single(self) -> Result<D::Item<'w>, QueryError> {
        let row = self.find(self.only_entity()?)?;
        // SAFETY: the query has the rights that `D` needs for `'w`, and is used up.
        Ok(unsafe { D::item(&row.fetch(self.cell.now()), 0) })
    }

    fn only_entity(&self) -> Result<Entity, QueryError> {
        // SAFETY: no mutable item is out while the query is shared.
        let mut spans = unsafe { self.unfetched_spans::<D>() };
        let first = spans.next().ok_or(QueryError::NoEntities(type_name::<Self>()))?;
        if first.len > 1 || spans.next().is_some() {
            return Err(QueryError::MultipleEntities(type_name::<Self>()));
        }
        Ok(first.table.entities()[first.start])
    }

    #[inline(always)]
    fn find(&self, entity: Entity) -> Result<Span<'w, D, F>, QueryError> {
        self.find_row::<true>(entity)
    }

    /// The entity's row, if it passes. Unless this `FETCHES`, no component of it may be touched.
    #[inline(always)]
    fn find_row<const FETCHES: bool>(&self, entity: Entity) -> Result<Span<'w, D, F>, QueryError> {
        let found = self.locate::<FETCHES>(entity);
        if F::PER_ROW
            && let Ok(span) = found
        {
            // SAFETY: the query may read the filter's ticks, and has no mutable item out while it is shared.
            if unsafe { span.test(self.cell.since()).rows(span.start..span.start + 1) } == 0 {
                return Err(QueryError::Mismatch(entity));
            }
        }
        found
    }

    /// The entity's row if its table matches and it has the data, whether or not it passes the filter.
    #[inline(always)]
    pub(super) fn locate<const FETCHES: bool>(&self, entity: Entity) -> Result<Span<'w, D, F>, QueryError> {
        let (alias, row) = match self.slots.alias_and_row(entity) {
            Some(found) => found,
            None => {
                std::hint::cold_path();
                #[cfg(feature = "kernels")]
                if FETCHES && self.state.matches.yields_resident() {
                    self.state.matches.fetch_entity(self.cell, entity);
                }
                self.cell.entities().alias_and_row(entity).ok_or(QueryError::Dead(entity))?
            }
        };
        if alias >= self.by_alias.len() {
            return Err(QueryError::Mismatch(entity));
        }
        let Some(resolved) = &self.by_alias[alias] else { return Err(QueryError::Mismatch(entity)) };
        // SAFETY: the state resolved a table of this world, and no table is ever removed.
        let table = unsafe { self.cell.tables().get(resolved.id).unwrap_unchecked() };
        debug_assert!(row > 0 || table.entities()[0] == entity, "an alias has changed within one epoch");
        let ancestry = self.cell.ancestry();
        if const { D::FOOTPRINT.sparse || D::Ids::REACHES }
            // SAFETY: the state is up to date, the row is in use, and nothing else may write what the query reads.
            && !unsafe { D::Ids::yields_row(&resolved.data, table, row, ancestry) }
        {
            return Err(QueryError::Mismatch(entity));
        }
        Ok(Span { table, resolved, start: row, len: 1, ancestry })
    }
}
