//! Which tables a query can match.

use crate::storage::{ComponentId, Table};

/// A condition on the components of a table. It holds if any of its clauses does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TableFilter(Vec<Clause>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Clause {
    with: Vec<ComponentId>,
    without: Vec<ComponentId>,
    /// Sparse components rule out rows, and never a table.
    with_sparse: Vec<ComponentId>,
    without_sparse: Vec<ComponentId>,
}

impl Clause {
    fn rules_out(&self, other: &Self) -> bool {
        self.without.iter().any(|id| other.with.contains(id))
    }

    fn rules_out_rows(&self, other: &Self) -> bool {
        self.rules_out(other) || self.without_sparse.iter().any(|id| other.with_sparse.contains(id))
    }

    fn matches(&self, table: &Table) -> bool {
        self.with.iter().all(|&id| table.has(id)) && !self.without.iter().any(|&id| table.has(id))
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

    pub(super) fn require_sparse(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|clause| clause.with_sparse.push(component));
    }

    pub(super) fn exclude_sparse(&mut self, component: ComponentId) {
        self.0.iter_mut().for_each(|clause| clause.without_sparse.push(component));
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(super) fn matches(&self, table: &Table) -> bool {
        self.0.iter().any(|clause| clause.matches(table))
    }

    /// False only if no row can pass both.
    pub(super) fn may_share_rows(&self, other: &Self) -> bool {
        !self.0.iter().all(|a| other.0.iter().all(|b| a.rules_out_rows(b) || b.rules_out_rows(a)))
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
        let restrict = |it: &Clause| Clause { with: keep(&it.with), without: keep(&it.without), ..Clause::default() };
        Self(self.0.iter().map(restrict).collect())
    }
}
