//! Holds all that can be seen of the world against the oracle.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{replace, take};
use std::sync::Arc;

use stoa::Relation;
use stoa::prelude::*;

use super::Trial;
use super::oracle::{Cell, Record};
use super::samples::*;
use super::systems::{News, Reports};
use crate::support::{rows, sorted};

/// How many dead entities stay around to be picked.
const DEAD_HANDLES: usize = 2;

impl Trial {
    /// What must follow every step. It reads no value, except to recognise new entities.
    pub fn catch_up(&mut self) {
        self.world().check_invariants();
        self.name_the_unnamed();
        self.update_handles();
        self.compare_reports();
    }

    pub fn compare(&mut self) {
        self.catch_up();
        assert_eq!(self.world().len(), self.oracle.entities.len());
        assert_eq!(self.world().skipped_commands().count, self.oracle.skipped);

        Kind::ALL.iter().for_each(|&kind| with_kind!(kind, |T| self.compare_column::<T>()));
        self.compare_tables();
        self.compare_relation::<ChildOf>();
        self.compare_relation::<Owner>();
        self.compare_keys();
        self.compare_edges();

        let counted = self.count_with(Kind::Counted) + self.count_with(Kind::Fleeting);
        let other_shares = 1;
        assert_eq!(Arc::strong_count(&self.cast().token), counted + other_shares, "leaked or dropped twice");

        let sum = self.world().query::<&Split>().par_reduce(|| 0, |sum, split| *sum += split.value(), |a, b| a + b);
        assert_eq!(sum, self.oracle.enabled_with(Kind::Split).map(|(_, cell)| cell.value).sum::<u64>());
    }

    /// What a reader should find to be new, if it reads now.
    pub fn news_for(&mut self, reader: usize) -> News {
        let since = replace(&mut self.last_read[reader], self.oracle.now());
        let later = |kind, time: fn(Cell) -> u64| {
            self.oracle.enabled_with(kind).filter(move |&(_, cell)| time(cell) > since).map(|(entity, _)| entity)
        };
        let changed = |kind| later(kind, |cell| cell.changed);
        let either: BTreeSet<_> = changed(Kind::Watched).chain(changed(Kind::WatchedSplit)).collect();
        News {
            added: later(Kind::Watched, |cell| cell.added).collect(),
            changed: changed(Kind::Watched).collect(),
            added_split: later(Kind::WatchedSplit, |cell| cell.added).collect(),
            added_sparse: later(Kind::Fleeting, |cell| cell.added).collect(),
            changed_sparse: changed(Kind::Fleeting).collect(),
            either_changed: either.into_iter().collect(),
            score_changed: self.score_written > since,
        }
    }

    /// Pairs the entities that the oracle does not know with records that have the same values.
    fn name_the_unnamed(&mut self) {
        if self.oracle.unnamed.is_empty() {
            return;
        }
        let mut strangers = rows(self.world());
        strangers.retain(|entity| !self.oracle.entities.contains_key(entity));
        assert_eq!(strangers.len(), self.oracle.unnamed.len());

        let world = self.app.world();
        let held = |entity, kind| with_kind!(kind, |T| world.get::<T>(entity).map(|held| held.value()));
        strangers.sort_by_cached_key(|&entity| Vec::from_iter(Kind::ALL.iter().map(|&kind| held(entity, kind))));
        let mut records = take(&mut self.oracle.unnamed);
        records.sort_by_cached_key(|record| Vec::from_iter(Kind::ALL.iter().map(|&kind| record.value(kind))));
        self.oracle.entities.extend(strangers.into_iter().zip(records));
    }

    fn update_handles(&mut self) {
        let handles = take(&mut self.cast().handles);
        let (mut handles, mut dead): (Vec<_>, Vec<_>) =
            handles.into_iter().partition(|entity| self.oracle.entities.contains_key(entity));
        assert!(dead.iter().all(|&entity| !self.app.world().contains(entity)));

        handles.retain(|entity| self.used_ids.contains(entity));
        handles.extend(self.oracle.entities.keys().filter(|&&entity| self.used_ids.insert(entity)));
        assert_eq!(handles.len(), self.oracle.entities.len(), "an id has been used twice");

        dead.drain(..dead.len().saturating_sub(DEAD_HANDLES));
        dead.append(&mut handles);
        self.cast().handles = dead;
    }

    fn count_with(&self, kind: Kind) -> usize {
        self.oracle.entities.values().filter(|record| record.has(kind)).count()
    }

    fn compare_column<T: Sample>(&mut self) {
        let count = self.count_with(T::KIND);
        let query = self.app.world_mut().query::<(Entity, &T, Has<Disabled>)>();
        assert_eq!(query.count(), count, "{:?}", T::KIND);
        for (entity, held, _) in &query {
            let expected = self.oracle.entities[&entity].value(T::KIND);
            assert_eq!(Some(held.value()), expected, "{:?} of {entity}", T::KIND);
        }
    }

    fn compare_tables(&mut self) {
        let mut expected = BTreeMap::new();
        self.oracle.entities.values().map(Record::archetype).for_each(|bits| *expected.entry(bits).or_default() += 1);

        let bit = |name: &&str| 1_u32 << Kind::ALL.iter().position(|kind| kind.name() == *name).unwrap();
        let tables = self.app.world().table_stats().filter(|table| table.len > 0);
        let found: BTreeMap<u32, _> = tables.map(|table| (table.components.iter().map(bit).sum(), table.len)).collect();
        assert_eq!(found, expected);
    }

    fn compare_relation<R: Relation + Sample>(&self) {
        let related = self.app.world().related::<R>();
        for (target, sources) in self.oracle.index(R::KIND) {
            assert_eq!(Vec::from_iter(related.sources(entity_of(target))), sources);
            assert!(sources.iter().all(|&source| related.target(source) == Some(entity_of(target))));
        }
    }

    fn compare_edges(&mut self) {
        self.oracle.edges.sort_by_key(|(source, ..)| source.is_cosmetic());
        let edges =
            self.app.world().edges::<Weight>().iter().map(|(source, target, weight)| (source, target, weight.0));
        assert_eq!(Vec::from_iter(edges), self.oracle.edges);
    }

    fn compare_keys(&self) {
        let (world, mut index) = (self.app.world(), self.oracle.index(Kind::Id));
        for key in 0..KEYS {
            let holders = index.remove(&key).unwrap_or_default();
            let preferred = holders.iter().min_by_key(|holder| holder.is_cosmetic());
            assert_eq!(world.find(&Id(key)), preferred.copied());
            assert_eq!(Vec::from_iter(world.lookup().find_all(&Id(key))), holders);
        }
    }

    fn compare_reports(&mut self) {
        let Reports { news, removals, .. } = take(self.world().resource_mut());
        let has_ticked = news[0].is_some();
        if has_ticked {
            assert_eq!(removals, sorted(take(&mut self.oracle.removals)));
        }
        for (reader, news) in news.into_iter().enumerate() {
            news.into_iter().for_each(|news| assert_eq!(news, self.news_for(reader), "reader {reader}"));
        }
    }
}
