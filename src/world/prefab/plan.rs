//! Works out which entities an instance has, and which prefabs each is made from.

use std::iter::{once, successors};
use std::ops::Range;

use super::IsA;
use crate::storage::{Entity, Realm};
use crate::world::{EntityError, World};

/// One entity of an instance.
pub struct Part {
    pub parent: Option<usize>,
    /// Of the plan's. The first is the part's own prefab, and each next one is what the last is a variant of.
    pub layers: Range<usize>,
    pub realm: Realm,
}

/// A prefab that a part gets components and children from.
#[derive(Clone, Copy)]
pub struct Layer {
    pub prefab: Entity,
    /// The part at which the tree that holds this prefab comes in. A nested prefab may come in several times, and
    /// what one of its entities says of another holds within each.
    pub scope: usize,
}

#[derive(Default)]
pub struct Plan {
    /// Breadth first.
    pub parts: Vec<Part>,
    pub layers: Vec<Layer>,
    /// The entity of each part that has been spawned.
    pub entities: Vec<Entity>,
    /// The scope and the prefab of each layer, with its part. Sorted.
    by_prefab: Vec<(usize, Entity, usize)>,
    /// For the part whose children are being listed: what they are variants of, and which layer says so. Sorted.
    replaced: Vec<(Entity, usize)>,
}

impl Plan {
    /// With `only_simulation`, cosmetic children are left out.
    pub fn make(
        &mut self,
        world: &World,
        prefab: Entity,
        realm: Realm,
        only_simulation: bool,
    ) -> Result<(), EntityError> {
        self.parts.clear();
        self.layers.clear();
        self.entities.clear();
        self.layers.extend(once(prefab).chain(bases(world, prefab)).map(|prefab| Layer { prefab, scope: 0 }));
        self.parts.push(Part { parent: None, layers: 0..self.layers.len(), realm });

        let mut next = 0;
        while next < self.parts.len() {
            self.add_children(world, next, only_simulation)?;
            next += 1;
        }

        self.by_prefab.clear();
        for (number, part) in self.parts.iter().enumerate() {
            self.by_prefab
                .extend(self.layers[part.layers.clone()].iter().map(|layer| (layer.scope, layer.prefab, number)));
        }
        self.by_prefab.sort_unstable();
        Ok(())
    }

    pub fn layers_of(&self, part: usize) -> &[Layer] {
        &self.layers[self.parts[part].layers.clone()]
    }

    /// The entity that has been spawned for a prefab of this scope.
    pub fn instance_of(&self, scope: usize, prefab: Entity) -> Option<Entity> {
        let position = self.by_prefab.partition_point(|&entry| entry < (scope, prefab, 0));
        let &(found_scope, found, part) = self.by_prefab.get(position)?;
        ((found_scope, found) == (scope, prefab)).then(|| self.entities[part])
    }

    /// Those of the furthest layer come first. A child that is a variant of a further layer's takes the place of that.
    fn add_children(&mut self, world: &World, parent: usize, only_simulation: bool) -> Result<(), EntityError> {
        let (layers, realm) = (self.parts[parent].layers.clone(), self.parts[parent].realm);
        self.replaced.clear();
        for layer in layers.start..layers.end - 1 {
            for child in world.children(self.layers[layer].prefab) {
                // What is only for show takes nothing away from the simulation.
                let replaced =
                    bases(world, child).filter(|base| base.realm() == child.realm() || realm == Realm::Cosmetic);
                self.replaced.extend(replaced.map(|base| (base, layer)));
            }
        }
        self.replaced.sort_unstable();

        for layer in layers.rev() {
            for child in world.children(self.layers[layer].prefab) {
                let nearest = self.replaced.get(self.replaced.partition_point(|&(base, _)| base < child));
                let is_replaced = nearest.is_some_and(|&(base, by)| base == child && by < layer);
                let is_left_out = only_simulation && child.is_cosmetic();
                if !is_replaced && !is_left_out {
                    self.add_part(world, parent, layer, child)?;
                }
            }
        }
        Ok(())
    }

    fn add_part(&mut self, world: &World, parent: usize, layer: usize, prefab: Entity) -> Result<(), EntityError> {
        let (number, first) = (self.parts.len(), self.layers.len());
        self.layers.push(Layer { prefab, scope: self.layers[layer].scope });
        for base in bases(world, prefab) {
            let further = &self.layers[layer + 1..self.parts[parent].layers.end];
            let holder = further.iter().find(|layer| Some(layer.prefab) == world.parent(base));
            self.layers.push(Layer { prefab: base, scope: holder.map_or(number, |holder| holder.scope) });
        }

        // A tree can come to hold itself only by way of a base.
        if let Some(base) = self.layers.get(first + 1) {
            let mut above = successors(Some(parent), |&part| self.parts[part].parent);
            if above.any(|part| self.layers_of(part)[0].prefab == prefab) {
                return Err(EntityError::Cycle(prefab, base.prefab));
            }
        }
        let realm = if prefab.is_cosmetic() { Realm::Cosmetic } else { self.parts[parent].realm };
        self.parts.push(Part { parent: Some(parent), layers: first..self.layers.len(), realm });
        Ok(())
    }
}

/// What `prefab` is a variant of, nearest first.
fn bases(world: &World, prefab: Entity) -> impl Iterator<Item = Entity> {
    // The relation to a base that has just been despawned may be waiting to be removed.
    let base_of = |&prefab: &Entity| world.get::<IsA>(prefab).map(|base| base.0).filter(|&base| world.contains(base));
    successors(base_of(&prefab), base_of)
}
