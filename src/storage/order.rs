//! The order in which queries visit the tables.
//!
//! A table gets its *place* when it is first given rows, or room for them. A restore takes back the places that came
//! after its snapshot, so that those tables' next use gives them theirs afresh. A load takes back all of the simulation's.
//!
//! Queries and snapshots walk only the *listed* tables. Those are all that have rows, and some that do not: empty ones
//! are taken off the list once they are many, and keep their places.

use super::shared_stack::{SavedStack, SharedStack};
use super::{Realm, Table, TableId, Tables};

/// Fewer empty tables than this cost less to visit than to list again.
const FEW_TABLES: usize = 64;

/// How much of the list of tables a cache has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Rises when the list changes other than by growing at its end. It must never come round again, or a query could
    /// list one table twice, and lend its rows twice.
    pub revision: u64,
    pub len: u32,
}

#[derive(Default)]
pub(super) struct TableOrder {
    /// By place.
    placed: Vec<TableId>,
    /// By id.
    places: Vec<Option<u32>>,
    /// The simulation's part of `placed`, which is what snapshots hold.
    simulation: SharedStack<TableId>,
    /// In the order of their places.
    listed: Vec<TableId>,
    listing_revision: u64,
}

#[derive(Default)]
pub struct SavedOrder(SavedStack<TableId>);

#[cfg(feature = "serde")]
impl FromIterator<TableId> for SavedOrder {
    fn from_iter<I: IntoIterator<Item = TableId>>(ids: I) -> Self {
        let mut stack = SharedStack::default();
        ids.into_iter().for_each(|id| stack.push(id));
        Self(stack.into_saved())
    }
}

impl TableOrder {
    pub fn add_table(&mut self) {
        self.places.push(None);
    }
}

impl Tables {
    #[inline]
    pub fn listing(&self) -> Listing {
        Listing { revision: self.order.listing_revision, len: self.order.listed.len() as u32 }
    }

    pub fn list(&self) -> &[TableId] {
        &self.order.listed
    }

    pub fn listed(&self) -> impl Iterator<Item = (TableId, &Table)> {
        self.order.listed.iter().map(|&id| (id, &self[id]))
    }

    /// Every table that has a place, listed or not, in order.
    pub fn placed_ids(&self) -> &[TableId] {
        &self.order.placed
    }

    #[inline]
    pub fn place(&self, id: TableId) -> Option<u32> {
        self.order.places[id.index()]
    }

    /// A table that is about to be given rows, which it must be listed for.
    #[inline(always)]
    pub fn receiving(&mut self, id: TableId) -> &mut Table {
        if !self[id].is_listed {
            self.enlist(id);
        }
        &mut self[id]
    }

    /// Takes the empty tables off the list, if they are most of it. It looks only after that many have been emptied.
    #[inline]
    pub fn unlist_empty(&mut self) {
        let emptied = self.epoch.emptied();
        if emptied > FEW_TABLES && emptied > self.order.listed.len() / 2 {
            self.unlist_if_mostly_empty();
        }
    }

    pub fn save_order(&mut self, saved: &mut SavedOrder) {
        self.order.simulation.save(&mut saved.0);
    }

    /// Gives the simulation's tables the order that was saved, and leaves the cosmetic ones where they are.
    ///
    /// Those that lose their place must be empty. `occupied` are the ones that have rows now, in the saved order.
    pub fn restore_order(&mut self, SavedOrder(saved): &SavedOrder, occupied: &[TableId]) {
        let Self { tables, order: TableOrder { placed, places, simulation, listed, listing_revision }, epoch, .. } =
            self;
        let common = simulation.common_len(saved);
        if common < simulation.len().max(saved.len()) {
            let first_changed = (common < simulation.len()).then(|| places[simulation[common].index()]).flatten();
            let first = first_changed.map_or(placed.len(), |place| place as usize);
            placed[first..].iter().for_each(|id| places[id.index()] = None);

            let mut saved_ids = saved.iter_from(common);
            let is_left_over = |id: &mut TableId| {
                tables[id.index()].realm() == Realm::Simulation && saved_ids.next().map(|next| *id = next).is_none()
            };
            placed.extract_if(first.., is_left_over).for_each(drop);
            placed.extend(saved_ids);
            placed[first..].iter().zip(first as u32..).for_each(|(id, place)| places[id.index()] = Some(place));
            simulation.restore(saved);

            listed.retain(|id| {
                tables[id.index()].is_listed = places[id.index()].is_some();
                tables[id.index()].is_listed
            });
        } else if occupied.iter().all(|id| tables[id.index()].is_listed) {
            return;
        }
        listed.extend(occupied.iter().filter(|id| !std::mem::replace(&mut tables[id.index()].is_listed, true)));
        listed.sort_unstable_by_key(|id| places[id.index()]);
        *listing_revision += 1;
        epoch.raise(None);
    }

    /// Takes back the places of the simulation's tables, and gives new ones to `occupied`, in its order.
    ///
    /// It must name, once each, all of the simulation's tables that have rows.
    #[cfg(feature = "serde")]
    pub fn reorder(&mut self, occupied: &[TableId]) {
        let (mut order, mut saved) = (SharedStack::default(), SavedOrder::default());
        occupied.iter().for_each(|&id| order.push(id));
        order.save(&mut saved.0);
        self.restore_order(&saved, occupied);
    }

    #[cold]
    fn enlist(&mut self, id: TableId) {
        let TableOrder { placed, places, simulation, listed, listing_revision } = &mut self.order;
        let table = &mut self.tables[id.index()];
        let place = *places[id.index()].get_or_insert_with(|| {
            if table.realm() == Realm::Simulation {
                simulation.push(id);
            }
            placed.push(id);
            placed.len() as u32 - 1
        });
        let is_earlier = |other: &TableId| places[other.index()] < Some(place);
        if listed.last().is_none_or(is_earlier) {
            listed.push(id);
        } else {
            listed.insert(listed.partition_point(is_earlier), id);
            *listing_revision += 1;
        }
        table.is_listed = true;
        self.epoch.raise(None);
    }

    #[cold]
    fn unlist_if_mostly_empty(&mut self) {
        self.epoch.forget_emptied();
        let empty = self.listed().filter(|(_, table)| table.is_empty()).count();
        if empty > FEW_TABLES && empty > self.order.listed.len() / 2 {
            self.order.listed.retain(|id| {
                let table = &mut self.tables[id.index()];
                table.is_listed = !table.is_empty();
                table.is_listed
            });
            self.order.listing_revision += 1;
            self.epoch.raise(None);
        }
    }
}
