use super::allocator::{IdAllocator, SavedAllocator};
use super::lease::{self, Lease};
use super::slots::Slots;
use super::{Alias, Entity, FlatSlots, LeaseId, Location, Realm, ReassignedRows, TableId, Tables};

/// Hands out entity ids, and knows where each living entity is.
pub struct Entities {
    pub(super) allocators: [IdAllocator; 2],
    pub(super) leases: [Vec<Lease>; 2],
}

/// Where the simulation's entities are, and what decides the ids that it will get.
#[derive(Default)]
pub struct SavedIds {
    pub(super) allocator: SavedAllocator,
    pub(super) lease_peaks: Vec<usize>,
}

impl Entities {
    pub fn new(tables: &Tables) -> Self {
        let mut allocators = [Realm::Simulation, Realm::Cosmetic].map(IdAllocator::new);
        allocators.iter_mut().for_each(|allocator| allocator.slots.aliases.epoch = Some(tables.epoch.clone()));
        Self { allocators, leases: Default::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.allocators.iter().map(IdAllocator::len).sum()
    }

    #[inline]
    pub fn len_of(&self, realm: Realm) -> usize {
        self.allocators[realm as usize].len()
    }

    #[inline]
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        self.search(entity, |slots, index| slots.locate(index, entity.generation()))
    }

    /// The index of the alias of the entity's table, and its row, if it is alive.
    #[inline(never)]
    pub fn alias_and_row(&self, entity: Entity) -> Option<(usize, usize)> {
        self.search(entity, |slots, index| slots.alias_and_row(index, entity.generation()))
    }

    /// A shorter way to [`alias_and_row`](Self::alias_and_row), which finds most entities.
    #[inline(always)]
    pub fn flat_slots(&self) -> FlatSlots<'_> {
        self.allocators[Realm::Simulation as usize].slots.flat()
    }

    /// The alias of a table whose entities are of `realm`.
    pub fn alias_of(&self, table: TableId, realm: Realm) -> Alias {
        self.allocators[realm as usize].slots.aliases.of(table)
    }

    /// An id that is not alive yet. It must be activated or released.
    #[inline]
    pub fn reserve_id(&mut self, realm: Realm) -> Entity {
        self.allocator(realm).reserve_id()
    }

    #[cfg(feature = "serde")]
    pub fn upcoming(&self, realm: Realm) -> impl Iterator<Item = Entity> {
        self.allocators[realm as usize].upcoming()
    }

    #[inline]
    pub fn activate(&mut self, reserved: Entity, location: Location) {
        self.allocator(reserved.realm()).activate(reserved, location);
    }

    /// See [`IdAllocator::populate`].
    pub(super) fn populate(&mut self, realm: Realm, table: TableId, entities: &mut Vec<Entity>, count: usize) {
        self.allocator(realm).populate(table, entities, count);
    }

    pub fn release(&mut self, reserved: Entity) {
        self.allocator(reserved.realm()).release(reserved);
    }

    #[inline]
    pub fn relocate(&mut self, alive: Entity, location: Location) {
        self.allocator(alive.realm()).slots.relocate(alive, location);
    }

    /// Relocates an entity within its table.
    #[inline]
    pub fn set_row(&mut self, alive: Entity, row: usize) {
        self.allocator(alive.realm()).slots.set_row(alive, row);
    }

    /// See [`Slots::relocate_run`]. The first of `run` must be among the entities of `table`.
    #[inline(always)]
    pub(super) fn relocate_run(
        &mut self,
        run: &[Entity],
        table: TableId,
        entities: &mut Vec<Entity>,
        to: Location,
        rows: &mut [u32],
    ) -> usize {
        self.allocator(run[0].realm()).slots.relocate_run(run, table, entities, to, rows)
    }

    /// Relocates every entity of either table to the same row of the other, however many there are.
    /// It raises the epoch for both, which are of this realm.
    pub fn swap_tables(&mut self, realm: Realm, a: TableId, b: TableId) {
        self.allocator(realm).slots.swap_tables(a, b);
    }

    #[inline]
    pub fn free(&mut self, alive: Entity) {
        self.allocator(alive.realm()).free(alive);
    }

    pub fn reserve(&mut self, realm: Realm, additional: usize) {
        self.allocator(realm).reserve(additional);
    }

    pub fn shrink_to_fit(&mut self) {
        self.allocators.iter_mut().for_each(IdAllocator::shrink_to_fit);
    }

    pub fn check_invariants(&self) {
        self.allocators.iter().for_each(IdAllocator::check_invariants);
    }

    pub fn add_lease(&mut self) -> LeaseId {
        self.leases.iter_mut().for_each(|leases| leases.push(Lease::default()));
        LeaseId(self.leases[0].len() - 1)
    }

    /// Lets `holders` take ids. Nothing else may change here until their leases are settled.
    pub fn grant_leases(&mut self, holders: &[LeaseId]) {
        for (leases, allocator) in self.leases.iter_mut().zip(&self.allocators) {
            lease::grant(leases, holders, allocator);
        }
    }

    /// An id that will be reserved once the lease is settled.
    ///
    /// # Safety
    /// The lease must have been granted, with no change here since, and must be settled before the next. Only one
    /// thread may use it at a time. Otherwise an id could be handed out twice.
    #[inline]
    pub unsafe fn take_leased(&self, holder: LeaseId, realm: Realm) -> Entity {
        self.leases[realm as usize][holder.0].take(&self.allocators[realm as usize])
    }

    pub fn settle_leases(&mut self, holders: &[LeaseId]) {
        for (leases, allocator) in self.leases.iter_mut().zip(&mut self.allocators) {
            if lease::any_taken(leases, holders) {
                lease::settle(leases, holders, allocator);
            }
        }
    }

    /// [`grant_leases`](Self::grant_leases) for leases that many systems use in turn, so that their past means nothing.
    #[inline]
    pub fn grant_shared_leases(&mut self, holders: &[LeaseId]) {
        for (leases, allocator) in self.leases.iter_mut().zip(&self.allocators) {
            lease::grant_evenly(leases, holders, allocator);
        }
    }

    #[inline]
    pub fn settle_shared_leases(&mut self, holders: &[LeaseId]) {
        if self.leases.iter().any(|leases| lease::any_taken(leases, holders)) {
            self.settle_leases(holders);
        }
    }

    /// Says how many reassigned rows [`save`](Self::save) will have a use for.
    pub fn begin_save(&self, saved: &SavedIds, reassigned: &mut ReassignedRows) {
        let simulation = &self.allocators[Realm::Simulation as usize];
        let updates_copy =
            saved.allocator.slots.whole().is_some() && simulation.slots.are_worth_saving(simulation.len());
        reassigned.start(Some(if updates_copy { simulation.slots.rows_worth_following() } else { 0 }));
    }

    /// Says how many reassigned rows [`restore`](Self::restore) will have a use for.
    pub fn begin_restore(&self, saved: &SavedIds, reassigned: &mut ReassignedRows) {
        let slots = &self.allocators[Realm::Simulation as usize].slots;
        reassigned.start(saved.allocator.slots.whole().map(|_| slots.rows_worth_following()));
    }

    pub fn save(&mut self, saved: &mut SavedIds, reassigned: &ReassignedRows) {
        self.allocator(Realm::Simulation).save(&mut saved.allocator, reassigned);
        saved.lease_peaks.clear();
        saved.lease_peaks.extend(self.leases[Realm::Simulation as usize].iter().map(|lease| lease.peak));
    }

    pub fn restore(&mut self, saved: &SavedIds, reassigned: &ReassignedRows) {
        self.allocator(Realm::Simulation).restore(&saved.allocator, reassigned);
        for (position, lease) in self.leases[Realm::Simulation as usize].iter_mut().enumerate() {
            lease.peak = saved.lease_peaks.get(position).copied().unwrap_or(0);
        }
    }

    #[inline(always)]
    fn search<T>(&self, entity: Entity, find: impl Fn(&Slots, usize) -> Option<T>) -> Option<T> {
        // A cosmetic slot is past the end of the simulation's, so the common case tests no realm.
        let [simulation, cosmetic] = &self.allocators;
        let slot = entity.slot() as usize;
        if let Some(found) = find(&simulation.slots, slot) {
            return Some(found);
        }
        std::hint::cold_path();
        find(&cosmetic.slots, slot.checked_sub(Realm::SLOTS)?)
    }

    /// A branch, unlike an index, lets the CPU go on before it has the entity.
    #[inline]
    fn allocator(&mut self, realm: Realm) -> &mut IdAllocator {
        if realm == Realm::Cosmetic {
            std::hint::cold_path();
            return &mut self.allocators[Realm::Cosmetic as usize];
        }
        &mut self.allocators[Realm::Simulation as usize]
    }
}
