//! Finds the earlier steps of a segment that a step may have to wait for, without asking each of them.
//!
//! Steps that make the same claim conflict with the same others. If the claim also conflicts with itself
//! they run one after another, so the last of them stands for them all, and for all that they waited for.
//!
//! So that few claims differ, each is of one subject, and keeps only the filters that can rule out a conflict.

use std::collections::BTreeSet;

use super::access::{Subject, SystemAccess, Target};
use crate::query::Reach;
use crate::storage::{ComponentId, HashMap};

pub struct Rivals {
    /// The components that one query requires and one refuses.
    divisive: BTreeSet<ComponentId>,
    /// By subject and whether they write it, the steps that make each claim. If they take turns, only the last.
    claimants: HashMap<(Subject, bool), HashMap<Reach, Vec<usize>>>,
}

impl Rivals {
    pub fn among<'a>(steps: impl Iterator<Item = &'a SystemAccess>) -> Self {
        let reaches = steps.flat_map(SystemAccess::targets).filter_map(Target::reach).collect::<Vec<_>>();
        let refused: BTreeSet<_> = reaches.iter().flat_map(|reach| reach.refused()).collect();
        let divisive = reaches.iter().flat_map(|reach| reach.required()).filter(|id| refused.contains(id)).collect();
        Self { divisive, claimants: HashMap::default() }
    }

    /// Steps must be added in order.
    pub fn add(&mut self, step: usize, access: &SystemAccess) {
        for target in access.targets() {
            let reach = self.reach_of(target);
            target.for_each_use(|subject, writes| {
                let steps = self.claimants.entry((subject, writes)).or_default().entry(reach.clone()).or_default();
                if take_turns(writes, &reach) {
                    steps.clear();
                }
                steps.push(step);
            });
        }
    }

    /// Lists some steps. Any other that conflicts with `access` comes before one of these that does.
    pub fn suspects(&self, access: &SystemAccess, suspects: &mut Vec<usize>) {
        for target in access.targets() {
            let reach = self.reach_of(target);
            target.for_each_use(|subject, writes| {
                let claims = |they_write| self.claimants.get(&(subject, they_write));
                let same = claims(true).filter(|_| take_turns(writes, &reach)).and_then(|claims| claims.get(&reach));
                let last_turn = same.map_or(0, |steps| steps[0]);
                let rivals = [claims(true), claims(false).filter(|_| writes)].into_iter().flatten().flatten();
                for (_, steps) in rivals.filter(|(theirs, _)| theirs.may_overlap(&reach)) {
                    suspects.extend(steps.iter().rev().take_while(|&&step| step >= last_turn));
                }
            });
        }
    }

    fn reach_of(&self, target: &Target) -> Reach {
        target.reach().map_or_else(Reach::everywhere, |reach| reach.minding(|id| self.divisive.contains(id)))
    }
}

fn take_turns(writes: bool, reach: &Reach) -> bool {
    writes && reach.may_overlap(reach)
}
