//! Lets systems that run at the same time take entity ids that do not depend on timing.
//!
//! Before a run of systems, each is granted a share of the free list, sized by the most that it has
//! ever taken. One that uses up its share goes on to closed pages: of `n` holders, the `k`th takes
//! every `n`th page from the `k`th on. The allocator itself stays untouched until the leases are settled.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Entity;
use super::allocator::IdAllocator;
use super::slots::PAGE_SLOTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeaseId(pub usize);

/// Aligned so that two holders never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Lease {
    /// Positions in the free list, used from the end.
    share: Range<usize>,
    stripe: usize,
    stripes: usize,
    /// Only the holder touches this; it is atomic so that the world can be shared meanwhile.
    taken: AtomicUsize,
    pub peak: usize,
}

impl Lease {
    #[inline]
    pub fn take(&self, allocator: &IdAllocator) -> Entity {
        let taken = self.taken.load(Relaxed);
        let entity = match taken.checked_sub(self.share.len()) {
            None => allocator.free[self.share.end - 1 - taken],
            Some(overflow) => self.beyond_share(allocator, overflow),
        };
        self.taken.store(taken + 1, Relaxed);
        entity
    }

    #[inline(never)]
    fn beyond_share(&self, allocator: &IdAllocator, overflow: usize) -> Entity {
        let closed = allocator.nth_closed_page(overflow / PAGE_SLOTS * self.stripes + self.stripe);
        allocator.first_entity(closed, overflow % PAGE_SLOTS)
    }

    fn overflow(&self) -> usize {
        self.taken.load(Relaxed).saturating_sub(self.share.len())
    }
}

/// Divides the free list among `holders`, the first of whom gets its end.
pub(super) fn grant(leases: &mut [Lease], holders: &[LeaseId], allocator: &IdAllocator) {
    // As a rule the cosmetic realm has nothing to share.
    if allocator.free.len() == 0 {
        return grant_evenly(leases, holders, allocator);
    }
    // Modest demands are met first, so that one past burst cannot starve the steady spawners.
    let fair = allocator.free.len() / holders.len();
    let peaks = || holders.iter().map(|id| leases[id.0].peak);
    let mut unassigned = allocator.free.len() - peaks().map(|peak| peak.min(fair)).sum::<usize>();
    let bonus = allocator.free.len().saturating_sub(peaks().sum()) / holders.len();

    let mut end = allocator.free.len();
    for (stripe, id) in holders.iter().enumerate() {
        let lease = &mut leases[id.0];
        let beyond_fair = lease.peak.saturating_sub(fair).min(unassigned);
        unassigned -= beyond_fair;
        let start = end - (lease.peak.min(fair) + beyond_fair + bonus);
        (lease.share, lease.stripe, lease.stripes) = (start..end, stripe, holders.len());
        end = start;
    }
}

/// Divides the free list evenly among `holders`, whatever they have taken before.
#[inline]
pub(super) fn grant_evenly(leases: &mut [Lease], holders: &[LeaseId], allocator: &IdAllocator) {
    let mut end = allocator.free.len();
    let each = if holders.len() > 1 { end / holders.len() } else { end };
    for (stripe, id) in holders.iter().enumerate() {
        let lease = &mut leases[id.0];
        (lease.share, lease.stripe, lease.stripes) = (end - each..end, stripe, holders.len());
        end -= each;
    }
}

#[inline]
pub(super) fn any_taken(leases: &[Lease], holders: &[LeaseId]) -> bool {
    holders.iter().any(|id| leases[id.0].taken.load(Relaxed) > 0)
}

/// Makes the ids that `holders` took reserved in the allocator.
pub(super) fn settle(leases: &mut [Lease], holders: &[LeaseId], allocator: &mut IdAllocator) {
    // Positions fall throughout, so no removal disturbs one that is still to come.
    for lease in holders.iter().map(|id| &leases[id.0]) {
        for position in lease.share.clone().rev().take(lease.taken.load(Relaxed)) {
            allocator.free.swap_remove(position);
        }
    }

    let overflows = || holders.iter().map(|id| leases[id.0].overflow());
    let mut skipped = Vec::new();
    for first in (0..overflows().max().unwrap_or(0)).step_by(PAGE_SLOTS) {
        for overflow in overflows() {
            let closed = allocator.pop_closed_page();
            match overflow.saturating_sub(first) {
                0 => skipped.push(closed),
                reserved => allocator.open(closed, reserved.min(PAGE_SLOTS)),
            }
        }
    }
    allocator.closed_pages.extend(skipped.into_iter().rev());

    for id in holders {
        let lease = &mut leases[id.0];
        lease.peak = lease.peak.max(std::mem::take(lease.taken.get_mut()));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::PAGE_SLOTS;
    use crate::storage::{Entities, Location, Realm, TableId};

    #[test]
    fn no_id_is_leased_twice_whatever_the_demand() {
        let mut entities = Entities::new(&Default::default());
        let holders = [(); 3].map(|()| entities.add_lease());
        let mut seen = BTreeSet::new();
        let demands =
            [[0, 0, 1], [2 * PAGE_SLOTS + 1, 0, 5], [3, PAGE_SLOTS, 0], [900, 900, 4 * PAGE_SLOTS], [1, 1, 1]];
        for (round, demand) in demands.into_iter().cycle().take(15).enumerate() {
            entities.grant_leases(&holders);
            let takers = holders.into_iter().zip(demand).flat_map(|(holder, count)| std::iter::repeat_n(holder, count));
            // SAFETY: the leases were just granted, and are settled next.
            let mut taken = Vec::from_iter(takers.map(|id| unsafe { entities.take_leased(id, Realm::Simulation) }));
            entities.settle_leases(&holders);
            taken.push(entities.reserve_id(Realm::Simulation));

            for &entity in &taken {
                assert!(seen.insert(entity), "{entity} came twice");
                entities.activate(entity, Location::new(TableId::NONE, 0));
            }
            entities.check_invariants();
            taken[1..].iter().for_each(|&entity| entities.free(entity));
            if round % 2 == 1 {
                entities.shrink_to_fit();
            }
        }
    }
}
