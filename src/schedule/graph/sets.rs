//! Takes the sets out of the serial order again, once they have done their job of sorting it.
//!
//! A set has two *joints*, which are dummy nodes: a start that its members come after, and an end that they come
//! before. So ordering two sets takes one edge and not one for each pair of members.

use super::flatten::dummy_pays;
use super::{OrderEntry, SerialOrder};

impl SerialOrder {
    /// Gives each system the conditions of the sets that it is in, outermost first, and then its own.
    pub(super) fn inherit_conditions(&mut self, entries: &[OrderEntry]) {
        for &entry in &self.serial {
            let mut conditions = Vec::new();
            let inherited = entries[entry].sets.iter().flat_map(|&start| &self.conditions[start]);
            for condition in inherited.chain(&entries[entry].conditions) {
                if !conditions.contains(condition) {
                    conditions.push(condition.clone());
                }
            }
            self.conditions[entry] = conditions;
        }
        // A condition runs just before the first system that it gates, and not where the set starts.
        self.serial
            .iter()
            .filter(|&&entry| entries[entry].is_joint())
            .for_each(|&joint| self.conditions[joint].clear());
    }

    /// Orders systems directly, in place of each joint that saves few edges. Sets then cost a run nothing, and do not
    /// keep row systems from being fused.
    pub(super) fn drop_needless_joints(&mut self, entries: &[OrderEntry]) {
        // How many entries would wait for each, at most, if all the joints after it were dropped.
        let mut later = vec![0_usize; entries.len()];
        for &entry in self.serial.iter().rev() {
            let weight = if entries[entry].is_joint() { later[entry] } else { 1 };
            self.predecessors[entry].iter().for_each(|&earlier| later[earlier] = later[earlier].saturating_add(weight));
        }

        let mut is_dropped = vec![false; entries.len()];
        for &entry in &self.serial {
            let mut direct = Vec::new();
            for &earlier in &self.predecessors[entry] {
                if is_dropped[earlier] { direct.extend(&self.predecessors[earlier]) } else { direct.push(earlier) }
            }
            direct.sort_unstable();
            direct.dedup();
            is_dropped[entry] = entries[entry].is_joint() && !dummy_pays(direct.len(), later[entry]);
            self.predecessors[entry] = direct;
        }
        self.serial.retain(|&entry| !is_dropped[entry]);
    }
}
