//! Visiting a query's rows in the order of a tree.

use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Entity;
use crate::world::Relation;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each entity after its ancestors along `R`, with the item of the nearest of those that matches.
    ///
    /// Entities with no such ancestor come in row order, each followed by its descendants, depth first. It allocates
    /// nothing. `R` must be declared with `cascade` or `acyclic`.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component)]
    /// struct Depth(u32);
    ///
    /// let mut world = World::new();
    /// let [leaf, branch, trunk] = [0; 3].map(|depth| world.spawn(Depth(depth)));
    /// world.set_parent(leaf, branch)?;
    /// world.set_parent(branch, trunk)?;
    ///
    /// world.query::<&mut Depth>().for_each_parents_first::<ChildOf>(|mut depth, above| {
    ///     depth.0 = above.map_or(0, |above| above.0 + 1);
    /// });
    /// assert_eq!(world.get::<Depth>(leaf).unwrap().0, 2);
    /// # Ok::<(), EntityError>(())
    /// ```
    pub fn for_each_parents_first<R: Relation>(&mut self, mut f: impl FnMut(D::Item<'_>, Option<D::Item<'_>>)) {
        const { assert!(R::ACYCLIC, "only a relation with `cascade` or `acyclic` puts parents before children") };
        let tree = self.cell.related::<R>();
        let above = |query: &Self, entity: Entity| tree.ancestors(entity).find(|&ancestor| query.contains(ancestor));
        // Only a row that passes is written, and writing makes no row fail, so the same ones pass throughout.
        for &root in self.blocks().flat_map(|block| &block.table.entities()[block.start..][..block.len]) {
            if !self.contains(root) || above(self, root).is_some() {
                continue;
            }
            self.get_mut(root).into_iter().for_each(|item| f(item, None));
            for entity in tree.descendants(root) {
                if self.contains(entity)
                    && let Some(ancestor) = above(self, entity)
                    && let Ok([item, ancestor]) = self.get_many_mut([entity, ancestor])
                {
                    f(item, Some(ancestor));
                }
            }
        }
    }
}
