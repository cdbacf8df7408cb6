//! The part of a query's state that does not depend on its type, and so is compiled once.

use crate::query::terms::QueryAccess;
use crate::storage::{Alias, Entities, Listing, Realm, TableId, Tables};
use crate::world::Components;

/// The position of a table that does not match. It is past the end of any list.
const NO_MATCH: u32 = u32::MAX;

/// The tables that a query matches. Each has a *position*, which counts them in the order of their ids.
pub struct Matches {
    pub access: QueryAccess,
    /// Those that are listed, in the order to visit them.
    listed: Vec<TableId>,
    count: u32,
    position_by_table: Vec<u32>,
    /// What the world's tables had at the last update.
    epoch: u64,
    listing: Listing,
    #[cfg(feature = "kernels")]
    yields_resident: bool,
}

impl Matches {
    pub(super) fn new(access: QueryAccess) -> Self {
        let (position_by_table, listing) = Default::default();
        Self {
            access,
            listed: Vec::new(),
            count: 0,
            position_by_table,
            epoch: 0,
            listing,
            #[cfg(feature = "kernels")]
            yields_resident: false,
        }
    }

    #[inline]
    pub fn tables(&self) -> &[TableId] {
        &self.listed
    }

    #[inline]
    pub fn contains(&self, table: TableId) -> bool {
        self.position_by_table.get(table.index()).is_some_and(|&position| position != NO_MATCH)
    }

    /// Whether a device may have newer values of something that the query yields.
    #[inline(always)]
    pub fn yields_resident(&self) -> bool {
        cfg_select! {
            feature = "kernels" => self.yields_resident,
            _ => false,
        }
    }

    /// The table's position, or a number past the last if it does not match.
    ///
    /// # Safety
    /// The table must have existed at the last update.
    #[inline(always)]
    pub(super) unsafe fn position(&self, table: TableId) -> usize {
        // SAFETY: an update leaves an item for each table.
        unsafe { *self.position_by_table.get_unchecked(table.index()) as usize }
    }

    #[inline(always)]
    pub(super) fn is_up_to_date(&self, tables: &Tables) -> bool {
        self.epoch == tables.epoch()
    }

    /// Shows `changed` each table that is new, or may have moved its lanes or got another alias, with that alias and
    /// with its position if it matches. New ones come in order.
    pub(super) fn update(
        &mut self,
        tables: &Tables,
        entities: &Entities,
        changed: &mut dyn FnMut(TableId, Alias, Option<usize>),
    ) {
        let since = self.epoch;
        self.update_list(tables);
        #[cfg(feature = "kernels")]
        if tables.has_device() {
            self.yields_resident = self.access.values().any(|component| tables.is_resident(component));
        }
        tables.for_each_changed_since(since, |id| {
            let realm = if tables[id].has(Components::COSMETIC) { Realm::Cosmetic } else { Realm::Simulation };
            let position = self.position_by_table[id.index()];
            changed(id, entities.alias_of(id, realm), (position != NO_MATCH).then_some(position as usize));
        });
    }

    /// Updates only these matches, and so is for a caller that keeps no columns.
    #[inline]
    pub(in crate::query) fn update_list(&mut self, tables: &Tables) {
        if self.listing != tables.listing() || self.position_by_table.len() != tables.len() {
            self.relist(tables);
        }
        self.epoch = tables.epoch();
    }

    fn relist(&mut self, tables: &Tables) {
        for (_, table) in tables.iter_from(self.position_by_table.len()) {
            let matches = self.access.matches(table);
            self.position_by_table.push(if matches { self.count } else { NO_MATCH });
            self.count += u32::from(matches);
        }

        let mut seen = std::mem::replace(&mut self.listing, tables.listing());
        if seen.revision != self.listing.revision {
            self.listed.clear();
            seen.len = 0;
        }
        let unseen = tables.list()[seen.len as usize..].iter();
        self.listed.extend(unseen.filter(|id| self.position_by_table[id.index()] != NO_MATCH));
    }
}
