//! The map from types that every access to a component, a resource or a key goes through.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault};

use super::maps::{TypeHasher, TypeMap};

/// Where the type is a constant, so is its slot, and most look-ups are one comparison at a fixed offset.
///
/// Unlike a [`TypeMap`], it takes no key but a bare `TypeId`, and cannot remove one.
pub struct TypeTable<V, const SLOTS: usize = 512> {
    /// A slot without a value has the id of [`Vacant`], which no caller can name.
    slots: Box<[(TypeId, Option<V>); SLOTS]>,
    /// The types that found their slot taken.
    displaced: TypeMap<TypeId, V>,
}

enum Vacant {}

impl<V, const SLOTS: usize> TypeTable<V, SLOTS> {
    #[inline(always)]
    pub fn get(&self, id: TypeId) -> Option<&V> {
        let (filed, value) = &self.slots[Self::slot_of(id)];
        if *filed != id {
            return self.get_displaced(id);
        }
        // SAFETY: `id` is not that of `Vacant`, so a slot that has it has a value.
        Some(unsafe { value.as_ref().unwrap_unchecked() })
    }

    #[inline(always)]
    pub fn get_or_insert_with(&mut self, id: TypeId, make: impl FnOnce() -> V) -> &mut V {
        let (filed, value) = &mut self.slots[Self::slot_of(id)];
        if *filed != id && value.is_some() {
            std::hint::cold_path();
            return self.displaced.entry(id).or_insert_with(make);
        }
        // The value comes first, since `make` may panic.
        let value = value.get_or_insert_with(make);
        *filed = id;
        value
    }

    /// In no particular order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.slots.iter().filter_map(|(_, value)| value.as_ref()).chain(self.displaced.values())
    }

    /// In no particular order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (TypeId, &mut V)> {
        let displaced = self.displaced.iter_mut().map(|(id, value)| (*id, value));
        self.slots.iter_mut().filter_map(|(id, value)| Some((*id, value.as_mut()?))).chain(displaced)
    }

    #[inline(always)]
    fn slot_of(id: TypeId) -> usize {
        BuildHasherDefault::<TypeHasher>::new().hash_one(id) as usize % SLOTS
    }

    #[cold]
    fn get_displaced(&self, id: TypeId) -> Option<&V> {
        self.displaced.get(&id)
    }
}

impl<V, const SLOTS: usize> Default for TypeTable<V, SLOTS> {
    fn default() -> Self {
        let slots = Box::new(std::array::from_fn(|_| (TypeId::of::<Vacant>(), None)));
        Self { slots, displaced: TypeMap::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_more_types_than_it_has_slots() {
        macro_rules! ids {
            ($($n:literal)*) => { [$(TypeId::of::<[u8; $n]>(), TypeId::of::<[u16; $n]>(), TypeId::of::<[u32; $n]>()),*] };
        }
        let (ids, mut table) = (ids!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16), TypeTable::<_, 16>::default());
        for (count, &id) in ids.iter().enumerate() {
            assert_eq!((table.get(id), table.values().count()), (None, count));
            table.get_or_insert_with(id, || count);
            assert_eq!(*table.get_or_insert_with(id, || usize::MAX), count);
            assert!((0..=count).all(|earlier| table.get(ids[earlier]) == Some(&earlier)));
        }
        assert_eq!(table.iter_mut().filter(|(id, position)| ids[**position] == *id).count(), ids.len());
    }
}
