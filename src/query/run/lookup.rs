//! Getting at particular entities of a query.

use std::any::type_name;

use crate::query::matching::Span;
use crate::query::terms::RowTest;
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Entity;
use crate::world::WorldCell;

/// Why a [`Query`] could not give what it was asked for.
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

type ReadOnlyItem<'a, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'a>;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// One entity's item, for reading.
    ///
    /// # Errors
    /// If the entity is dead or does not match.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<ReadOnlyItem<'_, D>, QueryError> {
        if !F::PER_ROW
            && let &[only] = self.state.matches.tables()
        {
            // The columns can be found while the entity's slot is on its way from memory, or once for a whole loop.
            let world = self.cell;
            // SAFETY: the table matches. It only reads, and nothing can write while the query is borrowed.
            return unsafe {
                let table = world.tables().get(only).unwrap_unchecked();
                let columns = D::ReadOnly::fetch(self.state.data, table, 0, self.cell.now()).unwrap_unchecked();
                match world.entities().row_in(only, entity) {
                    Some(row) => Ok(D::ReadOnly::item(&columns, row)),
                    None => Err(refusal(world, entity)),
                }
            };
        }
        let row = self.find(entity)?;
        // SAFETY: it only reads, and nothing can write while the query is borrowed.
        Ok(unsafe { D::ReadOnly::item(&row.fetch::<D::ReadOnly>(self.state.data, self.cell.now()), 0) })
    }

    /// One entity's item.
    ///
    /// # Errors
    /// If the entity is dead or does not match.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, QueryError> {
        let row = self.find(entity)?;
        // SAFETY: the query is borrowed exclusively.
        Ok(unsafe { D::item(&row.fetch::<D>(self.state.data, self.cell.now()), 0) })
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
            let row: Span<'_> = row.expect("all were found");
            // SAFETY: the query is borrowed exclusively, and different entities have different rows.
            unsafe { D::item(&row.fetch::<D>(self.state.data, self.cell.now()), 0) }
        }))
    }

    /// Whether the entity is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.find(entity).is_ok()
    }

    /// The item of the only entity, for reading.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single(&self) -> Result<ReadOnlyItem<'_, D>, QueryError> {
        self.get(self.only_entity()?)
    }

    /// The item of the only entity.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, QueryError> {
        self.get_mut(self.only_entity()?)
    }

    /// [`single_mut`](Self::single_mut), for as long as the query itself could live.
    pub(crate) fn into_single(self) -> Result<D::Item<'w>, QueryError> {
        let row = self.find(self.only_entity()?)?;
        // SAFETY: the query's rights go to the item.
        Ok(unsafe { D::item(&row.fetch::<D>(self.state.data, self.cell.now()), 0) })
    }

    fn only_entity(&self) -> Result<Entity, QueryError> {
        // SAFETY: nothing is lent out mutably while the query is shared.
        let mut spans = unsafe { self.spans() };
        let first = spans.next().ok_or(QueryError::NoEntities(type_name::<Self>()))?;
        if first.len > 1 || spans.next().is_some() {
            return Err(QueryError::MultipleEntities(type_name::<Self>()));
        }
        Ok(first.table.entities()[first.start])
    }

    #[inline(always)]
    fn find(&self, entity: Entity) -> Result<Span<'w>, QueryError> {
        let world = self.cell;
        let location = world.entities().locate(entity).ok_or(QueryError::Dead(entity))?;
        // SAFETY: a living entity's table exists, and the state is up to date.
        let table = unsafe { self.state.matches.get(world.tables(), location.table) };
        let (table, row) = (table.ok_or(QueryError::Mismatch(entity))?, location.row());
        let test = RowTest::<F> { ids: self.state.filter, since: self.cell.since() };
        // SAFETY: the table matches, and nothing is lent out mutably while the query is shared.
        if F::PER_ROW && unsafe { test.rows(table, row..row + 1) } == 0 {
            return Err(QueryError::Mismatch(entity));
        }
        Ok(Span { table, start: row, len: 1 })
    }
}

#[inline]
fn refusal(world: WorldCell<'_>, entity: Entity) -> QueryError {
    std::hint::cold_path();
    if world.entities().locate(entity).is_some() { QueryError::Mismatch(entity) } else { QueryError::Dead(entity) }
}
