//! Components whose columns a device holds too.

use std::sync::Arc;

use super::World;
use crate::storage::{ComponentId, Device, FetchPlan, LaneRows, Location, Plain, Table};

impl World {
    /// # Panics
    /// If the world has a device already.
    pub(crate) fn attach_device(&mut self, device: Arc<dyn Device>) {
        self.tables.attach_device(device);
    }

    pub(crate) fn has_device(&self) -> bool {
        self.tables.has_device()
    }

    /// Lets the device hold the scalars of a component, in every table. It copies nothing. Without a proof of the
    /// component's type, it gets just the lanes whose types are [built in](Plain::builtin).
    ///
    /// # Panics
    /// If the world has no device.
    pub(crate) fn make_resident(&mut self, component: ComponentId, plain: Option<&Plain>) -> Result<(), String> {
        let kind = &self.components[component].column;
        if kind.sparse {
            return Err(format!("`{}` is sparse", kind.name));
        } else if kind.drop.is_some() {
            return Err(format!("`{}` has a destructor", kind.name));
        }
        let plain = plain.filter(|plain| self.components.id_of(plain.described_type()) == Some(component));
        // SAFETY: that is the component's own kind, and any proof is of its type.
        unsafe { self.tables.make_resident(component, kind, plain) };
        Ok(())
    }

    /// Fetches all that is newest on the device, in one round trip.
    pub(crate) fn try_fetch_all(&self) -> Result<(), String> {
        let tables = self.tables.listed();
        self.tables.try_fetch(|fetch| tables.for_each(|(_, table)| fetch.add_columns(table, |_| true))).map(drop)
    }

    /// Lists what is newest on the device of the components that `picks` is true of, for a caller that cannot wait.
    /// It must start to copy those rows before the device next writes, and [`deliver`](Self::deliver) them later.
    pub(crate) fn plan_fetch(&self, picks: impl Fn(ComponentId) -> bool) -> FetchPlan {
        self.tables.plan_fetch(|fetch| self.tables.listed().for_each(|(_, table)| fetch.add_columns(table, &picks)))
    }

    /// Stores some rows of `plan`. Returns false, and stores nothing, if the device has written their lane since.
    pub(crate) fn deliver(&self, plan: &FetchPlan, rows: LaneRows, words: &[u32]) -> Result<bool, String> {
        self.tables.deliver(plan, rows, words)
    }

    /// Fetches all that a snapshot would hold, in one round trip.
    ///
    /// # Panics
    /// If the device cannot serve it. So do the others below.
    pub(crate) fn fetch_simulation(&self) {
        self.fetch_columns(self.simulation_tables(), |id| !self.components[id].methods.is_transient());
    }

    /// Fetches what entities keep through a restore.
    pub(super) fn fetch_transients(&self) {
        self.fetch_columns(self.simulation_tables(), |id| self.components[id].methods.is_transient());
    }

    /// Fetches the rows that will shift when these, which are sorted and distinct, are taken out of their tables.
    pub(super) fn fetch_for_shift(&self, leaving: &[Location]) {
        if !self.has_device() {
            return;
        }
        self.tables.fetch(|fetch| {
            for rows in leaving.chunk_by(|a, b| a.table == b.table) {
                let (table, first) = (&self.tables[rows[0].table], rows[0].row());
                if first + rows.len() < table.len() {
                    table.components().for_each(|component| fetch.add(table, component, first..table.len()));
                }
            }
        });
    }

    fn fetch_columns<'t>(&'t self, tables: impl Iterator<Item = &'t Table>, picks: impl Fn(ComponentId) -> bool) {
        if self.has_device() {
            self.tables.fetch(|fetch| tables.for_each(|table| fetch.add_columns(table, &picks)));
        }
    }
}
