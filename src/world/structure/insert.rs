//! Adding components to a living entity, and taking them away.

use std::any::type_name;

use super::edges::RemoveEdge;
use super::lifecycle::Departure;
use crate::storage::{Entity, FirstPanic, Realm, Route, TableId};
use crate::world::bundle::realm_of;
use crate::world::component::ColumnReader;
use crate::world::{Bundle, Component, EntityError, World};

impl World {
    /// Gives an entity the components of `bundle`, replacing those that it has.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)] struct Health(u32);
    /// # #[derive(Component)] struct Blessed;
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(1));
    /// world.insert(hero, (Blessed, Health(10)))?;
    /// assert_eq!(world.remove::<Health>(hero)?, Health(10));
    /// assert!(world.has::<Blessed>(hero) && !world.has::<Health>(hero));
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive, or the bundle has a relation that is refused or would make the entity
    /// [`Cosmetic`](crate::Cosmetic). It is then dropped.
    ///
    /// # Panics
    /// If the bundle holds a component twice.
    #[inline(always)]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        if const { B::TRAITS.is_one_sparse() } {
            self.insert_sparse(entity, bundle)
        } else {
            self.insert_and_move(entity, bundle)
        }
    }

    #[inline]
    fn insert_and_move<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        let location = self.locate(entity)?;
        let Some(edge) = self.table_edges.insert::<B>(location.table, &mut self.components, &mut self.tables) else {
            return self.insert_by_edit(entity, location.table, bundle);
        };
        let route = Route { source: location.table, target: edge.target };
        // SAFETY: the bundle brings every column that the source lacks.
        unsafe {
            let row = if route.target == route.source {
                edge.fetch_replaced(&self.tables[route.source], location.row());
                location.row()
            } else {
                self.tables.move_entity(&mut self.entities, entity, route, self.now.version)
            };
            edge.write(bundle, &mut self.tables[edge.target], row, self.now);
        }
        Ok(())
    }

    /// Takes a component from an entity.
    ///
    /// # Errors
    /// If the entity is not alive or has no `T`, or `T` is [`Cosmetic`](crate::Cosmetic).
    #[inline(always)]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        if const { T::SPARSE } { self.remove_sparse(entity) } else { self.remove_and_move(entity) }
    }

    #[inline]
    fn remove_and_move<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        let location = self.locate(entity)?;
        let source = location.table;
        if realm_of::<T>() == Realm::Cosmetic && entity.is_cosmetic() {
            return Err(EntityError::ChangesRealm(entity));
        }
        let edge = self.table_edges.remove::<T>(source, &self.components, &mut self.tables);
        let RemoveEdge { target, component, column, watched } =
            edge.ok_or(EntityError::Missing(entity, type_name::<T>()))?;
        self.tables.receiving(target).reserve(1);

        let mut panics = FirstPanic::default();
        if watched {
            self.tables[source].reclaim_for_removal(location.row());
            self.report_departure(entity, source, Departure::Removal(component), &mut panics);
        }
        // SAFETY: there is room, and the target has no new column. The move leaves the value's bytes
        // in a spare row, where they are never dropped, so the copy is the value's only owner.
        let value = unsafe {
            let value = ColumnReader::<T>::new(&self.tables[source], column, location.row()).take();
            let value = std::mem::ManuallyDrop::new(value);
            self.tables.move_entity(&mut self.entities, entity, Route { source, target }, self.now.version);
            std::mem::ManuallyDrop::into_inner(value)
        };
        self.finish_operation(panics);
        Ok(value)
    }

    /// Out of line, so that the path along an edge stays short.
    #[inline(never)]
    pub(in crate::world) fn insert_by_edit<B: Bundle>(
        &mut self,
        entity: Entity,
        source: TableId,
        bundle: B,
    ) -> Result<(), EntityError> {
        let Err(bundle) = self.try_insert_keyed(entity, source, bundle) else { return Ok(()) };
        self.edit(entity, source, |world, edit| edit.insert(world, bundle))
    }

    /// Does what [`insert`](Self::insert) would for as many of the first `entities` as can simply move
    /// together, and returns how many that was.
    ///
    /// # Safety
    /// `bundles` must not unwind. It is called once for each of them, with its position.
    #[inline]
    pub(in crate::world) unsafe fn insert_run<B: Bundle>(
        &mut self,
        entities: &[Entity],
        mut bundles: impl FnMut(usize) -> B,
    ) -> usize {
        let Some(source) = self.table_of(entities[0]) else { return 0 };
        let edge = self.table_edges.insert::<B>(source, &mut self.components, &mut self.tables);
        let Some(edge) = edge.filter(|edge| edge.target != source) else { return 0 };
        // SAFETY: the bundles bring every column that the source lacks.
        unsafe {
            let rows = self.tables.move_run(
                &mut self.entities,
                entities,
                Route { source, target: edge.target },
                self.now.version,
            );
            let table = &mut self.tables[edge.target];
            rows.clone().enumerate().for_each(|(position, row)| edge.write(bundles(position), table, row, self.now));
            rows.len()
        }
    }

    /// Does what [`remove`](Self::remove) would for as many of the first `entities` as can simply move
    /// together, and returns how many that was.
    #[inline]
    pub(in crate::world) fn remove_run<T: Component>(&mut self, entities: &[Entity]) -> usize {
        let is_plain = !std::mem::needs_drop::<T>() && realm_of::<T>() == Realm::Simulation;
        let Some(source) = self.table_of(entities[0]).filter(|_| is_plain) else { return 0 };
        let Some(edge) = self.table_edges.remove::<T>(source, &self.components, &mut self.tables) else { return 0 };
        if self.components[edge.component].hooks.any() {
            return 0;
        }
        // SAFETY: the target has no new column.
        let rows = unsafe {
            self.tables.move_run(&mut self.entities, entities, Route { source, target: edge.target }, self.now.version)
        };
        if edge.watched {
            // With no hook to look at the entities, it does not matter that they have moved already.
            let mut panics = FirstPanic::default();
            for &entity in &entities[..rows.len()] {
                self.report_departure(entity, source, Departure::Removal(edge.component), &mut panics);
            }
            panics.resume();
        }
        rows.len()
    }

    #[inline]
    fn table_of(&self, entity: Entity) -> Option<TableId> {
        self.entities.locate(entity).map(|location| location.table)
    }
}
