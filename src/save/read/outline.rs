//! The first two passes, which find the version and the numbers of the entities, and skip the values.

use serde::Deserialize;
use serde::de::{Error, MapAccess};

use super::{EncodedDocument, EntryVisitor, MapSeed, skip};
use crate::file::FileError;
use crate::save::references::EntityNumbers;
use crate::save::{FORMAT, SavedGame};

impl EncodedDocument<'_> {
    pub(super) fn version(&self) -> Result<u64, FileError> {
        let mut version = None;
        let outcome = self.read(MapSeed(FindVersion(&mut version)));
        version.ok_or_else(|| outcome.err().unwrap_or_else(|| FileError::invalid("the saved game has no `version`")))
    }

    pub(super) fn numbers(&self) -> Result<EntityNumbers, FileError> {
        let mut list = None;
        let outcome = self.read(MapSeed(FindNumbers(&mut list)));
        check_count(list.as_ref().map_or(0, |list| list.count)).and(outcome)?;
        let mut numbers = list.ok_or_else(|| FileError::invalid("the saved game has no `entities`"))?.numbers;
        numbers.sort_unstable();
        Ok(EntityNumbers(numbers))
    }
}

/// The name of a section, which may be one of a later version.
#[derive(Deserialize, PartialEq)]
#[serde(field_identifier, rename_all = "lowercase")]
enum OutlineKey {
    Version,
    Entities,
    #[serde(other)]
    Other,
}

struct FindVersion<'a>(&'a mut Option<u64>);

impl<'de> EntryVisitor<'de> for FindVersion<'_> {
    type Key = OutlineKey;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, key: OutlineKey, map: &mut M) -> Result<(), M::Error> {
        if key != OutlineKey::Version {
            return skip(map);
        }
        *self.0 = Some(map.next_value()?);
        Err(Error::custom("there is no need to read on"))
    }
}

struct FindNumbers<'a>(&'a mut Option<EntityList>);

impl<'de> EntryVisitor<'de> for FindNumbers<'_> {
    type Key = OutlineKey;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, key: OutlineKey, map: &mut M) -> Result<(), M::Error> {
        if key == OutlineKey::Entities {
            map.next_value_seed(MapSeed(self.0.get_or_insert_default()))
        } else {
            skip(map)
        }
    }
}

#[derive(Default)]
struct EntityList {
    numbers: Vec<u32>,
    /// With those still to come, if the format tells.
    count: usize,
}

impl<'de> EntryVisitor<'de> for &mut EntityList {
    type Key = u32;

    fn entry<M: MapAccess<'de>>(&mut self, number: u32, map: &mut M) -> Result<(), M::Error> {
        self.numbers.push(number);
        self.count = self.numbers.len() + map.size_hint().unwrap_or(0);
        check_count(self.count).map_err(Error::custom).and_then(|()| skip(map))
    }
}

fn check_count(count: usize) -> Result<(), FileError> {
    FORMAT.check_count(count, SavedGame::MAX_ENTITIES, "entities")
}
