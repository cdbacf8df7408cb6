//! Where each group of an index begins and ends.
//!
//! A search for a key mostly waits for its entry to come from memory. So an entry holds one word beside the key: the
//! member itself if it is alone, as with most keys, or else a position in a list of the larger groups.

use std::num::NonZeroU64;

use crate::storage::Entity;

#[derive(Clone, Copy)]
pub struct Ends {
    pub first: Entity,
    pub last: Entity,
    pub first_simulated: Option<Entity>,
    pub len: usize,
}

/// The bits of an entity, or one more than a position, which is too low a number to be those.
#[derive(Clone, Copy)]
pub struct PackedEnds(NonZeroU64);

impl PackedEnds {
    #[inline]
    pub fn alone(member: Entity) -> Self {
        Self(NonZeroU64::new(member.to_bits()).expect("no entity is zero"))
    }

    #[inline]
    fn only_member(self) -> Option<Entity> {
        Entity::from_bits(self.0.get())
    }

    #[inline]
    fn position(self) -> usize {
        (self.0.get() - 1) as usize
    }
}

/// The ends of the groups that have several members.
#[derive(Default)]
pub struct LargeGroups {
    /// In one that is free, `len` is the position of the next such.
    ends: Vec<Ends>,
    /// The length of `ends` if none is free.
    first_free: usize,
}

impl LargeGroups {
    #[inline]
    pub fn unpack(&self, packed: PackedEnds) -> Ends {
        match packed.only_member() {
            Some(only) => {
                Ends { first: only, last: only, first_simulated: (!only.is_cosmetic()).then_some(only), len: 1 }
            }
            None => self.ends[packed.position()],
        }
    }

    /// Gives a group new ends. The index has so many `members`, and will allocate no more until it has more.
    #[inline]
    pub fn repack(&mut self, packed: &mut PackedEnds, ends: Ends, members: usize) {
        let position = packed.position();
        match (packed.only_member(), ends.len > 1) {
            (None, true) => self.ends[position] = ends,
            (Some(_), true) => *packed = self.add(ends, members),
            (None, false) => {
                self.ends[position].len = std::mem::replace(&mut self.first_free, position);
                *packed = PackedEnds::alone(ends.first);
            }
            (Some(_), false) => *packed = PackedEnds::alone(ends.first),
        }
    }

    #[inline]
    fn add(&mut self, ends: Ends, members: usize) -> PackedEnds {
        let position = self.first_free;
        if let Some(free) = self.ends.get_mut(position) {
            self.first_free = std::mem::replace(free, ends).len;
        } else {
            self.ends.reserve((members / 2).saturating_sub(position));
            self.ends.push(ends);
            self.first_free += 1;
        }
        PackedEnds(NonZeroU64::MIN.saturating_add(position as u64))
    }

    /// Keeps only these groups, which must be all that are in use.
    pub fn compact<'a>(&mut self, groups: impl Iterator<Item = &'a mut PackedEnds>) {
        let old = std::mem::take(self);
        groups.filter(|packed| packed.only_member().is_none()).for_each(|packed| {
            *packed = self.add(old.unpack(*packed), 0);
        });
        self.ends.shrink_to_fit();
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        self.first_free = 0;
    }

    /// A copy has as much room.
    pub fn copy_from(&mut self, source: &Self) {
        self.ends.clear();
        self.ends.reserve_exact(source.ends.capacity());
        self.ends.extend_from_slice(&source.ends);
        self.first_free = source.first_free;
    }
}
