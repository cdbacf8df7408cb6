//! Indexes in snapshots. The order within a group is state, so they cannot be rebuilt from the components.
//!
//! A copy holds only the simulation's members. A restore keeps the cosmetic ones, at the end of their groups.

use std::any::{Any, TypeId};
use std::hash::Hash;

use super::groups::Groups;
use super::key::KeyIndexes;
use super::relation::Relations;
use crate::storage::{Entity, FirstPanic, HashMap, Version};
use crate::world::World;

/// [`Groups`] of any key. Wherever two meet, their keys are of one type.
pub trait AnyIndex: Any + Send + Sync {
    fn empty(&self) -> Box<dyn AnyIndex>;

    fn save(&mut self, copy: &mut dyn AnyIndex, now: Version, scratch: &mut Vec<Entity>);

    /// Builds in the empty `spare` what this index is to become, unless it is that already. Returns whether it did.
    fn stage(&self, copy: Option<&dyn AnyIndex>, spare: &mut dyn AnyIndex) -> bool;

    fn swap(&mut self, other: &mut dyn AnyIndex);

    fn clear(&mut self);

    /// About how much memory it takes.
    fn bytes(&self) -> usize;

    /// Shows `each` every simulation entity with the one that follows it in its group, in no particular order.
    fn for_each_neighbour(&self, each: &mut dyn FnMut((Entity, Entity)));
}

impl<K: Hash + Eq + Clone + Send + Sync + 'static> AnyIndex for Groups<K> {
    fn empty(&self) -> Box<dyn AnyIndex> {
        Box::new(Self::empty(self))
    }

    fn save(&mut self, copy: &mut dyn AnyIndex, now: Version, scratch: &mut Vec<Entity>) {
        let copy: &mut Self = (copy as &mut dyn Any).downcast_mut().expect(SAME_KEY);
        if copy.version != Some(*self.version.get_or_insert(now)) {
            if self.is_oversized() {
                self.shrink_to_fit();
            }
            copy.copy_from(self);
            scratch.extend(copy.members().filter(|member| member.is_cosmetic()));
            scratch.drain(..).for_each(|cosmetic| copy.leave(cosmetic));
        }
    }

    fn stage(&self, copy: Option<&dyn AnyIndex>, spare: &mut dyn AnyIndex) -> bool {
        let spare: &mut Self = (spare as &mut dyn Any).downcast_mut().expect(SAME_KEY);
        if let Some(copy) = copy.map(|copy| (copy as &dyn Any).downcast_ref::<Self>().expect(SAME_KEY)) {
            if copy.version == self.version {
                return false;
            }
            spare.copy_from(copy);
        }
        for cosmetic in self.members().filter(|member| member.is_cosmetic()) {
            if let (None, Some(key)) = (spare.key_of(cosmetic), self.key_of(cosmetic)) {
                let group = super::Members::of(Some(self), key);
                group.filter(|member| member.is_cosmetic()).for_each(|member| spare.join(member, key.clone()));
            }
        }
        true
    }

    fn swap(&mut self, other: &mut dyn AnyIndex) {
        std::mem::swap(self, (other as &mut dyn Any).downcast_mut().expect(SAME_KEY));
    }

    fn clear(&mut self) {
        Self::clear(self);
    }

    fn bytes(&self) -> usize {
        Self::bytes(self)
    }

    fn for_each_neighbour(&self, each: &mut dyn FnMut((Entity, Entity))) {
        for entity in self.members().filter(|member| !member.is_cosmetic()) {
            let mut later = std::iter::successors(self.next_after(entity), |&next| self.next_after(next));
            later.find(|next| !next.is_cosmetic()).into_iter().for_each(|next| each((entity, next)));
        }
    }
}

const SAME_KEY: &str = "copies are filed under their index's type";

/// A copy of each index: a snapshot's, or the spares in which a restore builds.
#[derive(Default)]
pub struct IndexCopies {
    copies: HashMap<TypeId, Box<dyn AnyIndex>>,
    /// Those that a restore has built.
    staged: Vec<TypeId>,
}

impl IndexCopies {
    pub fn iter(&self) -> impl Iterator<Item = &dyn AnyIndex> {
        self.copies.values().map(|copy| &**copy)
    }

    /// Empties them, and keeps the memory.
    pub fn clear(&mut self, panics: &mut FirstPanic) {
        self.staged.clear();
        self.copies.values_mut().for_each(|copy| panics.catch(|| copy.clear()));
    }

    fn of(&mut self, type_id: TypeId, index: &dyn AnyIndex) -> &mut dyn AnyIndex {
        &mut **self.copies.entry(type_id).or_insert_with(|| index.empty())
    }
}

fn all_mut<'a>(
    relations: &'a mut Relations,
    keys: &'a mut KeyIndexes,
) -> impl Iterator<Item = (TypeId, &'a mut dyn AnyIndex)> {
    relations.iter_mut().chain(keys.iter_mut())
}

impl World {
    /// In no particular order.
    pub(in crate::world) fn indexes(&self) -> impl Iterator<Item = &dyn AnyIndex> {
        self.relations.iter().chain(self.keys.iter())
    }

    pub(in crate::world) fn save_indexes(&mut self, saved: &mut IndexCopies) {
        self.with_entity_list(|world, scratch| {
            for (type_id, index) in all_mut(&mut world.relations, &mut world.keys) {
                let copy = saved.of(type_id, index);
                index.save(copy, world.now.version, scratch);
            }
        });
    }

    pub(in crate::world) fn stage_indexes(&mut self, saved: &IndexCopies, spares: &mut IndexCopies) {
        for (type_id, index) in all_mut(&mut self.relations, &mut self.keys) {
            if index.stage(saved.copies.get(&type_id).map(|copy| &**copy), spares.of(type_id, index)) {
                spares.staged.push(type_id);
            }
        }
    }

    /// Swaps in what was staged. This does not unwind.
    pub(in crate::world) fn adopt_indexes(&mut self, spares: &mut IndexCopies) {
        for (type_id, index) in all_mut(&mut self.relations, &mut self.keys) {
            if spares.staged.contains(&type_id) {
                let spare = spares.of(type_id, index);
                index.swap(spare);
            }
        }
    }

    /// Queues the end of every relation from a cosmetic entity to one that a restore has taken away.
    pub(in crate::world) fn release_orphans(&mut self) {
        self.with_entity_list(|world, dead| {
            let tables = world.tables.listed().map(|(_, table)| table);
            let related = tables.filter(|table| table.is_watched() && table.has(crate::world::Components::COSMETIC));
            let targets =
                related.flat_map(|table| table.entities()).flat_map(|&source| world.relations.targets(source));
            dead.extend(targets.filter(|&target| !world.contains(target)));
            dead.sort_unstable();
            dead.dedup();
            dead.iter().for_each(|&target| world.release_sources_of(target));
        });
    }
}
