//! What a query touches, and on which tables.

use crate::storage::{ComponentId, Table};
use crate::world::{Component, Components, short_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// A filter reads the ticks. The same query may still write, since it filters a row first.
    Watch,
    Read,
    Write,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct QueryAccess {
    uses: Vec<(ComponentId, Mode)>,
    /// A table matches if it meets any of these.
    cases: Vec<Case>,
    names_disabled: bool,
}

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

impl QueryAccess {
    pub fn matches(&self, table: &Table) -> bool {
        let meets =
            |case: &Case| case.with.iter().all(|&id| table.has(id)) && !case.without.iter().any(|&id| table.has(id));
        (self.names_disabled || !table.has(Components::DISABLED)) && self.cases.iter().any(meets)
    }

    pub fn uses(&self) -> &[(ComponentId, Mode)] {
        &self.uses
    }

    /// The strongest use that it makes of a component.
    pub fn mode_of(&self, component: ComponentId) -> Option<Mode> {
        self.uses.iter().filter(|(id, _)| *id == component).map(|(_, mode)| *mode).max()
    }

    /// A component that one query writes and the other uses, unless no table can match both.
    pub fn conflict_with(&self, other: &Self) -> Option<ComponentId> {
        let clashes = |&&(id, mode): &&(ComponentId, Mode)| {
            other.mode_of(id).is_some_and(|theirs| theirs.max(mode) == Mode::Write)
        };
        let (component, _) = self.uses.iter().find(clashes)?;
        let disjoint = self.cases.iter().all(|a| other.cases.iter().all(|b| a.rules_out(b) || b.rules_out(a)));
        (!disjoint).then_some(*component)
    }
}

/// Collects a [`QueryAccess`] from the parts of a query's type.
pub struct AccessBuilder<'w> {
    components: &'w mut Components,
    access: QueryAccess,
}

impl<'w> AccessBuilder<'w> {
    pub fn new(components: &'w mut Components) -> Self {
        Self {
            components,
            access: QueryAccess { uses: Vec::new(), cases: vec![Case::default()], names_disabled: false },
        }
    }

    /// Names a component without touching it or asking for it.
    pub fn mention<T: Component>(&mut self) -> ComponentId {
        let id = self.components.register::<T>();
        self.access.names_disabled |= id == Components::DISABLED;
        id
    }

    pub fn with<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        self.access.cases.iter_mut().for_each(|case| case.with.push(id));
        id
    }

    pub fn without<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        self.access.cases.iter_mut().for_each(|case| case.without.push(id));
        id
    }

    pub fn using<T: Component>(&mut self, mode: Mode) -> ComponentId {
        let id = self.with::<T>();
        self.access.uses.push((id, mode));
        id
    }

    /// Adds what `part` uses, but not what it asks of a table.
    pub fn optional<R>(&mut self, part: impl FnOnce(&mut Self) -> R) -> R {
        let cases = self.access.cases.clone();
        let result = part(self);
        self.access.cases = cases;
        result
    }

    /// Asks a table to meet at least one of the alternatives that `parts` adds.
    pub fn any_of<R>(&mut self, parts: impl FnOnce(&mut Alternatives<'_, 'w>) -> R) -> R {
        let mut alternatives = Alternatives { builder: self, cases: Vec::new() };
        let result = parts(&mut alternatives);
        self.access.cases = alternatives.cases;
        result
    }

    /// # Panics
    /// If the query would lend a component twice, once mutably.
    pub fn finish(self, query: &str) -> QueryAccess {
        let lent = || self.access.uses.iter().filter(|(_, mode)| *mode != Mode::Watch);
        for &(written, _) in lent().filter(|(_, mode)| *mode == Mode::Write) {
            assert!(
                lent().filter(|(id, _)| *id == written).count() == 1,
                "the query `{}` takes `{}` twice, once mutably: keep only the `&mut`",
                short_name(query),
                self.components[written].column.name,
            );
        }
        self.access
    }
}

pub struct Alternatives<'a, 'w> {
    builder: &'a mut AccessBuilder<'w>,
    cases: Vec<Case>,
}

impl<'w> Alternatives<'_, 'w> {
    pub fn add<R>(&mut self, part: impl FnOnce(&mut AccessBuilder<'w>) -> R) -> R {
        self.builder.optional(|builder| {
            let result = part(builder);
            self.cases.append(&mut builder.access.cases);
            result
        })
    }
}
