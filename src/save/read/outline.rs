//! The two readings that pass over the values.

use serde::Deserialize;
use serde::de::{Error, MapAccess};

use super::{Each, Entries, Source, skip};
use crate::file::FileError;
use crate::save::references::Numbers;
use crate::save::{FORMAT, SavedGame};

impl Source<'_> {
    pub(super) fn version(&self) -> Result<u64, FileError> {
        let mut version = None;
        let outcome = self.read(Each(FindVersion(&mut version)));
        version.ok_or_else(|| outcome.err().unwrap_or_else(|| FileError::invalid("the saved game has no `version`")))
    }

    pub(super) fn numbers(&self) -> Result<Numbers, FileError> {
        let mut listing = None;
        let outcome = self.read(Each(FindNumbers(&mut listing)));
        check_count(listing.as_ref().map_or(0, |listing| listing.count)).and(outcome)?;
        let mut numbers = listing.ok_or_else(|| FileError::invalid("the saved game has no `entities`"))?.numbers;
        numbers.sort_unstable();
        Ok(Numbers(numbers))
    }
}

/// The name of a section, which may be one of a later version.
#[derive(Deserialize, PartialEq)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Landmark {
    Version,
    Entities,
    #[serde(other)]
    Other,
}

struct FindVersion<'a>(&'a mut Option<u64>);

impl<'de> Entries<'de> for FindVersion<'_> {
    type Key = Landmark;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, key: Landmark, map: &mut M) -> Result<(), M::Error> {
        if key != Landmark::Version {
            return skip(map);
        }
        *self.0 = Some(map.next_value()?);
        Err(Error::custom("there is no need to read on"))
    }
}

struct FindNumbers<'a>(&'a mut Option<Listing>);

impl<'de> Entries<'de> for FindNumbers<'_> {
    type Key = Landmark;
    const IS_DOCUMENT: bool = true;

    fn entry<M: MapAccess<'de>>(&mut self, key: Landmark, map: &mut M) -> Result<(), M::Error> {
        if key == Landmark::Entities { map.next_value_seed(Each(self.0.get_or_insert_default())) } else { skip(map) }
    }
}

#[derive(Default)]
struct Listing {
    numbers: Vec<u32>,
    /// With those still to come, if the format tells.
    count: usize,
}

impl<'de> Entries<'de> for &mut Listing {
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
