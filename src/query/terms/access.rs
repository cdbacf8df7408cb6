//! What a query touches, and on which tables.

use super::TableFilter;
use crate::storage::{ComponentId, Table};
use crate::world::{Component, Components, World, short_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AccessMode {
    /// A filter reads the ticks. The same query may still write, since it filters a row first.
    ReadTicks,
    Read,
    Write,
}

#[derive(Clone)]
pub struct QueryAccess {
    uses: Vec<(ComponentId, AccessMode)>,
    table_filter: TableFilter,
    names_disabled: bool,
    names_prefab: bool,
    /// What it reads of other entities than those that it visits.
    read_anywhere: Vec<ComponentId>,
}

impl QueryAccess {
    fn new(uses: Vec<(ComponentId, AccessMode)>, sees_hidden: bool) -> Self {
        let (table_filter, read_anywhere) = (TableFilter::all(), Vec::new());
        Self { uses, table_filter, names_disabled: sees_hidden, names_prefab: sees_hidden, read_anywhere }
    }

    /// The second claim of a query that reads beyond its rows. Whoever declares the query must declare this too.
    pub fn beyond_rows(&self) -> Option<Self> {
        let uses = Vec::from_iter(self.read_anywhere.iter().map(|&id| (id, AccessMode::Read)));
        (!uses.is_empty()).then(|| Self::new(uses, true))
    }

    pub fn matches(&self, table: &Table) -> bool {
        (self.names_disabled || !table.has(Components::DISABLED))
            && (self.names_prefab || !table.has(Components::PREFAB))
            && self.table_filter.matches(table)
    }

    pub fn table_filter(&self) -> &TableFilter {
        &self.table_filter
    }

    pub fn uses(&self) -> &[(ComponentId, AccessMode)] {
        &self.uses
    }

    /// The components whose values it reads or writes, in its own rows or beyond.
    #[cfg(feature = "kernels")]
    pub fn values(&self) -> impl Iterator<Item = ComponentId> + Clone {
        let own = self.uses.iter().filter(|(_, mode)| *mode > AccessMode::ReadTicks).map(|&(id, _)| id);
        own.chain(self.read_anywhere.iter().copied())
    }

    /// The strongest use that it makes of a component.
    pub fn mode_of(&self, component: ComponentId) -> Option<AccessMode> {
        self.uses.iter().filter(|(id, _)| *id == component).map(|(_, mode)| *mode).max()
    }

    /// A component that one query writes and the other uses, unless no table can match both.
    pub fn conflict_with(&self, other: &Self) -> Option<ComponentId> {
        let clashes = |&&(id, mode): &&(ComponentId, AccessMode)| {
            other.mode_of(id).is_some_and(|theirs| theirs.max(mode) == AccessMode::Write)
        };
        let (component, _) = self.uses.iter().find(clashes)?;
        self.table_filter.may_overlap(&other.table_filter).then_some(*component)
    }

    /// Whether no row passes both, which sparse components can see to within one table.
    ///
    /// Such queries may be used together in one system, unless they [share ticks](Self::shares_ticks_with), because
    /// each touches only the rows that pass. In two systems they still conflict: those write at different ticks, and
    /// the summaries of a block take only one at a time.
    pub fn has_other_rows_than(&self, other: &Self) -> bool {
        !self.table_filter.may_share_rows(&other.table_filter)
    }

    /// Whether one filters on the ticks of what the other writes. It reads them a group at a time, whoever's they are.
    pub fn shares_ticks_with(&self, other: &Self) -> bool {
        let reads_written = |reader: &Self, writer: &Self| {
            let mut ticks = reader.uses.iter().filter(|(_, mode)| *mode == AccessMode::ReadTicks);
            ticks.any(|&(id, _)| writer.mode_of(id) == Some(AccessMode::Write))
        };
        reads_written(self, other) || reads_written(other, self)
    }
}

/// Collects a [`QueryAccess`] from the parts of a query's type.
pub struct AccessBuilder<'w> {
    world: &'w mut World,
    access: QueryAccess,
}

impl<'w> AccessBuilder<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, access: QueryAccess::new(Vec::new(), false) }
    }

    /// Names a component without touching it or asking for it.
    pub fn mention<T: Component>(&mut self) -> ComponentId {
        let id = self.world.register_component::<T>();
        self.access.names_disabled |= id == Components::DISABLED;
        self.access.names_prefab |= id == Components::PREFAB;
        id
    }

    pub fn with<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        if T::SPARSE {
            self.access.table_filter.require_sparse(id)
        } else {
            self.access.table_filter.require(id)
        }
        id
    }

    pub fn without<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        if T::SPARSE {
            self.access.table_filter.exclude_sparse(id)
        } else {
            self.access.table_filter.exclude(id)
        }
        id
    }

    pub fn using<T: Component>(&mut self, mode: AccessMode) -> ComponentId {
        let id = self.with::<T>();
        self.access.uses.push((id, mode));
        id
    }

    /// Reads a component of any entity, whether or not that matches.
    pub fn reading_anywhere<T: Component>(&mut self) -> ComponentId {
        let id = self.world.register_component::<T>();
        self.access.read_anywhere.push(id);
        id
    }

    /// Adds what `part` uses, but not what it asks of a table.
    pub fn optional<R>(&mut self, part: impl FnOnce(&mut Self) -> R) -> R {
        let table_filter = self.access.table_filter.clone();
        let result = part(self);
        self.access.table_filter = table_filter;
        result
    }

    /// Asks a table to meet at least one of the alternatives that `parts` adds.
    pub fn any_of<R>(&mut self, parts: impl FnOnce(&mut Alternatives<'_, 'w>) -> R) -> R {
        let mut alternatives = Alternatives { builder: self, table_filter: TableFilter::none() };
        let result = parts(&mut alternatives);
        self.access.table_filter = alternatives.table_filter;
        result
    }

    /// # Panics
    /// If the query would yield a component twice, once mutably.
    pub fn finish(self, query: &str, fail: fn(String) -> !) -> QueryAccess {
        let yielded = || self.access.uses.iter().filter(|(_, mode)| *mode != AccessMode::ReadTicks);
        for &(written, _) in yielded().filter(|(_, mode)| *mode == AccessMode::Write) {
            if yielded().filter(|(id, _)| *id == written).count() > 1 {
                let (query, name) = (short_name(query), self.world.components()[written].column.name);
                fail(format!("the query `{query}` takes `{name}` twice, once mutably: keep only the `&mut`"));
            }
            if self.access.read_anywhere.contains(&written) {
                let (query, name) = (short_name(query), self.world.components()[written].column.name);
                fail(format!(
                    "the query `{query}` writes `{name}` and reads that of an ancestor: use `for_each_parents_first`, \
                     or two queries in a `ParamSet`"
                ));
            }
        }
        self.access
    }
}

pub struct Alternatives<'a, 'w> {
    builder: &'a mut AccessBuilder<'w>,
    table_filter: TableFilter,
}

impl<'w> Alternatives<'_, 'w> {
    pub fn add<R>(&mut self, part: impl FnOnce(&mut AccessBuilder<'w>) -> R) -> R {
        self.builder.optional(|builder| {
            let result = part(builder);
            self.table_filter.extend(&builder.access.table_filter);
            result
        })
    }
}
