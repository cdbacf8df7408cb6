//! How an [`Entity`] is saved.
//!
//! Serde passes no context down to a field, so a save or a load keeps its own in a thread-local while it
//! runs. That finds every reference, however deep in the game's types, with no trait to implement.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::thread::LocalKey;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SavedGame;
use crate::storage::{Entity, HashMap, Realm};

pub type ThreadContext<T> = LocalKey<RefCell<Option<T>>>;

thread_local! {
    pub static SAVING: RefCell<Option<EntityNumbering>> = const { RefCell::new(None) };
    pub static LOADING: RefCell<Option<EntityMapping>> = const { RefCell::new(None) };
}

/// Sets a context for the length of `scope`.
pub fn with_context<T, R>(context: &'static ThreadContext<T>, value: Option<T>, scope: impl FnOnce() -> R) -> R {
    struct Restore<T: 'static>(&'static ThreadContext<T>, Option<T>);

    impl<T> Drop for Restore<T> {
        fn drop(&mut self) {
            self.0.set(self.1.take());
        }
    }

    let _outer = Restore(context, context.replace(value));
    scope()
}

/// The entities of a save count up from 0. Others that it mentions, dead or cosmetic, count down from -1.
pub struct EntityNumbering {
    numbers: HashMap<Entity, i64>,
    last_external: i64,
}

impl EntityNumbering {
    pub fn new(entities: impl Iterator<Item = Entity>) -> Self {
        Self { numbers: entities.zip(0..).collect(), last_external: 0 }
    }

    pub fn get(&self, entity: Entity) -> Option<i64> {
        self.numbers.get(&entity).copied()
    }

    fn number(&mut self, entity: Entity) -> i64 {
        *self.numbers.entry(entity).or_insert_with(|| {
            self.last_external -= 1;
            self.last_external
        })
    }
}

/// The numbers of a save's entities, sorted. They may have gaps, if it has been edited.
#[derive(Clone)]
pub struct EntityNumbers(pub Vec<u32>);

impl EntityNumbers {
    pub fn position(&self, number: u32) -> Option<usize> {
        let guess = number as usize;
        if self.0.get(guess) == Some(&number) { Some(guess) } else { self.0.binary_search(&number).ok() }
    }
}

pub struct EntityMapping {
    pub numbers: EntityNumbers,
    /// The id that each will get.
    pub entities: Vec<Entity>,
}

impl EntityMapping {
    fn entity(&self, number: i64) -> Option<Entity> {
        match number {
            0.. => Some(self.entities[self.numbers.position(number.try_into().ok()?)?]),
            _ => external_entity(!number),
        }
    }
}

/// The last generation of one of the last slots, which no world that fits in memory reaches.
fn external_entity(index: i64) -> Option<Entity> {
    let slot = || Realm::Cosmetic.first_slot() - 1 - index as u32;
    (index < (SavedGame::MAX_FILE_SIZE as i64)).then(|| Entity::new(slot(), NonZeroU32::MAX))
}

/// Whether an entity that has been read is one that the saved game has, rather than only mentions.
pub fn is_in_save(entity: Entity) -> bool {
    external_entity((Realm::Cosmetic.first_slot() - 1 - entity.slot()).into()) != Some(entity)
}

/// In a [`SavedGame`] as its number there, and anywhere else as its [bits](Entity::to_bits).
impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match SAVING.with_borrow_mut(|numbering| Some(numbering.as_mut()?.number(*self))) {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.serialize_u64(self.to_bits()),
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if LOADING.with_borrow(Option::is_none) {
            let bits = u64::deserialize(deserializer)?;
            return Self::from_bits(bits).ok_or_else(|| D::Error::custom(format_args!("{bits} is not an entity")));
        }
        let number = i64::deserialize(deserializer)?;
        LOADING.with_borrow(|mapping| mapping.as_ref()?.entity(number)).ok_or_else(|| no_such_entity(number))
    }
}

pub fn no_such_entity<E: serde::de::Error>(number: i64) -> E {
    E::custom(format_args!("the saved game has no entity {number}"))
}
