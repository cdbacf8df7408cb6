//! Which tables a query can match.

use crate::storage::{ComponentId, Table};

/// A condition on the components of a table. It holds if any of its clauses does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TableFilter(Vec<Clause>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Clause {
    with: Vec<ComponentId>,
    without: Vec<ComponentId>,
}

impl Clause {
    fn rules_out(&self, other: &Self) -> bool {
        self.without.iter().any(|id| other.with.contains(id))
    }
}

impl TableFilter {
    pub fn all() -> Self {
        Self(vec![Clause::default()])
    }

    pub(super) fn none() -> Self {
        Self(Vec::new())
    }

    pub(super) fn require(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|clause| clause.with.push(component));
    }

    pub(super) fn exclude(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|clause| clause.without.push(component));
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(super) fn matches(&self, table: &Table) -> bool {
        let has = |&id: &ComponentId| table.has(id);
        self.0.iter().any(|clause| clause.with.iter().all(has) && !clause.without.iter().any(has))
    }

    /// False only if no table can match both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        !self.0.iter().all(|a| other.0.iter().all(|b| a.rules_out(b) || b.rules_out(a)))
    }

    pub fn required(&self) -> impl Iterator<Item = ComponentId> {
        self.0.iter().flat_map(|clause| &clause.with).copied()
    }

    pub fn excluded(&self) -> impl Iterator<Item = ComponentId> {
        self.0.iter().flat_map(|clause| &clause.without).copied()
    }

    /// The wider filter that looks only at the components that `kept` picks.
    pub fn restricted_to(&self, kept: impl Fn(&ComponentId) -> bool) -> Self {
        let keep = |ids: &[ComponentId]| ids.iter().copied().filter(&kept).collect();
        Self(self.0.iter().map(|clause| Clause { with: keep(&clause.with), without: keep(&clause.without) }).collect())
    }
}
