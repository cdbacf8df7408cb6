//! What a system touches.

use crate::query::{AccessMode, QueryAccess, TableFilter};
use crate::storage::{BorrowFlag, ComponentId, LeaseId};
use crate::world::{ResourceId, World, short_name};

#[derive(Clone, Default)]
pub struct SystemAccess {
    claims: Vec<Claim>,
    /// One for each `Commands` parameter. They conflict with nothing.
    pub queues: Vec<LeaseId>,
    pub exclusive: bool,
}

#[derive(Clone)]
pub struct Claim {
    /// The type of the parameter that makes it.
    pub parameter: &'static str,
    pub target: Target,
}

#[derive(Clone)]
pub enum Target {
    Query(QueryAccess),
    Resource { id: ResourceId, writes: bool },
}

/// What two claims can conflict over.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Component(ComponentId),
    Resource(ResourceId),
}

impl Target {
    /// Shows `each` what it uses, and whether it writes that.
    pub fn for_each_use(&self, mut each: impl FnMut(Subject, bool)) {
        match *self {
            Self::Query(ref query) => {
                query.uses().iter().for_each(|&(id, mode)| each(Subject::Component(id), mode == AccessMode::Write));
            }
            Self::Resource { id, writes } => each(Subject::Resource(id), writes),
        }
    }

    pub fn table_filter(&self) -> Option<&TableFilter> {
        if let Self::Query(query) = self { Some(query.table_filter()) } else { None }
    }

    /// The name of something that one claim writes and the other uses.
    pub fn conflict_with(&self, other: &Self, world: &World) -> Option<&'static str> {
        match (self, other) {
            (Self::Query(a), Self::Query(b)) => a.conflict_with(b).map(|id| world.components()[id].column.name),
            (&Self::Resource { id, writes }, &Self::Resource { id: theirs, writes: they_write }) => {
                (id == theirs && (writes || they_write)).then(|| world.resources().slot(id).name)
            }
            _ => None,
        }
    }
}

impl SystemAccess {
    /// # Panics
    /// If the claim conflicts with one that the system has made.
    pub fn claim(&mut self, claim: Claim, world: &World) {
        for earlier in &self.claims {
            let Some(subject) = earlier.target.conflict_with(&claim.target, world) else { continue };
            let cure = match claim.target {
                Target::Query(_) => {
                    "make them disjoint with `With` and `Without` filters, or take turns in a `ParamSet`"
                }
                Target::Resource { .. } => "keep only the one that writes, or take turns in a `ParamSet`",
            };
            let [first, second] = [earlier.parameter, claim.parameter].map(short_name);
            panic!("`{first}` and `{second}` conflict, since one writes `{subject}` and the other uses it: {cure}");
        }
        self.claims.push(claim);
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.claims.iter().map(|claim| &claim.target)
    }

    /// Adds what `grown` has gained since it was cloned from `base`, without a check.
    pub fn add_growth(&mut self, base: &Self, grown: Self) {
        self.claims.extend(grown.claims.into_iter().skip(base.claims.len()));
        self.queues.extend(&grown.queues[base.queues.len()..]);
    }

    /// Adds all that another system claims, without a check.
    pub fn merge(&mut self, other: &Self) {
        self.add_growth(&Self::default(), other.clone());
    }

    /// Whether this row system reads, besides its own row, something that `other` writes.
    pub fn reads_beyond_row(&self, other: &Self, world: &World) -> bool {
        self.targets().skip(1).any(|mine| other.targets().any(|theirs| mine.conflict_with(theirs, world).is_some()))
    }

    /// The name of something that keeps two systems from running together.
    pub fn conflict_with(&self, other: &Self, world: &World) -> Option<&'static str> {
        self.targets().find_map(|mine| other.targets().find_map(|theirs| mine.conflict_with(theirs, world)))
    }

    /// Shows `each` the flag of every column and resource that the system can reach, once, and
    /// whether it can write there.
    pub fn for_each_flag(&self, world: &World, mut each: impl FnMut(&BorrowFlag, bool)) {
        for (_, table) in world.tables().iter_from(0) {
            for column in table.columns() {
                let mode = |target: &Target| match target {
                    Target::Query(query) if query.matches(table) => query.mode_of(column.component),
                    _ => None,
                };
                if let Some(mode) = self.targets().filter_map(mode).max() {
                    each(&column.borrow, mode == AccessMode::Write);
                }
            }
        }
        for (resource, slot) in world.resources().slots() {
            let writes = |target: &Target| match *target {
                Target::Resource { id, writes } if id == resource => Some(writes),
                _ => None,
            };
            if let Some(writes) = self.targets().filter_map(writes).max() {
                each(&slot.borrow, writes);
            }
        }
    }
}
