//! Reads a document, binary or RON, into [`Contents`].
//!
//! Its keys may come in any order, so it is read three times: as far as the version, then for the numbers
//! of the entities, and only then for the values, which refer to those.

mod outline;
mod values;

use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::binary::{BinaryDocument, SIGNATURE};
use super::contents::Contents;
use super::references::{EntityMapping, LOADING, with_context};
use super::text::RonDocument;
use super::{FORMAT, SavedTypes, with_assets_of};
use crate::file::{FileError, FileErrorKind};
use crate::storage::Entity;
use crate::world::World;

/// Changes nothing. `staying` is how many of the simulation's entities will share the world with these.
pub fn contents(file: &[u8], world: &World, staying: usize) -> Result<Contents, FileError> {
    contents_with_ids(file, world, |count| {
        world.next_ids(count, staying).map_err(|error| {
            let message = format!("there is no room for the {count} entities of the saved game: {error}");
            FileError::new(FileErrorKind::TooLarge, message)
        })
    })
}

/// Changes nothing. `ids` is told how many entities the file has, and gives an id for each.
pub fn contents_with_ids(
    file: &[u8],
    world: &World,
    ids: impl FnOnce(usize) -> Result<Vec<Entity>, FileError>,
) -> Result<Contents, FileError> {
    FORMAT.check_size(file.len())?;
    let is_binary = file.first() == SIGNATURE.first();
    let source = if is_binary {
        EncodedDocument::Binary(BinaryDocument::open(file)?)
    } else {
        EncodedDocument::Text(RonDocument::open(file)?)
    };
    let version = source.version()?;
    FORMAT.check_version(version)?;
    let numbers = source.numbers()?;
    let entities = ids(numbers.0.len())?;

    let types = SavedTypes::of(world);
    let mapping = EntityMapping { numbers: numbers.clone(), entities: entities.clone() };
    let mut contents = Contents::new(&types, version, entities);
    let read = || values::read(&source, &types, &numbers, &mut contents);
    with_context(&LOADING, Some(mapping), || with_assets_of(world, read))?;

    contents.cells.sort_unstable();
    contents.without.sort_unstable();
    contents.check_relations(&types, &numbers).map(|()| contents)
}

enum EncodedDocument<'a> {
    Binary(BinaryDocument<'a>),
    Text(RonDocument<'a>),
}

impl EncodedDocument<'_> {
    fn read<'de>(&'de self, seed: impl DeserializeSeed<'de, Value = ()>) -> Result<(), FileError> {
        match self {
            Self::Binary(body) => body.read(seed),
            Self::Text(text) => text.read(seed),
        }
    }
}

/// What to do with each entry of a map, or of the document itself.
trait EntryVisitor<'de> {
    type Key: Deserialize<'de>;
    const IS_DOCUMENT: bool = false;

    fn entry<M: MapAccess<'de>>(&mut self, key: Self::Key, map: &mut M) -> Result<(), M::Error>;
}

struct MapSeed<E>(E);

impl<'de, E: EntryVisitor<'de>> DeserializeSeed<'de> for MapSeed<E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        if E::IS_DOCUMENT { from.deserialize_struct("SavedGame", &[], self) } else { from.deserialize_map(self) }
    }
}

impl<'de, E: EntryVisitor<'de>> Visitor<'de> for MapSeed<E> {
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
