//! Finding where two snapshots part. They may be of different worlds, so types are matched by name.

use std::fmt;
use std::hash::Hash;

use super::WorldSnapshot;
use crate::storage::{Entity, HashMap, HashSet, Realm, Table, cold_sort_by_key};

/// The first thing that two snapshots disagree on. [`Snapshot::diff`](crate::Snapshot::diff) finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// The entity is alive in only one.
    Entity(Entity),
    /// The entity has the named component in only one, or its values differ.
    Component(Entity, &'static str),
    /// The entity has another place among the rows, its siblings, or those that share its key.
    Order(Entity),
    /// The named resource is in only one, or its values differ.
    Resource(&'static str),
    /// The edge of the named type from the first entity to the second is in only one, or its values or places differ.
    Edge(Entity, Entity, &'static str),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(entity) => write!(f, "entity {entity} is alive in only one"),
            Self::Component(entity, name) => write!(f, "`{name}` of entity {entity} differs"),
            Self::Order(entity) => write!(f, "entity {entity} has another place in the order"),
            Self::Resource(name) => write!(f, "the resource `{name}` differs"),
            Self::Edge(source, target, name) => write!(f, "the edge `{name}` from {source} to {target} differs"),
        }
    }
}

type Row<'a> = (&'a Table, usize);

impl WorldSnapshot {
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        (self.diff_entities(other))
            .or_else(|| self.diff_order(other).map(Difference::Order))
            .or_else(|| first_unshared(self.resource_checksums(), other.resource_checksums()).map(Difference::Resource))
            .or_else(|| self.diff_edges(other))
    }

    fn diff_entities(&self, other: &Self) -> Option<Difference> {
        let mut theirs: HashMap<_, _> = other.rows().collect();
        for (entity, row) in self.rows() {
            let Some(their_row) = theirs.remove(&entity) else { return Some(Difference::Entity(entity)) };
            let (mine, theirs) = (|| self.component_checksums(row), || other.component_checksums(their_row));
            if !mine().eq(theirs())
                && let Some(name) = first_unshared(mine(), theirs())
            {
                return Some(Difference::Component(entity, name));
            }
        }
        theirs.into_keys().min().map(Difference::Entity)
    }

    /// Both must have the same entities.
    fn diff_order(&self, other: &Self) -> Option<Entity> {
        let mut places = self.rows().zip(other.rows());
        let misplaced = places.find(|((mine, (_, row)), (theirs, (_, their_row)))| (mine, row) != (theirs, their_row));
        misplaced.map(|((entity, _), _)| entity).or_else(|| first_unshared(self.neighbours(), other.neighbours()))
    }

    /// An edge that is missing shifts all later ones, so places are compared last.
    fn diff_edges(&self, other: &Self) -> Option<Difference> {
        let [mine, theirs] = [self, other].map(|snapshot| {
            let mut edges = Vec::new();
            for store in snapshot.graphs.iter() {
                store.for_each(Realm::Simulation, &mut |from, to, value| edges.push(((store.name(), from, to), value)));
            }
            cold_sort_by_key(&mut edges, |&((name, ..), _)| name);
            edges
        });
        let misplaced = || mine.iter().zip(&theirs).find(|(mine, theirs)| mine != theirs).map(|(mine, _)| mine.0);
        let (name, source, target) = first_unshared(mine.iter().copied(), theirs.iter().copied()).or_else(misplaced)?;
        Some(Difference::Edge(source, target, name))
    }

    fn rows(&self) -> impl Iterator<Item = (Entity, Row<'_>)> {
        self.tables
            .occupied()
            .flat_map(|table| table.entities().iter().zip(0..).map(move |(&id, row)| (id, (table, row))))
    }

    fn component_checksums(&self, (table, row): Row<'_>) -> impl Iterator<Item = (&'static str, u64)> {
        let columns = table.columns_at(row).map(|column| (column, self.methods(column.component)));
        columns.filter(|(_, methods)| !methods.is_transient()).map(move |(column, methods)| {
            // SAFETY: the table is this snapshot's, which is written only through `&mut`.
            (column.kind.name, unsafe { methods.checksum(table, column, row..row + 1) })
        })
    }

    fn resource_checksums(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let resources = self.resources.iter();
        resources.filter_map(|(methods, value)| Some((methods.name, methods.checksum(value)?)))
    }

    /// Each entity with one that follows it in some index, and how many indexes say so, in no order.
    fn neighbours(&self) -> impl Iterator<Item = (Entity, (Entity, u32))> {
        let mut counts = HashMap::<_, u32>::default();
        self.indexes
            .iter()
            .for_each(|index| index.for_each_neighbour(&mut |pair| *counts.entry(pair).or_default() += 1));
        counts.into_iter().map(|((entity, next), count)| (entity, (next, count)))
    }
}

/// The least key that has some value on only one side.
fn first_unshared<K: Ord + Hash + Copy, V: Eq + Hash>(
    a: impl Iterator<Item = (K, V)>,
    b: impl Iterator<Item = (K, V)>,
) -> Option<K> {
    let (a, b): (HashSet<_>, HashSet<_>) = (a.collect(), b.collect());
    a.symmetric_difference(&b).map(|&(key, _)| key).min()
}
