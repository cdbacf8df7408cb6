//! A short way to spawn with a key or to replace one, which a model that moves its agents by key does all the time.

use super::spawn::spawn_along;
use crate::storage::{Entity, FirstPanic, TableId};
use crate::world::bundle::{TypeVisitor, visit_types};
use crate::world::{Bundle, Component, World};

impl World {
    /// Does what an edit of a living entity of `source` would, or with `TableId::NONE` one that spawns a reserved entity
    /// of the bundle's realm. Gives the bundle back if more than indexes of keys must hear of it, or a row would move.
    #[inline]
    pub(super) fn try_insert_keyed<B: Bundle>(&mut self, entity: Entity, source: TableId, bundle: B) -> Result<(), B> {
        if const { !B::TRAITS.has_only_keys() } {
            return Err(bundle);
        }
        if self.observation.hears_edits() {
            return Err(bundle);
        }
        let Some(edge) = self.table_edges.insert_unhooked::<B>(source, &mut self.components, &mut self.tables) else {
            return Err(bundle);
        };
        match self.entities.locate(entity) {
            // SAFETY: the edge is for spawning a `B` in that table.
            None if source == TableId::NONE => unsafe {
                spawn_along(edge, self.tables.receiving(edge.target), &mut self.entities, entity, bundle, self.now);
            },
            // SAFETY: the edge is for `B`, and the row is in use in its target.
            Some(at) if at.table == edge.target => unsafe {
                edge.fetch_replaced(&self.tables[edge.target], at.row());
                edge.write(bundle, &mut self.tables[edge.target], at.row(), self.now);
            },
            _ => return Err(bundle),
        }
        let mut refile = Refile { world: self, entity, panics: FirstPanic::default() };
        visit_types::<B>(&mut refile);
        refile.world.finish_operation(refile.panics);
        Ok(())
    }
}

/// Files an entity under each key that it has just been given.
struct Refile<'a> {
    world: &'a mut World,
    entity: Entity,
    panics: FirstPanic,
}

impl TypeVisitor for Refile<'_> {
    #[inline]
    fn visit<T: Component>(&mut self) {
        // Linking leaves the old group too, unless the key's `Clone` panics first.
        if let Some(index) = const { T::HOOKS.index }
            && self.panics.attempt(|| (index.link)(self.world, self.entity)).is_none()
        {
            self.panics.catch(|| (index.unlink)(self.world, self.entity));
        }
    }
}
