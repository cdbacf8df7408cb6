//! What a system reads and writes, and whether that conflicts with another.

use crate::query::{AccessMode, QueryAccess, TableFilter};
use crate::storage::{BorrowFlag, ComponentId, LeaseId, fail_system};
use crate::world::{ResourceId, World, WorldCell, short_name};

/// All that the parameters of one system have declared.
#[derive(Clone, Default)]
pub struct SystemAccess {
    params: Vec<ParamAccess>,
    /// One for each `Commands` parameter. They conflict with nothing.
    pub queues: Vec<LeaseId>,
    pub exclusive: bool,
    /// Whether it must run on the thread that runs the schedule.
    pub non_send: bool,
}

#[derive(Clone)]
struct ParamAccess {
    /// The type of the parameter, for messages.
    name: &'static str,
    access: Access,
}

/// What one parameter reads and writes.
#[derive(Clone)]
pub enum Access {
    Query(QueryAccess),
    Resource { id: ResourceId, writes: bool },
}

/// What two accesses can conflict over.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DataId {
    Component(ComponentId),
    Resource(ResourceId),
}

impl DataId {
    pub fn name(self, world: &World) -> &'static str {
        match self {
            Self::Component(id) => world.components()[id].column.name,
            Self::Resource(id) => world.resources().slot(id).name,
        }
    }
}

impl Access {
    /// Shows `each` what it uses, and whether it writes that.
    pub fn for_each_use(&self, mut each: impl FnMut(DataId, bool)) {
        match *self {
            Self::Query(ref query) => {
                query.uses().iter().for_each(|&(id, mode)| each(DataId::Component(id), mode == AccessMode::Write));
            }
            Self::Resource { id, writes } => each(DataId::Resource(id), writes),
        }
    }

    pub fn table_filter(&self) -> Option<&TableFilter> {
        if let Self::Query(query) = self { Some(query.table_filter()) } else { None }
    }

    /// The name of something that one access writes and the other uses.
    pub fn conflict_with(&self, other: &Self, world: &World) -> Option<&'static str> {
        match (self, other) {
            (Self::Query(a), Self::Query(b)) => a.conflict_with(b).map(|id| DataId::Component(id).name(world)),
            (&Self::Resource { id, writes }, &Self::Resource { id: theirs, writes: they_write }) => {
                (id == theirs && (writes || they_write)).then(|| DataId::Resource(id).name(world))
            }
            _ => None,
        }
    }
}

impl SystemAccess {
    /// Adds the access of the parameter whose type is `name`.
    ///
    /// # Panics
    /// If it conflicts with that of an earlier parameter.
    pub fn declare(&mut self, name: &'static str, access: Access, world: &World) {
        for earlier in &self.params {
            let Some(data) = earlier.access.conflict_with(&access, world) else { continue };
            let cure = match (&earlier.access, &access) {
                (Access::Query(first), Access::Query(second)) if first.has_other_rows_than(second) => {
                    if !first.shares_ticks_with(second) {
                        continue;
                    }
                    "a sparse component cannot keep `Added` or `Changed` apart from a writer, so take turns in a `ParamSet`"
                }
                (_, Access::Query(_)) => {
                    "make them disjoint with `With` and `Without` filters, or take turns in a `ParamSet`"
                }
                _ => "keep only the one that writes, or take turns in a `ParamSet`",
            };
            let [first, second] = [earlier.name, name].map(short_name);
            fail_system(format!(
                "`{first}` and `{second}` conflict, since one writes `{data}` and the other uses it: {cure}"
            ));
        }
        self.params.push(ParamAccess { name, access });
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.params.iter().map(|param| &param.access)
    }

    /// Shows `each` what it uses, and whether it writes that. It may come more than once.
    pub fn for_each_use(&self, mut each: impl FnMut(DataId, bool)) {
        self.accesses().for_each(|access| access.for_each_use(&mut each));
    }

    pub fn can_write(&self) -> bool {
        let mut can_write = self.exclusive || !self.queues.is_empty();
        self.for_each_use(|_, writes| can_write |= writes);
        can_write
    }

    /// Adds what `grown` has gained since it was cloned from `base`, without a check.
    pub fn add_new_since(&mut self, base: &Self, grown: Self) {
        self.params.extend(grown.params.into_iter().skip(base.params.len()));
        self.non_send |= grown.non_send;
        self.queues.extend(&grown.queues[base.queues.len()..]);
    }

    /// Adds all that another system declares, without a check.
    pub fn merge(&mut self, other: &Self) {
        self.add_new_since(&Self::default(), other.clone());
    }

    /// Whether this row system reads, besides its own row, something that `other` writes.
    pub fn reads_beyond_row(&self, other: &Self, world: &World) -> bool {
        self.accesses().skip(1).any(|mine| other.accesses().any(|theirs| mine.conflict_with(theirs, world).is_some()))
    }

    /// The name of something that keeps two systems from running together.
    pub fn conflict_with(&self, other: &Self, world: &World) -> Option<&'static str> {
        self.accesses().find_map(|mine| other.accesses().find_map(|theirs| mine.conflict_with(theirs, world)))
    }

    /// Shows `each` the flag of every column and resource that the system can reach, once, and
    /// whether it can write there.
    pub fn for_each_flag(&self, cell: WorldCell<'_>, mut each: impl FnMut(&BorrowFlag, bool)) {
        for (_, table) in cell.tables().iter_from(0) {
            for column in table.columns().iter().chain(table.sparse_columns()) {
                let mode = |access: &Access| match access {
                    Access::Query(query) if query.matches(table) => query.mode_of(column.component),
                    _ => None,
                };
                if let Some(mode) = self.accesses().filter_map(mode).max() {
                    each(&column.borrow, mode == AccessMode::Write);
                }
            }
        }
        for (resource, flag) in cell.resource_flags() {
            let writes = |access: &Access| match *access {
                Access::Resource { id, writes } if id == resource => Some(writes),
                _ => None,
            };
            if let Some(writes) = self.accesses().filter_map(writes).max() {
                each(flag, writes);
            }
        }
    }
}
