use super::lease::{self, Lease};
use super::pool::{Pool, SavedPool};
use super::slots::{PAGE_SLOTS, Slots};
use super::{Displacements, Entity, LeaseId, Location, Realm, TableId, Transfer};

/// Hands out entity ids, and knows where each living entity is.
pub struct Entities {
    pools: [Pool; 2],
    leases: [Vec<Lease>; 2],
}

/// Where the simulation's entities are, and what decides the ids that it will get.
#[derive(Default)]
pub struct SavedIds {
    pool: SavedPool,
    lease_peaks: Vec<usize>,
}

impl Entities {
    pub fn new() -> Self {
        let pools = [Realm::Simulation, Realm::Cosmetic].map(Pool::new);
        Self { pools, leases: Default::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.pools.iter().map(Pool::len).sum()
    }

    #[inline]
    pub fn len_of(&self, realm: Realm) -> usize {
        self.pools[realm as usize].len()
    }

    #[inline]
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        self.search(entity, |slots, index| slots.locate(index, entity.generation()))
    }

    /// The entity's row, if it is alive and in this table.
    #[inline(always)]
    pub fn row_in(&self, table: TableId, entity: Entity) -> Option<usize> {
        self.search(entity, |slots, index| slots.row_in(table, index, entity.generation()))
    }

    /// An id that is not alive yet. It must be brought to life or abandoned.
    #[inline]
    pub fn reserve_id(&mut self, realm: Realm) -> Entity {
        self.pool(realm).reserve_id()
    }

    #[cfg(feature = "serde")]
    pub fn upcoming(&self, realm: Realm) -> impl Iterator<Item = Entity> {
        self.pools[realm as usize].upcoming()
    }

    #[inline]
    pub fn bring_to_life(&mut self, reserved: Entity, location: Location) {
        self.pool(reserved.realm()).bring_to_life(reserved, location);
    }

    /// See [`Pool::populate`].
    pub(super) fn populate(&mut self, realm: Realm, table: TableId, residents: &mut Vec<Entity>, count: usize) {
        self.pool(realm).populate(table, residents, count);
    }

    pub fn abandon(&mut self, reserved: Entity) {
        self.pool(reserved.realm()).abandon(reserved);
    }

    #[inline]
    pub fn relocate(&mut self, alive: Entity, location: Location) {
        self.pool(alive.realm()).slots.relocate(alive, location);
    }

    /// Relocates an entity within its table.
    #[inline]
    pub fn set_row(&mut self, alive: Entity, row: usize) {
        self.pool(alive.realm()).slots.set_row(alive, row);
    }

    /// See [`Slots::hand_over`]. The first of `run` must be among the residents of `table`.
    #[inline(always)]
    pub(super) fn hand_over(
        &mut self,
        run: &[Entity],
        table: TableId,
        residents: &mut Vec<Entity>,
        to: Location,
        rows: &mut [u32],
    ) -> usize {
        self.pool(run[0].realm()).slots.hand_over(run, table, residents, to, rows)
    }

    /// Relocates every entity of either table to the same row of the other, however many there are.
    pub fn trade_tables(&mut self, a: TableId, b: TableId) {
        self.pools.iter_mut().for_each(|pool| pool.slots.trade_tables(a, b));
    }

    #[inline]
    pub fn kill(&mut self, alive: Entity) {
        self.pool(alive.realm()).kill(alive);
    }

    pub fn reserve(&mut self, realm: Realm, additional: usize) {
        self.pool(realm).reserve(additional);
    }

    pub fn shrink_to_fit(&mut self) {
        self.pools.iter_mut().for_each(Pool::shrink_to_fit);
    }

    pub fn check_invariants(&self) {
        self.pools.iter().for_each(Pool::check_invariants);
    }

    pub fn add_lease(&mut self) -> LeaseId {
        self.leases.iter_mut().for_each(|leases| leases.push(Lease::default()));
        LeaseId(self.leases[0].len() - 1)
    }

    /// Lets `holders` take ids. Nothing else may change here until their leases are settled.
    pub fn grant_leases(&mut self, holders: &[LeaseId]) {
        for (leases, pool) in self.leases.iter_mut().zip(&self.pools) {
            lease::grant(leases, holders, pool);
        }
    }

    /// An id that will be reserved once the lease is settled.
    #[inline]
    pub fn take_leased(&self, holder: LeaseId, realm: Realm) -> Entity {
        self.leases[realm as usize][holder.0].take(&self.pools[realm as usize])
    }

    pub fn settle_leases(&mut self, holders: &[LeaseId]) {
        for (leases, pool) in self.leases.iter_mut().zip(&mut self.pools) {
            lease::settle(leases, holders, pool);
        }
    }

    /// How many slots the open pages of the simulation have.
    pub(super) fn simulation_slots(&self) -> usize {
        self.pools[Realm::Simulation as usize].slots.open_pages() * PAGE_SLOTS
    }

    pub fn save(&mut self, saved: &mut SavedIds, transfer: Transfer, displacements: &Displacements) {
        self.pool(Realm::Simulation).save(&mut saved.pool, transfer, displacements);
        saved.lease_peaks.clear();
        saved.lease_peaks.extend(self.leases[Realm::Simulation as usize].iter().map(|lease| lease.peak));
    }

    pub fn restore(&mut self, saved: &SavedIds, transfer: Transfer, displacements: &Displacements) {
        self.pool(Realm::Simulation).restore(&saved.pool, transfer, displacements);
        for (position, lease) in self.leases[Realm::Simulation as usize].iter_mut().enumerate() {
            lease.peak = saved.lease_peaks.get(position).copied().unwrap_or(0);
        }
    }

    #[inline(always)]
    fn search<T>(&self, entity: Entity, find: impl Fn(&Slots, usize) -> Option<T>) -> Option<T> {
        // A cosmetic slot is past the end of the simulation's, so the common case tests no realm.
        let [simulation, cosmetic] = &self.pools;
        let slot = entity.slot() as usize;
        if let Some(found) = find(&simulation.slots, slot) {
            return Some(found);
        }
        std::hint::cold_path();
        find(&cosmetic.slots, slot.checked_sub(Realm::SLOTS)?)
    }

    /// A branch, unlike an index, lets the CPU go on before it has the entity.
    #[inline]
    fn pool(&mut self, realm: Realm) -> &mut Pool {
        if realm == Realm::Cosmetic {
            std::hint::cold_path();
            return &mut self.pools[Realm::Cosmetic as usize];
        }
        &mut self.pools[Realm::Simulation as usize]
    }
}
