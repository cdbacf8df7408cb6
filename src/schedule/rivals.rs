//! Finds the earlier steps of a segment that a step may have to wait for, without asking each of them.
//!
//! Steps that make the same claim conflict with the same others. If the claim also conflicts with itself
//! they run one after another, so the last of them stands for them all, and for all that they waited for.

use super::access::{Subject, SystemAccess, Target};
use crate::storage::HashMap;
use crate::world::World;

#[derive(Default)]
pub struct Rivals<'a> {
    claims: HashMap<&'a Target, Claimants>,
    /// The distinct claims that use each subject, apart by whether they write it.
    users: HashMap<(Subject, bool), Vec<&'a Target>>,
}

struct Claimants {
    /// In order. If they take turns, only the last.
    steps: Vec<usize>,
    take_turns: bool,
}

impl<'a> Rivals<'a> {
    /// Steps must be added in order.
    pub fn add(&mut self, step: usize, access: &'a SystemAccess, world: &World) {
        for target in access.targets() {
            let claimants = self.claims.entry(target).or_insert_with(|| {
                target.for_each_use(|subject, writes| self.users.entry((subject, writes)).or_default().push(target));
                Claimants { steps: Vec::new(), take_turns: target.conflict_with(target, world).is_some() }
            });
            if claimants.take_turns {
                claimants.steps.clear();
            }
            claimants.steps.push(step);
        }
    }

    /// Lists some steps. Any other that conflicts with `access` comes before one of these that does.
    pub fn suspects(&self, access: &SystemAccess, suspects: &mut Vec<usize>) {
        for target in access.targets() {
            let last_turn = self.claims.get(target).filter(|same| same.take_turns).map_or(0, |same| same.steps[0]);
            target.for_each_use(|subject, writes| {
                let kinds = [true].into_iter().chain(writes.then_some(false));
                for rival in kinds.filter_map(|they_write| self.users.get(&(subject, they_write))).flatten() {
                    suspects.extend(self.claims[rival].steps.iter().rev().take_while(|&&step| step >= last_turn));
                }
            });
        }
    }
}
