//! Finds the earlier steps of a segment that a step may have to wait for, without asking each of them.
//!
//! Steps that make the same claim conflict with the same others. If the claim also conflicts with itself
//! they run one after another, so the last of them stands for them all, and for all that they waited for.
//!
//! So that few claims differ, each is of one subject, and keeps only the filters that can rule out a conflict.

use std::collections::BTreeSet;

use super::access::{Subject, SystemAccess, Target};
use crate::query::TableFilter;
use crate::storage::{ComponentId, HashMap};

pub struct Rivals {
    /// The components that one query requires and one excludes.
    divisive: BTreeSet<ComponentId>,
    /// By subject and whether they write it, the steps that make each claim. If they take turns, only the last.
    claimants: HashMap<(Subject, bool), HashMap<TableFilter, Vec<usize>>>,
}

impl Rivals {
    pub fn among<'a>(steps: impl Iterator<Item = &'a SystemAccess>) -> Self {
        let filters = steps.flat_map(SystemAccess::targets).filter_map(Target::table_filter).collect::<Vec<_>>();
        let excluded: BTreeSet<_> = filters.iter().flat_map(|filter| filter.excluded()).collect();
        let divisive = filters.iter().flat_map(|filter| filter.required()).filter(|id| excluded.contains(id)).collect();
        Self { divisive, claimants: HashMap::default() }
    }

    /// Steps must be added in order.
    pub fn add(&mut self, step: usize, access: &SystemAccess) {
        for target in access.targets() {
            let filter = self.filter_of(target);
            target.for_each_use(|subject, writes| {
                let steps = self.claimants.entry((subject, writes)).or_default().entry(filter.clone()).or_default();
                if take_turns(writes, &filter) {
                    steps.clear();
                }
                steps.push(step);
            });
        }
    }

    /// Lists some steps. Any other that conflicts with `access` comes before one of these that does.
    pub fn suspects(&self, access: &SystemAccess, suspects: &mut Vec<usize>) {
        for target in access.targets() {
            let filter = self.filter_of(target);
            target.for_each_use(|subject, writes| {
                let claims = |they_write| self.claimants.get(&(subject, they_write));
                let same = claims(true).filter(|_| take_turns(writes, &filter)).and_then(|claims| claims.get(&filter));
                let last_turn = same.map_or(0, |steps| steps[0]);
                let rivals = [claims(true), claims(false).filter(|_| writes)].into_iter().flatten().flatten();
                for (_, steps) in rivals.filter(|(theirs, _)| theirs.may_overlap(&filter)) {
                    suspects.extend(steps.iter().rev().take_while(|&&step| step >= last_turn));
                }
            });
        }
    }

    fn filter_of(&self, target: &Target) -> TableFilter {
        target
            .table_filter()
            .map_or_else(TableFilter::all, |filter| filter.restricted_to(|id| self.divisive.contains(id)))
    }
}

fn take_turns(writes: bool, filter: &TableFilter) -> bool {
    writes && filter.may_overlap(filter)
}
