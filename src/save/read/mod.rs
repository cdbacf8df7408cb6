//! A document as [`Contents`].
//!
//! Its keys may come in any order, so it is read three times: as far as the version, then for the numbers
//! of the entities, and only then for the values, which refer to those.

mod outline;
mod values;

use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::binary::{Body, SIGNATURE};
use super::contents::Contents;
use super::references::{LOADING, Mapping, within};
use super::text::Text;
use super::{FORMAT, SavedTypes};
use crate::file::{FileError, FileErrorKind};
use crate::world::World;

/// Changes nothing. `staying` is how many of the simulation's entities will share the world with these.
pub fn contents(file: &[u8], world: &World, staying: usize) -> Result<Contents, FileError> {
    FORMAT.check_size(file.len())?;
    let is_binary = file.first() == SIGNATURE.first();
    let source = if is_binary { Source::Binary(Body::open(file)?) } else { Source::Text(Text::open(file)?) };
    FORMAT.check_version(source.version()?)?;
    let numbers = source.numbers()?;
    let entities = world.foresee_ids(numbers.0.len(), staying).map_err(|error| {
        let message = format!("there is no room for the {} entities of the saved game: {error}", numbers.0.len());
        FileError::new(FileErrorKind::TooLarge, message)
    })?;

    let types = SavedTypes::of(world);
    let mapping = Mapping { numbers: numbers.clone(), entities: entities.clone() };
    let mut contents = Contents::new(&types, entities);
    let read = || values::read(&source, &types, &numbers, &mut contents);
    #[cfg(feature = "assets")]
    let read = || super::handles::with_assets_of(world, read);
    within(&LOADING, Some(mapping), read)?;

    contents.cells.sort_unstable();
    contents.check_relations(&types, &numbers).map(|()| contents)
}

enum Source<'a> {
    Binary(Body<'a>),
    Text(Text<'a>),
}

impl Source<'_> {
    fn read<'de>(&'de self, seed: impl DeserializeSeed<'de, Value = ()>) -> Result<(), FileError> {
        match self {
            Self::Binary(body) => body.read(seed),
            Self::Text(text) => text.read(seed),
        }
    }
}

/// What to do with each entry of a map, or of the document itself.
trait Entries<'de> {
    type Key: Deserialize<'de>;
    const IS_DOCUMENT: bool = false;

    fn entry<M: MapAccess<'de>>(&mut self, key: Self::Key, map: &mut M) -> Result<(), M::Error>;
}

struct Each<E>(E);

impl<'de, E: Entries<'de>> DeserializeSeed<'de> for Each<E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        if E::IS_DOCUMENT { from.deserialize_struct("SavedGame", &[], self) } else { from.deserialize_map(self) }
    }
}

impl<'de, E: Entries<'de>> Visitor<'de> for Each<E> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if E::IS_DOCUMENT { "a saved game" } else { "a map" })
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key()? {
            self.0.entry(key, &mut map)?;
        }
        Ok(())
    }
}

fn skip<'de, M: MapAccess<'de>>(map: &mut M) -> Result<(), M::Error> {
    map.next_value().map(|IgnoredAny| ())
}
