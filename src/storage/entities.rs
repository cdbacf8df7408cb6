use super::lease::{self, Lease};
use super::pool::{Pool, SavedPool};
use super::{Entity, LeaseId, Location, Realm, Transfer};

/// Hands out entity ids, and knows where each living entity is.
pub struct Entities {
    pools: [Pool; 2],
    leases: [Vec<Lease>; 2],
}

/// What decides the ids that the simulation will get.
#[derive(Default)]
pub struct SavedIds {
    pool: SavedPool,
    lease_peaks: Vec<usize>,
}

impl Entities {
    pub fn new() -> Self {
        Self { pools: [Realm::Simulation, Realm::Cosmetic].map(Pool::new), leases: Default::default() }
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
        // A cosmetic slot is past the end of the simulation's, so the common case tests no realm.
        let [simulation, cosmetic] = &self.pools;
        let slot = entity.slot() as usize;
        simulation
            .locate(slot, entity.generation())
            .or_else(|| cosmetic.locate(slot.checked_sub(Realm::SLOTS)?, entity.generation()))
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

    pub fn abandon(&mut self, reserved: Entity) {
        self.pool(reserved.realm()).abandon(reserved);
    }

    #[inline]
    pub fn relocate(&mut self, alive: Entity, location: Location) {
        self.pool(alive.realm()).relocate(alive, location);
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
        self.pool(Realm::Simulation).displace(location, leaver, arrival);
    }

    /// See [`Pool::restore`].
    pub fn restore(&mut self, saved: &SavedIds, transfer: Transfer) {
        self.pool(Realm::Simulation).restore(&saved.pool, transfer);
        for (position, lease) in self.leases[Realm::Simulation as usize].iter_mut().enumerate() {
            lease.peak = saved.lease_peaks.get(position).copied().unwrap_or(0);
        }
    }

    #[inline]
    fn pool(&mut self, realm: Realm) -> &mut Pool {
        &mut self.pools[realm as usize]
    }
}
