//! Which tables a query can match.

use crate::storage::{ComponentId, Table};

/// A table is within reach if it meets any of the cases.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reach(Vec<Case>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Case {
    with: Vec<ComponentId>,
    without: Vec<ComponentId>,
}

impl Case {
    fn rules_out(&self, other: &Self) -> bool {
        self.without.iter().any(|id| other.with.contains(id))
    }
}

impl Reach {
    pub fn everywhere() -> Self {
        Self(vec![Case::default()])
    }

    pub(super) fn nowhere() -> Self {
        Self(Vec::new())
    }

    pub(super) fn require(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|case| case.with.push(component));
    }

    pub(super) fn refuse(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|case| case.without.push(component));
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(super) fn includes(&self, table: &Table) -> bool {
        let has = |&id: &ComponentId| table.has(id);
        self.0.iter().any(|case| case.with.iter().all(has) && !case.without.iter().any(has))
    }

    /// False only if no table can be within both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        !self.0.iter().all(|a| other.0.iter().all(|b| a.rules_out(b) || b.rules_out(a)))
    }

    pub fn required(&self) -> impl Iterator<Item = ComponentId> {
        self.0.iter().flat_map(|case| &case.with).copied()
    }

    pub fn refused(&self) -> impl Iterator<Item = ComponentId> {
        self.0.iter().flat_map(|case| &case.without).copied()
    }

    /// The wider reach that minds only some components.
    pub fn minding(&self, minded: impl Fn(&ComponentId) -> bool) -> Self {
        let keep = |ids: &[ComponentId]| ids.iter().copied().filter(&minded).collect();
        Self(self.0.iter().map(|case| Case { with: keep(&case.with), without: keep(&case.without) }).collect())
    }
}
