//! The live observers, listed by what they hear of. Each list is in order of registration.

use std::any::TypeId;
use std::hash::BuildHasher;

use smallvec::SmallVec;

use super::observer::Observer;
use super::on::Subject;
use super::{StoredFn, StoredSystem, occupant};
use crate::storage::{ComponentId, Entity, LocalMap, TypeMap};
use crate::world::{Moment, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listener {
    pub order: u64,
    pub slot: usize,
}

impl Listener {
    #[inline]
    pub(super) fn observer(self, slots: &mut [Option<StoredSystem>]) -> &Observer {
        match &occupant(slots, self.slot).function {
            StoredFn::Observer(observer) => observer,
            StoredFn::OneShot { .. } => unreachable!("only observers listen"),
        }
    }
}

type List = SmallVec<[Listener; 1]>;

#[derive(Default)]
pub struct Listeners {
    /// The first event of each hash. That is known to the compiler, so a trigger finds these without a search.
    of_first_events: [Option<(TypeId, List)>; 32],
    of_other_events: TypeMap<TypeId, List>,
    /// By component id, and then by moment.
    of_components: Vec<[List; 5]>,
    of_any_despawn: List,
    /// Those of one entity, whatever they hear of. They are in no other list.
    of_entities: LocalMap<Entity, List>,
    pub scratch: Vec<Listener>,
}

impl Listeners {
    #[inline(always)]
    pub fn of_event(&self, event: TypeId) -> &[Listener] {
        match &self.of_first_events[self.bucket_of(event)] {
            Some((first, list)) if *first == event => list,
            Some(_) => self.of_other_events.get(&event).map_or(&[], |list| list),
            None => &[],
        }
    }

    #[inline(always)]
    fn bucket_of(&self, event: TypeId) -> usize {
        self.of_other_events.hasher().hash_one(event) as usize % self.of_first_events.len()
    }

    #[inline]
    pub fn of_entity(&self, entity: Entity) -> &[Listener] {
        self.of_entities.get(&entity).map_or(&[], |list| list)
    }

    /// Adds to `due` the global observers of any of these components, in no order and with repeats.
    #[inline]
    pub fn of_moment(&self, moment: Moment, components: &[ComponentId], due: &mut Vec<Listener>) {
        for lists in components.iter().filter_map(|component| self.of_components.get(component.0 as usize)) {
            lists[moment as usize].iter().for_each(|&listener| due.push(listener));
        }
        if moment == Moment::Despawn {
            due.extend_from_slice(&self.of_any_despawn);
        }
    }

    /// Lists an observer or strikes it off, and tells the world.
    pub fn set(&mut self, world: &mut World, observer: &Observer, listener: Listener, listens: bool) {
        let update = |list: &mut List| match list.binary_search(&listener) {
            Ok(position) => _ = list.remove(position),
            Err(position) => list.insert(position, listener),
        };
        match (observer.target, &observer.subject) {
            (Some(entity), _) => {
                let list = self.of_entities.entry(entity).or_default();
                update(list);
                if list.is_empty() {
                    self.of_entities.remove(&entity);
                }
            }
            (None, &Subject::Event(event)) => {
                let (first, list) = self.of_first_events[self.bucket_of(event)].get_or_insert((event, List::new()));
                update(if *first == event { list } else { self.of_other_events.entry(event).or_default() });
            }
            (None, Subject::Lifecycle(_, components)) if components.is_empty() => update(&mut self.of_any_despawn),
            (None, Subject::Lifecycle(moment, components)) => {
                for index in components.iter().map(|component| component.0 as usize) {
                    self.of_components.resize_with(self.of_components.len().max(index + 1), Default::default);
                    update(&mut self.of_components[index][*moment as usize]);
                }
            }
        }

        let (change, of_one_entity) = (if listens { 1 } else { -1 }, observer.target.is_some());
        if of_one_entity || matches!(observer.subject, Subject::Lifecycle(Moment::Despawn, _)) {
            world.count_despawn_observer(change);
        }
        if let Subject::Lifecycle(moment, components) = &observer.subject
            && observer.subject.is_an_edit()
        {
            components
                .iter()
                .for_each(|&component| world.count_edit_observer(*moment, component, of_one_entity, change));
        }
    }
}
