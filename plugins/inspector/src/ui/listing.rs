//! The rows of the tree or of a search. A large world is gone through over several frames, so that none of them is slow.

use std::collections::HashSet;
use std::time::Duration;

use stoa::prelude::*;
use stoa::{ComponentType, DynamicQuery};
use web_time::Instant;

use super::search::Search;

pub const MOST_ENTITIES: usize = 10_000_000;

/// So many are gone through between two readings of the clock. A world of no more is listed anew in every frame.
const BATCH: usize = 4096;

/// What one frame spends on a larger one.
const SLICE: Duration = Duration::from_millis(2);

/// How long the rows of that stand before the next pass begins.
const REST: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Row {
    pub entity: Entity,
    pub depth: u32,
}

#[derive(Default)]
pub struct Listing {
    text: String,
    search: Search,
    expanded: HashSet<Entity>,
    /// Those of the last whole pass, and when it ended. `None` if they are of another search or expansion.
    rows: Vec<Row>,
    finished: Option<Instant>,
    /// What the present pass has yet to go through, last first, and what it has found.
    waiting: Vec<Entity>,
    found: Vec<Row>,
    is_stale: bool,
}

impl Listing {
    pub fn rows(&self) -> &[Row] {
        if self.finished.is_some() { &self.rows } else { &self.found }
    }

    /// What is wrong with the search.
    pub fn problem(&self) -> Option<&str> {
        self.search.problem.as_deref()
    }

    pub fn is_expanded(&self, entity: Entity) -> bool {
        self.expanded.contains(&entity)
    }

    pub fn toggle(&mut self, entity: Entity) {
        if !self.expanded.remove(&entity) {
            self.expanded.insert(entity);
        }
        self.is_stale = true;
    }

    pub fn update(&mut self, world: &World, text: &str) {
        let start = Instant::now();
        if self.text != text {
            (self.text, self.finished, self.is_stale) = (text.to_owned(), None, true);
        }
        let has_rested = world.len() <= BATCH || self.finished.is_none_or(|finished| finished.elapsed() > REST);
        if std::mem::take(&mut self.is_stale) || self.waiting.is_empty() && has_rested {
            self.begin_pass(world);
        } else if self.waiting.is_empty() {
            return;
        }
        loop {
            for _ in 0..BATCH {
                let Some(entity) = self.waiting.pop() else {
                    self.finished = Some(start);
                    return std::mem::swap(&mut self.rows, &mut self.found);
                };
                self.visit(world, entity);
            }
            if start.elapsed() > SLICE && !self.waiting.is_empty() {
                return;
            }
        }
    }

    fn begin_pass(&mut self, world: &World) {
        self.search = Search::new(&self.text, world);
        let mut query = DynamicQuery::new().include_hidden();
        if self.search.is_empty() {
            query = query.without(ComponentType::of::<ChildOf>());
        }
        self.found.clear();
        self.waiting.clear();
        self.waiting.extend(query.iter(world).take(MOST_ENTITIES));
        self.waiting.reverse();
    }

    fn visit(&mut self, world: &World, entity: Entity) {
        if !self.search.matches(world, entity) {
            return;
        }
        let (mut next, mut later) = (Some(Row { entity, depth: 0 }), Vec::new());
        while let Some(row) = next {
            self.found.push(row);
            if !self.expanded.is_empty() && self.search.is_empty() && self.expanded.contains(&row.entity) {
                let known = later.len();
                later.extend(world.children(row.entity).map(|entity| Row { entity, depth: row.depth + 1 }));
                later[known..].reverse();
            }
            next = later.pop();
        }
    }
}
