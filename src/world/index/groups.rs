use std::hash::{Hash, Hasher};

use super::ends::{Ends, LargeGroups, PackedEnds};
use super::sorted::SortedKeys;
use crate::storage::{ChainedMap, Entity, FirstPanic, Version};

/// Entities grouped by a key, each group in order of arrival.
///
/// Groups are linked lists, so that leaving takes constant time and keeps the others' order.
pub struct Groups<K> {
    groups: ChainedMap<K, PackedEnds>,
    large: LargeGroups,
    members: ChainedMap<BySlot, Member<K>>,
    /// The key of each group, if the index is ordered.
    pub(super) sorted: Option<SortedKeys<K>>,
    /// When a snapshot first saw the simulation's members as they are. Copies with one version have the same.
    pub version: Option<Version>,
}

/// The living have a dense range of slots, and so get a bucket each, close together. Generations would scatter them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BySlot(Entity);

impl Hash for BySlot {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.0.slot());
    }
}

#[derive(Clone)]
struct Member<K> {
    key: K,
    previous: Option<Entity>,
    next: Option<Entity>,
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self {
            groups: ChainedMap::default(),
            large: LargeGroups::default(),
            members: ChainedMap::default(),
            sorted: None,
            version: None,
        }
    }
}

impl<K: Hash + Eq> Groups<K> {
    #[inline(always)]
    fn ends(&self, key: &K) -> Option<Ends> {
        Some(self.large.unpack(*self.groups.get(key)?))
    }
}

impl<K: Hash + Eq + Clone> Groups<K> {
    /// An empty one, which is ordered if this is.
    pub fn empty(&self) -> Self {
        Self { sorted: self.sorted.as_ref().map(SortedKeys::empty), ..Self::default() }
    }

    pub fn key_of(&self, entity: Entity) -> Option<&K> {
        Some(&self.members.get(&BySlot(entity))?.key)
    }

    pub fn next_after(&self, entity: Entity) -> Option<Entity> {
        self.members.get(&BySlot(entity))?.next
    }

    pub fn first(&self, key: &K) -> Option<Entity> {
        Some(self.ends(key)?.first)
    }

    /// The first member that is not cosmetic, or else the first of all.
    #[inline(always)]
    pub fn first_preferring_simulation(&self, key: &K) -> Option<Entity> {
        self.ends(key).map(|group| group.first_simulated.unwrap_or(group.first))
    }

    /// Puts an entity at the end of a group. It leaves any that it was in, and keeps its entry among the members.
    pub fn join(&mut self, entity: Entity, key: K) {
        self.version.take_if(|_| !entity.is_cosmetic());
        if let Some(sorted) = self.sorted.as_mut().filter(|_| self.groups.get(&key).is_none()) {
            (sorted.insert)(sorted, &key);
        }
        let previous = match self.groups.try_insert(key.clone(), PackedEnds::alone(entity)) {
            Ok(()) => None,
            Err((group, _)) => {
                let ends @ Ends { last, len, .. } = self.large.unpack(*group);
                // It cannot follow itself.
                if last == entity && self.members.get(&BySlot(entity)).is_some() {
                    self.leave(entity);
                    return self.join(entity, key);
                }
                let first_simulated = ends.first_simulated.or((!entity.is_cosmetic()).then_some(entity));
                let ends = Ends { last: entity, first_simulated, len: len + 1, ..ends };
                self.large.repack(group, ends, self.members.len());
                Some(last)
            }
        };
        if let Some(previous) = self.member(previous) {
            previous.next = Some(entity);
        }
        if let Err((member, moved)) = self.members.try_insert(BySlot(entity), Member { key, previous, next: None }) {
            let former = std::mem::replace(member, moved);
            self.close_gap(entity, former);
        }
    }

    pub fn leave(&mut self, entity: Entity) {
        if let Some(member) = self.members.remove(&BySlot(entity)) {
            self.version.take_if(|_| !entity.is_cosmetic());
            self.close_gap(entity, member);
        }
    }

    /// Mends the group that an entity had this place in.
    #[inline]
    fn close_gap(&mut self, entity: Entity, Member { key, previous, next }: Member<K>) {
        if previous.or(next).is_none() {
            if self.groups.remove(&key).is_some() {
                self.sorted.iter_mut().for_each(|sorted| (sorted.remove)(sorted, &key));
            }
            return;
        }
        if let Some(member) = self.member(previous) {
            member.next = next;
        }
        if let Some(member) = self.member(next) {
            member.previous = previous;
        }
        let Some(packed) = self.groups.get_mut(&key) else { return };
        let mut group = self.large.unpack(*packed);
        group.len -= 1;
        if group.first_simulated == Some(entity) {
            let mut later = std::iter::successors(next, |&member| self.members.get(&BySlot(member))?.next);
            group.first_simulated = later.find(|member| !member.is_cosmetic());
        }
        match (previous, next) {
            (None, Some(next)) => group.first = next,
            (Some(previous), None) => group.last = previous,
            _ => {}
        }
        self.large.repack(packed, group, self.members.len());
    }

    /// In no particular order.
    pub fn members(&self) -> impl Iterator<Item = Entity> {
        self.members.iter().map(|&(BySlot(member), _)| member)
    }

    /// Of the two maps, which are nearly all of it.
    pub fn bytes(&self) -> usize {
        self.groups.bytes() + self.members.bytes()
    }

    /// Reuses the memory, if that is of the same size.
    pub fn copy_from(&mut self, source: &Self) {
        self.groups.copy_from(&source.groups);
        self.large.copy_from(&source.large);
        self.members.copy_from(&source.members);
        self.sorted.iter_mut().zip(&source.sorted).for_each(|(sorted, source)| sorted.copy_from(source));
        self.version = source.version;
    }

    pub fn clear(&mut self) {
        self.version = None;
        self.large.clear();
        // Even if a key's destructor panics, all must end up empty.
        let mut panics = FirstPanic::default();
        self.groups.clear(&mut panics);
        self.members.clear(&mut panics);
        panics.catch(|| self.sorted.iter_mut().for_each(SortedKeys::clear));
        panics.resume();
    }

    /// Whether it has far more room than members. A copy has as much room.
    pub fn is_oversized(&self) -> bool {
        const SLACK: usize = 2048;
        self.members.capacity() > 16 * self.members.len() + SLACK
            || self.groups.capacity() > 16 * self.members.len() + SLACK
    }

    pub fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
        self.large.compact(self.groups.values_mut());
        self.members.shrink_to_fit();
        self.sorted.iter_mut().for_each(SortedKeys::shrink_to_fit);
    }

    /// Returns each member with its key, in no particular order.
    pub fn check_invariants(&self) -> impl Iterator<Item = (Entity, &K)> {
        for (key, packed) in self.groups.iter() {
            let (group, mut previous) = (self.large.unpack(*packed), None);
            for entity in Members::of(Some(self), key) {
                assert!(self.members.get(&BySlot(entity)).is_some_and(|it| it.key == *key && it.previous == previous));
                previous = Some(entity);
            }
            assert_eq!(group.first_simulated, Members::of(Some(self), key).without_cosmetic().next());
            assert_eq!((previous, self.next_after(group.last)), (Some(group.last), None));
        }
        if let Some(sorted) = &self.sorted {
            assert!(self.groups.len() <= sorted.iter().filter(|key| self.groups.get(key).is_some()).count());
        }
        assert_eq!(
            self.groups.iter().map(|&(_, packed)| self.large.unpack(packed).len).sum::<usize>(),
            self.members.len()
        );
        self.members.iter().map(|(entity, member)| (entity.0, &member.key))
    }

    fn member(&mut self, entity: Option<Entity>) -> Option<&mut Member<K>> {
        self.members.get_mut(&BySlot(entity?))
    }
}

/// The entities that share a key or a relation's target, in the order that they came to.
pub struct Members<'w, K = Entity> {
    groups: Option<&'w Groups<K>>,
    next: Option<Entity>,
    last: Option<Entity>,
    len: usize,
}

opaque_debug!(Members<'_, K> where K);

impl<'w, K: Hash + Eq> Members<'w, K> {
    #[inline]
    pub(super) fn of(groups: Option<&'w Groups<K>>, key: &K) -> Self {
        let group = groups.and_then(|groups| groups.ends(key));
        Self {
            groups,
            next: group.map(|group| group.first),
            last: group.map(|group| group.last),
            len: group.map_or(0, |group| group.len),
        }
    }
}

impl<'w, K> Members<'w, K> {
    /// Only the simulation's entities. Use it in a fixed stage, whose result must not depend on
    /// [cosmetic](crate::Cosmetic) ones.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut world = World::new();
    /// let tank = world.spawn(());
    /// let [_name_tag, turret] = [world.spawn((Cosmetic, ChildOf(tank))), world.spawn(ChildOf(tank))];
    /// assert!(world.children(tank).without_cosmetic().eq([turret]));
    /// ```
    pub fn without_cosmetic(self) -> impl Iterator<Item = Entity> + use<'w, K> {
        self.filter(|member| !member.is_cosmetic())
    }
}

impl<K> Iterator for Members<'_, K> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.len = self.len.checked_sub(1)?;
        let entity = self.next?;
        // The last is known, and most groups of a key are so short that this spares every search.
        self.next = if self.len <= 1 { self.last } else { self.groups?.members.get(&BySlot(entity))?.next };
        Some(entity)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<K> DoubleEndedIterator for Members<'_, K> {
    fn next_back(&mut self) -> Option<Entity> {
        self.len = self.len.checked_sub(1)?;
        let entity = self.last?;
        self.last = self.groups?.members.get(&BySlot(entity))?.previous;
        Some(entity)
    }
}

impl<K> ExactSizeIterator for Members<'_, K> {}
