//! Finds the earlier steps of a segment that a step may conflict with, without comparing it with each of them.
//!
//! The index lists steps by what they access: one component or resource, read or written, in the tables that some
//! filters allow. Steps in the same list conflict with the same others. If they also conflict with each other they run
//! one after another, so waiting for the last of them is enough, and the list keeps only that one.
//!
//! So that there are few lists, a key keeps only the filters that can rule out a conflict.

use crate::query::TableFilter;
use crate::schedule::param::{Access, DataId, SystemAccess};
use crate::storage::{ComponentId, HashMap, HashSet};

pub struct ConflictIndex {
    /// The components that one query requires and another excludes. Only these can make two queries disjoint.
    separating: HashSet<ComponentId>,
    /// The steps that use some data, by whether they write it and then by their filters.
    users: HashMap<(DataId, bool), HashMap<TableFilter, Vec<usize>>>,
}

impl ConflictIndex {
    pub fn new<'a>(steps: impl Iterator<Item = &'a SystemAccess>) -> Self {
        let filters = steps.flat_map(SystemAccess::accesses).filter_map(Access::table_filter).collect::<Vec<_>>();
        let excluded: HashSet<_> = filters.iter().flat_map(|filter| filter.excluded()).collect();
        let separating =
            filters.iter().flat_map(|filter| filter.required()).filter(|id| excluded.contains(id)).collect();
        Self { separating, users: HashMap::default() }
    }

    /// Steps must be added in order.
    pub fn add(&mut self, step: usize, system: &SystemAccess) {
        for access in system.accesses() {
            let filter = self.filter_of(access);
            access.for_each_use(|data, writes| {
                let steps = self.users.entry((data, writes)).or_default().entry(filter.clone()).or_default();
                if conflicts_with_itself(writes, &filter) {
                    steps.clear();
                }
                steps.push(step);
            });
        }
    }

    /// Lists some steps. Any other that conflicts with `system` comes before one of these that does.
    pub fn candidates(&self, system: &SystemAccess, candidates: &mut Vec<usize>) {
        for access in system.accesses() {
            let filter = self.filter_of(access);
            access.for_each_use(|data, writes| {
                let lists = |they_write| self.users.get(&(data, they_write));
                let same =
                    lists(true).filter(|_| conflicts_with_itself(writes, &filter)).and_then(|lists| lists.get(&filter));
                let last_writer = same.map_or(0, |steps| steps[0]);
                let conflicts = [lists(true), lists(false).filter(|_| writes)].into_iter().flatten().flatten();
                for (_, steps) in conflicts.filter(|(theirs, _)| theirs.may_overlap(&filter)) {
                    candidates.extend(steps.iter().rev().take_while(|&&step| step >= last_writer));
                }
            });
        }
    }

    fn filter_of(&self, access: &Access) -> TableFilter {
        access
            .table_filter()
            .map_or_else(TableFilter::all, |filter| filter.restricted_to(|id| self.separating.contains(id)))
    }
}

fn conflicts_with_itself(writes: bool, filter: &TableFilter) -> bool {
    writes && filter.may_overlap(filter)
}
