use super::aliases::Aliases;
use super::lease::{self, Lease};
use super::pool::{Address, Pool, SavedPool};
use super::{Entity, LeaseId, Realm, TableId, Transfer};

/// Where an entity's components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub table: TableId,
    row: u32,
}

impl Location {
    #[inline]
    pub fn new(table: TableId, row: usize) -> Self {
        Self { table, row: row as u32 }
    }

    #[inline]
    pub fn row(self) -> usize {
        self.row as usize
    }

    #[inline]
    fn address(self, aliases: &Aliases) -> Address {
        Address { table: aliases.of(self.table), row: self.row }
    }
}

/// Hands out entity ids, and knows where each living entity is.
pub struct Entities {
    pools: [Pool; 2],
    leases: [Vec<Lease>; 2],
    aliases: Aliases,
}

/// What decides the ids that the simulation will get.
#[derive(Default)]
pub struct SavedIds {
    pool: SavedPool,
    lease_peaks: Vec<usize>,
}

impl Entities {
    pub fn new() -> Self {
        let pools = [Realm::Simulation, Realm::Cosmetic].map(Pool::new);
        Self { pools, leases: Default::default(), aliases: Aliases::default() }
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
        self.address(entity).map(|Address { table, row }| Location { table: self.aliases.table(table), row })
    }

    /// The entity's row, if it is alive and in this table.
    #[inline(always)]
    pub fn row_in(&self, table: TableId, entity: Entity) -> Option<usize> {
        let alias = self.aliases.of(table);
        self.address(entity).filter(|address| address.table == alias).map(|address| address.row as usize)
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
        let address = location.address(&self.aliases);
        self.pool(reserved.realm()).bring_to_life(reserved, address);
    }

    /// See [`Pool::populate`].
    pub(super) fn populate(&mut self, realm: Realm, table: TableId, residents: &mut Vec<Entity>, count: usize) {
        let table = self.aliases.of(table);
        self.pool(realm).populate(table, residents, count);
    }

    pub fn abandon(&mut self, reserved: Entity) {
        self.pool(reserved.realm()).abandon(reserved);
    }

    #[inline]
    pub fn relocate(&mut self, alive: Entity, location: Location) {
        *self.pool(alive.realm()).address_mut(alive) = location.address(&self.aliases);
    }

    /// Relocates an entity within its table.
    #[inline]
    pub fn set_row(&mut self, alive: Entity, row: usize) {
        self.pool(alive.realm()).address_mut(alive).row = row as u32;
    }

    /// See [`Pool::hand_over`]. The first of `run` must be among the residents of `table`.
    #[inline(always)]
    pub(super) fn hand_over(
        &mut self,
        run: &[Entity],
        table: TableId,
        residents: &mut Vec<Entity>,
        to: Location,
        rows: &mut [u32],
    ) -> usize {
        let (table, to) = (self.aliases.of(table), to.address(&self.aliases));
        self.pool(run[0].realm()).hand_over(run, table, residents, to, rows)
    }

    /// Relocates every entity of either table to the same row of the other, however many there are.
    pub fn trade_tables(&mut self, a: TableId, b: TableId) {
        self.aliases.trade(a, b);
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

    pub fn save(&mut self, saved: &mut SavedIds, transfer: Transfer) {
        self.pool(Realm::Simulation).save(&mut saved.pool, transfer);
        saved.lease_peaks.clear();
        saved.lease_peaks.extend(self.leases[Realm::Simulation as usize].iter().map(|lease| lease.peak));
    }

    /// See [`Pool::displace`].
    #[inline(always)]
    pub fn displace(&mut self, location: Location, leaver: Option<Entity>, arrival: Option<Entity>) {
        let address = location.address(&self.aliases);
        self.pool(Realm::Simulation).displace(address, leaver, arrival);
    }

    /// See [`Pool::restore`].
    pub fn restore(&mut self, saved: &SavedIds, transfer: Transfer) {
        self.pool(Realm::Simulation).restore(&saved.pool, transfer);
        for (position, lease) in self.leases[Realm::Simulation as usize].iter_mut().enumerate() {
            lease.peak = saved.lease_peaks.get(position).copied().unwrap_or(0);
        }
    }

    #[inline(always)]
    fn address(&self, entity: Entity) -> Option<Address> {
        // A cosmetic slot is past the end of the simulation's, so the common case tests no realm.
        let [simulation, cosmetic] = &self.pools;
        let slot = entity.slot() as usize;
        if let Some(address) = simulation.locate(slot, entity.generation()) {
            return Some(address);
        }
        std::hint::cold_path();
        cosmetic.locate(slot.checked_sub(Realm::SLOTS)?, entity.generation())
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
