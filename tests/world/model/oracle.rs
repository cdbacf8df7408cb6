//! What a world should hold, worked out in the plainest way: a map, searched from end to end.

use std::collections::{BTreeMap, BTreeSet};

use stoa::prelude::*;

use super::samples::{Kind, REQUIRED_PLAIN, Shape, entity_of};
use super::steps::Action;

/// One component, with the times on the oracle's clock at which it came and was last written.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: u64,
    pub added: u64,
    pub changed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Record([Option<Cell>; Kind::ALL.len()]);

impl Record {
    pub fn get(&self, kind: Kind) -> Option<Cell> {
        self.0[kind as usize]
    }

    pub fn value(&self, kind: Kind) -> Option<u64> {
        self.get(kind).map(|cell| cell.value)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.0[kind as usize].is_some()
    }

    /// A bit for each kind that it has, and that decides its table.
    pub fn archetype(&self) -> u32 {
        Kind::ALL.iter().rfold(0, |bits, &kind| bits << 1 | u32::from(self.has(kind) && !kind.is_sparse()))
    }

    fn target(&self, relation: Kind) -> Option<Entity> {
        self.value(relation).map(entity_of)
    }
}

#[derive(Default)]
pub struct Oracle {
    pub entities: BTreeMap<Entity, Record>,
    /// Spawned by something that returns no id.
    pub unnamed: Vec<Record>,
    /// Those that have lost a `Counted` since this was last emptied.
    pub removals: Vec<Entity>,
    pub skipped: u64,
    pub edges: Vec<(Entity, Entity, u64)>,
    clock: u64,
}

impl Oracle {
    /// A time that is later than all before it.
    pub fn now(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// The entities that an ordinary query for `kind` visits.
    pub fn enabled_with(&self, kind: Kind) -> impl Iterator<Item = (Entity, Cell)> {
        let enabled = self.entities.iter().filter(|(_, record)| !record.has(Kind::Disabled));
        enabled.filter_map(move |(&entity, record)| Some((entity, record.get(kind)?)))
    }

    /// The entities that share each value of a key or a relation, in the order that they got it.
    pub fn index(&self, kind: Kind) -> BTreeMap<u64, Vec<Entity>> {
        let mut cells: Vec<_> =
            self.entities.iter().filter_map(|(&entity, record)| Some((record.get(kind)?, entity))).collect();
        cells.sort_by_key(|(cell, _)| cell.changed);
        let mut index = BTreeMap::<_, Vec<_>>::new();
        cells.into_iter().for_each(|(cell, entity)| index.entry(cell.value).or_default().push(entity));
        index
    }

    /// These entities and their descendants, depth first.
    pub fn subtrees(&self, mut stack: Vec<Entity>) -> Vec<Entity> {
        let (mut children, mut found) = (self.index(Kind::ChildOf), Vec::new());
        while let Some(entity) = stack.pop() {
            found.push(entity);
            stack.extend(children.remove(&entity.to_bits()).unwrap_or_default().into_iter().rev());
        }
        found
    }

    pub fn record(&self, entity: Entity) -> Result<&Record, EntityError> {
        self.entities.get(&entity).ok_or(EntityError::Dead(entity))
    }

    /// `spawned` is the id that the world gave a spawn, if it gave one.
    pub fn apply(&mut self, action: Action, spawned: Option<Entity>) -> Result<(), EntityError> {
        match action {
            Action::Spawn(shape, value) => self.spawn(spawned, shape, value),
            Action::Insert(entity, shape, value) => self.insert(entity, shape, value),
            Action::Remove(entity, kind) => self.remove(entity, kind),
            Action::Despawn(entity) => self.record(entity).map(drop).map(|()| _ = self.despawn(vec![entity])),
            Action::SetEnabled(root, enabled) => self.set_enabled(root, enabled),
            Action::Edge(source, target, value) => self.set_edge(source, target, value),
        }
    }

    pub fn apply_command(&mut self, action: Action, spawned: Option<Entity>) {
        let outcome = self.apply(action, spawned);
        self.skipped += u64::from(!matches!(outcome, Ok(()) | Err(EntityError::Missing(..))));
    }

    pub fn spawn(&mut self, entity: Option<Entity>, shape: Shape, value: u64) -> Result<(), EntityError> {
        if shape.relation().is_some() {
            self.admit_target(shape.kinds().contains(&Kind::Cosmetic), entity_of(value))?;
        }
        let mut record = Record::default();
        self.fill(&mut record, shape, value);
        match entity {
            Some(entity) => assert!(self.entities.insert(entity, record).is_none(), "{entity} was alive already"),
            None => self.unnamed.push(record),
        }
        Ok(())
    }

    pub fn insert(&mut self, entity: Entity, shape: Shape, value: u64) -> Result<(), EntityError> {
        let mut record = self.record(entity)?.clone();
        if shape.kinds().contains(&Kind::Cosmetic) && !record.has(Kind::Cosmetic) {
            return Err(EntityError::ChangesRealm(entity));
        }
        if let Some(relation) = shape.relation() {
            let target = entity_of(value);
            self.admit_target(record.has(Kind::Cosmetic), target)?;
            let mut upwards = std::iter::successors(Some(target), |next| self.entities[next].target(Kind::ChildOf));
            if relation == Kind::ChildOf && upwards.any(|ancestor| ancestor == entity) {
                return Err(EntityError::Cycle(entity, target));
            }
        }
        self.fill(&mut record, shape, value);
        self.entities.insert(entity, record);
        Ok(())
    }

    pub fn remove(&mut self, entity: Entity, kind: Kind) -> Result<(), EntityError> {
        let cell = self.record(entity)?.get(kind).ok_or(EntityError::Missing(entity, kind.name()))?;
        if kind == Kind::Cosmetic {
            return Err(EntityError::ChangesRealm(entity));
        }
        self.entities.get_mut(&entity).unwrap().0[kind as usize] = None;
        self.depart(entity, kind, cell);
        Ok(())
    }

    /// Returns how many entities ended.
    pub fn despawn(&mut self, roots: Vec<Entity>) -> usize {
        let doomed = BTreeSet::from_iter(self.subtrees(roots));
        for &entity in &doomed {
            let record = self.entities.remove(&entity).unwrap();
            for &kind in Kind::ALL {
                record.get(kind).into_iter().for_each(|cell| self.depart(entity, kind, cell));
            }
        }
        for record in self.entities.values_mut() {
            record.0[Kind::Owner as usize].take_if(|owner| doomed.contains(&entity_of(owner.value)));
        }
        self.edges.retain(|(source, target, _)| !doomed.contains(source) && !doomed.contains(target));
        doomed.len()
    }

    pub fn copy(&mut self, originals: &[Entity], copies: &[Entity]) {
        assert_eq!(originals.len(), copies.len());
        let copy_of: BTreeMap<_, _> = originals.iter().zip(copies).map(|(a, b)| (a.to_bits(), b.to_bits())).collect();
        for (original, &copy) in originals.iter().zip(copies) {
            let mut record = Record::default();
            for &kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Disabled) {
                if let Some(value) = self.entities[original].value(kind) {
                    self.put(&mut record, kind, *copy_of.get(&value).filter(|_| kind.is_relation()).unwrap_or(&value));
                }
            }
            self.entities.insert(copy, record);
        }
        let copy_of = |entity: Entity| copy_of.get(&entity.to_bits()).map(|&bits| entity_of(bits));
        let copy = |&(source, target, value): &_| Some((copy_of(source)?, copy_of(target).unwrap_or(target), value));
        self.edges.extend(Vec::from_iter(self.edges.iter().filter_map(copy)));
    }

    fn set_edge(&mut self, source: Entity, target: Entity, value: Option<u64>) -> Result<(), EntityError> {
        match (self.edges.iter().position(|edge| (edge.0, edge.1) == (source, target)), value) {
            (Some(place), Some(value)) => self.edges[place].2 = value,
            (Some(place), None) => _ = self.edges.remove(place),
            (None, Some(value)) => {
                self.admit_target(self.record(source)?.has(Kind::Cosmetic), target)?;
                self.edges.push((source, target, value));
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn set_enabled(&mut self, root: Entity, enabled: bool) -> Result<(), EntityError> {
        self.record(root)?;
        for entity in self.subtrees(vec![root]) {
            let mark = (!enabled).then_some(Cell { value: 0, added: 0, changed: 0 });
            self.entities.get_mut(&entity).unwrap().0[Kind::Disabled as usize] = mark;
        }
        Ok(())
    }

    fn admit_target(&self, cosmetic_source: bool, target: Entity) -> Result<(), EntityError> {
        let refused = self.record(target)?.has(Kind::Cosmetic) && !cosmetic_source;
        if refused { Err(EntityError::CosmeticTarget(target)) } else { Ok(()) }
    }

    fn fill(&mut self, record: &mut Record, shape: Shape, value: u64) {
        shape.kinds().iter().for_each(|&kind| self.put(record, kind, value));
        for required in [Kind::Tag, Kind::Plain] {
            if shape.kinds().contains(&Kind::Demanding) && !record.has(required) {
                self.put(record, required, REQUIRED_PLAIN);
            }
        }
    }

    fn put(&mut self, record: &mut Record, kind: Kind, value: u64) {
        let (old, now) = (record.get(kind), self.now());
        let added = old.map_or(now, |old| old.added);
        record.0[kind as usize] = Some(Cell { value: kind.keeps(value), added, changed: now });
        if kind == Kind::Hooked {
            old.into_iter().for_each(|old| self.leave_remains(old));
            self.put(record, Kind::Watched, value);
        }
    }

    fn depart(&mut self, entity: Entity, kind: Kind, cell: Cell) {
        match kind {
            Kind::Counted => self.removals.push(entity),
            Kind::Hooked => self.leave_remains(cell),
            _ => {}
        }
    }

    fn leave_remains(&mut self, hooked: Cell) {
        self.spawn(None, Shape::One(Kind::Plain), hooked.value).unwrap();
    }
}
