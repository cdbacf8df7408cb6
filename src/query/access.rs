//! What a query touches, and on which tables.

use super::Reach;
use crate::storage::{ComponentId, Table};
use crate::world::{Component, Components, World, short_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// A filter reads the ticks. The same query may still write, since it filters a row first.
    Watch,
    Read,
    Write,
}

#[derive(Clone)]
pub struct QueryAccess {
    uses: Vec<(ComponentId, Mode)>,
    reach: Reach,
    names_disabled: bool,
}

impl QueryAccess {
    pub fn matches(&self, table: &Table) -> bool {
        (self.names_disabled || !table.has(Components::DISABLED)) && self.reach.includes(table)
    }

    pub fn reach(&self) -> &Reach {
        &self.reach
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
        self.reach.may_overlap(&other.reach).then_some(*component)
    }
}

/// Collects a [`QueryAccess`] from the parts of a query's type.
pub struct AccessBuilder<'w> {
    world: &'w mut World,
    access: QueryAccess,
}

impl<'w> AccessBuilder<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, access: QueryAccess { uses: Vec::new(), reach: Reach::everywhere(), names_disabled: false } }
    }

    /// Names a component without touching it or asking for it.
    pub fn mention<T: Component>(&mut self) -> ComponentId {
        let id = self.world.register_component::<T>();
        self.access.names_disabled |= id == Components::DISABLED;
        id
    }

    pub fn with<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        self.access.reach.require(id);
        id
    }

    pub fn without<T: Component>(&mut self) -> ComponentId {
        let id = self.mention::<T>();
        self.access.reach.refuse(id);
        id
    }

    pub fn using<T: Component>(&mut self, mode: Mode) -> ComponentId {
        let id = self.with::<T>();
        self.access.uses.push((id, mode));
        id
    }

    /// Adds what `part` uses, but not what it asks of a table.
    pub fn optional<R>(&mut self, part: impl FnOnce(&mut Self) -> R) -> R {
        let reach = self.access.reach.clone();
        let result = part(self);
        self.access.reach = reach;
        result
    }

    /// Asks a table to meet at least one of the alternatives that `parts` adds.
    pub fn any_of<R>(&mut self, parts: impl FnOnce(&mut Alternatives<'_, 'w>) -> R) -> R {
        let mut alternatives = Alternatives { builder: self, reach: Reach::nowhere() };
        let result = parts(&mut alternatives);
        self.access.reach = alternatives.reach;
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
                self.world.components()[written].column.name,
            );
        }
        self.access
    }
}

pub struct Alternatives<'a, 'w> {
    builder: &'a mut AccessBuilder<'w>,
    reach: Reach,
}

impl<'w> Alternatives<'_, 'w> {
    pub fn add<R>(&mut self, part: impl FnOnce(&mut AccessBuilder<'w>) -> R) -> R {
        self.builder.optional(|builder| {
            let result = part(builder);
            self.reach.extend(&builder.access.reach);
            result
        })
    }
}
